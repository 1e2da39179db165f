"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from contextlib import suppress
from decimal import Decimal

import numpy as np

from ...kernel.compiling import Floats
from ...model.spec import LARGEST
from .layout import Mark
from .words import MISSING, TRUTHS, tidy

BLANK = math.nan
BAD = math.inf
MARKS: tuple[Mark, Mark] = (".", ",")

_UNIT = re.compile(r"^([-+]?) ?[$€£¥] ?| ?[$€£¥]$")
_NUMBER = {
    mark: re.compile(
        rf"([-+]?)([1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+|\d+|(?=[{mark}]\d))"
        rf"(?:[{mark}](\d*))?(e[-+]?\d{{1,3}})? ?(%?)",
        re.ASCII,
    )
    for mark, other in (MARKS, MARKS[::-1])
}
# These search many cells at once, a line each.
_TWO_WAYS = r"[^\d\n.,]*[1-9]\d{0,2}[.,]\d{3}[^\d\n.,]*$"
_AMBIGUOUS = re.compile(f"^{_TWO_WAYS}", re.MULTILINE)
_DECIMAL = {
    mark: re.compile(
        rf"^(?!{_TWO_WAYS})[-+−$€£¥ ]*+(?:[\d{other}'’ \xa0\u202f]*[{mark}]\d+"
        rf"|\d{{1,3}}(?:[{other}]\d{{3}}){{2,}})(?:[eE][-+]?\d+)?[%$€£¥\s]*$",
        re.MULTILINE,
    )
    for mark, other in (MARKS, MARKS[::-1])
}


def number(text: str, decimal: Mark = ".") -> float:
    """A cell's value, or BLANK, or BAD. `decimal` matters only if both marks would make sense."""
    word = unicodedata.normalize("NFKC", tidy(text)).casefold().replace("−", "-")
    if word in MISSING:
        return BLANK
    if word in TRUTHS:
        return float(TRUTHS[word])
    word = _UNIT.sub(r"\1", word)
    match = _NUMBER[decimal].fullmatch(word) or _NUMBER["," if decimal == "." else "."].fullmatch(
        word
    )
    if not match:
        return BAD
    sign, whole, fraction, exponent, percent = match.groups("")
    exact = Decimal(f"{sign}0{re.sub('[^0-9]', '', whole)}.{fraction}{exponent}")
    value = float(exact / 100 if percent else exact)
    return value + 0.0 if abs(value) <= LARGEST else BAD


def typed_rating(text: str) -> float | None:
    """A rating that the user typed, if it is clearly a number. 0.125 is, and 1,250 is not."""
    value = number(text)
    return value if math.isfinite(value) and not ("," in text and ambiguous([text])) else None


def numbers(texts: list[str], decimal: Mark) -> Floats:
    """The same for many cells, and far faster if they are plain."""
    lines = _lines(texts)
    if not lines.encode().translate(None, b"0123456789+-eE \n" + decimal.encode()):
        cells = texts if decimal == "." else lines.replace(",", ".").split("\n")[:-1]
        with suppress(ValueError):
            values = np.array([cell or "nan" for cell in cells] if "" in cells else cells, float)
            return np.where(np.abs(values) > LARGEST, BAD, values + 0.0)
    return np.array([number(text, decimal) for text in texts])


def decimal_marks(texts: list[str]) -> set[Mark]:
    """The marks that some cell shows to be decimal, as "0,5" and "1,234.5" do."""
    lines = _lines(texts)
    shown = {mark for mark in MARKS if mark in lines and _DECIMAL[mark].search(lines)}
    # Failing that, a mark that comes twice in a cell speaks for the other.
    return shown or {mark for mark in MARKS if _DECIMAL[mark].search(lines)}


def ambiguous(texts: list[str]) -> list[str]:
    """The cells, such as "1,000" and "1.234", that are a thousand times more in some countries."""
    found = set(_AMBIGUOUS.findall(_lines(texts)))
    return [text for text in texts if text in found and number(text) != BAD] if found else []


def _lines(texts: list[str]) -> str:
    lines = "\n".join(texts) + "\n"
    if lines.count("\n") == len(texts):
        return lines
    return "".join(text.replace("\n", "¶") + "\n" for text in texts)
