// The commands' JSON. Objects may gain fields. A label is written "n5r1c2".

/** `String(result)` is the command's text. */
export interface Result {
  toString(): string;
}

export interface Where {
  /** Counted from 1. By default: the hardest for a picture, and the first for a page. */
  step?: number;
  space?: "rc" | "rn" | "cn" | "bn";
}

export interface Drawn extends Result {
  /** A picture of one step. */
  svg(where?: Where): string;
  /** A page that plays all the steps, and needs no other file. */
  html(where?: Where): string;
}

export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Diagnostic extends Place {
  code: string;
  severity: "error" | "warning";
  message: string;
  help: string | null;
}

export interface Checked extends Result {
  diagnostics: Diagnostic[];
}

export interface Step {
  rule: string;
  /** Null for a trial or a guess. */
  level: number | null;
  /** If it was taken on a scale. */
  score?: number;
  text: string;
  explanation: string;
  values: string[];
  eliminations: string[];
}

/** If the theory is a scale. */
export interface Scores {
  ER?: number;
  EP?: number;
  ED?: number;
}

export interface Resolution extends Drawn, Scores {
  status: "solved" | "stuck" | "contradiction" | "limit";
  message: string;
  rating: number;
  solution: string | null;
  steps: Step[];
  candidates: string[];
  unsound: Step | null;
  depth: number;
  guesses: number;
  fewest?: boolean;
  profile: { rule: string; calls: number; steps: number; seconds: number }[] | null;
}

export interface Matches extends Drawn {
  steps: Step[];
  complete: boolean;
}

export interface Row extends Scores {
  /** Its position among the puzzles, from 1; in a collection's text, its line. */
  line: number;
  puzzle: string;
  status: "solved" | "unsolved" | "contradiction" | "limit" | "invalid";
  rating: number | null;
  message: string | null;
  rest: string;
  solution?: string | null;
}

/** Its picture is that of the counter-example. */
export interface Proof extends Drawn {
  rule: string;
  verdict: "proved" | "refuted" | "vacuous" | "unknown";
  complete: boolean;
  scope: string | null;
  message: string | null;
  counterexample: { state: string; solution: string; step: Step; wrong: string; test: string } | null;
  unneeded: { file: string; line: number; text: string }[] | null;
  certificates: null;
}

export interface Miss {
  binding: Record<string, string>;
  failing: (Place & { text: string; message: string; extra: string[]; missing: string[] })[];
}

export interface Why extends Drawn, Miss {
  concludes: boolean | null;
  message: string;
  note: string | null;
  step: Step | null;
  chain: string | null;
  others: Miss[];
  fixes: (Place & { old: string; new: string; step: string; proved: boolean; proof: string })[];
}

export interface Hint extends Drawn {
  status: "step" | "mistake" | "solved" | "stuck";
  message: string;
  mistakes: { cell: string; message: string }[];
  step: Step | null;
  cells: string[];
  further: Step[];
  complete: boolean;
}

export interface Verification extends Result {
  valid: boolean;
  solved: boolean;
  steps: number;
  rating: number;
  error: { line: number; step: number; text: string; verdict: "invalid" | "unread" | "undecided"; message: string } | null;
}

export interface Search extends Result {
  status: "found" | "contradiction" | "limit";
  message: string | null;
  count: number;
  complete: boolean;
  guesses: number;
  solutions: string[];
}

export interface Answer extends Result {
  holds: boolean;
  bindings: Record<string, string>[];
  complete: boolean;
}

export interface State extends Drawn {
  givens: string[];
  values: string[];
  candidates: string[];
  spaces: Record<string, string[]>;
}

export interface Colouring extends Drawn {
  status: "solved" | "contradiction" | "limit";
  message: string;
  colours: number | null;
  minimal: boolean;
  needed: number;
  regions: string[];
  colouring: number[] | null;
  trials: number;
  steps: Step[];
}

/** A puzzle that `generate` made. */
export interface Made extends Result {
  puzzle: string;
  solution: string;
  rating: number | null;
  step: Step | null;
  test: string | null;
}

export interface Side {
  list: string;
  conclusions: number;
  subsumed: number;
  as_simply: number;
  wrong: number;
  witness: { conclusion: string; step: string; state: string } | null;
}

export interface Comparison extends Result {
  puzzles: number;
  states: number;
  skipped: number;
  max_level: number;
  a: Side;
  b: Side;
  ratings: { a: number | null; b: number | null; puzzles: number }[];
}

export interface Analysis extends Result {
  max_level: number | null;
  properties: {
    property: string;
    answer: "by-construction" | "no-counterexample" | "weakly" | "counterexample" | "untested" | "proved";
    message: string;
    tries: number | null;
    counterexample: { explanation: string; state: string; paths: string[][] } | null;
  }[];
}

export interface Tests extends Result {
  passed: number;
  failed: number;
  tests: { name: string; file: string; line: number; passed: boolean; failures: { line: number; message: string }[] }[];
}

export interface Expansions extends Result {
  rules: { rule: string; text: string }[];
}

export interface Plans extends Result {
  confluent: boolean;
  rules: { rule: string; plan: string[]; hints: (Place & { message: string })[] }[];
}

export interface Item {
  name: string;
  level: number | null;
  max_level: number | null;
  doc: string;
  file: string;
}

export interface Subsumption extends Result {
  /** Null if the prover could not tell. */
  subsumed: boolean | null;
  message: string;
  scope: string | null;
  max_level: number | null;
  /** Pencil marks in which `step` draws a `conclusion` that the other rules miss. */
  state: string | null;
  conclusion: string | null;
  step: string | null;
}

export interface Invention extends Result {
  status: "invented" | "solved" | "contradiction" | "ambiguous" | "limit";
  message: string;
  /** A rule file; empty if there is no rule. */
  text: string;
  rules: {
    rule: string;
    slots: number;
    state: string;
    conclusion: string;
    scope: string;
    known: string | null;
    relation: "equals" | "falls-under" | "extends" | "overlaps" | null;
  }[];
  held_out: { puzzles: number; solved: number } | null;
}

export interface Index extends Result {
  rules: Item[];
  theories: Item[];
  kinds: { name: string; doc: string }[];
  clues: { name: string; usage: string; doc: string }[];
}

export interface Definitions extends Result {
  name: string;
  definitions: { file: string; line: number; doc: string; source: string }[];
}
