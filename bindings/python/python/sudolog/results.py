"""The results of calls. Attributes have the names of the commands' JSON fields, and may grow in number.

`print` gives a result as the command does, and `to_dict` gives its JSON. A label is written "n5r1c2".
"""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from ._base import Drawn, Result, captioned, player


@dataclass(frozen=True)
class Diagnostic(Result):
    """A mistake or a warning, with its place."""

    code: str
    """Its stable name, such as "sort-mismatch"."""
    severity: str
    """One of "error" or "warning"."""
    message: str
    help: str | None
    """What would mend it."""
    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Checked(Result):
    """What `check` found."""

    diagnostics: list[Diagnostic]


@dataclass(frozen=True)
class Step(Drawn):
    """An instance of a rule, and what it concludes."""

    rule: str
    """With its indices, as in "whip[3]"."""
    level: int | None
    """None for a trial or a guess."""
    score: float | None
    """If it was taken on a scale."""
    text: str
    """In the nrc notation."""
    explanation: str
    values: list[str]
    """The labels that it asserts."""
    eliminations: list[str]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Usage(Result):
    """The work that one rule did."""

    rule: str
    calls: int
    steps: int
    seconds: float


@dataclass(frozen=True)
class Resolution(Drawn):
    """The path of a puzzle, and how it ended."""

    status: str
    """One of "solved", "stuck", "contradiction" or "limit"."""
    message: str
    rating: float
    """The highest level used, which is a whole number; on a scale, the highest score."""
    solution: str | None
    steps: list[Step]
    candidates: list[str]
    """The labels that are still open."""
    unsound: Step | None
    """The step that contradicts a solution, if one does."""
    depth: int
    """Of trials."""
    guesses: int
    fewest: bool | None
    """With `fewest_steps`: whether no path is shorter."""
    ER: float | None
    EP: float | None
    ED: float | None
    profile: list[Usage] | None

    def _repr_html_(self) -> str | None:
        page = player(self)
        offer = "<p>It is stuck. <code>rules.invent(puzzle)</code> looks for a new rule that goes on from here.</p>"
        return page + offer if page and self.status == "stuck" else page


@dataclass(frozen=True)
class Matches(Drawn):
    """The instances of some rules in a state. It is a sequence of its steps."""

    steps: list[Step]
    complete: bool
    """False if a limit cut the list short."""

    def __len__(self) -> int:
        return len(self.steps)

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __getitem__(self, index: int) -> Step:
        return self.steps[index]

    def _repr_html_(self) -> str | None:
        return player(self)


@dataclass(slots=True)
class Row:
    """The rating of one puzzle. `pandas.DataFrame` takes a list or a stream of these."""

    line: int
    """Its position among the puzzles, from 1; in a file, its line."""
    puzzle: str
    status: str
    """One of "solved", "unsolved", "contradiction", "limit" or "invalid"."""
    rating: float | None
    """If it was solved: a level, which is a whole number, or a score on a scale."""
    message: str | None
    """Why it has no rating."""
    rest: str
    """What else its text holds, such as a name."""
    solution: str | None
    """With `classify="solutions"`, if there is just one."""
    ER: float | None
    EP: float | None
    ED: float | None


@dataclass(frozen=True)
class Counterexample(Drawn):
    """A state in which a rule draws a conclusion that a solution contradicts."""

    state: str
    """As pencil marks, which any call takes as a puzzle."""
    solution: str
    step: Step
    wrong: str
    """The label that the rule gets wrong."""
    test: str
    """An in-file test that the mended rule must pass."""


@dataclass(frozen=True)
class Unneeded(Result):
    """A condition that a proof can do without."""

    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Proof(Drawn):
    """The verdict on one rule."""

    rule: str
    verdict: str
    """One of "proved", "refuted", "vacuous" or "unknown"."""
    complete: bool
    """False if some of its indices are undecided."""
    scope: str | None
    """What it was proved for."""
    message: str | None
    counterexample: Counterexample | None
    unneeded: list[Unneeded] | None
    certificates: list[str] | None

    def _repr_html_(self) -> str:
        picture = self._repr_svg_()
        return captioned(str(self).partition("\n")[0] if picture else str(self), picture)


