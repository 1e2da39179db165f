import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from bandit_desktop.files.examples import RESOURCES
from bandit_desktop.files.experiments import from_toml

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def code(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_reference_is_current():
    generator = runpy.run_path(str(DOCS / "make_reference.py"))
    assert generator["PAGE"].read_text("utf-8") == generator["reference"]()


def test_the_sample_file_is_valid():
    assert from_toml(code("file-format.md", "toml"), "the docs").bandit.size == 3


def test_the_sample_policy_is_the_one_that_is_tested():
    assert code("own-policies.md", "python") == (RESOURCES / "my_policy.py").read_text()


def test_the_python_sample_runs_without_qt():
    script = code("scripting.md", "python") + "import sys; assert 'PySide6' not in sys.modules"
    assert b"has the highest bound" in subprocess.check_output([sys.executable, "-c", script])


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *DOCS.glob("*.md")], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
