//! Every rule of the library, and every mirror image of one, explains itself truly. The pattern is
//! worked out here by changing the state and seeing whether the step survives, so this owes nothing
//! to the way that a scene is made.

use super::*;
use rayon::prelude::*;
use sudolog_engine::Implication;
use sudolog_formats::explain::{Area, Explanation, Role, Scene};
use sudolog_formats::input::{form_of, read_one};
use sudolog_language::board::{Axis, Board, Mirror, Place, Relation, Sort};
use sudolog_language::kinds::lay_out;
use sudolog_language::logic::{
    Callee, Ground, History, Member, Polarity, Program, RuleId, Test, Type, Value, Variable,
};

/// Of each rule in each state, so many steps are examined.
const STEPS: usize = 2;
const FUEL: u64 = 300_000;
const SWAPS: [(&str, Axis, Axis); 3] = [
    ("Row <-> Column", Axis::Row, Axis::Column),
    ("Number <-> Row without blocks", Axis::Number, Axis::Row),
    ("Number <-> Column without blocks", Axis::Number, Axis::Column),
];

/// All that the variables of a step hold, with those of its chains, facts and lemmas.
#[derive(Default)]
struct Bound {
    places: Vec<Place>,
    /// The slots and the sets of cells of its links.
    links: Vec<Place>,
    has_facts: bool,
}

impl Bound {
    fn of(engine: &Engine, step: &Found) -> Bound {
        let (program, mut bound) = (engine.program, Bound::default());
        let rule = &program[engine.member(step.member).rule];
        let board = engine.mirrored(rule.mirror);
        bound.add(program, board, &rule.body.variables, &step.instance.binding);
        if let Some((theory, derivation)) = engine.derivation(step) {
            derivation.cases.iter().for_each(|case| bound.add_case(theory, case));
        }
        for ground in engine.grounds(step).unwrap() {
            match ground {
                Ground::Witness { ty, value, .. } => bound.places.extend(places(board, ty, &value)),
                Ground::Fact(id, values) => {
                    bound.has_facts = true;
                    bound.add(program, board, &program[id].variables, &values)
                }
                Ground::Chain { chain, history, .. } => {
                    bound.add_chain(program, board, chain.0, &history)
                }
                Ground::Instance(own) => bound.add(
                    program,
                    board,
                    &program[own.member.rule].body.variables,
                    &own.binding,
                ),
            }
        }
        bound
    }

    fn add_case(&mut self, theory: &Engine, case: &sudolog_engine::Case) {
        let board = theory.board();
        self.places.push(board.place(Sort::Label, case.supposed.1));
        for implication in &case.implications {
            match implication {
                Implication::Slot { slot, .. } => self.places.push(board.place(Sort::Slot, *slot)),
                Implication::Pattern(step) => {
                    let concluded = step
                        .instance
                        .conclusions
                        .iter()
                        .map(|(_, own)| board.place(Sort::Label, own));
                    self.places.extend(concluded.chain(Bound::of(theory, step).places));
                }
            }
        }
    }

    fn add(&mut self, program: &Program, board: &Board, variables: &[Variable], values: &[Value]) {
        for (variable, value) in variables.iter().zip(values) {
            self.places.extend(places(board, variable.ty, value));
            if let (Type::Trail(chain), Value::Trail(history)) = (variable.ty, value) {
                self.add_chain(program, board, chain.0, history);
            }
        }
    }

    fn add_chain(&mut self, program: &Program, board: &Board, chain: usize, history: &History) {
        let chain = &program.chains[chain];
        self.add(program, board, &chain.parameters, &history.arguments);
        for (field, value) in
            history.steps.iter().flat_map(|own| chain.fields.iter().zip(&own.fields))
        {
            // The unit of an almost locked set is no part of the argument.
            if field.ty != Type::Element(Sort::Unit) {
                self.places.extend(places(board, field.ty, value));
            }
            if matches!(field.ty, Type::Element(Sort::Slot) | Type::Set(_)) {
                self.links.extend(places(board, field.ty, value));
            }
        }
    }
}

fn places(board: &Board, ty: Type, value: &Value) -> Vec<Place> {
    let Some((sort, elements)) = value.elements(ty) else { return Vec::new() };
    elements.iter().map(|&element| board.place(sort, element)).collect()
}

/// With its block.
fn place_of(board: &Board, label: Label) -> Place {
    let block = board.layout.blocks.get((label / board.size(Sort::Number)) as usize);
    Place { block: block.map_or(0, |block| 1 << block), ..board.place(Sort::Label, label) }
}