class Proofs(list[Proof]):
    """A list with the verdict on each rule."""

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return "".join(proof._repr_html_() for proof in self)


@dataclass(frozen=True)
class Failing(Result):
    """A condition that is false in a near miss."""

    file: str
    line: int
    column: int
    text: str
    message: str
    extra: list[str]
    """The labels that would have to go for it to hold."""
    missing: list[str]
    """The labels that would have to be there."""


@dataclass(frozen=True)
class Miss(Result):
    """Values of the variables for which a rule nearly fires."""

    binding: dict[str, str]
    failing: list[Failing]


@dataclass(frozen=True)
class Fix(Result):
    """A change to a rule after which it draws the conclusion."""

    file: str
    line: int
    column: int
    old: str
    new: str
    step: str
    proved: bool
    """Whether the changed rule is proved."""
    proof: str


@dataclass(frozen=True)
class Why(Drawn):
    """The instance that draws a conclusion, or else the nearest miss."""

    concludes: bool | None
    """None at a limit."""
    message: str
    note: str | None
    step: Step | None
    chain: str | None
    binding: dict[str, str]
    failing: list[Failing]
    others: list[Miss]
    fixes: list[Fix]

    def _repr_html_(self) -> str:
        return captioned(str(self), self._repr_svg_())


@dataclass(frozen=True)
class Mistake(Result):
    """A mistake in a player's grid."""

    cell: str
    message: str


@dataclass(frozen=True)
class Hint(Drawn):
    """A player's mistakes, or else the easiest next step."""

    status: str
    """One of "step", "mistake", "solved" or "stuck"."""
    message: str
    """It gives away no more than `tell` allows."""
    mistakes: list[Mistake]
    step: Step | None
    cells: list[str]
    further: list[Step]
    """The steps up to the next number that can be placed."""
    complete: bool


@dataclass(frozen=True)
class Refusal(Result):
    """The first step of a path that does not hold."""

    line: int
    step: int
    text: str
    verdict: str
    """One of "invalid", "unread" or "undecided"."""
    message: str


@dataclass(frozen=True)
class Verification(Result):
    """Whether a path holds."""

    valid: bool
    solved: bool
    steps: int
    rating: int
    error: Refusal | None


@dataclass(frozen=True)
class Search(Result):
    """The solutions of a puzzle."""

    status: str
    """One of "found", "contradiction" or "limit"."""
    message: str | None
    count: int
    complete: bool
    """Whether there are no others."""
    guesses: int
    solutions: list[str]


@dataclass(frozen=True)
class Answer(Result):
    """The bindings that make a formula true."""

    holds: bool
    bindings: list[dict[str, str]]
    complete: bool


@dataclass(frozen=True)
class State(Drawn):
    """A puzzle as it was read."""

    givens: list[str]
    values: list[str]
    candidates: list[str]
    spaces: dict[str, list[str]]


@dataclass(frozen=True)
class Colouring(Drawn):
    """A coloured map."""

    status: str
    """One of "solved", "contradiction" or "limit"."""
    message: str
    colours: int | None
    minimal: bool
    needed: int
    """No fewer colours will do."""
    regions: list[str]
    colouring: list[int] | None
    """By region, from 1."""
    trials: int
    steps: list[Step]

    def _repr_html_(self) -> str | None:
        return player(self)


@dataclass(frozen=True)
class Puzzle(Result):
    """A puzzle that was made. Any call takes it in place of its text."""

    puzzle: str
    solution: str
    rating: float | None
    """None if the theory does not solve it."""
    step: Step | None
    """The first that uses a rule which was asked for."""
    test: str | None


@dataclass(frozen=True)
class Witness(Result):
    """A state in which only one side draws a conclusion."""

    conclusion: str
    step: str
    state: str


@dataclass(frozen=True)
class Side(Result):
    """How many of one list's conclusions the other reaches."""

    list: str
    conclusions: int
    subsumed: int
    as_simply: int
    """Reached at no higher level."""
    wrong: int
    witness: Witness | None


@dataclass(frozen=True)
class Ratings(Result):
    """How many puzzles got this pair of ratings."""

    a: int | None
    b: int | None
    puzzles: int


