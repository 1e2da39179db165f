"""The same ratings, in every shape and wording that people have them."""

import numpy as np
import pytest

from bandit_desktop.files.errors import FileError
from bandit_desktop.files.tables import Question, Shape

EVENTS = "variant,reward\nCafé,0.5\nTea,0.25\nCafé,1\nTea,0\nTea,0.5\n"
EXPECTED = {"Café": (2, 0.75), "Tea": (3, 0.25)}
REWORDED = {
    "semicolons and decimal commas": EVENTS.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'variant,reward\nCafé,"0,5"\nTea,"0,25"\nCafé,1\nTea,0\nTea,"0,5"',
    "tabs": EVENTS.replace(",", "\t"),
    "percentages": "variant,reward\nCafé,50%\nTea,25 %\nCafé,100%\nTea,0%\nTea,50.0%\n",
    "exponents and money": "variant,reward\nCafé,5e-1\nTea,$0.25\nCafé,1 $\nTea,0\nTea,.5\n",
    "old line ends": EVENTS.replace("\n", "\r"),
    "empty rows": EVENTS.replace("\n", "\r\n,\r\n  \r\n"),
    "letter case": EVENTS.replace("variant", "VARIANT").replace("Tea,0\n", "TEA ,0\n"),
    "loose accents": EVENTS.replace("Café,1", "Cafe\u0301,1"),
    "title": "Spring test, all regions\n\n" + EVENTS,
    "title over semicolons": "Spring, 2025\n" + EVENTS.replace(",", ";").replace(".", ","),
    "details of the export": "Source,Shop\nRows,5\n" + EVENTS,
    "total": EVENTS + "Total,2.25\n",
    "trailing separators": EVENTS.replace("\n", ",\n"),
    "more columns": "".join(f"{n or 'user'},{row},x\n" for n, row in enumerate(EVENTS.split())),
    "no header": EVENTS.partition("\n")[2],
    "unknown names": EVENTS.replace("variant,reward", "boisson,plaisir"),
    "counted events": "arm,rating,count\nCafé,0.5,1\nCafé,1,1\nTea,0.25,3\nTea,1,0\n",
    "a column an arm": "user,Café,Tea\nu1,0.5,0.25\nu2,,0\nu3,1,0.5\nu4,n/a\n",
}


@pytest.mark.parametrize("text", REWORDED.values(), ids=REWORDED)
def test_a_reworded_file_reads_like_the_clean_one(arms_in, text):
    assert arms_in(text) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(arms_in, encoding):
    assert arms_in(EVENTS, encoding=encoding) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "id,group,kept\n1,A,TRUE\n2,B,false\n3,A,True\n4,B,TRUE\n5,A,FALSE\n6,A,TRUE",
        "group,bought\nA,yes\nB,No\nA,YES\nB,yes\nA,no\nA,yes",
        "ad,views,clicks\nA,4,3\nB,2,1",
        "ad,views,clicks,CTR\nA,4,3,75%\nB,2,1,50%\nTotal,6,4,67%",
        "date,ad,impressions,clicks\nMon,A,3,2\nMon,B,2,1\nTue,A,1,1",
        "page;visitors;conversion rate\nA;4;75,0%\nB;2;50,0%",
        "post,likes,dislikes\nA,3,1\nB,1,1",
        "A,B\n1,0\n1,1\n0,\n1,",
    ],
)
def test_successes_in_every_shape(arms_in, text):
    assert arms_in(text) == {"A": (4, 0.75), "B": (2, 0.5)}


@pytest.mark.parametrize(
    "header", ["dish,1,2,3", "Title,1 star,2 stars,3 stars", "x,stars_1,stars_2,stars_3"]
)
def test_counts_per_star_list_every_level(load, header):
    first, second = load(f"{header}\nDal,0,1,3\nPie,2,2,0\n").arms
    assert (first.values, first.counts, second.counts) == ((1, 2, 3), (0, 1, 3), (2, 2, 0))


def test_levels_follow_from_a_total_and_a_mean(arms_in):
    counts = np.random.default_rng(1).integers(5, 90, (9, 3))
    means = counts @ [2, 0, -1] / counts.sum(axis=1)
    rows = [f"{9 - n},{a},{b},{c},{a + b + c},{means[n]:.2f}" for n, (a, b, c) in enumerate(counts)]
    found = arms_in("\n".join(["item_id,great,fine,awful,votes,score", *rows]))
    assert [mean for _, mean in found.values()] == pytest.approx(means)


