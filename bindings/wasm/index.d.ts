// Options have the names of the command line's, with `_` for `-`. Results are the commands' JSON.

import type * as results from "./results.js";

export type * from "./results.js";

/** A text in any of the formats; the numbers of a grid, with 0 for a blank; or a result that has a puzzle. */
export type Puzzle = string | readonly number[] | readonly (readonly number[])[] | { puzzle: string };
/** Rules and theories, as in "basics,whip[..5]" or ["basics", "whip[..5]"]. */
export type Names = string | readonly string[];
export type Classification = "SE" | "te-depth" | "BxB" | "BxBB" | "solutions";
/** The WebAssembly module, or where to get it. */
export type Module = string | URL | Response | BufferSource | WebAssembly.Module;

export interface Options {
  /** The rules to use. By default, those of `text`; solving adds the theory `default`. */
  theory?: Names;
  /** The kind of puzzle, if it is not Sudoku. */
  kind?: string;
  /** Leaves out the rules above this level. */
  max_level?: number;
  /** Admits the rules that hold only for puzzles with one solution. */
  assume_unique?: boolean;
  /** The work allowed for each puzzle, in millions of search steps. */
  budget?: number;
  /** The seconds allowed for each puzzle, or for each rule that is proved. */
  time_limit?: number;
  /** How many colours a map has. */
  colours?: number;
  /** The rows and columns of a block, as in "3x2". */
  blocks?: string;
  /** The symbols of a grid above side 9, as in "0-F". */
  alphabet?: string;
  /** The shortcuts to switch off. */
  without?: readonly string[];
}

export interface Files {
  /** By name, the texts of the files that the rules `use`. */
  uses?: Record<string, string>;
}

export interface Sample {
  /** A collection. By default, puzzles are generated. */
  puzzles?: string;
  /** How many to generate, or to take from the collection. */
  count?: number;
  seed?: number;
}

/** A call cannot run on its input. */
export class SudologError extends Error {
  /** Each mistake in a rule file or a puzzle, with its place. */
  diagnostics: results.Diagnostic[];
}

/** Starts the engine. The other functions do that themselves; call this first if its module is kept elsewhere. */
export function init(module?: Module): Promise<void>;

/** Reads and checks the text of a rule file, on top of the library. Warnings go to `console.warn` by default. */
export function load(options?: Options & Files & { text?: string; onWarning?: (warning: string) => void }): Promise<Rules>;

/** Lists every mistake and warning in a rule file, and throws none of them. */
export function check(text: string, options?: Files): Promise<results.Checked>;

/** A rule file in the standard layout. */
export function format(text: string): Promise<string>;

/** Checked rules. Each method is the command of that name, and keeps its thread busy until it is done. */
export interface Rules {
  /** The same rules with other options, as in `rules.using({ theory: "my-rule" }).match(puzzle)`. */
  using(options: Options): Rules;
  /** Solves step by step, the simplest step first. */
  solve(puzzle: Puzzle, options?: { trials?: number; as_braids?: boolean; guess?: boolean; fewest_steps?: boolean; profile?: boolean }): results.Resolution;
  /** Lists where the rules apply in a state, without applying them. */
  match(puzzle: Puzzle, options?: { reference?: boolean }): results.Matches;
  /** Shows the instance that draws a conclusion such as "r4c5!=6", or else the nearest miss and a fix. */
  why(puzzle: Puzzle, conclusion?: string, options?: { after?: Names }): results.Why;
  /** Names the mistakes in a player's grid, which is `state`, or else gives the easiest next step. */
  hint(puzzle: Puzzle, state?: Puzzle, options?: { tell?: "technique" | "where" | "step" }): results.Hint;
  /** Checks a path step by step. It is a text in the nrc notation, or a result of `solve`. */
  verify(puzzle: Puzzle, path: string | results.Resolution): results.Verification;
  /** Finds solutions by guessing: one, so many, or all. With `count`, it counts them and keeps none. */
  search(puzzle: Puzzle, options?: { solutions?: number; all?: boolean; count?: boolean }): results.Search;
  /** Lists the bindings that make a formula true in a state. */
  query(formula: string, puzzle: Puzzle): results.Answer;
  /** Reads a puzzle. */
  show(puzzle: Puzzle, options?: { extended?: boolean }): results.State;
  /** Colours a map. The kind must be "map". */
  colour(map: string): results.Colouring;
  /**
   * Gives one row for each puzzle, in order. One text is a whole collection.
   * With `each`, that function gets the rows as they come, and none is kept.
   */
  rate(puzzles: Iterable<Puzzle> | string, options?: { classify?: Classification; each?: (row: results.Row) => void }): results.Row[];
  /** Makes puzzles with one solution. If the tries or the time run out, it warns and gives fewer. */
  generate(options?: {
    count?: number;
    seed?: number;
    /** Add givens to this puzzle, keeping its own, its board and its clues. */
    on?: Puzzle;
    symmetry?: "rotational" | "diagonal" | "mirror" | "quarter";
    /** A rating, or a range such as "4..6". */
    rating?: string | number;
    classify?: Classification;
    /** The theory must solve the puzzle with these rules, and not without them. */
    requires?: Names;
    /** The puzzle's path must use one of these rules. */
    needs?: Names;
    as_test?: boolean;
    tries?: number;
  }): results.Made[];
  /** Proves each rule of the theory sound, or finds a counter-example. With no theory, it takes the loaded rules. */
  prove(options?: { on?: Puzzle; unneeded?: boolean; no_assumptions?: boolean; budget?: number; max_level?: number }): results.Proof[];
  /** Counts how much of each other's work two lists of rules do. */
  compare(a: Names, b: Names, options?: Sample & { base?: Names }): results.Comparison;
  /** Decides with the prover whether the rules `b` draw every conclusion of the rules `a`, in every state. */
  subsumed(a: Names, b: Names): results.Subsumption;
  /** Runs the theory until it sticks, and invents a proved rule that fires there. */
  invent(puzzle: Puzzle, conclusion?: string): results.Invention & results.Drawn;
  /** Invents the rules that together solve most of the puzzles that the theory leaves. */
  mine(puzzles: string | Puzzle[], options?: { count?: number; seed?: number }): results.Invention;
  /** Tests the properties of a chain type, or the confluence of a theory. */
  analyze(name: Names, options?: Sample & { as_theory?: boolean; orders?: number }): results.Analysis;
  /** Runs the tests in the rule files. */
  test(): results.Tests;
  /** The rules as plain first-order logic. */
  expand(): results.Expansions;
  /** How the rules are run, with hints on speed. */
  plan(): results.Plans;
  /** The rules, theories and kinds of the library and of the loaded text. */
  list(): results.Index;
  /** The source of a rule, theory, chain or predicate. */
  source(name: string): results.Definitions;
}
