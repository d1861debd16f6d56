"""Follows a call while it runs on a thread of its own."""

import builtins
import json
import sys
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    from .results import Diagnostic

# Python remembers every warning that it has shown, and a collection may have one for each puzzle.
MAX_WARNINGS = 20

Portion = list[str] | bytes


class Error(Exception):
    """A call cannot run on its input. `diagnostics` has each mistake in a rule file or a puzzle, with its place."""

    __module__ = "sudolog"

    def __init__(self, message: str, diagnostics: "list[Diagnostic] | None" = None) -> None:
        super().__init__(message)
        self.diagnostics: list[Diagnostic] = diagnostics or []


class Warning(builtins.UserWarning):
    """A remark that stops nothing, such as that a line of a puzzle's text was passed over."""

    __module__ = "sudolog"


@contextmanager
def refusals() -> Iterator[None]:
    """Turns the failures of the native part into `Error`."""
    try:
        yield
    except _native.Refusal as refusal:
        from .results import Diagnostic

        failure = json.loads(refusal.args[0])
        raise Error(failure["message"], [Diagnostic._of(own) for own in failure["diagnostics"]]) from None


def follow(
    start: Callable[[], _native.Task], more: Callable[[], Portion] = bytes, warns: bool = True
) -> Generator[list[Any], None, None]:
    """Yields a task's results, some at a time. The task stops with the generator, whatever ends that."""
    with refusals():
        task, warned = start(), 0
        try:
            while True:
                event, content = task.next()
                if event == "results":
                    yield content
                elif event == "hungry":
                    task.feed(more())
                elif event == "end":
                    break
                elif warns:
                    warned += 1
                    if warned <= MAX_WARNINGS:
                        _warn(content)
        finally:
            task.stop()
    if warned > MAX_WARNINGS:
        _warn(f"{warned - MAX_WARNINGS} more warnings are not shown")


def results_of(start: Callable[[], _native.Task], warns: bool = True) -> list[Any]:
    return [result for some in follow(start, warns=warns) for result in some]


def _warn(message: str) -> None:
    """Blames the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message.removeprefix("warning: "), Warning, stacklevel=level)