/// Whether a label has every coordinate that a place fixes.
fn lies_in(board: &Board, label: Label, place: &Place) -> bool {
    let own = place_of(board, label);
    let pairs = [
        (own.number, place.number),
        (own.row, place.row),
        (own.column, place.column),
        (own.block, place.block),
    ];
    match board.element_at(Sort::Slot, *place) {
        Some(slot) => board.members(slot).contains(&label),
        None => {
            pairs.iter().all(|(own, fixed)| *fixed == 0 || own & fixed != 0) && place.tag == own.tag
        }
    }
}

/// The cells, units and numbers that a sentence about a 9×9 grid names.
fn named_in(board: &Board, sentence: &str) -> Vec<Place> {
    let words: Vec<&str> =
        sentence.split([' ', ',', '.', ':', ';']).filter(|own| !own.is_empty()).collect();
    let (mut letter, mut named) = ("n", Vec::new());
    for (at, word) in words.iter().enumerate() {
        let is_count = ["more", "open"].contains(words.get(at + 1).unwrap_or(&""));
        match word.to_lowercase().trim_end_matches('s') {
            "row" => letter = "r",
            "column" => letter = "c",
            "block" => letter = "b",
            "and" | "or" => {}
            digit if digit.len() == 1 && digit.parse::<u8>().is_ok() && !is_count => {
                named.extend(board.read_place(&format!("{letter}{digit}")))
            }
            other => {
                named.extend(board.read_place(other).filter(|own| own.row != 0 && own.column != 0));
                letter = "n";
            }
        }
    }
    named
}

struct Case<'a> {
    engine: &'a Engine<'a>,
    state: &'a State,
    step: &'a Found,
    scene: Scene,
    bound: Bound,
}

