#!/bin/bash
# Stands in for Windows on Debian. Nothing here reaches the installer.
#
#   wine.sh set-up          make the prefix and its Python if need be, and install the project
#   wine.sh wait            wait until every Windows program has ended
#   wine.sh PROGRAM ...     run a Windows program, such as python
#
# Needs micromamba, uv, and Debian's wine, wine64, xvfb, xauth and binutils-mingw-w64-x86-64.
set -euo pipefail

project=$(realpath "$(dirname "$0")/../..")
tools=${XDG_CACHE_HOME:-$HOME/.cache}/bandit-desktop-packaging
python=$tools/windows-python
wheels=$python/Lib/site-packages

export WINEPREFIX=$tools/wine WINEARCH=win64 WINEDEBUG=-all
export WINEPATH="Z:$python;Z:$python/Library/bin"
export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b"
system=$WINEPREFIX/drive_c/windows/system32

# Python under Wine can use pipes as its standard streams, but not every file or terminal.
run() {
    true | /usr/lib/wine/wine64 "$@" 2>&1 | cat
}

from_conda_forge() {
    micromamba create --yes --quiet --prefix "$1" --channel conda-forge --platform win-64 "$2"
}

# Makes a DLL that only passes calls on, from lines of the form NAME = OTHER_DLL.OTHER_NAME.
forwarding_dll() {
    { echo EXPORTS && cat; } >"$tools/$1.def"
    x86_64-w64-mingw32-ld --shared -e 0 -o "$system/$1.dll" "$tools/$1.def"
}

# Wine 8 lacks two parts of Windows: random bytes as Rust asks for them, and ICU, which Qt needs.
supply_dlls() {
    forwarding_dll bcryptprimitives <<<"ProcessPrng = advapi32.SystemFunction036"
    [[ -e $tools/icu ]] || from_conda_forge "$tools/icu" icu=78
    cp "$tools"/icu/Library/bin/icu{uc,dt}78.dll "$system"
    x86_64-w64-mingw32-objdump -p "$wheels/PySide6/Qt6Core.dll" |
        grep -oE '\b(ucnv|UCNV)_\w+' | sed 's/.*/& = icuuc78.&_78/' | forwarding_dll icuuc
}

set_up() {
    mkdir -p "$tools"
    if [[ ! -e $python/python.exe ]]; then
        from_conda_forge "$python" python=3.12
        rm "$python/DLLs/_wmi.pyd" # Wine cannot answer its queries.
    fi
    uv pip install --quiet --target "$wheels" --reinstall-package bandit-desktop \
        --python-platform x86_64-pc-windows-msvc --python-version 3.12 \
        --group "$project/pyproject.toml:packaging" "$project"
    if [[ ! -e $system/icuuc.dll ]]; then
        run winecfg -v win10
        /usr/lib/wine/wineserver --wait
        cp "$python/ucrtbase.dll" "$system"
        supply_dlls
    fi
}

case $1 in
set-up) set_up ;;
wait) /usr/lib/wine/wineserver --wait ;;
*) run "$@" ;;
esac