@dataclass(frozen=True)
class Comparison(Result):
    """How much of each other's work two lists of rules do."""

    puzzles: int
    states: int
    skipped: int
    max_level: int
    a: Side
    b: Side
    ratings: list[Ratings]


@dataclass(frozen=True)
class Violation(Result):
    """A state in which a property fails."""

    explanation: str
    state: str
    paths: list[list[str]]


@dataclass(frozen=True)
class Property(Result):
    """One property of a chain type or a theory."""

    property: str
    answer: str
    """One of "by-construction", "no-counterexample", "weakly", "counterexample", "untested" or "proved"."""
    message: str
    tries: int | None
    counterexample: Violation | None


@dataclass(frozen=True)
class Analysis(Result):
    """The properties of a chain type or a theory."""

    max_level: int | None
    properties: list[Property]


@dataclass(frozen=True)
class Subsumption(Result):
    """Whether some rules draw every conclusion of others."""

    subsumed: bool | None
    """None if the prover could not tell."""
    message: str
    scope: str | None
    """The boards for which it is proved."""
    max_level: int | None
    state: str | None
    """Pencil marks in which `step` draws a `conclusion` that the other rules miss."""
    conclusion: str | None
    step: str | None


@dataclass(frozen=True)
class Find(Result):
    """One invented rule, with its example."""

    rule: str
    slots: int
    state: str
    conclusion: str
    scope: str
    """The boards for which it is proved."""
    known: str | None
    """The nearest rule or theory of the library."""
    relation: str | None
    """To that: "equals", "falls-under" or "extends", which are proved, or "overlaps"."""


@dataclass(frozen=True)
class HeldOut(Result):
    """How many of the stuck puzzles that were set aside the mined rules solve."""

    puzzles: int
    solved: int


@dataclass(frozen=True)
class Invention(Drawn):
    """A rule file with proved rules, which `load(text=...)` takes; or the reason why there is none."""

    status: str
    """One of "invented", "solved", "contradiction", "ambiguous" or "limit"."""
    message: str
    text: str
    rules: list[Find]
    held_out: HeldOut | None

    def _repr_html_(self) -> str | None:
        is_drawn = self.rules and self.held_out is None
        return f"<pre>{escape(str(self))}</pre>" + (self.svg() if is_drawn else "")


@dataclass(frozen=True)
class Failure(Result):
    """An expectation of a test that is not met."""

    line: int
    message: str


@dataclass(frozen=True)
class Test(Result):
    """One test of a rule file."""

    name: str
    file: str
    line: int
    passed: bool
    failures: list[Failure]


@dataclass(frozen=True)
class Tests(Result):
    """The tests of the rule files."""

    passed: int
    failed: int
    tests: list[Test]


@dataclass(frozen=True)
class Expansion(Result):
    """A rule as plain first-order logic."""

    rule: str
    text: str


@dataclass(frozen=True)
class Expansions(Result):
    """Rules as plain first-order logic."""

    rules: list[Expansion]


@dataclass(frozen=True)
class SpeedHint(Result):
    """What keeps a rule slow, with its place."""

    message: str
    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Plan(Result):
    """How one rule is run."""

    rule: str
    plan: list[str]
    hints: list[SpeedHint]


@dataclass(frozen=True)
class Plans(Result):
    """How rules are run."""

    confluent: bool
    rules: list[Plan]


@dataclass(frozen=True)
class Item(Result):
    """A rule or a theory."""

    name: str
    level: int | None
    max_level: int | None
    doc: str
    file: str


@dataclass(frozen=True)
class Kind(Result):
    """A kind of puzzle."""

    name: str
    doc: str


@dataclass(frozen=True)
class ClueType(Result):
    """A type of clue, and how a puzzle writes one."""

    name: str
    usage: str
    doc: str


@dataclass(frozen=True)
class Index(Result):
    """All that the library and the loaded files define."""

    rules: list[Item]
    theories: list[Item]
    kinds: list[Kind]
    clues: list[ClueType]


@dataclass(frozen=True)
class Definition(Result):
    """The source of one item."""

    file: str
    line: int
    doc: str
    source: str


@dataclass(frozen=True)
class Definitions(Result):
    """The source of a rule, theory, chain or predicate."""

    name: str
    definitions: list[Definition]