def test_a_table_sorted_by_arm_is_sampled_throughout(arms_in):
    rows = [f"{name},{n % 2}" for name in "AB" for n in range(1000)]
    assert arms_in("\n".join(["x,y", *rows])) == {"A": (1000, 0.5), "B": (1000, 0.5)}


def test_an_arm_called_average_is_not_a_total(arms_in):
    assert arms_in("arm,reward\n" + "Good,1\nAverage,0\n" * 3)["Average"] == (3, 0)
    assert arms_in("arm,reward\n" + "Good,1\nAverage,0\n" * 2)["Average"] == (2, 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version,rounds,kept\nA,3,TRUE\nB,8,FALSE\nA,1,TRUE\nB,2,TRUE", "could be rounds or kept"),
        ("ad,views,clicks,orders\nA,90,30,2\nB,80,20,1", "could be clicks or orders"),
        ("caption,good,bad\nA,90,30\nB,80,20", "is a row an arm, or is a column"),
        ("colour,good,bad\nA,90,30\nB,80,20", "is a row an arm, or is a column"),
        ("id,good,bad,count\nA,90,30,120\nB,80,20,100", "from good and bad"),
        ("movie,rating,votes\nA,3.5,120\nB,4.1,80", "A mean and a count"),
        ("movie,rating,votes\nA,3,9\nA,3,2\nB,4,1", "how many events a row stands for"),
        ("movie,rating,count\nA,3.5,120\nB,4.1,80", "A mean and a count"),
    ],
)
def test_real_doubt_is_a_question_that_names_the_choices(load, text, words):
    with pytest.raises(Question, match=words):
        load(text)


def test_what_is_given_stands(arms_in):
    text = "caption,good,bad\nA,90,30\nB,80,20"
    assert arms_in(text, shape=Shape.LEVELS, levels={1: 5, 2: 1})["A"] == (120, 4)
    assert arms_in(text, shape=Shape.WIDE) == {"good": (2, 85), "bad": (2, 25)}
    assert arms_in("5,10\n1,2\n3,4", header=0)["Column 1"] == (3, 3)
    with pytest.raises(FileError, match="good has two roles"):
        arms_in(text, shape=Shape.TRIALS, successes=1, trials=1)


@pytest.mark.parametrize("draw", ["normal", "lognormal", "pareto"])
def test_many_values_are_compressed_without_moving_the_mean(load, draw):
    rng = np.random.default_rng(2)
    values = getattr(rng, draw)(2, size=(5000, 2)) * (rng.random((5000, 2)) < [1, 0.1])
    arms = load("a,b\n" + "\n".join(f"{a!r},{b!r}" for a, b in values.tolist())).arms
    for arm, own in zip(arms, values.T, strict=True):
        assert len(arm.values) <= 101
        assert sum(arm.counts) == 5000
        assert arm.expectation == pytest.approx(own.mean(), rel=1e-12)
        assert arm.variance == pytest.approx(own.var(), rel=0.005)
        assert arm.support == (values.min(), values.max())


def test_compressing_moves_no_rating_across_a_round_threshold(load):
    values = np.random.default_rng(3).normal([3, 2], [4, 5], size=(3000, 2)).clip(-10, 10).round(2)
    arms = load("a,b\n" + "\n".join(f"{a},{b}" for a, b in values.tolist())).arms
    thresholds = np.arange(-9, 9, 0.5)
    for arm, own in zip(arms, values.T, strict=True):
        assert len(arm.values) <= 101
        assert arm.cdf(thresholds) == pytest.approx((own[:, None] <= thresholds).mean(axis=0))


@pytest.mark.parametrize(
    "text", ["arm,click\nA,0\nB,0\nA,0\nB,0", "arm,clicks,views\nA,0,2\nB,0,2"]
)
def test_an_arm_with_no_clicks_may_still_get_one(load, text):
    imported = load(text)
    assert imported.experiment.bandit.is_uncertain
    assert [(arm.values, arm.counts) for arm in imported.arms] == [((0, 1), (2, 0))] * 2
