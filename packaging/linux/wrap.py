"""A .deb and a portable archive."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from icons import write_icon
from product import COMMAND, HERE, ICON, ROOT, SUMMARY, VERSION

_XZ_LEVEL = 1  # Higher levels take several times as long, and save little.
# These hold the most symbols. Stripping breaks some other libraries that wheels have patched.
_STRIPPED = (
    "libpython3*",
    "python3*/lib-dynload/*.so",
    "llvmlite/binding/*.so",
    "kiwisolver/*.so",
    "fontTools/*/*.so",
)


def wrap(work: Path, output: Path) -> list[Path]:
    libraries = work / COMMAND / "_internal"
    subprocess.run(
        ["strip", *(f for pattern in _STRIPPED for f in libraries.glob(pattern))], check=True
    )
    return [_deb(work, output), _archive(work, output)]


def _archive(work: Path, output: Path) -> Path:
    archive = output / f"{COMMAND}-{VERSION}-linux-{platform.machine()}.tar.xz"
    packing = ["--use-compress-program", f"xz -{_XZ_LEVEL} --threads=0", "--owner=0", "--group=0"]
    subprocess.run(["tar", "-cf", archive, *packing, "-C", work, COMMAND], check=True)
    return archive


def _deb(work: Path, output: Path) -> Path:
    tree = work / "deb"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(work / COMMAND, tree / "opt" / COMMAND, symlinks=True, copy_function=os.link)
    (tree / "usr/bin").mkdir(parents=True)
    (tree / "usr/bin" / COMMAND).symlink_to(f"/opt/{COMMAND}/{COMMAND}")
    shared = {
        f"applications/{COMMAND}.desktop": HERE / "linux" / f"{COMMAND}.desktop",
        f"mime/packages/{COMMAND}.xml": HERE / "linux" / "mime-type.xml",
        f"icons/hicolor/scalable/apps/{COMMAND}.svg": ICON,
        f"doc/{COMMAND}/copyright": ROOT / "LICENSE",
    }
    for name, source in shared.items():
        _write(tree / "usr/share" / name, source.read_text("utf-8"))
    for size in (48, 256):
        write_icon(tree / f"usr/share/icons/hicolor/{size}x{size}/apps/{COMMAND}.png", size)

    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = (
        (HERE / "linux" / "control")
        .read_text("utf-8")
        .format(
            version=VERSION,
            architecture=architecture,
            kibibytes=sum(path.lstat().st_size for path in tree.rglob("*")) // 1024,
            glibc=platform.libc_ver()[1],
            summary=SUMMARY,
        )
    )
    _write(tree / "DEBIAN" / "control", control)

    deb = output / f"{COMMAND}_{VERSION}_{architecture}.deb"
    subprocess.run(["chmod", "-R", "u+w,go-w,a+rX", tree], check=True)
    packing = ["--root-owner-group", "-Zxz", f"-z{_XZ_LEVEL}"]
    subprocess.run(["dpkg-deb", *packing, "--build", tree, deb], check=True)
    return deb


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
