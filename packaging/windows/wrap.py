"""An NSIS installer. makensis runs on Linux too."""

import subprocess
from pathlib import Path

from icons import write_icon
from product import COMMAND, HERE, VERSION


def wrap(work: Path, output: Path) -> list[Path]:
    installer = output / f"{COMMAND}-{VERSION}-windows-x64-setup.exe"
    frozen = work / COMMAND
    defines = {
        "VERSION": VERSION,
        "FILES": frozen / "*",
        "KIBIBYTES": sum(path.stat().st_size for path in frozen.rglob("*")) // 1024,
        "ICON": write_icon(work / "icon.ico", 256),
        "SHIM": HERE / "windows" / f"{COMMAND}.cmd",
        "INSTALLER": installer,
    }
    options = [f"-D{name}={value}" for name, value in defines.items()]
    subprocess.run(["makensis", "-V2", *options, HERE / "windows" / "installer.nsi"], check=True)
    return [installer]
