"""Each call gives what its command gives."""

import dataclasses
import inspect
import pickle
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import numpy
import pytest

import sudolog

WING, STATE, HARD, EASY = (f"examples/{name}.txt" for name in ["wing", "state", "hard", "easy"])
RULES, UNSOUND, SLIPPED = (f"examples/{name}.rules" for name in ["wing", "careless-wing", "slipped-wing"])
MAP = "examples/south-america.txt"

CALLS = [
    (f"solve --theory W {HARD}", {"theory": "W"}, lambda rules: rules.solve(Path(HARD))),
    (f"solve --trials 1 {HARD}", {}, lambda rules: rules.solve(Path(HARD), trials=1)),
    (f"solve --fewest-steps {STATE}", {}, lambda rules: rules.solve(Path(STATE), fewest_steps=True)),
    (
        f"solve --theory SE --assume-unique {STATE}",
        {"theory": "SE", "assume_unique": True},
        lambda rules: rules.solve(Path(STATE)),
    ),
    (
        f"solve --theory W --max-level 3 {HARD}",
        {"theory": ["W"], "max_level": numpy.int64(3)},
        lambda rules: rules.solve(Path(HARD)),
    ),
    (f"match x-wing {STATE}", {}, lambda rules: rules.using("x-wing").match(Path(STATE))),
    (
        f"why --rules {SLIPPED} my-wing {WING} r1c3!=3",
        {"file": SLIPPED, "theory": "my-wing"},
        lambda rules: rules.why(Path(WING), "r1c3!=3"),
    ),
    (f"hint --tell where {STATE}", {}, lambda rules: rules.hint(Path(STATE), tell="where")),
    (f"hint {STATE} examples/my-grid.txt", {}, lambda rules: rules.hint(Path(STATE), Path("examples/my-grid.txt"))),
    (f"verify {HARD} examples/path.txt", {}, lambda rules: rules.verify(Path(HARD), Path("examples/path.txt"))),
    (
        "search --all examples/two-solutions.txt",
        {},
        lambda rules: rules.search(Path("examples/two-solutions.txt"), all=True),
    ),
    (f"query conjugate(4,r3c6,b) {STATE}", {}, lambda rules: rules.query("conjugate(4,r3c6,b)", Path(STATE))),
    (f"show {STATE}", {}, lambda rules: rules.show(Path(STATE))),
    (f"colour {MAP}", {"kind": "map"}, lambda rules: rules.colour(Path(MAP))),
    (
        "generate --needs x-wing --theory basics,x-wing --seed 3",
        {"theory": "basics,x-wing"},
        lambda rules: rules.generate(needs="x-wing", seed=3)[0],
    ),
    (
        "generate --symmetry mirror --rating 2..3",
        {},
        lambda rules: rules.generate(symmetry="mirror", rating="2..3")[0],
    ),
    ("compare x-wing whip[..2] -n 20", {}, lambda rules: rules.compare("x-wing", "whip[..2]", count=20)),
    ("compare --prove x-wing whip[..2]", {}, lambda rules: rules.subsumed("x-wing", "whip[..2]")),
    (f"invent --theory basics {STATE}", {"theory": "basics"}, lambda rules: rules.invent(Path(STATE))),
    (
        "invent --theory S --puzzles examples/collection.txt --count 1",
        {"theory": "S"},
        lambda rules: rules.mine(Path("examples/collection.txt"), 1),
    ),
    ("analyze basics -n 3", {}, lambda rules: rules.analyze("basics", count=3)),
    ("test examples/x-wing.rules", {"file": ["examples/x-wing.rules"]}, lambda rules: rules.test()),
    ("expand whip[1]", {"theory": "whip[1]"}, lambda rules: rules.expand()),
    ("plan x-wing", {"theory": "x-wing"}, lambda rules: rules.plan()),
    ("list", {}, lambda rules: rules.list()),
    ("list whip", {}, lambda rules: rules.source("whip")),
]


def assert_has_every_field(result, data):
    if dataclasses.is_dataclass(result):
        assert {field.name for field in dataclasses.fields(result)} >= data.keys()
        for name, value in data.items():
            assert_has_every_field(getattr(result, name), value)
    elif isinstance(result, list):
        for own, value in zip(result, data, strict=True):
            assert_has_every_field(own, value)
    else:
        assert result == data


