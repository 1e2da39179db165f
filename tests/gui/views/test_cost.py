import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QLineEdit

from bandit_desktop.figures.description import Points
from bandit_desktop.files.examples import RESOURCES
from bandit_desktop.files.tables import import_file
from bandit_desktop.gui.views.cost import CostView
from bandit_desktop.gui.views.noise import NoiseView


@pytest.fixture
def use(qtbot, session, settle, show_view):
    """Opens a bench, with simulation off, and gives the means to type in it."""

    class User:
        def __init__(self, view_class, bench=0):
            self.view = show_view(view_class)
            self.view.simulate.setChecked(False)
            self.open(bench)

        def open(self, bench):
            switch = self.view.switch
            qtbot.mouseClick(switch, Qt.MouseButton.LeftButton, pos=switch.tabRect(bench).center())
            self.wait()

        def wait(self):
            settle(session, self.view)

        def fill_in(self, words):
            menu = self.view.controls.offers
            menu.popup(QPoint())
            offer = next(action for action in menu.actions() if words in action.text())
            place = menu.actionGeometry(offer).center()
            qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=place)
            self.wait()

        def type(self, name, text, which=0):
            fields = self.view.controls.findChildren(QLineEdit)
            field = [f for f in fields if f.accessibleName() == name and f.isVisible()][which]
            field.selectAll()
            qtbot.keyClicks(field, text + "\r")
            self.wait()

        @property
        def words(self):
            return " ".join(x.text() for x in self.view.findChildren(QLabel) if x.isVisible())

        @property
        def panels(self):
            return self.view.figure.figure.panels

    return User


def test_the_planner_follows_its_form(use):
    user = use(CostView)
    assert "213 with likes (57% more)" in user.words
    user.type("Chance of error", "0,01")
    assert "271 ratings per arm with continuous feedback" in user.words
    user.type("Ratings per arm now", "100")
    assert user.view.table.table.rows[0][-1].text == "7.86%"
    user.type("SD", "3")
    user.type("My thresholds", "-1")
    assert "the order is reversed" in user.words


def test_bad_input_is_explained_and_the_answer_stays(use):
    user = use(CostView)
    user.type("Chance of error", "5")
    assert "must be less than 0.5" in user.words
    assert "213 with likes" in user.words


def test_dropping_a_threshold_moves_it(use):
    user = use(CostView)
    user.type("My thresholds", "1")
    user.view.figure.rule_dragged.emit("thresholds", 0.5)
    assert user.panels[1].marks[-1].value == 0.5
    user.view.figure.rule_dropped.emit("thresholds", 0.00012345)
    user.wait()
    assert "213 with your thresholds" in user.words


def test_the_planner_takes_the_open_experiments_best_arms(use, session):
    user = use(CostView)
    user.fill_in("two best")
    assert (user.view.controls.spec.first.p, user.view.controls.spec.second.p) == (0.7, 0.5)
    assert "discrete already" in user.words
    drawn = {"kind": "random-arms", "count": 5, "means": {"kind": "uniform"}}
    session.open(session.experiment.replace(bandit=drawn))
    user.fill_in("two best")
    assert "has no two best arms" in user.words


def test_the_planner_follows_imported_data_and_offers_other_arms(use, session):
    user, before = use(CostView), session.experiment
    session.open(import_file(RESOURCES / "tables" / "designs.csv").experiment)
    user.wait()
    assert "To pick an arm like your leaders" in user.words
    assert "Probabilities" not in user.words
    user.fill_in("normal")
    assert "213 with likes" in user.words
    user.fill_in("leaders")
    user.type("Stars", "7")
    session.document.edit(("title",), "Nothing to do with the arms")
    user.wait()
    assert "like your leaders" in user.words
    assert "7 stars" in user.words
    session.open(before)
    user.wait()
    assert "213 with likes" in user.words


def test_standard_figures_follow_the_form_and_the_sliders(use, qtbot):
    user = use(CostView, 1)
    user.type("Gaps between means", "0.1 0.5")
    assert [panel.title for panel in user.panels] == ["Gap 0.1 (δ = 0.05)", "Gap 0.5 (δ = 0.25)"]
    sliders = user.view.controls.sliders
    for key in (Qt.Key.Key_Home, Qt.Key.Key_Right, Qt.Key.Key_End):
        qtbot.keyClick(sliders["gaps"], key)
    qtbot.keyClick(sliders["most"], Qt.Key.Key_End)
    user.wait()
    assert user.view.controls.spec.gaps == (3.98, 19.9)
    assert user.panels[0].marks[0].x[-1] == 10**9


def test_every_bench_shows_its_own_figure(use):
    user, keys = use(CostView), set()
    for bench in [4, 3, 2, 1, 0]:
        user.open(bench)
        keys.add(user.view.page().figures[0].key)
        assert user.view.table.isVisible() == (bench in (0, 3, 4))
    assert len(keys) == 5


def test_simulated_points_arrive_even_after_hiding_and_go_with_their_settings(use):
    user = use(CostView, 1)
    user.type("Gaps between means", "1")
    user.view.simulate.setChecked(True)
    user.view.hide()
    user.view.show()
    user.wait()
    points = [mark for mark in user.panels[0].marks if isinstance(mark, Points)]
    assert [mark.name for mark in points] == ["Continuous", "Likes"]
    user.type("Gaps between means", "20")
    assert not any(isinstance(mark, Points) for mark in user.panels[0].marks)


def test_the_noise_view_gives_its_verdict_in_words(use):
    user = use(NoiseView)
    assert "B is noisier than A" in user.words
    user.type("SD", "0.5", which=1)
    assert "B is less noisy than A" in user.words
    user.type("Mean", "1")
    assert "different means (1 and 0)" in user.words
    user.fill_in("its sign")
    assert "incomparable" in user.words
    user.open(1)
    user.type("Ratings per arm", "50")
    assert "the chance of error is 15.9% as the arms are" in user.words
