"""Turns what callers pass into what the native part takes: texts, JSON, and portions of a collection."""

import io
import json
import os
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any, TypeVar

from . import _native
from ._tasks import Error, Portion, refusals

Text = str | bytes | os.PathLike[str] | IO[str] | IO[bytes]
"""A string is the text itself. A file is given as a `pathlib.Path`, as an open file, or as its bytes."""

Puzzle = Text | Sequence[int] | Sequence[Sequence[int]] | Any
"""A `Text` in any of the formats, or the numbers of a grid as a list, as rows or as an array, with 0 for a blank."""

T = TypeVar("T")

# One byte more than a text may have, so that the native part refuses an endless file.
MAX_BYTES = (16 << 20) + 1
PORTION_BYTES = 1 << 16
MAX_PORTION = 512
# In seconds: how long a portion may take to gather, and how often progress is shown.
PORTION_TIME = 0.01
PROGRESS_TIME = 0.2


def as_json(arguments: Mapping[str, object]) -> str:
    """Leaves out the arguments that are None."""
    try:
        given = {name: value for name, value in arguments.items() if value is not None}
        return json.dumps(given, default=_plain, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise Error(f"cannot read the arguments: {error}") from None


def _plain(value: Any) -> object:
    """For paths, sets, and the numbers and arrays of NumPy and pandas."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        return _all_whole(value.tolist())
    raise TypeError(f"{value!r:.60} is no string, number or list")


def whole(value: object) -> object:
    """pandas holds whole numbers as floats, wherever a column has a gap."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _all_whole(value: object) -> object:
    return [_all_whole(own) for own in value] if isinstance(value, list) else whole(value)


def is_file(source: object) -> bool:
    return isinstance(source, bytes | os.PathLike) or hasattr(source, "read")


@contextmanager
def opened(source: Any, usual_name: str) -> Iterator[tuple[str, Callable[[int], bytes]]]:
    """The name of a file, and a function that reads so many of its bytes at most."""
    name = os.fspath(source) if isinstance(source, os.PathLike) else getattr(source, "name", None)
    name = name if isinstance(name, str) else usual_name

    def read(size: int) -> bytes:
        try:
            data = file.read(size)
        except (OSError, ValueError) as error:
            raise Error(f"cannot read `{name}`: {error}") from None
        return data.encode(errors="replace") if isinstance(data, str) else bytes(data)

    if not isinstance(source, os.PathLike):
        file: IO[Any] = io.BytesIO(source) if isinstance(source, bytes) else source
        yield name, read
        return
    try:
        file = open(source, "rb")
    except (OSError, ValueError) as error:
        raise Error(f"cannot read `{name}`: {str(getattr(error, 'strerror', error)).lower()}") from None
    with file:
        yield name, read


def text_of(source: object, usual_name: str = "the puzzle") -> dict[str, str] | None:
    """A text with its name, as an argument."""
    if source is None:
        return None
    if not is_file(source):
        return {"name": usual_name, "text": refusing_file_names(_written(source))}
    return _read(source, usual_name)


def _read(source: object, usual_name: str) -> dict[str, str]:
    with opened(source, usual_name) as (name, read), refusals():
        return {"name": name, "text": _native.decode(name, read(MAX_BYTES))}


def collection_of(puzzles: object) -> dict[str, str] | None:
    """The same for a collection, which may also be a list of puzzles."""
    if isinstance(puzzles, Iterable) and not (isinstance(puzzles, str) or is_file(puzzles)):
        puzzles = "\n\n".join(map(_written, puzzles))
    return text_of(puzzles, "the puzzles")


def refusing_file_names(text: str) -> str:
    """A string is never read from the disk, since it may come from a stranger."""
    if text.endswith((".txt", ".rules", ".csv", ".tsv", ".json", ".sdk", ".sdm")) and len(text.split()) == 1:
        raise Error(f"a string is taken as the text itself; to read a file, pass pathlib.Path({text!r})")
    return text


def _written(puzzle: object) -> str:
    if isinstance(puzzle, str):
        return puzzle
    if is_file(puzzle):
        try:
            return _read(puzzle, "the puzzle")["text"]
        except Error as error:
            # In a collection, this spoils only its own row.
            return str(error)
    # As the results of `generate` and `rate` have it.
    if isinstance(own := getattr(puzzle, "puzzle", None), str):
        return own
    try:
        return json.dumps(puzzle, default=_plain)
    except (TypeError, ValueError, RecursionError):
        return repr(type(puzzle))


class Portions:
    """Gathers puzzles from an iterable: many at a time if they come fast, and few if they are slow."""

    def __init__(self, puzzles: Iterable[object]) -> None:
        self._puzzles, self._size = iter(puzzles), 1
        self.error: Exception | None = None
        """What the iterable raised. It ends the input, and the puzzles before it still get their rows."""

    def __call__(self) -> Portion:
        portion: list[str] = []
        start = time.monotonic()
        try:
            portion.extend(own if type(own) is str else _written(own) for own in islice(self._puzzles, self._size))
        except Exception as error:
            self._puzzles, self.error = iter(()), error
        is_fast = time.monotonic() - start < PORTION_TIME
        self._size = min(2 * self._size, MAX_PORTION) if is_fast else max(self._size // 2, 1)
        return portion


def with_progress(
    portions: Iterable[list[T]], total: int | None, progress: bool | Callable[[int], object]
) -> Generator[list[T], None, None]:
    """Tells how many are done, now and then and at the end."""

    def show(done: int) -> None:
        print(f"\r{done:,}{f' of {total:,}' if total else ''} rated", end="", file=sys.stderr, flush=True)

    tell = progress if callable(progress) else show
    done, due = 0, 0.0
    try:
        for portion in portions:
            done += len(portion)
            if time.monotonic() >= due:
                tell(done)
                due = time.monotonic() + PROGRESS_TIME
            yield portion
        tell(done)
    finally:
        if tell is show:
            print(file=sys.stderr)
