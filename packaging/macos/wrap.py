"""A disk image with the app in it, signed and notarised if the environment has credentials.

The spec has signed the app itself, with the entitlements that Numba needs to run what it compiles.
"""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from product import COMMAND, TITLE, VERSION

_NOTARY_OPTIONS = {
    "--apple-id": "APPLE_ID",
    "--team-id": "APPLE_TEAM_ID",
    "--password": "APPLE_APP_PASSWORD",
}


def wrap(work: Path, output: Path) -> list[Path]:
    image = output / f"{COMMAND}-{VERSION}-macos-{platform.machine()}.dmg"
    volume, app = work / "volume", f"{TITLE}.app"
    shutil.rmtree(volume, ignore_errors=True)
    _run("ditto", work / app, volume / app)  # Keeps links and signatures as they are.
    (volume / "Applications").symlink_to("/Applications")
    _run(
        "hdiutil",
        "create",
        "-ov",
        "-format",
        "ULMO",
        "-volname",
        TITLE,
        "-srcfolder",
        volume,
        image,
    )

    if identity := os.environ.get("MACOS_SIGNING_IDENTITY"):
        _run("codesign", "--verify", "--deep", "--strict", volume / app)
        _run("codesign", "--sign", identity, "--timestamp", image)
        if os.environ.get("APPLE_ID"):
            _notarise(image)
    return [image]


def _notarise(image: Path) -> None:
    credentials = [f"{option}={os.environ[name]}" for option, name in _NOTARY_OPTIONS.items()]
    _run("xcrun", "notarytool", "submit", image, "--wait", *credentials)
    _run("xcrun", "stapler", "staple", image)  # Fails unless Apple accepted it.


def _run(*command: str | Path) -> None:
    if subprocess.run(command).returncode:  # A traceback would show the password.
        raise SystemExit(f"{command[0]} {command[1]} failed")
