"""Numbers as people type them, read the same way in every locale and never guessed at."""

import math
import re
import reprlib
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from pydantic.fields import FieldInfo

from ...model.spec import leaf_types
from ..draft import Mistyped

_NUMBER = re.compile(r"([+-]?)([0-9.,' ]*[0-9][.,]?)(e[+-]?[0-9]{1,9})?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,' ])[0-9]{3}(\1[0-9]{3})*")
_ROOT = re.compile(r"(?:√|sqrt) ?\(?([0-9]{1,9})\)?")
_SAME_MARKS = str.maketrans({"−": "-", "’": "'", "_": "'"})


def read_number(text: str, whole: bool = False) -> float:
    """Raises ValueError, with a cause that reads on from the name of a field."""
    text = " ".join(text.split())  # Spaces of every width become one kind.
    if not whole and (root := _ROOT.fullmatch(text.lower())):
        return math.sqrt(int(root[1]))
    match = _NUMBER.fullmatch(text.lower().translate(_SAME_MARKS))
    digits = match and _plain_digits(match[1], match[2], whole)
    if not match or not digits:
        wanted = "a whole number" if whole else "a number"
        raise ValueError(f"must be {wanted}, not {reprlib.repr(text)}")
    exact = Decimal(match[1] + digits + (match[3] or ""))
    if math.isinf(float(exact)):
        raise ValueError("is too large to hold")
    if exact and not float(exact):
        raise ValueError("is too close to 0 to hold")
    if whole and exact != int(exact):
        raise ValueError(f"must be a whole number, not {text}")
    return int(exact) if whole else float(exact)


def _plain_digits(sign: str, text: str, whole: bool) -> str:
    """The digits without grouping and with a decimal point, or nothing if they are no number."""
    if grouped := _GROUPED.fullmatch(text):
        mark, is_only_mark = grouped[1], not grouped[2]
        large, small = text.replace(mark, ""), text.replace(mark, ".")
        if is_only_mark and mark == "." and not whole and not text.endswith("000"):
            return small  # As the fields themselves write 1.414.
        if is_only_mark and (mark == "." or (mark == "," and not whole)):
            small = small.rstrip("0").rstrip(".")
            raise ValueError(
                f"could mean {sign}{small} or {sign}{large}; type the one that you mean"
            )
        return large
    if parts := re.fullmatch(r"(.*?)(?:([.,])([0-9]*))?", text):
        units, point, fraction = parts.groups("")
        if re.fullmatch(r"[0-9]*", units) or (
            (grouped := _GROUPED.fullmatch(units)) and grouped[1] != point
        ):
            return f"0{re.sub('[^0-9]', '', units)}.{fraction}0"
    return ""


def read_numbers(text: str, whole: bool = False) -> tuple[float, ...]:
    """A list, separated by semicolons or else by spaces or commas."""
    if ";" in text:
        return tuple(read_number(item, whole) for item in text.split(";") if item.strip())
    items: list[str] = []
    for word in text.strip("[]() ").split():
        word = word.strip(",")
        has_decimal_comma = word.count(",") == 1 and "." not in word
        items += [word] if has_decimal_comma else filter(None, word.split(","))
    if any(re.match(r"0[0-9]", item) for item in items):  # The tail of 10 000 or of 1,000,000.
        raise ValueError("needs semicolons between numbers whose digits are grouped")
    return tuple(read_number(item, whole) for item in items)


def write_number(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    if number == math.sqrt(2):  # The usual weight of a bonus.
        return "√2"
    return re.sub(r"e\+?(-?)0*", r"e\1", repr(number).removesuffix(".0"))


@dataclass(frozen=True)
class Notation:
    """How the value of one field is typed and shown."""

    whole: bool = False
    is_list: bool = False
    is_optional: bool = False
    is_text: bool = False
    keywords: tuple[str, ...] = ()

    def read(self, text: str) -> Any:
        """The value, or the text as Mistyped."""
        word = text.strip().lower()
        if not word and self.is_optional:
            return None
        if self.is_text:
            return text.strip()
        if word in self.keywords:
            return word
        try:
            return (read_numbers if self.is_list else read_number)(text, self.whole)
        except ValueError as error:
            if not word:
                return Mistyped(text, "needs a number")
            if self.keywords and word[0].isalpha():
                return Mistyped(text, f"must be {', '.join(self.keywords)} or a number")
            return Mistyped(text, str(error))

    def write(self, value: Any) -> str:
        if isinstance(value, Mistyped):
            return value.text
        if value is None or isinstance(value, str):
            return value or ""
        if self.is_list:
            return ", ".join(map(write_number, value))
        return f"{value:,}" if self.whole else write_number(value)

    @classmethod
    def of(cls, field: FieldInfo) -> Self:
        types = leaf_types(field.annotation)
        return cls(
            whole=int in types and float not in types,
            is_list=Ellipsis in types,
            is_optional=type(None) in types,
            is_text=str in types,
            keywords=tuple(word for word in types if isinstance(word, str)),
        )
