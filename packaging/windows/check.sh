#!/bin/bash
# Builds the Windows installer under Wine, installs it silently, tries it, and uninstalls it.
#
#   check.sh [--no-build]
#
# Run it with the project's Python on the PATH. Needs Debian's nsis, and what wine.sh needs.
set -euo pipefail

if [[ -z ${HAS_OWN_SCREEN:-} ]]; then
    HAS_OWN_SCREEN=1 exec xvfb-run --auto-servernum --server-args='-screen 0 1400x900x24' "$0" "$@"
fi

project=$(realpath "$(dirname "$0")/../..")
wine=$project/packaging/windows/wine.sh
output=$project/build/win32/check

step() { echo "== $1 (at $SECONDS s)"; }
# The Unix path of a folder in the user's profile.
folder() { "$wine" winepath "$("$wine" cmd /c "echo %$1%" | tr -d '\r')" | tr -d '\r'; }
is_registered() { "$wine" reg query "HKCU\\Software\\$1" >/dev/null; }

step "build"
"$wine" set-up
if [[ ${1:-} != --no-build ]]; then
    "$wine" python "Z:$project/packaging/build.py" --freeze-only
    step "pack"
    python "$project/packaging/build.py" --wrap-only win32
fi
version=$(cd "$project/packaging" && python -c 'import product; print(product.VERSION)')
installed="$(folder LOCALAPPDATA)/Programs/Bandit Desktop"
shim="$(folder LOCALAPPDATA)/Microsoft/WindowsApps/bandit-desktop.cmd"
shortcut="$(folder APPDATA)/Microsoft/Windows/Start Menu/Programs/Bandit Desktop.lnk"
keys=('Classes\.bandit' 'Classes\BanditDesktop.Results' 'Microsoft\Windows\CurrentVersion\Uninstall\BanditDesktop')

step "install"
"$wine" "$project/dist/bandit-desktop-$version-windows-x64-setup.exe" /S
[[ -e $shortcut ]]
for key in "${keys[@]}"; do is_registered "$key"; done
"$wine" cmd /c "$("$wine" winepath --windows "$shim" | tr -d '\r')" --version | grep "$version"

step "the console program"
rm -rf "$output"
"$project/packaging/check-installed.sh" "$output" "$wine" "$installed/bandit-desktop.exe"

# `start` gives it no standard streams, as the Start menu does. Its children need pipes even so.
step "the windowed program"
(cd "$output" && "$wine" start /wait "$("$wine" winepath --windows "$installed/Bandit Desktop.exe" | tr -d '\r')" self-test windowed)
diff "$output"/{self-test,windowed}/self-test.txt

step "uninstall"
"$wine" "$installed/Uninstall.exe" /S
"$wine" wait # The uninstaller hands over to a copy of itself.
[[ ! -e $installed && ! -e $shortcut && ! -e $shim ]]
for key in "${keys[@]}"; do if is_registered "$key"; then exit 1; fi; done

step "passed; the screenshots are in $output"
