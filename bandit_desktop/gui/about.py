"""The About box, and the licences of everything that the program comes with."""

from importlib.metadata import distribution

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from ..files.examples import RESOURCES
from ..version import VERSION

ICON = RESOURCES / "icon.svg"
# The installers' build fills this folder. Other installations bundle nothing, so they have none.
BUNDLED_LICENCES = RESOURCES / "licences"

_ABOUT = f"""
<h2>Bandit Desktop</h2>
<p>Version {VERSION}</p>
<p>A fast, clear simulator for multi-armed bandits.<br>Free software under the MIT licence.</p>
<p>Built on Python, NumPy, SciPy, Numba, pyqtgraph and Matplotlib, and on Qt and PySide,
which it uses under the GNU Lesser General Public License, version 3.</p>
"""


def licences() -> dict[str, str]:
    """The text of each component's licence, starting with the program's own."""
    own = distribution("bandit-desktop").read_text("licenses/LICENSE") or ""
    bundled = sorted(BUNDLED_LICENCES.glob("*.txt"), key=lambda path: path.name.lower())
    return {"Bandit Desktop": own} | {path.stem: path.read_text("utf-8") for path in bundled}


class LicencesDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Licences")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 540)
        texts = licences()

        text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        text.setAccessibleName("Licence text")
        text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        component = QComboBox()
        component.setAccessibleName("Component")
        component.currentTextChanged.connect(lambda name: text.setPlainText(texts[name]))
        component.addItems(list(texts))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        for widget in (component, text, buttons):
            layout.addWidget(widget)


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Bandit Desktop")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        picture = QLabel()
        picture.setPixmap(QIcon(str(ICON)).pixmap(96))
        words = QLabel(_ABOUT, wordWrap=True, textFormat=Qt.TextFormat.RichText)
        words.setFixedWidth(380)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        show_licences = buttons.addButton("&Licences…", QDialogButtonBox.ButtonRole.HelpRole)
        show_licences.clicked.connect(lambda: LicencesDialog(self).open())

        row = QHBoxLayout()
        row.setSpacing(20)
        row.addWidget(picture, alignment=Qt.AlignmentFlag.AlignTop)
        row.addWidget(words)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 24, 24, 16)
        layout.setSpacing(20)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        layout.addLayout(row)
        layout.addWidget(buttons)


def show_about(parent: QWidget) -> AboutDialog:
    dialog = AboutDialog(parent)
    dialog.open()
    return dialog
