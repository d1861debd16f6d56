//! Finds the instances of whole rules in a state, and applies their conclusions.
//!
//! An [`Engine`] serves one selection of rules on one board. A *member* of the selection is one
//! rule with values for its indices, such as `whip[3]`. Its plan is made on first use and shared by
//! all threads. Whatever a thread changes lives in its own [`Workspace`].
//!
//! - `lowered` restates a rule, `plan` plans it, and `tuning` tries other plans if it is costly.
//! - `run` runs a plan, and `matches` collects what it finds.
//! - `changes` spares a rule the parts of the grid that have not changed since it last ran.
//! - `ground` works out propagation and singles once for the board; `leading_singles` runs those
//!   singles.
//! - `targets` is for the rules that try one chain on each target, `zt` for zt-whips and
//!   zt-braids, and `net` for implication chains and nets.
//! - `definitions` runs the inductive predicates, lemmas and chains that are nested in a rule, and
//!   `finder` lends those searches to the reference evaluator.
//! - `setup` loads a puzzle, `chains` lists chains outside any rule, and `explain` puts a plan into
//!   words.

mod chains;
mod changes;
mod definitions;
mod explain;
mod finder;
mod ground;
mod leading_singles;
mod lowered;
mod matches;
mod net;
mod plan;
mod run;
mod setup;
mod targets;
mod tuning;
mod zt;

pub use crate::plan::Explanation;
pub use chains::ChainQuestion;
pub use leading_singles::LeadingSingles;
pub use matches::{Found, MAX_MATCHES, Matches};
pub use net::{Case, Derivation, Implication, Wanted};
pub use setup::Setup;
pub use zt::{Refutation, ZtTheory};

use crate::chain::{ChainPlan, Search};
use crate::lanes::Lanes;
use crate::plan::{Group, GroupPlan, PlanError, Rewrites};
use crate::singles::{PackedBoard, PackedSingles};
use plan::RulePlan;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use sudolog_language::board::{
    Board, Contradiction, Label, Layout, Mark, Mirror, Sort, State, Table,
};
use sudolog_language::logic::{
    ChainId, Conclusions, Fuel, Member, Program, Rule, RuleId, SchemeForm, SchemeId, Selection,
};
use sudolog_language::syntax::{Code, Diagnostic};

/// A rule that cannot be planned for this board.
pub type Fault = Box<Diagnostic>;

pub struct Engine<'p> {
    pub program: &'p Program,
    pub selection: Selection,
    pub rewrites: Rewrites,
    /// By mirror.
    boards: Arc<[OnceLock<Board>]>,
    /// By member of the selection.
    plans: Vec<OnceLock<Result<RulePlan, PlanError>>>,
    /// By chain and mirror.
    chains: Vec<OnceLock<Result<Box<ChainPlan>, PlanError>>>,
    /// By group and mirror.
    group_plans: definitions::Plans<(Group, usize), GroupPlan>,
    /// A rule may range over a lemma that the selection does not list.
    lemma_plans: definitions::Plans<Member, RulePlan>,
    /// By label: what the propagation rule eliminates once it is a value.
    propagation: Table,
    propagation_rule: RuleId,
    /// By scheme: the engine for its theory, if the selection has it.
    inner: Vec<Option<Result<Engine<'p>, Fault>>>,
    /// If this is the engine for a net's theory: the member whose workspace that net uses, and its links.
    links: OnceLock<(usize, net::Links)>,
    entries: OnceLock<Vec<std::ops::Range<usize>>>,
    blank: State,
    leading_singles: OnceLock<LeadingSingles>,
    packed_board: OnceLock<Option<PackedBoard>>,
    typical_states: OnceLock<Vec<State>>,
}

/// Boxed, since they are large and often change hands.
type Searches = Vec<Box<Search>>;

#[derive(Default)]
pub struct Workspace {
    /// By member.
    uses: Vec<Option<run::Use>>,
    /// By chain and mirror. A search is taken out while in use, since chain calls can nest.
    searches: Vec<Searches>,
    /// Made on first use, and taken out while in use.
    kept: Option<Box<definitions::Kept>>,
    packed_singles: PackedSingles,
    lanes: Lanes,
    /// For the theories of zt-whips and zt-braids.
    inner: HashMap<RuleId, zt::Workspaces>,
    refutable: zt::Refutable,
    /// By member.
    nets: Vec<Option<Box<net::NetWorkspace>>>,
}

