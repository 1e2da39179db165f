import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_desktop.gui.draft import Mistyped
from bandit_desktop.gui.forms.notation import Notation

DECIMAL, WHOLE, LIST = Notation(), Notation(whole=True), Notation(is_list=True)
COUNTS = Notation(whole=True, is_list=True)
SCALE = Notation(is_optional=True, keywords=("range", "noise"))
FINITE = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("notation", "texts", "value"),
    [
        (DECIMAL, ["0.5", "0,5", ".5", ",5", " +0,500 ", "5e-1", "5,0E-1"], 0.5),
        (DECIMAL, ["1,234.5", "1.234,5", "1 234,5", "1'234.5"], 1234.5),
        (DECIMAL, ["1,000,000", "1.000.000", "1 000 000", "1e6"], 1e6),
        (DECIMAL, ["-0,004", "−0.004"], -0.004),
        (DECIMAL, ["1.414", "1,4140"], 1.414),
        (DECIMAL, ["√2", "sqrt(2)", "Sqrt 2"], 2**0.5),
        (WHOLE, ["10000", "10,000", "10 000", "10\u202f000", "10_000", "1e4", "0,1e5"], 10_000),
        (WHOLE, ["9223372036854775807"], 2**63 - 1),
        (
            LIST,
            ["0.5, 1.5", "0,5 1,5", "0,5; 1,5", "0,5, 1,5", "0.5,1.5", "[0.5, 1.5]"],
            (0.5, 1.5),
        ),
        (LIST, ["1,2,3", "1\t2\n3"], (1.0, 2.0, 3.0)),
        (COUNTS, ["10 000; 20 000", "10,000, 20,000"], (10_000, 20_000)),
        (SCALE, ["range", " Range "], "range"),
        (SCALE, ["", " "], None),
    ],
)
def test_ways_to_type_a_value(notation, texts, value):
    for text in texts:
        assert repr(notation.read(text)) == repr(value), text


@pytest.mark.parametrize(
    ("notation", "texts", "cause"),
    [
        (DECIMAL, ["1,000", "1.000"], "could mean 1 or 1000"),
        (DECIMAL, ["1,414"], "could mean 1.414 or 1414"),
        (DECIMAL, ["-1,500"], "could mean -1.5 or -1500"),
        (WHOLE, ["10.000"], "could mean 10 or 10000"),
        (WHOLE, ["2.5", "2,5", "1e-1", "1.0000000000000000001", "ten"], "must be a whole number"),
        (DECIMAL, ["nan", "inf", "1 2", "1,2,3", "1..2", "1.2.3", "-", "5%"], "must be a number"),
        (WHOLE, ["1e999999999"], "too large"),
        (DECIMAL, ["1e-400"], "too close to 0"),
        (DECIMAL, [""], "needs a number"),
        (COUNTS, ["10 000", "1,000,000"], "needs semicolons"),
        (SCALE, ["rang"], "must be range, noise or a number"),
    ],
)
def test_unclear_text_is_kept_with_a_cause(notation, texts, cause):
    for text in texts:
        read = notation.read(text)
        assert isinstance(read, Mistyped), text
        assert cause in read.cause
        assert notation.write(read) == text


@settings(derandomize=True)
@given(FINITE, st.integers(-(2**63), 2**63), st.lists(FINITE, min_size=1, max_size=4).map(tuple))
def test_what_is_shown_reads_back_exactly(number, whole, numbers):
    for notation, value in ((DECIMAL, number), (WHOLE, whole), (LIST, numbers)):
        assert notation.read(notation.write(value)) == value


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789.,;e+- '", max_size=12))
def test_any_text_is_a_number_or_mistyped(text):
    assert isinstance(DECIMAL.read(text), float | Mistyped)
    assert isinstance(COUNTS.read(text), tuple | Mistyped)
