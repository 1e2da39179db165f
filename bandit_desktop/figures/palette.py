"""The colours of figures and of the window, and the dashes and markers that back them up."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Role = Literal["accent", "ink", "muted", "warning", "error"]
#: A series' number, counted from 0 without limit, or a role.
Colour = int | Role
Dash = Literal["solid", "dashed", "dotted", "dash-dot"]
Marker = Literal["circle", "square", "triangle", "diamond", "down", "plus", "cross", "star", "tick"]

#: The lengths of strokes and gaps, in line widths.
DASHES: dict[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (4, 2.5),
    "dash-dot": (6, 2, 1.2, 2),
    "dotted": (1.2, 2),
}
_MARKERS: tuple[Marker, ...] = ("circle", "square", "triangle", "diamond", "down", "plus", "cross")

BAND_OPACITY = 0.18
AREA_OPACITY = 0.85
REGION_OPACITY = 0.55
FAINT_OPACITY = 0.55  # Multiplies the others.


@dataclass(frozen=True)
class Palette:
    """Colours as "#rrggbb"."""

    paper: str  # Behind plots, fields and tables.
    window: str  # Behind panels and toolbars.
    grid: str
    border: str
    ink: str
    muted: str
    accent: str
    warning: str
    error: str
    series: tuple[str, ...]
    #: A heat map's colours from low to high, even in lightness.
    ramp: tuple[str, ...] = ("#253069", "#2b6a9b", "#2fa39a", "#8fce6e", "#f7e864")

    def resolve(self, colour: Colour) -> str:
        if isinstance(colour, str):
            return str(getattr(self, colour))
        return self.series[colour % len(self.series)]

    def shades(self, shares: NDArray[Any]) -> NDArray[np.uint8]:
        """The ramp's RGBA bytes for shares between 0 and 1, transparent where they are NaN."""
        stops = np.array([(*rgb(colour), 255) for colour in self.ramp])
        places = np.linspace(0, 1, len(stops))
        channels = [np.interp(shares, places, channel) for channel in stops.T]
        return np.asarray(np.nan_to_num(np.stack(channels, axis=-1)).round(), dtype=np.uint8)

    def regions(self, numbers: NDArray[Any]) -> NDArray[np.uint8]:
        """RGBA bytes for series numbers, transparent where they are negative."""
        colours = [(*rgb(colour), round(255 * REGION_OPACITY)) for colour in self.series]
        numbers = np.asarray(numbers, dtype=int)
        chosen = np.where(numbers < 0, -1, numbers % len(colours))
        return np.array([*colours, (0, 0, 0, 0)], dtype=np.uint8)[chosen]


# The series follow the hues of Okabe and Ito, which stay apart under colour blindness.
LIGHT = Palette(
    paper="#ffffff",
    window="#f4f5f7",
    grid="#eceef1",
    border="#d5d9e0",
    ink="#1d2330",
    muted="#626b7b",
    accent="#2563d6",
    warning="#9a5b00",
    error="#c2302b",
    series=("#0b6fb8", "#e08e00", "#009a70", "#cf4f14", "#c468a0", "#45aee3", "#5b43a8", "#7d7a2a"),
)
DARK = Palette(
    paper="#181b21",
    window="#20242c",
    grid="#282d36",
    border="#3a414d",
    ink="#e4e7ed",
    muted="#9aa3b2",
    accent="#6ba3ff",
    warning="#efb552",
    error="#ff8580",
    series=("#4a9de8", "#f0ac32", "#2fc298", "#f27842", "#e08fc0", "#9adcf7", "#a08cf0", "#c9c55e"),
)
PRINT = LIGHT


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def dash_of(colour: Colour) -> Dash:
    """A series' dash. With its colour, it tells 32 series apart."""
    if isinstance(colour, str):
        return "solid"
    lap, place = divmod(colour, len(LIGHT.series))
    return list(DASHES)[(lap + place) % len(DASHES)]


def marker_of(colour: Colour) -> Marker:
    return "circle" if isinstance(colour, str) else _MARKERS[colour % len(_MARKERS)]
