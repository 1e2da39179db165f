#!/bin/bash
# Builds the Linux installers, tries both as a plain user in a minimal Debian, and removes them.
#
#   check.sh [--no-build]
#
# Run it as root, with the project's Python on the PATH. Needs debootstrap, xvfb and xdotool.
set -euo pipefail

# In a mount namespace of its own, the mounts below end with the script.
if [[ -z ${HAS_OWN_MOUNTS:-} ]]; then
    HAS_OWN_MOUNTS=1 exec unshare --mount xvfb-run --auto-servernum \
        --server-args='-screen 0 1280x800x24' "$0" "$@"
fi

project=$(realpath "$(dirname "$0")/../..")
tools=${XDG_CACHE_HOME:-$HOME/.cache}/bandit-desktop-packaging
tree=$tools/debian-trial
output=$project/build/linux/check

step() { echo "== $1 (at $SECONDS s)"; }
as_root() { env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive chroot "$tree" "$@"; }
as_user() { as_root runuser -u plain -- env -C /home/plain DISPLAY="$DISPLAY" "$@"; }
apt() { as_root apt-get -qq --yes --no-install-recommends -o Dpkg::Options::=--force-unsafe-io "$@"; }
kernel_folders() { find "$tree/home/plain/deb/cache" -maxdepth 1 -name 'kernels-*' | wc -l; }

step "build"
[[ ${1:-} == --no-build ]] || python "$project/packaging/build.py"
version=$("$project/build/linux/bandit-desktop/bandit-desktop" --version | awk '{print $NF}')

step "make a clean tree"
mkdir -p "$tools/debian-downloads"
[[ -e $tools/debian/usr/bin/apt-get ]] || debootstrap --variant=minbase bookworm "$tools/debian"
rm -rf --one-file-system "$tree" "$output"
cp -a "$tools/debian" "$tree"
mkdir -p "$tree/tmp/.X11-unix" "$output"
mount --bind "$tools/debian-downloads" "$tree/var/cache/apt/archives"
mount --bind /tmp/.X11-unix "$tree/tmp/.X11-unix" # An X server inside would hide missing libraries.
mount -t proc proc "$tree/proc"
as_root useradd --create-home plain
install -m 644 "$XAUTHORITY" "$tree/home/plain/.Xauthority"
cp "$project"/dist/bandit-desktop[_-]"$version"[_-]*.{deb,tar.xz} "$project/packaging/check-installed.sh" "$tree/tmp"
trap 'cp -r "$tree"/home/plain/deb/self-test/. "$output"' EXIT

step "install the .deb"
apt update
apt install "/tmp/$(basename "$tree"/tmp/*.deb)" >"$output/apt.log" 2>&1
as_user bash /tmp/check-installed.sh deb bandit-desktop

step "another build compiles its own kernels"
touch "$tree/opt/bandit-desktop/bandit-desktop"
as_user BANDIT_DESKTOP_CACHE=/home/plain/deb/cache bandit-desktop run deb/coins.toml >/dev/null 2>&1
[[ $(kernel_folders) == 2 ]]

step "open the window"
started=$(date +%s%3N)
as_user bash -c 'echo $$ >pid; exec bandit-desktop' &
until window=$(xdotool search --onlyvisible --name 'Bandit Desktop'); do
    kill -0 $!
    sleep 0.02
done
echo "window $window appeared after $(($(date +%s%3N) - started)) ms"
kill "$(<"$tree/home/plain/pid")"
wait || true

step "menu entry and file type"
apt install desktop-file-utils shared-mime-info >>"$output/apt.log" 2>&1
as_root desktop-file-validate /usr/share/applications/bandit-desktop.desktop
grep 'x-bandit-results:\*\.bandit' "$tree/usr/share/mime/globs2"
grep 'x-bandit-results=bandit-desktop' "$tree/usr/share/applications/mimeinfo.cache"

step "remove the .deb"
apt purge bandit-desktop >>"$output/apt.log" 2>&1
mkdir -p "$tree/opt" # dpkg removes it once empty, and a failing find would hide what is left.
if find "$tree"/{opt,usr,etc} -name '*bandit*' | grep .; then exit 1; fi

step "the portable archive"
tar -xf "$tree"/tmp/*.tar.xz -C "$tree/home/plain"
as_user bandit-desktop/bandit-desktop self-test portable | tail -n 1

step "passed; the screenshots are in $output"
