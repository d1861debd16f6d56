//! Writes random rules and chains that are well sorted, though hardly ever sound.

mod definitions;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SORTS: [&str; 8] = ["Number", "Row", "Column", "Block", "Cell", "Unit", "Label", "Slot"];
const MIRRORS: [&str; 4] = [
    "with Row <-> Column",
    "with Number <-> Row without blocks",
    "with Number <-> Column, Row <-> Column without blocks",
    "without blocks",
];

pub struct Writer {
    random: ChaCha8Rng,
    /// Terms in scope, with their sorts.
    elements: Vec<(String, &'static str)>,
    sets: Vec<(String, &'static str)>,
    /// Inside a chain: its fields.
    fields: Vec<(&'static str, &'static str)>,
    names: usize,
    /// Whether formulas may have sets, counts and the following.
    has_constructs: bool,
    callables: Vec<definitions::Callable>,
    lemmas: Vec<&'static str>,
}

impl Writer {
    pub fn new(seed: u64) -> Writer {
        Writer {
            random: ChaCha8Rng::seed_from_u64(seed),
            elements: Vec::new(),
            sets: Vec::new(),
            fields: Vec::new(),
            names: 0,
            has_constructs: false,
            callables: Vec::new(),
            lemmas: Vec::new(),
        }
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options.choose(&mut self.random).unwrap().clone()
    }

    fn chance(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    fn term(&mut self, sort: &str, depth: u32) -> Option<String> {
        let variables: Vec<String> = self
            .elements
            .iter()
            .filter(|(_, own)| *own == sort)
            .map(|(name, _)| name.clone())
            .collect();
        let variable = (!variables.is_empty()).then(|| self.pick(&variables));
        if depth == 0 || variable.is_some() && self.chance(0.7) {
            return variable;
        }
        let forms: &[(&str, &[&str])] = match sort {
            "Number" => &[("@.number", &["Label"])],
            "Row" => &[("@.row", &["Cell"]), ("@.row", &["Label"])],
            "Column" => &[("@.column", &["Cell"]), ("@.column", &["Label"])],
            "Block" => &[("@.block", &["Cell"]), ("block(@, @)", &["Row", "Column"])],
            "Cell" => &[("@.cell", &["Label"]), ("cell(@, @)", &["Row", "Column"])],
            "Unit" => &[("@", &["Row"]), ("@", &["Column"]), ("@", &["Block"])],
            "Label" => &[("label(@, @)", &["Number", "Cell"])],
            _ => &[
                ("rc(@)", &["Cell"]),
                ("rn(@, @)", &["Row", "Number"]),
                ("cn(@, @)", &["Column", "Number"]),
                ("bn(@, @)", &["Block", "Number"]),
            ],
        };
        let (form, sorts) = self.pick(forms);
        self.fill(form, sorts, depth - 1).or(variable)
    }

    fn fill(&mut self, form: &str, sorts: &[&str], depth: u32) -> Option<String> {
        sorts.iter().try_fold(form.to_owned(), |text, sort| {
            Some(text.replacen('@', &self.term(sort, depth)?, 1))
        })
    }

    fn atom(&mut self) -> String {
        loop {
            let sort = self.pick(&SORTS);
            let atom = match self.random.random_range(0..16) {
                0..4 => self.fill("candidate(@)", &["Label"], 3),
                4 => self.fill("open(@)", &[["Label", "Cell", "Slot"][self.names % 3]], 2),
                5 => self.fill(["value(@)", "given(@)"][self.names % 2], &["Label"], 2),
                6 => self.fill("@ = @", &[sort, sort], 2),
                7 => self.fill("@ in {@, @}", &[sort, sort, sort], 1),
                8 => self.fill("linked(@, @)", &["Label", "Label"], 2),
                9 => self.fill("@ in @", &["Label", "Slot"], 2),
                10 => self.fill("@ in @", &["Cell", "Unit"], 2),
                11 => self.fill("sees(@, @)", &["Cell", "Cell"], 2),
                12 => self.fill("[@{@ @}]", &["Cell", "Number", "Number"], 1),
                13 => {
                    let (form, sort) = self.pick(&[
                        ("@ is rc", "Slot"),
                        ("@ is rn", "Slot"),
                        ("@ is bn", "Slot"),
                        ("@ is Row", "Unit"),
                    ]);
                    self.fill(form, &[sort], 1)
                }
                _ if self.sets.is_empty() => None,
                _ => {
                    let (set, sort) = self.pick(&self.sets.clone());
                    self.fill(&format!("@ in {set}"), &[sort], 2)
                }
            };
            if let Some(atom) = atom {
                return atom;
            }
        }
    }

    fn binder(&mut self) -> String {
        self.names += 1;
        let name = format!("x{}", self.names);
        let sort = self.pick(&SORTS);
        let within = match self.random.random_range(0..6) {
            0 => self.term("Slot", 2).map(|slot| (slot, "Label")),
            1 => self.term("Unit", 2).map(|unit| (unit, "Cell")),
            2 => self.fill("{@, @}", &[sort, sort], 0).map(|list| (list, sort)),
            3 if !self.sets.is_empty() => Some(self.pick(&self.sets.clone())),
            _ => None,
        };
        if self.chance(0.2) && (within.is_some() || SORTS[..4].contains(&sort)) {
            let (within, sort) = within.unwrap_or((sort.to_owned(), sort));
            self.sets.push((name.clone(), sort));
            return format!("{name}: {} of {within}", self.random.random_range(0..4));
        }
        self.elements.push((name.clone(), within.as_ref().map_or(sort, |(_, sort)| sort)));
        within.map_or(format!("{name}: {sort}"), |(within, _)| format!("{name} in {within}"))
    }

    fn formula(&mut self, depth: u32) -> String {
        // Within a construct they are rare, so that the whole stays small.
        let chance = if self.names > 4 { 0.05 } else { 0.45 };
        let has_definitions = !self.callables.is_empty() || !self.lemmas.is_empty();
        if self.has_constructs
            && self.chance(if has_definitions && depth == 2 { 0.7 } else { chance })
            && let Some(construct) = self.construct(depth)
        {
            return construct;
        }
        let outer = (self.elements.len(), self.sets.len());
        let quantifier = self.pick(&[
            "forall",
            "forall",
            "exists",
            "exists",
            "exactly 2",
            "at-least 2",
            "at-most 1",
        ]);
        let text = match self.random.random_range(0..if depth == 0 { 2 } else { 9 }) {
            0 => self.atom(),
            1 => format!("not {}", self.atom()),
            2..5 => {
                let connective = self.pick(&["and", "and", "or", "or", "->", "->", "<->"]);
                format!("({} {connective} {})", self.formula(depth - 1), self.formula(depth - 1))
            }
            5 | 6 if !self.fields.is_empty() => {
                self.names += 1;
                let step = format!("s{}", self.names);
                let field = self.pick(&self.fields.clone());
                self.elements
                    .extend(std::iter::repeat_n((format!("{step}.{}", field.0), field.1), 4));
                format!("{quantifier} {step} in earlier {{ {} }}", self.formula(depth - 1))
            }
            _ => {
                let binders = if self.chance(0.25) {
                    format!("{}, {}", self.binder(), self.binder())
                } else {
                    self.binder()
                };
                let connective = if quantifier == "forall" { "->" } else { "and" };
                format!(
                    "{quantifier} {binders} {{ {} {connective} {} }}",
                    self.atom(),
                    self.formula(depth - 1)
                )
            }
        };
        self.elements.truncate(outer.0);
        self.sets.truncate(outer.1);
        text
    }

    /// Adds the rule `random`, which is `base` or a mirror image of it.
    fn maybe_mirrored(&mut self, text: String) -> String {
        let mirror = if self.chance(0.3) { self.pick(&MIRRORS) } else { "" };
        format!("{text}\nrule random = base {mirror}\n")
    }

    pub fn flat_rule(&mut self) -> String {
        self.elements = vec![("n".to_owned(), "Number"), ("a".to_owned(), "Cell")];
        let mut header = "n: Number, a: Cell".to_owned();
        for _ in 0..self.random.random_range(0..3) {
            header += &format!(", {}", self.binder());
        }
        let mut condition: Vec<String> =
            (0..self.random.random_range(1..4)).map(|_| self.formula(2)).collect();
        condition.extend(self.elements.iter().map(|(name, _)| format!("{name} = {name}")));
        let target = if self.chance(0.5) {
            self.elements.push(("t".to_owned(), "Label"));
            format!("target t: Label where t = t and {} and {} ", self.atom(), self.formula(1))
        } else {
            String::new()
        };
        let action =
            self.pick(&["not candidate(@)", "value(@)", "not candidate(@) and not candidate(@)"]);
        let action = self.fill(action, &["Label", "Label"], 2).unwrap();
        self.maybe_mirrored(format!(
            "@level(1) rule base({header}) {{ {} {target}=> {action} }}",
            condition.join(" and ")
        ))
    }

    /// Some of these conjuncts, and perhaps a random one, in any order.
    fn clause(&mut self, needed: &[&str], optional: &[&str], wild: f64) -> String {
        let mut conjuncts: Vec<String> = needed.iter().map(|text| text.to_string()).collect();
        conjuncts.extend(optional.iter().filter(|_| self.chance(0.3)).map(|text| text.to_string()));
        if self.chance(wild) {
            conjuncts.push(format!("({} or {})", self.formula(2), self.atom()));
        }
        conjuncts.shuffle(&mut self.random);
        conjuncts.join(" and ")
    }

    /// A variation on the whip, so that it has a fair chance of running on the kernels for walks.
    pub fn walk(&mut self) -> String {
        self.fields = vec![("v", "Slot"), ("l", "Label"), ("r", "Label")];
        self.elements = [("z", "Label"), ("previous.r", "Label"), ("v", "Slot"), ("l", "Label")]
            .map(|(name, sort)| (name.to_owned(), sort))
            .to_vec();
        let linked = self.pick(&["linked", "linked", "latin-linked"]);
        let by_earlier = format!("exists s in earlier {{ {linked}(x, s.r) }}");
        let ruled_out = self.pick(&[
            "linked(x, z) or @",
            "linked(x, z) or @",
            "linked(x, z) or @",
            "first and linked(x, z) or @",
            "linked(x, z)",
            "linked(x, previous.r)",
            "linked(x, z) or linked(x, previous.r) or linked(x, previous.previous.r)",
            "linked(x, previous.r) or exists s in earlier { latin-linked(x, s.previous.r) }",
            "linked(x, previous.r) or linked(x, earlier.first.r)",
            "false",
        ]);
        let dead = format!(
            "predicate dead(x: Label) {{ not candidate(x) or {} }}",
            ruled_out.replace('@', &by_earlier)
        );
        let entry = self.pick(&["linked(l, previous.r)", "dead(l)"]);
        let is_plain = self.chance(0.3);
        let wild = if is_plain { 0.0 } else { 0.3 };
        let spared = if !is_plain && self.chance(0.4) { "x = l or " } else { "" };
        let typed = self.pick(&["true", "true", "true", "not v is rc"]);
        let general = [
            "forall s in earlier { l != s.l }",
            "forall s in earlier { v != s.v }",
            "l != z",
            "z not in v",
            "open(v)",
            "forall s in earlier { l != s.r }",
        ];
        let general = if is_plain { &general[..1] } else { &general };
        let no_survivor = format!("forall x in v {{ {spared}dead(x) }}");
        let end =
            self.clause(&["l in v", "candidate(l)", entry, typed, &no_survivor], general, wild);
        self.elements.push(("r".to_owned(), "Label"));
        let one_survivor = format!("forall x in v {{ {spared}x = r or dead(x) }}");
        let mut needed = vec!["l in v", "candidate(l)", entry, typed, "r in v", &one_survivor];
        needed.extend(if is_plain || self.chance(0.5) {
            &["not dead(r)", "r != z", "forall s in earlier { r != s.r }"][..]
        } else {
            &["candidate(r)"]
        });
        let step = self.clause(
            &needed,
            &[
                general,
                if is_plain { &[] } else { &["l != r", "forall s in earlier { r != s.l }"] },
            ]
            .concat(),
            wild,
        );
        let end = if is_plain || self.chance(0.6) {
            format!("end (v: Slot, l: Label) {{ {end} }}")
        } else {
            "end: step and { linked(r, z) }".to_owned()
        };
        self.chain_rule(format!(
            "chain c(z: Label) {{ start r = z {dead} step (v: Slot, l, r: Label) {{ {step} }} \
             {end} }}"
        ))
    }

    /// A variation on the g-whip.
    pub fn grouped_walk(&mut self) -> String {
        let entry = self.pick(&["linked(l, previous.r)", "dead(l)"]);
        let optional = ["forall s in earlier { l != s.l }", "not v is rn", "l.number = z.number"];
        let end = self.clause(
            &["l in v", "candidate(l)", entry, "forall x in v { dead(x) }"],
            &optional[..1],
            0.0,
        );
        let survivors = [
            "r in v",
            "forall x in v { x in r or dead(x) }",
            "exists x in r { not dead(x) }",
            "(r is single or at-least 2 x in r { not dead(x) })",
        ];
        let guards = [
            "z not in r",
            "forall s in earlier { s.r not in r }",
            "forall s in earlier { r != s.r }",
        ];
        let step = self.clause(
            &[&["l in v", "candidate(l)", entry][..], &survivors].concat(),
            &[&optional[..], &guards, &guards[..2]].concat(),
            0.0,
        );
        format!(
            "chain c(z: Label) {{ start r = group(z) predicate dead(x: Label) {{ not candidate(x) \
             or linked(x, z) or exists s in earlier {{ linked(x, s.r) }} }} step (v: Slot, l: \
             Label, r: Group) {{ {step} }} end (v: Slot, l: Label) {{ {end} }} }} rule random[k \
             in {}](z: Label) {{ open(z) and c[k](z) => not candidate(z) }}",
            self.pick(&["1..3", "2..2", "3..3", "4..4"])
        )
    }

    /// A chain with other fields, alternative steps, costs and sets.
    pub fn general_chain(&mut self) -> String {
        self.fields = vec![("a", "Cell"), ("r", "Label"), ("m", "Number")];
        self.elements = [
            ("z", "Label"),
            ("previous.r", "Label"),
            ("previous.a", "Cell"),
            ("r", "Label"),
            ("a", "Cell"),
        ]
        .map(|(name, sort)| (name.to_owned(), sort))
        .to_vec();
        let needed = [
            "r.cell = a",
            "open(r)",
            "linked(r, previous.r)",
            "at-most 2 n: Number { candidate(n, a) }",
        ];
        let optional = [
            "forall s in earlier { a != s.a }",
            "not previous is wide",
            "not exists s in earlier { r.number in s.ns }",
            "first or r != previous.previous.r",
        ];
        let (plain, end) =
            (self.clause(&needed, &optional, 0.8), self.clause(&needed, &optional, 0.8));
        let wide = self.clause(
            &[&needed[..], &["m in ns", "m != r.number", "forall n in ns { candidate(n, a) }"]]
                .concat(),
            &optional,
            0.5,
        );
        self.chain_rule(format!(
            "chain c(z: Label) {{ start r = z, a = z.cell step plain (a: Cell, r: Label) {{ \
             {plain} }} step wide [j in 1..2] (a: Cell, r: Label, ns: j of Number, m: Number) \
             costs j {{ {wide} }} end (r: Label, a: Cell) {{ {end} and linked(r, z) }} }}"
        ))
    }

    fn chain_rule(&mut self, chain: String) -> String {
        let body = self.pick(&[
            "open(z) and c[k](z) => not candidate(z)",
            "open(z) and c[k](z) => not candidate(z)",
            "open(z) and c[k](z) => not candidate(z)",
            "c[k](z) => value(z)",
            "open(z) and partial c[k - 1](z) => not candidate(z)",
            "open(z) and partial c[k - 1](z) as p target t: Label where linked(t, p.last.r) and \
             linked(t, z) => not candidate(t)",
            "open(z) and c[k](z) as p target t: Label where exists s in p { t = s.r } => not \
             candidate(t)",
            "open(z) target t in rc(z.cell) where c[k](t) => not candidate(t)",
        ]);
        let lengths = self.pick(&["1..3", "1..4", "2..2", "3..3", "4..4"]);
        self.maybe_mirrored(format!("{chain}\nrule base[k in {lengths}](z: Label) {{ {body} }}"))
    }
}