@pytest.mark.parametrize(("line", "options", "call"), CALLS, ids=[own[0] for own in CALLS])
def test_a_call_gives_what_its_command_gives(command, line, options, call):
    result, [expected] = call(sudolog.load(**options)), command(*line.split())
    assert "error" not in expected or line.startswith("verify")
    assert result.to_dict() == expected
    assert_has_every_field(result, expected)
    if not line.startswith("search"):
        assert str(result) == command(*line.split(), as_json=False).rstrip()


def test_every_call_is_compared_and_described():
    methods = {name: own for name, own in inspect.getmembers(sudolog.Rules, inspect.isfunction) if name[0] != "_"}
    compared = {line.split()[0] for line, *_ in CALLS} | {"mine", "prove", "rate", "source", "subsumed", "using"}
    assert methods.keys() == compared
    assert all(own.__doc__ for own in methods.values())


def test_proofs_are_those_of_the_command(command):
    for file, verdict in [(RULES, "proved"), (UNSOUND, "refuted")]:
        [proof], [expected] = sudolog.load(file=file).prove(unneeded=True), command("prove", "--unneeded", file)
        assert proof.verdict == verdict
        assert_has_every_field(proof, expected["rules"][0])


def test_the_first_calls_keep_their_form():
    puzzle = "...2......4...3..87.3.41...1...5...3.8....2.72....9...8..49..........6...9....75."
    rules = sudolog.load(text=Path(RULES).read_text().replace("my-wing", "my-rule"), theory="basics,my-rule")
    path = rules.solve(puzzle)
    assert (path.status, path.rating, len(path.solution)) == ("solved", 3, 81)
    assert "==>" in path.steps[0].text
    ratings = rules.rate([puzzle, Path(EASY).read_text(), Path(HARD).read_text()])
    assert [(own.status, own.rating) for own in ratings] == [("solved", 3), ("solved", 0), ("unsolved", None)]
    assert rules.prove()[0].verdict == "proved"


def test_a_puzzle_is_the_same_in_every_form(tmp_path):
    rules = sudolog.load()
    [made] = rules.generate()
    rows = [made.puzzle[at : at + 9] for at in range(0, 81, 9)]
    numbers = [int(own) for own in made.puzzle.replace(".", "0")]
    (tmp_path / "saved.txt").write_text("\r\n".join(rows), encoding="utf-16")
    texts = [made, "\ufeff" + "\r\n".join(rows), made.puzzle.encode(), numbers, numpy.reshape(numbers, (9, 9)), rows]
    with open(tmp_path / "saved.txt", "rb") as file:
        for form in [*texts, tmp_path / "saved.txt", file]:
            assert rules.solve(form).solution == made.solution
    rated = rules.rate([*texts, tmp_path / "saved.txt"], classify="solutions")
    assert [row.solution for row in rated] == [made.solution] * 7
    assert rules.verify(made, rules.solve(made)).solved


def title(picture):
    return ElementTree.fromstring(picture).findtext("{*}title")


def test_steps_paths_and_counterexamples_draw_themselves(command):
    path = sudolog.load(theory="basics,x-wing").solve(Path(STATE))
    assert [title(step._repr_svg_()) for step in path.steps] == [step.text for step in path.steps]
    line = ["solve", "--theory", "basics,x-wing", STATE, "--format"]
    assert path.svg(2, "rn") == command(*line, "svg", "--step", "2", "--space", "rn", as_json=False)
    assert path.html() == command(*line, "html", as_json=False)
    assert path._repr_html_().startswith('<iframe sandbox="allow-scripts')
    found = sudolog.load(theory="x-wing").match(Path(STATE))
    assert [title(step.svg()) for step in found] == [step.text for step in found] != []
    proofs = sudolog.load(file=UNSOUND, theory="xy-wing,my-wing").prove()
    assert proofs[0]._repr_svg_() is None
    assert "wrong" in proofs[1].counterexample._repr_svg_()
    assert proofs._repr_html_().count("<svg") == 1


def test_rules_and_results_can_be_sent_to_another_process():
    rules = sudolog.load(Path(RULES).read_text(), max_level=3)
    path = rules.solve(Path(WING))
    picture = path.svg()
    copies = pickle.loads(pickle.dumps([rules, path]))
    assert copies[0].solve(Path(WING)) == copies[1] == path
    assert copies[1].svg() == picture
