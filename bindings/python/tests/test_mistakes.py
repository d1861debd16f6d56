"""Bad input raises `sudolog.Error`, and nothing ends the interpreter."""

import inspect
import pickle
import re
from pathlib import Path

import pytest

import sudolog

EASY = Path("examples/easy.txt")


def test_a_rule_file_with_mistakes_raises_them_all():
    text = "@level(1)\nrule a(c: Cell) { seas(c, c) => false }\n@level(1)\nrule b(c: Cel) { true => false }"
    with pytest.raises(sudolog.Error, match="did you mean `sees`") as raised:
        sudolog.load(text=text)
    found = raised.value.diagnostics
    assert {own.line for own in found if own.severity == "error"} == {2, 4}
    assert found == sudolog.check(text).diagnostics
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == found


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sudolog.load(file="none.rules"), "cannot read `none.rules`"),
        (lambda: sudolog.load("examples/wing.rules"), "pass pathlib.Path('examples/wing.rules')"),
        (lambda: sudolog.load(theory="wip"), "did you mean `whip`"),
        (lambda: sudolog.load(max_level=-1), "`max_level` must be a whole number from 0 to 64, not -1"),
        (lambda: sudolog.load(time_limit=float("nan")), "cannot read the arguments: Out of range float"),
        (lambda: sudolog.load(colours=3), "`colours` is for maps"),
        (lambda: sudolog.load().using(levels=3), "there is no option `levels`"),
        (lambda: sudolog.load().solve("123"), "the puzzle:1:"),
        (lambda: sudolog.load().solve("examples/easy.txt"), "pass pathlib.Path("),
        (lambda: sudolog.load().solve(Path("examples")), "cannot read `examples`: is a directory"),
        (lambda: sudolog.load().solve(Path("/dev/zero")), "larger than 16 MiB"),
        (lambda: sudolog.load().solve(EASY).svg(step=999), "`step` goes from 1 to"),
        (lambda: sudolog.load().match(EASY), "there is no rule to work on"),
        (lambda: sudolog.load().hint(EASY, tell="all"), 'one of "technique", "where", "step"'),
        (lambda: sudolog.load().rate([], classify="hard"), "no classification named `hard`"),
        (lambda: sudolog.load().compare("whip", "braid", count=10**10), "from 1 to 1000000"),
        (lambda: sudolog.format("rule {"), "text.rules:1:"),
    ],
)
def test_the_error_names_the_cause(call, message):
    with pytest.raises(sudolog.Error, match=re.escape(message)):
        call()


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


ODD = [-1, 2**70, 1.5, float("inf"), "", "\ud800", "\0", b"\xff", {}, [None], object(), nested(500), nested(5000)]
USUAL = {"puzzle": EASY, "path": "", "formula": "true", "map": "", "name": "basics", "a": "x-wing", "b": "x-wing"}


@pytest.mark.filterwarnings("ignore::sudolog.Warning")
def test_no_value_of_any_argument_raises_anything_else():
    rules, refused = sudolog.load(theory="naked-single"), 0
    methods = [own for name, own in inspect.getmembers(rules, inspect.ismethod) if name[0] != "_"]
    for call in [sudolog.load, sudolog.check, sudolog.format, *methods]:
        names = inspect.signature(call).parameters.keys() - {"options", "certificates"}
        usual = {name: USUAL[name] for name in names & USUAL.keys()}
        usual |= {"count": 1} if "seed" in names else {}
        usual |= {"puzzles": []} if call.__name__ in ("rate", "mine") else {}
        for name in names:
            for value in ODD:
                try:
                    call(**usual | {name: value})
                except sudolog.Error as error:
                    assert "bug" not in str(error)
                    refused += 1
    assert refused > 700


def test_a_formula_that_nests_too_deeply_is_refused():
    with pytest.raises(sudolog.Error, match="nest"):
        sudolog.load("@level(1) rule r(z: Label) { " + "(" * 100_000 + "true" + ")" * 100_000 + " => value(z) }")


def test_warnings_point_at_the_caller():
    with pytest.warns(sudolog.Warning, match="several solutions") as caught:
        sudolog.load(assume_unique=True).solve(Path("examples/two-solutions.txt"))
    assert [own.filename for own in caught] == [__file__]