impl Case<'_> {
    /// `None` if the reference evaluator would take too long, as it does over templates.
    fn holds_in(&self, state: &State) -> Option<bool> {
        let rule = &self.engine.program[self.engine.member(self.step.member).rule].body;
        let fuel = Fuel::new(FUEL);
        let drawn = self.engine.replay(self.step, state, &fuel);
        let wanted = &self.step.instance.conclusions;
        let holds = drawn.is_some_and(|drawn| {
            rule.is_lemma() || wanted.iter().all(|own| drawn.iter().any(|other| other == own))
        });
        (!fuel.is_out()).then_some(holds)
    }

    fn denies_facts(&self) -> bool {
        let program = self.engine.program;
        let uses = program[self.engine.member(self.step.member).rule].body.uses();
        uses.iter().any(|own| {
            matches!(own.callee, Callee::Predicate(id) if program[id].induction.is_some())
                && own.polarity == Polarity::Negative
        })
    }

    fn marked(&self) -> impl Iterator<Item = Label> {
        self.scene.signs.keys().copied()
    }

    fn faults_of_words(&self) -> Vec<String> {
        let (board, mut faults) = (self.engine.board(), Vec::new());
        let areas = self.scene.parts.iter().flat_map(|part| &part.areas);
        let units =
            areas.filter_map(|area| if let Area::Unit(own) = area { Some(*own) } else { None });
        let known: Vec<Place> = self.bound.places.iter().copied().chain(units).collect();
        let belongs = |place: &Place| {
            let has_it = |own: &Place| own.and(*place) == *own;
            // With clues, a numeral may be a sum.
            let may_be_sum = self.engine.has_clues()
                && *place == Place { number: place.number, ..Place::default() };
            may_be_sum
                || known.iter().any(has_it)
                || self.marked().any(|label| lies_in(board, label, place))
        };
        for sentence in self.scene.links.iter().chain([&self.scene.sentence]) {
            let strangers = named_in(board, sentence).into_iter().filter(|own| !belongs(own));
            faults.extend(strangers.map(|own| format!("it names {}", board.spell(own))));
            // A rule that is about blocks has nothing of its own to say in a Latin square.
            let is_allowed = |own: &str| own == "condition of" && board.layout.blocks.is_empty();
            let stopgaps = ["condition of", "goes through", "Here ", "none,", " none."].into_iter();
            let used = stopgaps.filter(|own| sentence.contains(own) && !is_allowed(own));
            faults.extend(used.map(|own| format!("it says `{own}`")));
        }
        let named = named_in(board, &self.scene.sentence);
        for (_, label) in self.step.instance.conclusions.iter() {
            let Place { number, .. } = board.place(Sort::Label, label);
            let cell = Place { number: 0, ..board.place(Sort::Label, label) };
            if cell.tag == 0
                && !(named.contains(&cell) && named.iter().any(|own| own.number == number))
            {
                faults.push(format!("it does not name {}", board.spell(cell)));
            }
        }
        faults
    }

    /// Every candidate of a link is marked. Without links, the marked candidates make the step alone.
    fn lacks_marks(&self) -> bool {
        let board = self.engine.board();
        let unmarked = self
            .state
            .open()
            .iter()
            .filter(|own| !self.scene.signs.contains_key(own))
            .collect::<Vec<_>>();
        if !self.bound.links.is_empty() {
            return unmarked
                .iter()
                .any(|&own| self.bound.links.iter().any(|link| lies_in(board, own, link)));
        }
        // Fewer candidates make more facts, and a rule may need some fact not to hold.
        if self.bound.has_facts && self.denies_facts() {
            return false;
        }
        let mut bare = self.state.clone();
        unmarked.into_iter().for_each(|label| _ = bare.eliminate(board, label));
        self.holds_in(&bare) == Some(false)
    }

    /// A mark is right if a variable holds its label, its cell or one of its slots; if the step needs
    /// it; or if the step needs one of its slots to have no other candidate.
    fn strays(&self) -> Vec<Label> {
        let board = self.engine.board();
        let is_fine = |own: &Place| {
            [own.number, own.row, own.column, own.block, own.tag]
                .iter()
                .filter(|own| **own != 0)
                .count()
                >= 2
                || own.tag != 0
        };
        let is_needed = |label: Label| {
            let mut without = self.state.clone();
            let _ = without.eliminate(board, label);
            self.holds_in(&without) != Some(true)
        };
        let is_closed = |&slot: &u32| {
            let mut absent =
                board.members(slot).iter().filter(|&&own| !self.state.is(Mark::Candidate, own));
            absent.any(|&own| self.holds_in(&self.state.with_candidate(board, own)) != Some(true))
        };
        let truths: Vec<Label> = self
            .marked()
            .filter(|own| matches!(self.scene.signs[own].role, Role::Right | Role::Eliminated))
            .collect();
        let is_denied =
            |label| truths.iter().any(|&own| board.rights(Relation::Linked).contains(own, label));
        // A clue's cells count as its own, and a sum's as those of its unit.
        let is_in_clue = |label: Label| {
            let (cell, mut places) = (label / board.size(Sort::Number), self.bound.places.iter());
            board.layout.clues.iter().any(|clue| clue.cells.contains(&cell))
                || self.engine.has_clues() && places.any(|own| lies_in(board, label, own))
        };
        let is_right = |label: Label| {
            matches!(self.scene.signs[&label].role, Role::Placed | Role::Eliminated)
                || self.bound.places.iter().any(|own| {
                    (is_fine(own) || self.state.is(Mark::Value, label))
                        && lies_in(board, label, own)
                })
                || self
                    .step
                    .instance
                    .conclusions
                    .values
                    .iter()
                    .any(|own| board.slots_of(*own)[0] == board.slots_of(label)[0])
                || self.bound.has_facts && (truths.contains(&label) || is_denied(label))
                || is_in_clue(label)
                || is_needed(label)
                || board.slots_of(label).iter().any(is_closed)
        };
        self.marked().filter(|&label| !is_right(label)).collect()
    }

    fn faults(&self) -> Vec<String> {
        let mut faults = self.faults_of_words();
        if self.engine.program[self.engine.member(self.step.member).rule].body.scheme.is_none() {
            faults
                .extend(self.lacks_marks().then(|| "a part of the pattern is unmarked".to_owned()));
            let name =
                |label| self.engine.board().spell(self.engine.board().place(Sort::Label, label));
            faults.extend(self.strays().into_iter().map(|own| format!("{} is marked", name(own))));
        }
        faults
    }
}

/// The rules that a test expects something of, each with the lemmas that it is listed with.
fn subjects(program: &Program, test: &Test) -> Vec<(Member, Vec<Member>)> {
    let positive = test.expectations.iter().filter(|own| !own.never && !own.conclusions.is_empty());
    let mut subjects = Vec::new();
    for expectation in positive {
        let members = program.select(&expectation.entries, 64, true).unwrap().members;
        let members = match members.is_empty() {
            true => program.select(&expectation.entries, 64, false).unwrap().members,
            false => members,
        };
        let lemmas: Vec<Member> =
            members.iter().filter(|own| program[own.rule].body.is_lemma()).cloned().collect();
        subjects.extend(members.into_iter().map(|member| (member, lemmas.clone())));
    }
    subjects
}

