"""Builds the installers for the system that it runs on, into dist/."""

import argparse
import importlib.metadata
import os
import subprocess
import sys
from pathlib import Path

import linux.wrap
import macos.wrap
import windows.wrap
from product import COMMAND, HERE, ROOT, VERSION

SYSTEMS = {"linux": linux.wrap.wrap, "win32": windows.wrap.wrap, "darwin": macos.wrap.wrap}
MOST_MEGABYTES = 140


def freeze(work: Path) -> None:
    if (installed := importlib.metadata.version(COMMAND)) != VERSION:
        sys.exit(f"version {installed} is installed, not {VERSION}: install the project again")
    folders = ["--distpath", work, "--workpath", work / "pyinstaller"]
    options = ["--noconfirm", "--log-level", "WARN", *folders]
    spec = HERE / f"{COMMAND}.spec"
    # Modules that are left uncompressed load sooner, and the installers pack them tighter.
    environment = os.environ | {"PYINSTALLER_ZLIB_COMPRESSION_LEVEL": "0"}
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options, spec], env=environment, check=True
    )
    print(work / COMMAND)


def wrap(system: str, work: Path, output: Path) -> None:
    output.mkdir(exist_ok=True)
    for installer in SYSTEMS[system](work, output):
        megabytes = installer.stat().st_size / 1e6
        print(f"{installer} ({megabytes:.0f} MB)")
        if megabytes >= MOST_MEGABYTES:
            sys.exit(f"that is over the limit of {MOST_MEGABYTES} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    only = parser.add_mutually_exclusive_group()
    only.add_argument(
        "--freeze-only", action="store_true", help="stop at the frozen program, in build/SYSTEM/"
    )
    only.add_argument(
        "--wrap-only", choices=SYSTEMS, help="make installers of a program that is already frozen"
    )
    options = parser.parse_args()
    system = options.wrap_only or sys.platform
    work = ROOT / "build" / system
    if not options.wrap_only:
        freeze(work)
    if not options.freeze_only:
        wrap(system, work, ROOT / "dist")


if __name__ == "__main__":
    main()
