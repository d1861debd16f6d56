"""Inventing rules, and asking whether they are new."""

from pathlib import Path

import sudolog

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_a_stuck_path_offers_a_rule_that_loads_and_goes_on():
    rules, puzzle = sudolog.load(theory="basics"), EXAMPLES / "state.txt"
    assert "rules.invent" in rules.solve(puzzle)._repr_html_()
    invention = rules.invent(puzzle)
    assert [(own.known, own.relation) for own in invention.rules] == [("x-wing", "equals")]
    assert "<svg" in invention._repr_html_()
    stronger = sudolog.load(text=invention.text, theory="basics,invention")
    assert stronger.solve(puzzle).steps[0].rule == "invention"
    assert stronger.subsumed("invention", "x-wing").subsumed is True
    assert stronger.subsumed("x-wing", "invention").subsumed is False


def test_mining_gives_a_theory_and_a_figure():
    puzzles = (EXAMPLES / "collection.txt").read_text().splitlines()[:30]
    invention = sudolog.load(theory="S").mine(puzzles, 1)
    assert "theory invented" in invention.text
    assert invention.held_out.puzzles > 0


def test_a_solved_puzzle_gets_no_rule():
    invention = sudolog.load().invent(EXAMPLES / "easy.txt")
    assert (invention.status, invention.rules, invention.text) == ("solved", [], "")
    assert "solves this puzzle" in invention._repr_html_()
