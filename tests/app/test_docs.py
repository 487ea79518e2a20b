import doctest
import re
import subprocess

import pytest

import sportsreg_core as sr
from tests.pages import ROOT

DOCS = [doc for folder in (".", "data", "docs") for doc in sorted((ROOT / folder).glob("*.md"))]
EXAMPLES = [
    pytest.param(code, id=doc.name)
    for doc in DOCS
    for code in re.findall(r"```python\n(.*?)```", doc.read_text(encoding="utf-8"), re.S)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_examples_run(code, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(code, names)
    assert names["sr"] is sr


@pytest.mark.parametrize("name", sr.__all__)
def test_each_public_name_has_an_example_that_runs(name, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    public, runner = getattr(sr, name), doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(public):
        runner.run(example)
    assert runner.tries and not runner.failures


@pytest.mark.parametrize(("release", "count"), [("45d6130", 8), ("1bb8d3e", 10)], ids=["0.1.0", "0.2.0"])
def test_the_released_examples_still_run(release, count):
    command = ["git", "grep", "-h", "", release, "--", "docs/*.md"]
    try:
        docs = subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this copy lacks the project's history")
    examples = re.findall(r"```python\n(.*?)```", docs, re.S)
    assert len(examples) == count
    for code in examples:
        exec(code, {})


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_lead_somewhere(doc):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", doc.read_text(encoding="utf-8")):
        target = doc.parent / path if path else doc
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert heading in [title.lower().replace(" ", "-") for title in titles], (path, heading)


def test_every_public_name_is_documented():
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in sr.__all__ if f"`{name}" not in manual] == []
