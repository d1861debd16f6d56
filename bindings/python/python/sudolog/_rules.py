"""The calls. Each passes its arguments to the native part, which checks them and does the work."""

import builtins
import json
import operator
import os
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import starmap
from typing import Any, Literal, TypeVar, overload

from . import _native, results
from ._base import Drawn, Film, Result
from ._inputs import (
    PORTION_BYTES,
    Portions,
    Puzzle,
    Text,
    as_json,
    collection_of,
    is_file,
    opened,
    refusing_file_names,
    text_of,
    whole,
    with_progress,
)
from ._tasks import Error, follow, results_of

R = TypeVar("R", bound=Result)

Files = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
Names = str | Sequence[str]
"""Rules and theories, as in "basics,whip[..5]" or ["basics", "whip[..5]"]."""
Classification = Literal["SE", "te-depth", "BxB", "BxBB", "solutions"]
Progress = bool | Callable[[int], object]

TEXT_NAME = "text.rules"


def load(
    text: Text | None = None,
    *,
    file: Files | None = None,
    theory: Names | None = None,
    kind: str | None = None,
    max_level: int | None = None,
    assume_unique: bool = False,
    budget: int | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    colours: int | None = None,
    blocks: str | None = None,
    alphabet: str | None = None,
    without: Names | None = None,
    uses: Mapping[str, str] | None = None,
) -> "Rules":
    """Reads and checks rules, on top of the library. Mistakes raise `Error`.

    Args:
        text: the text of a rule file.
        file: one rule file, or several.
        theory: the rules to use. By default, those of `text` and `file`; solving adds the theory `default`.
        kind: the kind of puzzle, if it is not Sudoku.
        max_level: leaves out the rules above this level.
        assume_unique: admits the rules that hold only for puzzles with one solution.
        budget: the work allowed for each puzzle, in millions of search steps.
        time_limit: the seconds allowed for each puzzle, or for each rule that is proved.
        jobs: how many threads a call may use. By default, one for each core.
        colours: how many colours a map has.
        blocks: the rows and columns of a block, as in "3x2".
        alphabet: the symbols of a grid above side 9, as in "0-F".
        without: the shortcuts to switch off.
        uses: by name, texts that stand in for the files which the rules `use`.
    """
    return Rules({**locals(), "text": text_of(text, TEXT_NAME)})


def check(text: Text | None = None, *, file: Files | None = None) -> results.Checked:
    """Lists every mistake and warning in rule files, and raises none of them."""
    arguments = as_json({"text": text_of(text, TEXT_NAME), "file": file})
    [reply] = results_of(partial(_native.call_without_rules, "check", arguments))
    return results.Checked._of(json.loads(reply.json), reply.text)


def format(text: Text) -> str:
    """A rule file in the standard layout."""
    [reply] = results_of(partial(_native.call_without_rules, "format", as_json({"text": text_of(text, TEXT_NAME)})))
    return str(json.loads(reply.json))


