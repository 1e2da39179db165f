"""Gathers the licence of everything in the bundle, one text for each component."""

import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

from product import COMMAND, HERE

_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|cc-by|cc0)(?!.*\.py[ci]?$)", re.IGNORECASE)
# These wheels hold no licence, so licences/ does.
_SUPPLIED = {"pyside6_essentials", "shiboken6", "latex2mathml"}


def write_notices(folder: Path, modules: Iterable[str], libraries: Iterable[Path]) -> list[Path]:
    """`modules` are the bundle's top-level names, and `libraries` those it took from Debian."""
    owners = packages_distributions()
    names = {name for module in modules for name in owners.get(module, ())} | {"pyinstaller"}
    texts = {
        **{path.stem: path.read_text("utf-8") for path in HERE.glob("licences/*.txt")},
        f"Python {platform.python_version()}": _python_licence(),
        **{
            f"{wheel.name} {wheel.version}": _wheel_licences(wheel)
            for wheel in map(distribution, names - {COMMAND})
            if wheel.name.lower() not in _SUPPLIED
        },
        **dict(_debian_licences(libraries)),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, "utf-8")
    return [folder / f"{name}.txt" for name in texts]


def _python_licence() -> str:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return next(path for f in folders for path in f.glob("LICENSE*.txt")).read_text("utf-8")


def _wheel_licences(wheel: Distribution) -> str:
    files = [file for file in wheel.files or () if _LICENCE_FILE.match(file.name)]
    if not files:
        sys.exit(f"{wheel.name} comes with no licence: add it to packaging/licences")
    files.sort(key=lambda file: (".dist-info" not in file.parts[0], len(file.parts)))
    return "\n\n".join(
        f"==== {file} ====\n\n{file.read_binary().decode(errors='replace')}".replace("\r", "")
        for file in files
    )


def _debian_licences(libraries: Iterable[Path]) -> Iterator[tuple[str, str]]:
    for library in libraries:
        answer = subprocess.check_output(["dpkg", "--search", f"*/{library.name}"], text=True)
        package = answer.partition(":")[0]
        yield package, Path("/usr/share/doc", package, "copyright").read_text("utf-8")
