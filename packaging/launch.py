"""Where the frozen program starts."""

import os
import sys

from bandit_desktop.cli import main
from bandit_desktop.engine.kernels import cache_root

# A windowed program on Windows has no standard streams.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

# A browser or file manager that the program opens must not load the bundle's libraries.
# The program's own children are told to find them anew.
if sys.platform == "linux":
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

# The bundle has fewer fonts than the user's own matplotlib, so they must not share a list of them.
os.environ["MPLCONFIGDIR"] = str(cache_root() / "matplotlib")

main()
