import re

from bandit_desktop.engine.runner import run
from bandit_desktop.files.export import render, report_of
from bandit_desktop.model.experiment import Experiment


def test_a_report_on_data_plans_as_asked_and_folds_its_long_lists():
    rated = {"kind": "observed", "values": list(range(21)), "counts": [5] * 21}
    experiment = Experiment(
        bandit={"kind": "arms", "arms": [rated | {"name": f"joke {n}"} for n in range(40)]},
        goal={"kind": "regret", "horizon": 50},
        policies=[{"kind": "ucb1"}],
        runs=2,
    )
    report = report_of(run(experiment), question=(0.37, 0.02))
    plan = " ".join(finding.sentence for finding in report.pages["Data"].findings)
    assert "0.37" in plan
    page = render(report, "html").decode()
    unfolded = re.sub("<details>.*?</details>", "", page, flags=re.DOTALL)
    assert "105 observations with a mean of 10<" in unfolded
    assert unfolded.count("<td>joke") + unfolded.count("<strong>joke") == 12
    assert all(f">joke {n}<" in page for n in range(40))
