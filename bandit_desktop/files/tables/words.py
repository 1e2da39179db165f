"""What people call things in their tables."""

import re
import unicodedata
from collections.abc import Sequence

_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f\u200b\ufeff]+")


def tidy(text: str) -> str:
    """A name on one line, with its accents composed."""
    return _CONTROLS.sub(" ", unicodedata.normalize("NFC", text)).strip()


def plain(name: str) -> str:
    """A column's name in lower-case words: "itemID", "Item_Id" and "item id" are all the last."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKD", name))
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", spaced).casefold()))


def _named(words: str, before: str = "", after: str = "", ending: str = "s?") -> re.Pattern[str]:
    return re.compile(f"(?:(?:{before}) ?)?(?:{'|'.join(words.split())}){ending}(?: ?(?:{after}))?")


# Each is matched against the whole of a plain name.
_TALLY = "total|num|number of|n|no of|unique"
ARM = _named("arm variant variante variation version treatment", "test|ab", "id|name")
ITEM = _named(
    "action item target group bucket option condition headline caption title ad banner creative "
    "campaign product design page subject offer movie joke article name",
    "test|ab|experiment",
    "id|name|line",
)
REWARD = _named(
    "reward rating rated click clicked converted conversion star score outcome like liked success "
    "response value revenue purchase purchased result bewertung note",
    "is|has|did|user|star",
)
SUCCESSES = _named(
    "success successes click conversion converted like purchase order sale sign.?up open win hit",
    _TALLY,
    "count",
)
RATE = _named("ctr cvr rate", "click|click through|conversion|success|open|like")
TRIALS = _named(
    "trial view impression visitor visit session user sent send shown pull sample exposure "
    "attempt recipient total n count",
    _TALLY + "|page",
    "count|size",
)
COUNT = _named("count n frequency freq vote", _TALLY)
PROPENSITY = _named("propensity pscore (?:action|logging).?prob(?:ability)?", after="score")
# Columns that say who or when, and so hold neither arms nor rewards.
BOOKKEEPING = _named(
    "id index row no nr user uid customer visitor session respondent participant person rater "
    "player subject.?id date day week time timestamp round trial step rank unnamed.0",
    after="id|no|number|name",
    ending="",  # "Rounds" and "sessions" are amounts.
)
TOTAL = _named("total sum summe gesamt mean average", "grand|sub|overall")
ROLES = (ARM, ITEM, REWARD, SUCCESSES, RATE, TRIALS, BOOKKEEPING)

TRUTHS = {
    word: value
    for value, words in enumerate(
        ["false no n dislike falsch nein faux non falso", "true yes y like wahr ja vrai oui sí"]
    )
    for word in words.split()
} | {"verdadero": 1}
MISSING = frozenset(["", "-", "–", "—", "na", "n/a", "nan", "null", "none"])

_NUMERALS = ["zero", "one", "two", "three", "four", "five"]
_STARS = re.compile(
    rf"(?:stars? ?)?(\d\d?|{'|'.join(_NUMERALS)})(?: ?(?:stars?|sterne?|etoiles?))?"
)
_SCALES: list[tuple[int, list[str]]] = [
    (0, ["dislikes?", "likes?"]),
    (0, ["(thumbs )?down( ?votes)?", "(thumbs )?up( ?votes)?"]),
    (0, ["failures?", "success(es)?"]),
    (0, ["losses", "wins"]),
    (0, ["no", "yes"]),
    (1, ["strongly disagree", "disagree", "neutral|neither.*", "agree", "strongly agree"]),
]


def levels_named(names: Sequence[str]) -> dict[int, float]:
    """The columns whose plain names are the steps of a scale, and the rating of each."""
    stars = {
        column: float(match[1] if match[1].isdigit() else _NUMERALS.index(match[1]))
        for column, name in enumerate(names)
        if (match := _STARS.fullmatch(name))
    }
    if 2 <= len(stars) == len(set(stars.values())) and max(stars.values()) <= 10:
        return stars
    for first, steps in _SCALES:
        found = {
            column: float(first + step)
            for column, name in enumerate(names)
            for step, pattern in enumerate(steps)
            if re.fullmatch(pattern, name)
        }
        if len(found) == len(set(found.values())) == len(steps):
            return found
    return {}
