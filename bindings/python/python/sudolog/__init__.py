"""Write a Sudoku technique as a rule, prove it, watch it fire, and rate collections with it.

    rules = sudolog.load(file="wing.rules", theory="basics,my-wing")
    rules.prove()
    rules.solve(puzzle)

Start from `load`. The types of all results are in `sudolog.results`.
"""

from . import results
from ._native import VERSION as __version__
from ._rules import Rules, check, format, load
from ._tasks import Error, Warning

__all__ = ["Error", "Rules", "Warning", "__version__", "check", "format", "load", "results"]
