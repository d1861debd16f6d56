"""SUDOLOG is the path of the binary, to compare with. SUDOLOG_DATA is the folder of reference data."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture
def command():
    def run(*arguments, as_json=True, stdin=None):
        program = os.environ.get("SUDOLOG", ROOT / "target/release/sudolog")
        line = [program, *arguments, *(["--format", "json"] if as_json else [])]
        out = subprocess.run(line, capture_output=True, encoding="utf-8", input=stdin).stdout
        return [json.loads(own) for own in out.splitlines()] if as_json else out

    return run
