"""What every installer says about the program."""

import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]

TITLE = "Bandit Desktop"
COMMAND: str = _PROJECT["name"]
VERSION: str = _PROJECT["version"]
SUMMARY: str = _PROJECT["description"]
ICON = ROOT / "bandit_desktop" / "resources" / "icon.svg"
