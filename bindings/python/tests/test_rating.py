"""`rate`: its rows, its streams, and the threads behind every call."""

import dataclasses
import io
import itertools
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas
import pytest

import sudolog

COLLECTION = "examples/collection.txt"
ROOT = Path(__file__).parents[3]
EASY = (ROOT / "examples/easy.txt").read_text().strip()
HARD = sudolog.load().rate(ROOT / "examples/hard.txt")[0].puzzle
ENDLESS = "sudolog.load(time_limit=3600).search('.' * 81, count=True)"


def as_json(row, fields):
    return {name: value for name, value in dataclasses.asdict(row).items() if name in fields or value is not None}


@pytest.mark.parametrize("classify", [None, "SE", "solutions"])
def test_a_collection_gets_the_rows_of_the_command(command, classify):
    expected = command("rate", COLLECTION, *(["--classify", classify] if classify else []))
    text = Path(COLLECTION).read_text()
    saved = text.replace("\n", "\r\n").encode("utf-16")
    for collection in [Path(COLLECTION), text, io.StringIO(text), saved]:
        rows = sudolog.load().rate(collection, classify=classify)
        assert [as_json(row, expected[0]) for row in rows] == expected


@pytest.mark.skipif("SUDOLOG_DATA" not in os.environ, reason="needs the reference data")
@pytest.mark.parametrize("theory", ["B", "W", "SW"])
def test_the_ratings_of_cbg_are_those_of_the_command(command, theory):
    puzzles = pandas.read_csv(Path(os.environ["SUDOLOG_DATA"]) / "cbg.tsv", sep="\t", nrows=1000, dtype=str).puzzle
    expected = [row["rating"] for row in command("rate", "-", "--theory", theory, stdin="\n".join(puzzles))]
    assert len(expected) == 1000 and None not in expected
    assert list(pandas.DataFrame(sudolog.load(theory=theory).rate(puzzles)).rating) == expected


def test_each_item_gets_one_row_whatever_it_holds():
    grid = "\n".join(EASY[at : at + 9] for at in range(0, 81, 9))
    items = [grid, "", None, f"{EASY}\n{EASY}", "# a comment", float("nan"), "\ud800", Path("none"), f"{EASY} Monday"]
    with pytest.warns(sudolog.Warning) as caught:
        rows = sudolog.load().rate(items)
    assert [(row.line, row.status) for row in rows] == list(enumerate(["solved", *["invalid"] * 7, "solved"], 1))
    assert (rows[0].puzzle, rows[-1].rest) == (EASY, "Monday")
    assert "the puzzles:4:1: a second puzzle" in str(caught[2].message)


def test_warnings_do_not_grow_with_the_collection():
    with pytest.warns(sudolog.Warning) as caught:
        sudolog.load().rate(["123"] * 1000)
    assert (len(caught), str(caught[-1].message)) == (21, "980 more warnings are not shown")


def test_a_stream_reads_little_ahead_on_the_callers_thread():
    threads, read = set(), itertools.count()

    def endless():
        while True:
            threads.add(threading.get_ident())
            yield f"{EASY} {next(read)}"

    rows = sudolog.load(theory="singles", jobs=2).rate(endless(), stream=True)
    assert [row.rest for row in itertools.islice(rows, 50_000)] == [str(own) for own in range(50_000)]
    assert next(read) < 60_000
    assert threads == {threading.get_ident()}


def test_the_rows_before_a_failing_generator_are_kept():
    def failing():
        yield from [EASY] * 100
        raise KeyError("mine")

    rows = []
    with pytest.raises(KeyError, match="mine"):
        rows.extend(sudolog.load().rate(failing(), stream=True))
    assert len(rows) == 100


def test_progress_counts_up_to_all(capsys):
    rules, counts = sudolog.load(), []
    rules.rate([EASY] * 1234, progress=counts.append)
    assert counts == sorted(counts) and counts[-1] == 1234
    rules.rate([EASY] * 1234, progress=True)
    assert capsys.readouterr().err.endswith("\r1,234 of 1,234 rated\n")


def test_threads_share_rules():
    rules = sudolog.load(theory="W")
    puzzles = [row.puzzle for row in rules.rate(Path(COLLECTION))][:20]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rules.solve, puzzles)) == [rules.solve(own) for own in puzzles]


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
@pytest.mark.parametrize(
    "call",
    [
        ENDLESS,
        f"sudolog.load().rate(itertools.repeat({EASY!r}))",
        "sudolog.load().generate(10**9)",
        "sudolog.load(theory='all', assume_unique=True).prove()",
        "sudolog.load().compare('W', 'B', count=1_000_000)",
        "sudolog.load().analyze('W', count=1_000_000)",
        f"sudolog.load().compare('W', 'B', puzzles=[{HARD!r}] * 20_000)",
        f"sudolog.load().analyze('B', puzzles=[{HARD!r}] * 20_000)",
        "sudolog.load().analyze('braid', count=3000)",
    ],
)
def test_ctrl_c_ends_a_call_and_its_threads(call):
    # The signal comes from another Python thread, which can run only if the call has released the GIL.
    script = f"""
import itertools, os, signal, threading, time, warnings, sudolog
warnings.simplefilter("ignore")
threading.Timer(0.5, os.kill, [os.getpid(), {signal.SIGINT}]).start()
try:
    {call}
except KeyboardInterrupt:
    while len(os.listdir("/proc/self/task")) > 1:
        time.sleep(0.02)
    print(sudolog.load().solve({EASY!r}).status)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (run.stdout, run.stderr, run.returncode) == ("solved\n", "", 0)


def test_the_interpreter_ends_quietly_during_a_call():
    script = f"""
import itertools, threading, time, sudolog
threading.Thread(target=lambda: {ENDLESS}, daemon=True).start()
rows = sudolog.load().rate(itertools.repeat({EASY!r}), stream=True)
next(rows)
time.sleep(0.2)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (run.stderr, run.returncode) == ("", 0)
