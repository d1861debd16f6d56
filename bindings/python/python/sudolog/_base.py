"""What all results share: they are made from JSON, print as the command does, and may draw themselves."""

import html
import json
import types
from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from . import _native
from ._tasks import Error, refusals

R = TypeVar("R", bound="Result")


@dataclass(frozen=True)
class Result:
    """The attributes of a result have the names of the command's JSON fields."""

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON, as plain data."""
        data: dict[str, Any] = json.loads(json.dumps(self.__dict__["_json"]))
        return data

    def __str__(self) -> str:
        return str(self.__dict__.get("_text", repr(self)))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    @classmethod
    def _of(cls: type[R], data: dict[str, Any], text: str | None = None) -> R:
        result = cls(**{name: _built(kind, data.get(name)) for name, kind in _types(cast(Hashable, cls)).items()})
        result.__dict__.update({"_json": data} if text is None else {"_json": data, "_text": text})
        return result


@cache
def _types(cls: Any) -> dict[str, Any]:
    hints = get_type_hints(cls)
    return {field.name: hints[field.name] for field in fields(cls)}


def _built(kind: Any, value: Any) -> Any:
    """Makes results of the objects within a value, as its annotation says."""
    if not isinstance(value, dict | list):
        return value
    if isinstance(kind, types.UnionType):
        kind = get_args(kind)[0]
    if get_origin(kind) is list:
        return [_built(get_args(kind)[0], own) for own in value]
    return kind._of(value) if get_origin(kind) is None and issubclass(kind, Result) else value


class Film:
    """The pictures of one call. They take far more memory than its result, so most are made only when asked for,
    by making the call again."""

    def __init__(self, reply: _native.Reply | None, again: Callable[[], _native.Reply | None]) -> None:
        self._reply, self._again = reply, again

    def __getstate__(self) -> dict[str, object]:
        return {"_reply": None, "_again": self._again}

    def draw(self, format: str, step: int | None, space: str | None) -> str | None:
        if not (step is None or isinstance(step, int) and 0 <= step < 1 << 32) or not isinstance(space, str | None):
            raise Error("`step` must be a whole number from 1, and `space` one of rc, rn, cn and bn")
        self._reply = self._reply or self._again()
        with refusals():
            return self._reply.picture(format, step, space) if self._reply else None


@dataclass(frozen=True)
class Drawn(Result):
    """A result that has a picture, which Jupyter shows."""

    def svg(self, step: int | None = None, space: str | None = None) -> str:
        """A picture. Of several steps it shows the hardest, or this one, counted from 1.
        The space is "rc", "rn", "cn" or "bn"."""
        return self._require(self._draw("svg", step, space))

    def html(self, step: int | None = None, space: str | None = None) -> str:
        """A page that plays all the steps, and needs no other file."""
        return self._require(self._draw("html", step, space))

    def _repr_svg_(self) -> str | None:
        try:
            return self._draw("svg", None, None)
        except Error:
            return None

    def _attach(self, film: Film, step: int | None = None) -> None:
        self.__dict__.update(_film=film, _step=step)

    def _draw(self, format: str, step: int | None, space: str | None) -> str | None:
        film: Film | None = self.__dict__.get("_film")
        return film.draw(format, self.__dict__["_step"] if step is None else step, space) if film else None

    @staticmethod
    def _require(picture: str | None) -> str:
        if picture is None:
            raise Error("this result has no picture")
        return picture


def player(result: Drawn) -> str | None:
    """For `_repr_html_`: the page that plays the steps, in a frame that keeps its script from the notebook."""
    page = result._draw("html", None, None)
    style = "width: 100%; height: 42rem; border: 0"
    return (
        page
        and f'<iframe sandbox="allow-scripts allow-downloads" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
    )


def captioned(text: str, picture: str | None) -> str:
    """For `_repr_html_`: a text above a picture."""
    return f'<pre style="white-space: pre-wrap">{html.escape(text)}</pre>{picture or ""}'