class Rules:
    """Checked rules, as `load` gives them. Threads may share them.

    Each method is the command of that name. A call releases the GIL, and Ctrl-C stops it.
    A puzzle is a string in any of the formats, a `pathlib.Path`, or the numbers of a grid with 0 for a blank.
    """

    __module__ = "sudolog"

    def __init__(self, options: Mapping[str, object]) -> None:
        self._options: dict[str, Any] = json.loads(as_json(options))
        [native] = results_of(partial(_native.load, as_json(options)))
        self._native: _native.Rules = native

    def __reduce__(self) -> tuple[type["Rules"], tuple[object]]:
        return Rules, (self._options,)

    def __repr__(self) -> str:
        shown = {name: value for name, value in self._options.items() if value and name not in ("text", "uses")}
        return f"<sudolog.Rules{''.join(f' {name}={value!r}' for name, value in shown.items())}>"

    def using(self, theory: Names | None = None, **options: Any) -> "Rules":
        """The same files with another theory or other options, as in `rules.using("my-rule").match(puzzle)`.
        Files on the disk are read again."""
        return Rules({**self._options, **options, **({} if theory is None else {"theory": theory})})

    def solve(
        self,
        puzzle: Puzzle,
        *,
        trials: int = 0,
        as_braids: bool = False,
        guess: bool = False,
        fewest_steps: bool = False,
        profile: bool = False,
    ) -> results.Resolution:
        """Solves step by step, the simplest step first.

        Args:
            trials: when the rules stick, use trial and error to this depth.
            as_braids: use trials of depth 1, and give each as the braid that justifies it.
            guess: when all else sticks, guess.
            fewest_steps: look for a path with as few steps above level 1 as can be found.
            profile: record each rule's calls, steps and time.
        """
        return self._one(results.Resolution, "solve", locals())

    def match(self, puzzle: Puzzle, *, reference: bool = False) -> results.Matches:
        """Lists where the rules apply in a state, without applying them.
        With `reference`, the slow evaluator that defines the language does it."""
        return self._one(results.Matches, "match", locals())

    def why(self, puzzle: Puzzle, conclusion: str | None = None, *, after: Names | None = None) -> results.Why:
        """Shows the instance that draws a conclusion such as "r4c5!=6", or else the nearest miss and a fix.
        The rules of `after` are first applied until they stick."""
        return self._one(results.Why, "why", {**locals(), "film": True})

    def hint(
        self, puzzle: Puzzle, state: Puzzle | None = None, *, tell: Literal["technique", "where", "step"] = "step"
    ) -> results.Hint:
        """Names the mistakes in a player's grid, or else gives the easiest next step.
        `puzzle` has the givens, and `state` the player's numbers and marks."""
        return self._one(results.Hint, "hint", {**locals(), "state": text_of(state, "your grid")})

    def verify(self, puzzle: Puzzle, path: Text | results.Resolution) -> results.Verification:
        """Checks a path step by step. It is a text in the nrc notation, or a result of `solve`."""
        text = json.dumps(path.to_dict()) if isinstance(path, results.Resolution) else path
        return self._one(results.Verification, "verify", {"puzzle": puzzle, "path": text_of(text, "the path")})

    def search(
        self, puzzle: Puzzle, *, solutions: int | None = None, all: bool = False, count: bool = False
    ) -> results.Search:
        """Finds solutions by guessing: one, so many, or all. With `count`, it counts them and keeps none."""
        return self._one(results.Search, "search", locals())

    def query(self, formula: str, puzzle: Puzzle) -> results.Answer:
        """Lists the bindings that make a formula true in a state."""
        return self._one(results.Answer, "query", locals())

    def show(self, puzzle: Puzzle, *, extended: bool = False) -> results.State:
        """Reads a puzzle. With `extended`, its text also has the rn, cn and bn spaces."""
        return self._one(results.State, "show", locals())

    def colour(self, map: Text) -> results.Colouring:
        """Colours a map with the fewest colours, or with those of `load`. The kind must be "map"."""
        return self._one(results.Colouring, "colour", {"map": text_of(map, "the map")})

    @overload
    def rate(
        self,
        puzzles: Iterable[Puzzle] | Text,
        *,
        classify: Classification | None = None,
        progress: Progress = False,
        stream: Literal[False] = False,
    ) -> builtins.list[results.Row]: ...

    @overload
    def rate(
        self,
        puzzles: Iterable[Puzzle] | Text,
        *,
        classify: Classification | None = None,
        progress: Progress = False,
        stream: Literal[True],
    ) -> Generator[results.Row, None, None]: ...

    def rate(
        self,
        puzzles: Iterable[Puzzle] | Text,
        *,
        classify: Classification | None = None,
        progress: Progress = False,
        stream: bool = False,
    ) -> Iterable[results.Row]:
        """Rates puzzles on all cores. Each gets one row, in order; if it cannot be read, its status is "invalid".

        Args:
            puzzles: any iterable of puzzles; or a whole collection, as a `pathlib.Path`, an open file or a string.
            classify: rate in another way than by the highest level.
            progress: show how many are done, or call this function with that number.
            stream: yield the rows as they come, in constant memory, rather than return a list.
        """
        if isinstance(puzzles, str):
            puzzles = refusing_file_names(puzzles).encode(errors="replace")
        if hasattr(puzzles, "columns"):
            raise Error("`rate` takes one column of a table, as in table['puzzle']")
        if not (is_file(puzzles) or isinstance(puzzles, Iterable)):
            raise Error(f"`rate` takes an iterable of puzzles, or a file, and not {type(puzzles).__name__}")
        rows = self._rate(puzzles, as_json({"classify": classify}), progress)
        return rows if stream else builtins.list(rows)

    def _rate(self, puzzles: Any, arguments: str, progress: Progress) -> Generator[results.Row, None, None]:
        with ExitStack() as stack:
            portions, total = None, None
            if is_file(puzzles):
                name, read = stack.enter_context(opened(puzzles, "the puzzles"))
                rated = follow(partial(self._native.rate, name, True, arguments), partial(read, PORTION_BYTES))
            else:
                total, portions = operator.length_hint(puzzles), Portions(puzzles)
                rated = follow(partial(self._native.rate, "the puzzles", False, arguments), portions)
            stack.enter_context(closing(rated))
            for some in with_progress(rated, total, progress) if progress else rated:
                yield from starmap(results.Row, some)
            if portions and portions.error:
                raise portions.error

    def generate(
        self,
        count: int = 1,
        *,
        on: Puzzle | None = None,
        seed: int = 0,
        symmetry: Literal["rotational", "diagonal", "mirror", "quarter"] | None = None,
        rating: str | float | None = None,
        classify: Classification | None = None,
        requires: Names | None = None,
        needs: Names | None = None,
        as_test: bool = False,
        tries: int | None = None,
    ) -> builtins.list[results.Puzzle]:
        """Makes puzzles with one solution. If the tries or the time run out, it warns and gives fewer.

        Args:
            on: add givens to this puzzle, keeping its own, its board and its clues.
            seed: the same seed gives the same puzzles.
            symmetry: that of the cells with givens.
            rating: a rating or a range such as "4..6", under the theory or `classify`.
            requires: the theory must solve the puzzle with these rules, and not without them.
            needs: the puzzle's path must use one of these rules.
            as_test: write an in-file test of the step that uses one.
            tries: give up after so many failures in a row.
        """
        return self._all(results.Puzzle, "generate", {**locals(), "on": text_of(on), "rating": whole(rating)})

    def prove(
        self,
        *,
        on: Puzzle | None = None,
        unneeded: bool = False,
        no_assumptions: bool = False,
        budget: int | None = None,
        max_level: int | None = None,
        certificates: str | os.PathLike[str] | None = None,
    ) -> results.Proofs:
        """Proves each rule of the theory sound, or finds a counter-example. With no theory, it takes the loaded rules.

        Args:
            on: ask about this puzzle's board, rather than about every board.
            unneeded: list the conditions that each proof can do without.
            no_assumptions: disregard `@assumes` and `@keeps`.
            budget: the work allowed for each rule, in thousands of the SAT solver's conflicts.
            max_level: where to stop with an unbounded rule that induction does not settle.
            certificates: write the SAT queries and their refutations into this new or empty folder.
        """
        return results.Proofs(self._all(results.Proof, "prove", {**locals(), "on": text_of(on), "film": True}))

    def compare(
        self,
        a: Names,
        b: Names,
        *,
        base: Names = "singles",
        puzzles: Iterable[Puzzle] | Text | None = None,
        count: int | None = None,
        seed: int = 0,
    ) -> results.Comparison:
        """Counts how much of each other's work two lists of rules do, beside those of `base`.
        It runs on `puzzles`, or on generated ones; `count` says on how many."""
        return self._one(results.Comparison, "compare", {**locals(), "puzzles": collection_of(puzzles)})

    def subsumed(self, a: Names, b: Names) -> results.Subsumption:
        """Decides with the prover whether the rules `b` draw every conclusion of the rules `a`, in every state."""
        return self._one(results.Subsumption, "subsumed", locals())

    def invent(self, puzzle: Puzzle, conclusion: str | None = None) -> results.Invention:
        """Runs the theory until it sticks, and invents a proved rule that fires there.
        `conclusion`, such as "r4c5!=6", says what the rule is to conclude."""
        return self._one(results.Invention, "invent", {**locals(), "film": True})

    def mine(self, puzzles: Iterable[Puzzle] | Text, count: int = 1, *, seed: int = 0) -> results.Invention:
        """Invents the `count` rules that together solve most of the puzzles that the theory leaves.
        When the time limit ends, it gives those that it has."""
        return self._one(results.Invention, "mine", {**locals(), "puzzles": collection_of(puzzles)})

    def analyze(
        self,
        name: Names,
        *,
        as_theory: bool = False,
        orders: int | None = None,
        puzzles: Iterable[Puzzle] | Text | None = None,
        count: int | None = None,
        seed: int = 0,
    ) -> results.Analysis:
        """Tests the properties of a chain type, or the confluence of a theory in so many random `orders`."""
        return self._one(results.Analysis, "analyze", {**locals(), "puzzles": collection_of(puzzles)})

    def test(self) -> results.Tests:
        """Runs the tests in the rule files."""
        return self._one(results.Tests, "test", {})

    def expand(self) -> results.Expansions:
        """The rules as plain first-order logic."""
        return self._one(results.Expansions, "expand", {})

    def plan(self) -> results.Plans:
        """How the rules are run, with hints on speed."""
        return self._one(results.Plans, "plan", {})

    def list(self) -> results.Index:
        """The rules, theories and kinds of the library and of the loaded files."""
        return self._one(results.Index, "list", {})

    def source(self, name: str) -> results.Definitions:
        """The source of a rule, theory, chain or predicate."""
        return self._one(results.Definitions, "source", locals())

    def _one(self, kind: type[R], name: str, arguments: Mapping[str, object]) -> R:
        [result] = self._all(kind, name, arguments)
        return result

    def _all(self, kind: type[R], name: str, given: Mapping[str, object]) -> builtins.list[R]:
        """`given` may be the caller's `locals()`."""
        arguments = {key: text_of(value) if key == "puzzle" else value for key, value in given.items() if key != "self"}
        made = []
        for index, reply in enumerate(results_of(partial(self._native.call, name, as_json(arguments)))):
            made.append(kind._of(json.loads(reply.json), reply.text))
            if isinstance(made[-1], Drawn):
                again = partial(self._filmed, name, json.loads(as_json(arguments)), index, reply.text)
                _share(Film(reply if arguments.get("film") else None, again), made[-1])
        return made

    def _filmed(self, name: str, arguments: Mapping[str, object], index: int, text: str) -> _native.Reply | None:
        """The same call again, with pictures. None if it ends otherwise now, as it may under a time limit."""
        start = partial(self._native.call, name, as_json({**arguments, "film": True}))
        reply: _native.Reply = results_of(start, warns=False)[index]
        return reply if reply.text == text else None


def _share(film: Film, result: Drawn) -> None:
    """Gives a result and the steps within it their pictures."""
    result._attach(film)
    for number, step in enumerate(getattr(result, "steps", ()), 1):
        step._attach(film, number)
    for part in (getattr(result, "step", None), getattr(result, "counterexample", None)):
        if part is not None:
            _share(film, part)
