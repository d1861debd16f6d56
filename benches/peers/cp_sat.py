"""Solves a variant Sudoku with CP-SAT, and shows that it has no other solution.

It reads what `sudolog show` prints, and knows the clues that fpuzzles.tsv has. It prints the solution, the number of
solutions up to two, and the seconds that modelling and solving took.
"""

import re
import sys
import time
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise, product
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model

Cell = tuple[int, int]


@dataclass
class Clue:
    name: str
    integer: int
    lists: list[list[Cell]]

    @property
    def cells(self) -> list[Cell]:
        return [cell for own in self.lists for cell in own]


def read_clue(line: str) -> Clue:
    head, _, tail = line.partition(":")
    name, *integers = head.split()
    lists = [[(int(r) - 1, int(c) - 1) for r, c in re.findall(r"r(\d+)c(\d+)", own)] for own in tail.split("/")]
    return Clue(name, int(integers[0]) if integers else 0, lists)


class Puzzle:
    def __init__(self, text: str) -> None:
        lines = text.splitlines()
        rows = [re.findall(r"\d+", line) for line in lines if line.startswith("|")]
        drawn = [line for line in lines if line.isupper()]
        self.side = side = len(rows)
        self.height = next(own for own in range(int(side**0.5), 0, -1) if side % own == 0)
        self.width = side // self.height
        self.clues = [read_clue(line) for line in lines if line[:1].islower()]
        self.model: Any = cp_model.CpModel()
        self.cells = [(r, c) for r in range(side) for c in range(side)]
        self.block = {(r, c): drawn[r][c] if drawn else f"{r // self.height} {c // self.width}" for r, c in self.cells}
        domains = {(r, c): cp_model.Domain.from_values([int(own) for own in rows[r][c]]) for r, c in self.cells}
        self.number: dict[Cell, Any] = {
            cell: self.model.new_int_var_from_domain(domains[cell], "") for cell in self.cells
        }
        for key in (lambda cell: cell[0], lambda cell: cell[1], self.block.get):
            self.differ_by(key)
        for clue in self.clues:
            self.add(clue)

    def differ_by(self, key: Any) -> None:
        for _, cells in groupby(sorted(self.cells, key=key), key):
            self.model.add_all_different(self.number[cell] for cell in cells)

    def allow(self, a: Cell, b: Cell, test: Any) -> None:
        pairs = [pair for pair in product(range(1, self.side + 1), repeat=2) if test(*pair)]
        self.model.add_allowed_assignments([self.number[a], self.number[b]], pairs)

    def flag(self, holds: Any, fails: Any) -> Any:
        flag = self.model.new_bool_var("")
        self.model.add(holds).only_enforce_if(flag)
        self.model.add(fails).only_enforce_if(~flag)
        return flag

    def apart(self, distance: set[int]) -> list[tuple[Cell, Cell]]:
        pairs = combinations(self.cells, 2)
        return [(a, b) for a, b in pairs if (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 in distance]

    def named(self, *names: str) -> list[set[Cell]]:
        return [set(clue.cells) for clue in self.clues if clue.name in names]

    def add(self, clue: Clue) -> None:
        model, number, side, k, cells = self.model, self.number, self.side, clue.integer, clue.cells
        v = [number[cell] for cell in cells]
        match clue.name:
            case "anti-king" | "anti-knight":
                for a, b in self.apart({2} if clue.name == "anti-king" else {5}):
                    model.add(number[a] != number[b])
            case "arrow":
                model.add(v[0] == sum(v[1:]))
            case "pill":
                digits = len(clue.lists[0])
                model.add(sum(own * 10**at for at, own in enumerate(reversed(v[:digits]))) == sum(v[digits:]))
            case "between-line":
                rises = model.new_bool_var("")
                for own, (low, high, way) in product(v[1:-1], [(v[0], v[-1], rises), (v[-1], v[0], ~rises)]):
                    model.add(low < own).only_enforce_if(way)
                    model.add(own < high).only_enforce_if(way)
            case "cage":
                model.add_all_different(v)
                model.add(sum(v) == k)
            case "region":
                model.add_all_different(v)
            case "little-killer" | "five" | "ten":
                model.add(sum(v) == {"five": 5, "ten": 10}.get(clue.name, k))
            case "clone":
                for a, b in zip(*clue.lists, strict=True):
                    model.add(number[a] == number[b])
            case "palindrome":
                for at in range(len(v) // 2):
                    model.add(v[at] == v[-1 - at])
            case "zipper":
                for at in range(1, (len(v) + 1) // 2):
                    model.add((v[at] if 2 * at + 1 == len(v) else v[at] + v[-1 - at]) == v[0] + v[-1])
            case "column-indexer":
                row, column = cells[0]
                model.add_element(v[0] - 1, [number[row, own] for own in range(side)], column + 1)
            case "difference":
                self.allow(cells[0], cells[1], lambda x, y: abs(x - y) == k)
            case "ratio":
                self.allow(cells[0], cells[1], lambda x, y: x == k * y or y == k * x)
            case "no-other-difference" | "no-other-ratio":
                by_ratio = clue.name == "no-other-ratio"
                for a, b in self.apart({1}):
                    if {a, b} not in self.named("difference", "ratio"):
                        self.allow(a, b, lambda x, y: max(x, y) != (min(x, y) * k if by_ratio else min(x, y) + k))
            case "whisper":
                for a, b in pairwise(cells):
                    self.allow(a, b, lambda x, y: abs(x - y) >= k)
            case "entropic-line":
                for a, b in [*pairwise(cells), *zip(cells, cells[2:], strict=False)]:
                    self.allow(a, b, lambda x, y: (x - 1) // 3 != (y - 1) // 3)
            case "disjoint-groups":
                self.differ_by(lambda cell: (cell[0] % self.height, cell[1] % self.width))
            case "even" | "odd":
                model.add_modulo_equality(int(clue.name == "odd"), v[0], 2)
            case "falling-diagonal" | "rising-diagonal":
                model.add_all_different(
                    number[at, at if "falling" in clue.name else side - 1 - at] for at in range(side)
                )
            case "maximum" | "minimum":
                for other in (b if a == cells[0] else a for a, b in self.apart({1}) if cells[0] in (a, b)):
                    if {other} not in self.named(clue.name):
                        model.add(v[0] > number[other] if clue.name == "maximum" else v[0] < number[other])
            case "region-sum-line":
                sums = [sum(number[cell] for cell in piece) for _, piece in groupby(cells, self.block.get)]
                for before, after in pairwise(sums):
                    model.add(before == after)
            case "renban":
                model.add_all_different(v)
                for x, y in combinations(v, 2):
                    model.add_linear_constraint(x - y, 1 - len(v), len(v) - 1)
            case "thermometer":
                for x, y in pairwise(v):
                    model.add(x < y)
            case "sandwich":
                crusts = [[self.flag(own == crust, own != crust) for own in v] for crust in (1, side)]
                for first, last in combinations(range(side), 2):
                    for low, high in (crusts, crusts[::-1]):
                        model.add(sum(v[first + 1 : last]) == k).only_enforce_if(low[first], high[last])
            case "x-sum":
                for count in range(1, side + 1):
                    model.add(sum(v[:count]) == k).only_enforce_if(self.flag(v[0] == count, v[0] != count))
            case "skyscraper":
                tops = [model.new_int_var(1, side, "") for _ in v[1:]]
                for at, top in enumerate(tops):
                    model.add_max_equality(top, v[: at + 1])
                model.add(1 + sum(self.flag(own > top, own <= top) for own, top in zip(v[1:], tops, strict=True)) == k)
            case name:
                sys.exit(f"this driver does not know the clue `{name}`")

    def solve(self) -> list[int] | None:
        solver: Any = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        is_solved = solver.solve(self.model) == cp_model.OPTIMAL
        return [solver.value(self.number[cell]) for cell in self.cells] if is_solved else None


def main() -> None:
    text = Path(sys.argv[1]).read_text()
    start = time.process_time()
    puzzle = Puzzle(text)
    solution = puzzle.solve() or sys.exit("no solution")
    pairs = zip(puzzle.number.values(), solution, strict=True)
    puzzle.model.add_bool_or(puzzle.flag(own != value, own == value) for own, value in pairs)
    count = 1 + (puzzle.solve() is not None)
    print("".join(map(str, solution)), count, time.process_time() - start)


if __name__ == "__main__":
    main()