/// How many steps were examined, and what is wrong with them.
fn examine(
    checker: &Checker,
    members: Vec<Member>,
    layout: &Arc<Layout>,
    setup: &Setup,
) -> (usize, Vec<String>) {
    let engine = &engine_on(checker, &Selection { members, ..Selection::default() }, layout, &[]);
    let ((state, loaded), fuel) = (&engine.load(setup), Fuel::new(50_000_000));
    let found = engine.matches(state, &fuel, &mut Workspace::default()).unwrap().found;
    let own: Vec<&Found> =
        found.iter().filter(|step| step.member == 0 && loaded.is_ok()).take(STEPS).collect();
    let faults = own.iter().flat_map(|&step| {
        let scene = Explanation::new(engine, state, step).scene();
        let case = Case { engine, state, step, scene, bound: Bound::of(engine, step) };
        let (name, faults) = (engine.program.member_name(engine.member(0)), case.faults());
        (!faults.is_empty())
            .then(|| format!("{name}: {}; in: {}", faults.join(", "), case.scene.sentence))
    });
    (own.len(), faults.collect())
}

#[test]
fn each_rule_and_mirror_names_and_marks_its_pattern_and_nothing_else() {
    let mut checker = library_checker();
    let library: Vec<RuleId> = (0..checker.program.rules.len()).map(RuleId).collect();
    let mut mirrors = String::new();
    for rule in library.iter().map(|&id| &checker.program[id]) {
        if rule.body.scheme.is_none() && rule.body.lemmas.is_empty() && !rule.body.is_lemma() {
            for (serial, (swap, ..)) in SWAPS.iter().enumerate() {
                mirrors += &format!("rule {0}-image{serial} = {0} with {swap}\n", rule.name.text);
            }
        }
    }
    load(&mut checker, "mirrors.rules", &mirrors);
    let latin = checker.kind_named("the test", "latin").unwrap();
    let (checker, program) = (&checker, &checker.program);
    let latin = Arc::new(lay_out(&program[latin], Geometry::grid(Shape::CLASSIC)).unwrap());

    let cases: Vec<_> = program
        .tests
        .iter()
        .flat_map(|test| subjects(program, test).into_iter().map(move |own| (test, own)))
        .collect();
    let run = |(test, (member, lemmas)): &(&Test, (Member, Vec<Member>))| {
        let kind = &program[test.kind.unwrap_or(checker.sudoku())];
        let puzzle = read_one(&test.state.text, form_of(kind)).ok().unwrap();
        let layout = Arc::new(checker.lay_out_test(test, puzzle.geometry).unwrap());
        let members = [std::slice::from_ref(member), lemmas].concat();
        let mut results =
            vec![(member.rule, None, examine(checker, members, &layout, &puzzle.setup))];
        if results[0].2.0 == 0 || !layout.is_plain_sudoku() {
            return results;
        }
        let state = engine_on(checker, &Selection::default(), &layout, &[]);
        let whole = Setup::of(state.board(), &state.load(&puzzle.setup).0);
        for (serial, (_, a, b)) in SWAPS.into_iter().enumerate() {
            let name = format!("{}-image{serial}", program[member.rule].name.text);
            let Some(rule) = program.rules.iter().position(|own| own.name.text == name) else {
                continue;
            };
            let axes = Mirror::NONE.swapping(a, b).axes;
            let image = |label: Label| {
                let [n, r, c] =
                    axes.map(|axis| [label % 9, label / 81, label / 9 % 9][axis as usize]);
                r * 81 + c * 9 + n
            };
            let members =
                [&[Member { rule: RuleId(rule), ..member.clone() }], &lemmas[..]].concat();
            let layout = if a == Axis::Number { &latin } else { &layout };
            results.push((
                member.rule,
                Some(serial),
                examine(checker, members, layout, &whole.mapped(image)),
            ));
        }
        results
    };
    let results: Vec<_> = cases.par_iter().flat_map(run).collect();

    let faults: Vec<&str> = results.iter().flat_map(|own| &own.2.1).map(String::as_str).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    let is_covered = |id: RuleId| {
        let is_alike = |other: RuleId| {
            Arc::ptr_eq(&program[other].body, &program[id].body)
                && program[other].mirror == program[id].mirror
        };
        results
            .iter()
            .any(|(other, swap, (steps, _))| swap.is_none() && *steps > 0 && is_alike(*other))
    };
    let uncovered = library.iter().filter(|&&id| !is_covered(id) && id != checker.propagation());
    assert_eq!(uncovered.map(|&id| &*program[id].name.text).collect::<Vec<_>>(), [""; 0]);
    let images = [0, 1, 2]
        .map(|serial| results.iter().filter(|own| own.1 == Some(serial) && own.2.0 > 0).count());
    println!(
        "{} steps; mirror images: {images:?}",
        results.iter().map(|own| own.2.0).sum::<usize>()
    );
    assert!(images[0] > 120 && images[1] > 30 && images[2] > 30, "{images:?}");
}
