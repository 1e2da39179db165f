"""What the bundle needs that PyInstaller cannot see, and what it can do without."""

import re
from pathlib import Path

from product import ROOT

_SOURCES = sorted(ROOT.glob("bandit_desktop/**/*.py"))
_CODE = "".join(source.read_text("utf-8") for source in _SOURCES)
# SciPy loads these when they are first used. Numba needs linalg for users' matrix products.
_SCIPY = {"linalg", *re.findall(r"\bscipy\.(\w+)(?:\.\w| import)", _CODE)}
_SPARE_SCIPY = {"integrate", "interpolate", "io", "ndimage", "optimize", "signal", "stats"}

HIDDEN_MODULES = [
    # Commands are imported by name, and users' policies may import any module.
    *(
        ".".join(s.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for s in _SOURCES
    ),
    *(f"scipy.{name}" for name in sorted(_SCIPY)),
]

EXCLUDED_MODULES = [
    *(f"scipy.{name}" for name in sorted(_SPARE_SCIPY - _SCIPY)),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Test", "UiTools", "DBus")),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "matplotlib.pyplot", "PIL.AvifImagePlugin"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
    # Nothing uses a network, a database or a prompt, and readline is under the GPL.
    *("ssl", "_ssl", "_hashlib", "sqlite3", "tkinter", "curses", "readline", "_uuid"),
    *("numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool"),
    # Development tools that libraries import if they find them.
    *("hypothesis", "mypy", "pydantic.mypy", "pytest", "setuptools", "openpyxl"),
]

_SPARE_FILES = re.compile(
    r"""
      PySide6/(Qt/)?translations/
    | plugins/(egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations)/
    | plugins/wayland-graphics-integration
    | plugins/imageformats/(?!(lib)?q(svg|ico|icns)\.)
    | plugins/platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhrdisplay|vnc)
    | libqgtk3 | virtualkeyboard | opengl32sw
    | Qt6?(EglF|Network|Pdf|Qml|Quick|VirtualKeyboard)
    | mpl-data/(images|sample_data|plot_directive)/
    | fonts/ttf/(cm|STIX|DejaVuSerif|DejaVuSansMono|.*Oblique)
    | \.dist-info/(direct_url|uv_\w+)\.json
    | (^|/)(api-ms-win-[\w-]+|ucrtbase|icu(uc|dt)\d*)\.dll  # Windows 10 has these.
    """,
    re.VERBOSE,
)
# Other system libraries (fonts, graphics, GLib) must be the user's own, to match their desktop.
_CARRIED_LIBRARIES = re.compile(
    r"lib(bz2|ffi|lzma|xcb-(cursor|icccm|image|keysyms|render-util|util))"
)


def is_from_system(source: str) -> bool:
    return source.startswith(("/lib/", "/lib64/", "/usr/lib/")) and "python" not in source


def is_needed(name: str, source: str) -> bool:
    if is_from_system(source):
        return bool(_CARRIED_LIBRARIES.match(name))
    return not _SPARE_FILES.search(Path(name).as_posix())
