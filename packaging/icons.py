"""The icon in the formats of each system, all from the one drawing."""

from pathlib import Path

from PIL import Image
from product import ICON
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer


def write_icon(path: Path, size: int, margin: float = 0) -> Path:
    """The suffix names the format. ICO and ICNS files get their smaller sizes too."""
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        inset = margin * size
        area = QRectF(image.rect()).adjusted(inset, inset, -inset, -inset)
        QSvgRenderer(str(ICON)).render(painter, area)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGBA", (size, size), bytes(image.constBits())).save(path)
    return path