impl Workspace {
    /// Whether some search has met the greatest length allowed since this was last asked.
    pub fn take_overflow(&mut self) -> bool {
        let mut any = false;
        let nested = self.kept.iter_mut().flat_map(|kept| &mut kept.searches);
        for search in self.searches.iter_mut().chain(nested).flatten() {
            any |= std::mem::take(&mut search.overflowed);
        }
        any
    }
}

impl<'p> Engine<'p> {
    pub fn new(
        program: &'p Program,
        propagation: RuleId,
        selection: Selection,
        layout: Arc<Layout>,
        rewrites: Rewrites,
    ) -> Self {
        let boards: Arc<[OnceLock<Board>]> = empty(Mirror::INDICES).into();
        let board = boards[Mirror::NONE.index()]
            .get_or_init(|| Board::new(program.signature.clone(), layout, Mirror::NONE));
        let table = ground::propagation(program, propagation, board)
            .expect("the library's rule eliminates around a value");
        Engine::on_boards(program, (propagation, table), selection, boards, rewrites)
    }

    /// An engine for another program on the same boards, which spares working their tables out.
    /// The program must have the same signature, and must begin with the same rules.
    pub fn for_program<'q>(
        &self,
        program: &'q Program,
        selection: Selection,
        rewrites: Rewrites,
    ) -> Engine<'q> {
        let propagation = (self.propagation_rule, self.propagation.clone());
        Engine::on_boards(program, propagation, selection, self.boards.clone(), rewrites)
    }

    fn on_boards(
        program: &'p Program,
        (propagation, table): (RuleId, Table),
        mut selection: Selection,
        boards: Arc<[OnceLock<Board>]>,
        rewrites: Rewrites,
    ) -> Self {
        let board = boards[Mirror::NONE.index()].get().expect("the real board is made first");
        let layout = &board.layout;
        selection.fit(program, layout);
        let inner = |id: SchemeId| {
            if !selection.members.iter().any(|member| program[member.rule].body.scheme == Some(id))
            {
                return None;
            }
            let engine = |theory| {
                let propagation = (propagation, table.clone());
                Engine::on_boards(program, propagation, theory, boards.clone(), rewrites)
            };
            Some(selection.inner(program, id).map(engine))
        };
        let inner = (0..program.schemes.len()).map(SchemeId).map(inner).collect();
        Engine {
            program,
            rewrites,
            plans: empty(selection.members.len()),
            chains: empty(program.chains.len() * Mirror::INDICES),
            group_plans: Default::default(),
            lemma_plans: Default::default(),
            propagation_rule: propagation,
            propagation: table,
            inner,
            links: OnceLock::new(),
            entries: OnceLock::new(),
            blank: State::blank(board),
            leading_singles: OnceLock::new(),
            packed_board: OnceLock::new(),
            typical_states: OnceLock::new(),
            selection,
            boards,
        }
    }

    /// Another engine for the same board, with only these members.
    pub fn with_members(&self, members: Vec<Member>) -> Engine<'p> {
        let (selection, layout) =
            (Selection { members, ..Selection::default() }, self.board().layout.clone());
        Engine::new(self.program, self.propagation_rule, selection, layout, self.rewrites)
    }

    pub fn board(&self) -> &Board {
        self.mirrored(Mirror::NONE)
    }

    /// If so, what keeps to the slots and links need not be a solution.
    pub fn has_clues(&self) -> bool {
        !self.board().layout.clues.is_empty()
    }

    pub fn mirrored(&self, mirror: Mirror) -> &Board {
        self.boards[mirror.index()].get_or_init(|| {
            Board::new(self.program.signature.clone(), self.board().layout.clone(), mirror)
        })
    }

    pub fn member(&self, member: usize) -> &Member {
        &self.selection.members[member]
    }

    /// Whether a rule does just what propagation does, and so has no work left in any state.
    pub fn is_propagation(&self, rule: RuleId) -> bool {
        let pairs =
            |table: &Table| table.is_subset(&self.propagation) && self.propagation.is_subset(table);
        self.program[rule].body.indices.is_empty()
            && ground::propagation(self.program, rule, self.board())
                .is_some_and(|table| pairs(&table))
    }

    /// Makes a label a value, and propagates it.
    pub fn assert(&self, state: &mut State, label: Label) -> Result<(), Contradiction> {
        let (board, excluded) = (self.board(), self.propagation.row(label));
        if !state.is(Mark::Candidate, label) {
            let rival = excluded.iter().find(|&&other| state.is(Mark::Value, other));
            return Err(rival.map_or(Contradiction::AssertedEliminated(label), |&rival| {
                Contradiction::Clash(rival, label)
            }));
        }
        state.set_value(board, label);
        state.eliminate_all(board, excluded)
    }

    pub fn apply(&self, state: &mut State, conclusions: &Conclusions) -> Result<(), Contradiction> {
        conclusions.iter().try_for_each(|(asserts, label)| {
            if asserts { self.assert(state, label) } else { state.eliminate(self.board(), label) }
        })
    }

    /// Like [`Engine::apply`], but it goes on past a contradiction, so that every emptied slot
    /// shows.
    pub fn apply_in_full(
        &self,
        state: &mut State,
        conclusions: &Conclusions,
    ) -> Result<(), Contradiction> {
        let outcome = self.apply(state, conclusions);
        if let Err(Contradiction::EmptySlot(_)) = outcome {
            let around = conclusions.values.iter().flat_map(|&value| self.propagation.row(value));
            around
                .chain(&conclusions.eliminations)
                .for_each(|&label| _ = state.eliminate(self.board(), label));
        }
        outcome
    }

    /// The candidates of a state that the conclusions would take away.
    pub fn ruled_out(&self, conclusions: &Conclusions, state: &State) -> Vec<Label> {
        let around = conclusions.values.iter().flat_map(|&value| self.propagation.row(value));
        let all = around.chain(&conclusions.eliminations).copied();
        all.filter(|&label| state.is(Mark::Candidate, label)).collect()
    }

    /// `None` unless the member is a zt-whip or a zt-braid.
    pub fn inner(&self, member: usize) -> Result<Option<ZtTheory<'_, 'p>>, Fault> {
        let Some(id) = self.program[self.member(member).rule].body.scheme else { return Ok(None) };
        let is_whip = match self.program[id].form {
            SchemeForm::Net(_) => return Ok(None),
            ref form => *form == SchemeForm::Whip,
        };
        Ok(self.theory_of(member)?.map(|engine| ZtTheory { engine, is_whip }))
    }

    /// `None` unless the member is a scheme.
    pub fn theory_of(&self, member: usize) -> Result<Option<&Engine<'p>>, Fault> {
        let Some(id) = self.program[self.member(member).rule].body.scheme else { return Ok(None) };
        self.inner[id.0].as_ref().expect("it is selected").as_ref().map(Some).map_err(Clone::clone)
    }

    /// The instance of a member whose conclusions come first. Of a net, it is the smallest.
    pub fn first(
        &self,
        member: usize,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
    ) -> Result<Option<Found>, Fault> {
        if self.net_theory(member)?.is_some() {
            let smallest = self.net_instances(member, Wanted::SMALLEST, state, fuel, workspace)?;
            return Ok(smallest.into_iter().next().map(|own| self.found(member, own, None, state)));
        }
        let plan = self.plan(member)?;
        if let Some(single) = &plan.single {
            let first = single.instances(self.board(), state, 1).pop();
            return Ok(first.map(|instance| self.found(member, instance, None, state)));
        }
        let mut only = None;
        if let Some(targets) = self.chain_targets(member, state, fuel, workspace)? {
            let targets = targets.without(&self.hopeless_targets(member, state, workspace));
            only = self.first_with_chain(member, targets.iter(), false, state, fuel, workspace)?;
            if only.is_none() {
                return Ok(None);
            }
        }
        let is_sorted =
            plan.targeted || self.program[self.member(member).rule].body.scheme.is_some();
        let mut least = run::Least { best: None, refutation: None, is_sorted, only };
        self.run(member, state, fuel, workspace, &mut least)?;
        Ok(least.best.map(|instance| self.found(member, instance, least.refutation, state)))
    }

    /// Plans a member now rather than on first use.
    pub fn prepare(&self, member: usize) -> Result<(), Fault> {
        self.plan(member).map(|_| ())
    }

    fn plan(&self, member: usize) -> Result<&RulePlan, Fault> {
        let selected = self.member(member);
        let plan = self.plans[member].get_or_init(|| self.make_plan(selected));
        plan.as_ref().map_err(|error| Box::new(self.fault(selected, error)))
    }

    fn lower(&self, member: &Member) -> Result<lowered::LoweredRule<'_>, PlanError> {
        let Rule { body, mirror, .. } = &self.program[member.rule];
        RulePlan::lower(self.program, body, &member.indices, self.mirrored(*mirror), self.rewrites)
    }

    /// The plan that tuning finds for a member, if that is better than its first.
    fn tuned<'t>(&self, member: &Member, first: &'t RulePlan) -> Option<&'t RulePlan> {
        let tune = || {
            let (rule, lowered) = (&self.program[member.rule].body, self.lower(member).ok()?);
            tuning::better_plan(first, &lowered, rule, self.rewrites, self.typical_states())
                .map(Box::new)
        };
        first.tuned.get_or_init(tune).as_deref()
    }

    fn make_plan(&self, member: &Member) -> Result<RulePlan, PlanError> {
        let Rule { body, mirror, .. } = &self.program[member.rule];
        let mut plan = RulePlan::of(self.lower(member)?, body, self.rewrites, false);
        if plan.tuned.get().is_none()
            && tuning::typical_work(&plan, self.mirrored(*mirror), self.typical_states())
                > tuning::TUNE_AT_ONCE
        {
            self.tuned(member, &plan);
            if let Some(better) = plan.tuned.take().flatten() {
                plan = *better;
            }
            plan.tuned = OnceLock::from(None);
        }
        let mut has_nested = !plan.frame.nested.is_empty();
        for chain in plan.chains() {
            has_nested |= !self.chain_plan(chain, *mirror)?.frame.nested.is_empty();
        }
        plan.has_nested = has_nested;
        self.prepare_nested(&plan.frame, *mirror)?;
        plan.is_refutation = *mirror == Mirror::NONE && self.is_refutation(&plan);
        Ok(plan)
    }

    fn fault(&self, member: &Member, error: &PlanError) -> Diagnostic {
        let text = |span| self.program.sources.slice(span);
        match *error {
            PlanError::OffBoard(span) => Diagnostic::new(
                Code::UnknownName,
                span,
                format!("this board has no `{}`", text(span)),
            )
            .help(format!("count from 1 to {}", self.board().size(Sort::Number))),
            PlanError::TooLarge => {
                let name = self.program.member_name(member);
                let message = format!(
                    "`{name}` is too large once its predicates and indices are written out"
                );
                Diagnostic::new(Code::TooLarge, self.program[member.rule].name.span, message)
                    .help("look for predicates that call each other many times over")
            }
            PlanError::TooManySets(span, elements) => {
                let message = format!(
                    "`{}` ranges over 2^{elements} sets, which are too many to list",
                    text(span)
                );
                Diagnostic::new(Code::TooLarge, span, message).help(
                    "take it from a unit or a small set, as in `set of u`; give its size, as in `3 of Cell`; \
                     or compute it with `let`",
                )
            }
            PlanError::TooManyFacts(span) => {
                let message = format!("`{}` has too many possible facts to list", text(span));
                Diagnostic::new(Code::TooLarge, span, message).help(
                    "let fewer of its arguments change: one that each recursive call passes on as it is \
                     costs nothing",
                )
            }
            PlanError::Overflow(span) => Diagnostic::new(
                Code::Overflow,
                span,
                "on this board, this may not fit into 64 bits",
            )
            .help("multiply fewer counts, or use smaller factors"),
        }
    }

    fn chain_plan(&self, chain: ChainId, mirror: Mirror) -> Result<&ChainPlan, PlanError> {
        let make = || {
            let plan = ChainPlan::new(self.program, chain, self.mirrored(mirror), self.rewrites)?;
            self.prepare_nested(&plan.frame, mirror).map(|()| Box::new(plan))
        };
        self.chains[chain_index(chain, mirror)].get_or_init(make).as_deref().map_err(Clone::clone)
    }
}

fn empty<T>(count: usize) -> Vec<OnceLock<T>> {
    (0..count).map(|_| OnceLock::new()).collect()
}

fn chain_index(chain: ChainId, mirror: Mirror) -> usize {
    chain.0 * Mirror::INDICES + mirror.index()
}
