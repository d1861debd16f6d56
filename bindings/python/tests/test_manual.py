"""The manual's examples and the notebook run."""

import doctest
import re
from pathlib import Path

import nbclient
import nbformat


def test_the_manual_shows_what_is_printed():
    page = Path("docs/python.md").read_text(encoding="utf-8").replace("```", "").replace("…", "...")
    examples = doctest.DocTestParser().get_doctest(page, {}, "docs/python.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert outcome.failed == 0 < outcome.attempted


def test_the_readme_runs(capsys):
    [example] = re.findall("```python(.*?)```", Path("bindings/python/README.md").read_text(), re.DOTALL)
    exec(example, {})
    assert "xy-wing: " in capsys.readouterr().out


def test_the_notebook_goes_from_a_refuted_draft_to_a_plot(tmp_path):
    notebook = nbformat.read("examples/first-rule.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path))
    outputs = [own for cell in notebook.cells for own in cell.get("outputs", [])]
    shown = [own.data for own in outputs if "data" in own]
    pages = "".join(own.get("text/html", "") for own in shown)
    assert re.search("refuted.*<svg.*proved for every board size.*<iframe.*<table", pages, re.DOTALL)
    assert any("image/svg+xml" in own for own in shown) and "image/png" in shown[-1]
    assert not any("Warning" in own.get("text", "") for own in outputs)
