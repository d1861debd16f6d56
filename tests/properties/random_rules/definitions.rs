//! Random rules with sets and counts, inductive predicates, lemmas and nested chains.

use super::{SORTS, Writer};
use rand::RngExt;

/// How a definition is called, with `@` for each argument, and the sorts of those.
pub type Callable = (String, Vec<&'static str>);

impl Writer {
    /// Writes something with variables that are in scope only there.
    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.elements.len(), self.sets.len());
        let written = write(self);
        self.elements.truncate(outer.0);
        self.sets.truncate(outer.1);
        written
    }

    fn element_binder(&mut self, sort: &'static str) -> String {
        self.names += 1;
        let name = format!("x{}", self.names);
        let within = match sort {
            "Label" if self.chance(0.7) => self.term("Slot", 2),
            "Cell" if self.chance(0.7) => self.term("Unit", 2),
            _ => None,
        };
        self.elements.push((name.clone(), sort));
        within.map_or(format!("{name}: {sort}"), |within| format!("{name} in {within}"))
    }

    fn comprehension(&mut self, sort: &'static str) -> String {
        self.scoped(|this| format!("{{{} | {}}}", this.element_binder(sort), this.formula(1)))
    }

    fn integer(&mut self) -> String {
        let sort = self.pick(&["Number", "Number", "Cell", "Row", "Label", "Unit"]);
        match self.random.random_range(0..8) {
            0 => self.random.random_range(0..5).to_string(),
            1 if !self.sets.is_empty() => format!("count({})", self.pick(&self.sets.clone()).0),
            2 => self.scoped(|this| {
                let line = this.pick(&["Row", "Column", "Block"]);
                let binders = [this.element_binder("Number"), this.element_binder(line)];
                format!("count({{{} | {}}})", binders.join(", "), this.formula(1))
            }),
            3 => format!("({} {} {})", self.integer(), self.pick(&["+", "-", "*"]), self.integer()),
            _ => format!("count({})", self.comprehension(sort)),
        }
    }

    fn call(&mut self, callables: &[Callable]) -> Option<String> {
        let (form, sorts) = self.pick(callables);
        self.fill(&form, &sorts, 2)
    }

    /// A formula with one of the constructs, if the variables in scope allow the one that is drawn.
    pub(super) fn construct(&mut self, depth: u32) -> Option<String> {
        let sort = self.pick(&SORTS);
        let quantifier = self.pick(&["exists", "exists", "forall", "at-least 2"]);
        if !self.callables.is_empty() && self.chance(0.6) {
            return self.call(&self.callables.clone());
        } else if !self.lemmas.is_empty() && self.chance(0.6) {
            return Some(self.scoped(|this| {
                this.names += 1;
                let (name, lemma) = (format!("o{}", this.names), this.pick(&this.lemmas.clone()));
                this.sets.extend(vec![(name.clone(), "Label"); 3]);
                let guardian = this.over_guardians(&name);
                format!("{quantifier} {name}: {lemma} {{ {guardian} }}")
            }));
        }
        Some(match self.random.random_range(0..6) {
            0 => format!("{} in {}", self.term(sort, 2)?, self.comprehension(sort)),
            1 => format!(
                "{} {} {}",
                self.comprehension(sort),
                self.pick(&["=", "!="]),
                self.comprehension(sort)
            ),
            2 => {
                let within = self
                    .term("Unit", 2)
                    .map_or(("Number".to_owned(), "Number"), |unit| (unit, "Cell"));
                self.scoped(|this| {
                    this.names += 1;
                    let name = format!("s{}", this.names);
                    this.sets.extend(vec![(name.clone(), within.1); 3]);
                    format!(
                        "{quantifier} {name}: set of {} {{ {} }}",
                        within.0,
                        this.formula(depth.min(1))
                    )
                })
            }
            _ => {
                let sign = self.pick(&["=", "!=", "<", "<=", ">", ">="]);
                format!("{} + 0 {sign} {}", self.integer(), self.integer())
            }
        })
    }

    fn over_guardians(&mut self, instance: &str) -> String {
        self.scoped(|this| {
            this.names += 1;
            let name = format!("g{}", this.names);
            this.elements.extend(vec![(name.clone(), "Label"); 3]);
            format!(
                "{} {name} in {instance} {{ {} }}",
                this.pick(&["forall", "exists"]),
                this.atom()
            )
        })
    }

    /// A formula that more truth in the calls can only help.
    fn monotone(&mut self, calls: &[Callable], depth: u32) -> String {
        let sort = self.pick(&calls[0].1.iter().copied().chain(["Label"]).collect::<Vec<_>>());
        let form = if depth == 0 { 0 } else { self.random.random_range(0..8) };
        self.scoped(|this| match form {
            0 => this.call(calls).unwrap_or_else(|| this.atom()),
            1 => format!(
                "({} or {})",
                this.monotone(calls, depth - 1),
                this.monotone(calls, depth - 1)
            ),
            2 => format!(
                "({} and {})",
                this.monotone(calls, depth - 1),
                this.monotone(calls, depth - 1)
            ),
            _ => {
                let (binder, atom) = (this.element_binder(sort), this.atom());
                this.elements.extend(vec![this.elements[this.elements.len() - 1].clone(); 3]);
                let inner = this.monotone(calls, depth - 1);
                match form {
                    3 => format!("forall {binder} {{ {atom} -> {inner} }}"),
                    4 => format!("at-least 2 {binder} {{ {atom} and {inner} }}"),
                    5 => format!("count({{{binder} | {atom} and {inner}}}) > 1"),
                    _ => format!("exists {binder} {{ {atom} and {inner} }}"),
                }
            }
        })
    }

    fn with_variables(&mut self, variables: &[(&str, &'static str)]) {
        self.elements = variables.iter().map(|&(name, sort)| (name.to_owned(), sort)).collect();
        self.sets.clear();
    }

    pub fn rule_with_sets(&mut self) -> String {
        self.has_constructs = true;
        self.flat_rule()
    }

    /// Two predicates that call each other, and a rule that calls them in any way.
    pub fn rule_with_induction(&mut self) -> String {
        let (header, variables, forms): (_, &[_], [(&str, &[&str]); 2]) = match self
            .random
            .random_range(0..4)
        {
            0 => (
                "n: Number, a, b: Cell",
                &[("n", "Number"), ("a", "Cell"), ("b", "Cell")],
                [("(n, a, @)", &["Cell"]), ("(@, @, @)", &["Number", "Cell", "Cell"])],
            ),
            1 => {
                ("a, b: Cell", &[("a", "Cell"), ("b", "Cell")], [("(@, @)", &["Cell", "Cell"]); 2])
            }
            2 => (
                "s: set of Number, y: Label",
                &[("y", "Label")],
                [("(s, @)", &["Label"]), ("({m: Number | open(m, @)}, @)", &["Cell", "Label"])],
            ),
            _ => (
                "z, y: Label",
                &[("z", "Label"), ("y", "Label")],
                [("(z, @)", &["Label"]), ("(@, @)", &["Label", "Label"])],
            ),
        };
        let [inner, outer] = forms
            .map(|(form, sorts)| ["p", "q"].map(|name| (format!("{name}{form}"), sorts.to_vec())));
        // Steps that a predicate might really take, so that its derivations are deep.
        let (start, steps): (_, &[&str]) = match variables[variables.len() - 1].1 {
            "Label" => (
                if header.contains("set") {
                    "y.number in s and exactly 2 m: Number { candidate(m, y.cell) }"
                } else {
                    "y = z"
                },
                &[
                    "exists x: Label { # and linked(x, y) }",
                    "exists x: Label { # and nrc-conjugate(x, y) }",
                    "candidate(y) and forall x in rc(y.cell) { x = y or not candidate(x) or # }",
                    "exists v: Slot { y in v and forall x in v { x = y or # } }",
                ],
            ),
            _ => (
                "a = b",
                &[
                    "exists x: Cell, m: Number { # and conjugate(m, x, b) }",
                    "exists x in b.row { # and open(x) }",
                    "at-least 2 x: Cell { # and sees(x, b) }",
                ],
            ),
        };
        let mut text = String::new();
        for name in ["p", "q"] {
            self.with_variables(variables);
            self.sets.extend(header.contains("set").then(|| ("s".to_owned(), "Number")));
            let mut step = || {
                let (form, sorts) = self.pick(&inner);
                let call = if sorts.len() == 2 { form.replacen('@', "a", 1) } else { form };
                self.pick(steps).replace('#', &call.replace('@', "x"))
            };
            let (first, second) = (step(), step());
            let base = if name == "p" { start } else { self.pick(&["false", "false", start]) };
            let wild = match self.random.random_range(0..4) {
                0 => format!("and {}", self.monotone(&inner, 2)),
                1 => format!("or {} and {}", self.atom(), self.monotone(&inner, 2)),
                2 => format!("or {second}"),
                _ => String::new(),
            };
            text +=
                &format!("inductive predicate {name}({header}) {{ {base} or {first} {wild} }}\n");
        }
        self.sets.clear();
        if self.chance(0.5) {
            self.callables = outer.to_vec();
            return text + &self.rule_with_sets();
        }
        let (form, sorts) = self.pick(&outer);
        let arguments: &[&str] = match sorts[..] {
            ["Label", _] => &["z", "t"],
            ["Cell", "Label"] => &["z.cell", "t"],
            ["Cell", _] => &["z.cell", "t.cell"],
            _ => &["z.number", "z.cell", "t.cell"],
        };
        let call = arguments.iter().fold(form, |form, argument| form.replacen('@', argument, 1));
        let (also, action) =
            self.pick(&[("linked(z, t)", "z"), ("linked(z, t)", "z"), ("z.cell != t.cell", "t")]);
        self.maybe_mirrored(format!(
            "{text}rule base(z, t: Label) {{ open(z) and open(t) and {also} and {call} => not candidate({action}) }}"
        ))
    }

    /// A lemma, and a rule or a chain over it. The theory `random` lists both.
    pub fn rule_with_lemma(&mut self) -> String {
        self.with_variables(&[("n", "Number"), ("a", "Cell")]);
        let header = format!("n: Number, a: Cell, {}", self.binder());
        let condition = self.formula(1);
        let claim = self.scoped(|this| {
            let binder = this.element_binder("Label");
            this.elements.extend(vec![this.elements[this.elements.len() - 1].clone(); 3]);
            format!("{binder} where {} or {}", this.atom(), this.atom())
        });
        let sort = self.pick(&["own", "Lemma"]);
        self.with_variables(&[("z", "Label")]);
        let rule = match self.random.random_range(0..4) {
            0 => "rule base = or-whip[2]".to_owned(),
            1 => format!(
                "rule base(o: {sort}, z: Label) {{ open(z) and forall x in o {{ linked(x, z) or {} }} => not candidate(z) }}",
                self.atom()
            ),
            2 => format!(
                "rule base(z: Label) {{ open(z) target o: {sort}, t in o where count(o) <= 2 and linked(t, z) => value(t) }}"
            ),
            _ => {
                self.lemmas = vec![sort];
                self.rule_with_sets().split("\nrule random").next().unwrap().to_owned()
            }
        };
        format!(
            "lemma own({header}) {{ {condition} => some {claim} }}\n{rule}\ntheory random {{ base, own }}"
        )
    }

    pub fn rule_with_nested_chain(&mut self) -> String {
        let chain = self.pick(&["whip", "braid", "wider"]);
        let (length, more) = (
            self.pick(&["k", "..k", "..k", "k - 1"]),
            if chain == "wider" { ", {z.cell, t.cell}" } else { "" },
        );
        let calls = [
            format!("{chain}[{length}](@{more})"),
            format!("(partial {chain}[{length}](@{more}) as c and linked(t, c.last.r))"),
            format!(
                "(partial {chain}[{length}](@{more}) as c and exists s in c {{ linked(t, s.r) and s.l != z }})"
            ),
        ];
        let calls: Vec<Callable> = calls.into_iter().map(|call| (call, vec!["Label"])).collect();
        self.with_variables(&[("z", "Label"), ("t", "Label")]);
        let condition = match self.random.random_range(0..4) {
            0 => format!(
                "forall x in rc(z.cell) {{ not candidate(x) or {} }}",
                calls[1].0.replace('@', "x")
            ),
            1 => format!("{chain}[..k](z{more})"),
            _ => format!("({} or false)", self.monotone(&calls, 2)),
        };
        self.maybe_mirrored(format!(
            "chain wider(avoided: set of Cell) extends whip {{ always step {{ r.cell not in avoided }} }}\n\
             rule base[k in 1..2](z: Label) {{ open(z) target t in rn(z.row, z.number) where open(t) and {condition} => not candidate(t) }}"
        ))
    }
}
