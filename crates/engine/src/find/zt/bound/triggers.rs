//! Lists what a flat rule could do in any state that has lost candidates since a given one.
//!
//! Each conjunct of the rule must be one of two kinds.
//!
//! - It can only turn false as candidates go, as `open(a)` does. So it is tested in the given state.
//! - It says that some labels are no candidates, or that few of them are. For one binding, the
//!   labels that must be gone are its *trigger*.
//!
//! Say cell A has the candidates 1, 2 and 3, and B has 1, 2 and 4. The naked pair of A and B with 1
//! and 2 then has the trigger {A3, B4}.

use crate::exec::{Machine, Memory, World};
use crate::find::lowered::LoweredRule;
use crate::plan::*;
use sudolog_language::board::{Label, Mark};
use sudolog_language::logic::Conclusions;
use sudolog_language::reference::subsets;

/// A rule that comes apart into more conjuncts is not listed.
const MAX_CONJUNCTS: usize = 200;

/// At most so many of the labels that a term takes are candidates.
struct Scarce<L> {
    loops: L,
    label: Term,
    most: u32,
}

pub struct Triggers {
    header: Loops,
    scarce: Vec<Scarce<Loops>>,
    /// With their actions: whether each asserts, and its label.
    targets: Vec<(Loops, Vec<(bool, Term)>)>,
    memory: Memory,
}

/// Whether more candidates and fewer values can only make a formula true, or else only false.
fn is_monotone(prop: &Prop, to_true: bool) -> bool {
    let all = |to_true| prop.children().iter().all(|child| is_monotone(child, to_true));
    match *prop {
        Prop::Atom(sign, Atom::Marked(Mark::Candidate, _)) => sign == to_true,
        Prop::Atom(sign, Atom::Marked(Mark::Value, _)) => sign != to_true,
        Prop::And(_) | Prop::Or(_) => all(to_true),
        Prop::Exists(sign, _) | Prop::Count(sign, _, _, u32::MAX) => all(sign == to_true),
        Prop::Count(sign, _, 0, _) => all(sign != to_true),
        _ => prop.is_static(),
    }
}

/// The label, if all that a block asks of the state is that it be a candidate.
fn sole_candidate(block: &Block) -> Option<Term> {
    let mut reading = block.conjuncts.iter().filter(|conjunct| !conjunct.is_static());
    match (reading.next(), reading.next()) {
        (Some(Prop::Atom(true, Atom::Marked(Mark::Candidate, label))), None) => Some(label.clone()),
        _ => None,
    }
}

/// Takes out of the header all that may turn true. `None` if some of it is not of the second kind.
fn take_scarce(build: &mut Builder, header: &mut Block) -> Option<Vec<Scarce<Block>>> {
    let (mut pending, mut scarce) = (std::mem::take(&mut header.conjuncts), Vec::new());
    for _ in 0..MAX_CONJUNCTS {
        let Some(conjunct) = pending.pop() else { return Some(scarce) };
        let (block, most) = match conjunct {
            _ if is_monotone(&conjunct, true) => {
                header.conjuncts.extend(with_full_counts(build, conjunct)?.into_conjuncts());
                continue;
            }
            Prop::And(parts) => {
                pending.extend(parts);
                continue;
            }
            Prop::Exists(true, block) => {
                header.vars.extend(block.vars);
                pending.extend(block.conjuncts);
                continue;
            }
            Prop::Exists(false, block) => (block, 0),
            Prop::Count(false, block, least @ 1.., u32::MAX) => (block, least - 1),
            Prop::Count(true, block, least, most) if most < u32::MAX => {
                let body = Prop::and(block.conjuncts.clone());
                let enough = build.count(block.vars.clone(), body, least.into(), i64::MAX).ok()?;
                pending.push(build.substitute(&enough, &mut Vec::new()).ok()?);
                (block, most)
            }
            Prop::Atom(..) | Prop::Or(_) => {
                (Block { vars: Vec::new(), conjuncts: conjunct.negated().into_conjuncts() }, 0)
            }
            _ => return None,
        };
        if let Some(label) = sole_candidate(&block) {
            scarce.push(Scarce { loops: block, label, most });
            continue;
        }
        // "None has A or B" is "none has A" and "none has B".
        let Block { vars, mut conjuncts } = block;
        let is_choice = |part: &Prop| matches!(part, Prop::Or(_)) && !part.is_static();
        let choice = conjuncts.remove(conjuncts.iter().position(is_choice).filter(|_| most == 0)?);
        pending.push(build.exists_any(vars, conjuncts, choice).ok()?.negated());
    }
    None
}

/// Says "at least k of these k have P" as "all of them have P". The planner then picks the k only
/// among those that have it. Without the conjuncts of the trigger, little else narrows its choice.
fn with_full_counts(build: &mut Builder, prop: Prop) -> Option<Prop> {
    let is_whole_set = |build: &Builder, block: &Block, least, conjunct: &Prop| {
        matches!(conjunct, Prop::Atom(true, Atom::Member(Term::Var(member), SetRef::Var(set)))
            if block.vars == [*member]
                && matches!(build.vars[set.0], Holds::Set(_, size) if size == Some(least)))
    };
    Some(match prop {
        Prop::Count(sign, mut block, least, u32::MAX)
            if let Some(at) =
                block.conjuncts.iter().position(|own| is_whole_set(build, &block, least, own)) =>
        {
            let member = block.conjuncts.remove(at);
            let lacks = Prop::and([member, Prop::and(block.conjuncts).negated()]);
            build.exists(block.vars, lacks).ok()?.signed(!sign)
        }
        Prop::Exists(sign, Block { vars, conjuncts }) => {
            let parts = conjuncts.into_iter().map(|part| with_full_counts(build, part));
            let body = Prop::and(parts.collect::<Option<Vec<_>>>()?);
            build.exists(vars, body).ok()?.signed(sign)
        }
        other => other,
    })
}

impl Triggers {
    /// `None` if the rule calls a chain, or has a conjunct of neither kind.
    pub fn plan(rule: LoweredRule, rewrites: Rewrites) -> Option<Triggers> {
        let LoweredRule { mut build, pattern, targets, .. } = rule;
        let is_listed = |target: &LoweredPattern| {
            target.calls.is_empty() && target.conjuncts.iter().all(|own| is_monotone(own, true))
        };
        if !pattern.calls.is_empty() || !targets.iter().all(|(target, _)| is_listed(target)) {
            return None;
        }
        let mut header = Block { vars: pattern.vars, conjuncts: pattern.conjuncts };
        let scarce = take_scarce(&mut build, &mut header)?;
        let (board, mut compiler) = (build.board, Compiler::new(build, rewrites));
        let header = compiler.loops(&header.vars, &header.conjuncts);
        let outer = compiler.bound.len();
        let mut inner = |vars: &[Var], conjuncts: &[Prop]| {
            compiler.bound.truncate(outer);
            compiler.loops(vars, conjuncts)
        };
        let scarce = (scarce.into_iter())
            .map(|Scarce { loops: block, label, most }| Scarce {
                loops: inner(&block.vars, &block.conjuncts),
                label,
                most,
            })
            .collect();
        let targets = (targets.into_iter())
            .map(|(mut target, actions)| {
                if let [(false, label)] = &actions[..] {
                    let is_news = Prop::Atom(true, Atom::Marked(Mark::Candidate, label.clone()));
                    target.conjuncts.push(is_news);
                }
                (inner(&target.vars, &target.conjuncts), actions)
            })
            .collect();
        Some(Triggers { header, scarce, targets, memory: Memory::new(&compiler.frame(), board) })
    }

    /// Visits each trigger with all that its binding may conclude, until the fuel runs out. Labels
    /// come in any order, and may be repeated.
    pub fn list(&mut self, world: World, visit: &mut dyn FnMut(&[Label], &Conclusions)) {
        let Triggers { header, scarce, targets, memory } = self;
        let (mut conclusions, mut trigger) = (Conclusions::default(), Vec::new());
        Machine::new(world, memory).run(header, &mut |machine| {
            conclusions.values.clear();
            conclusions.eliminations.clear();
            for (loops, actions) in &*targets {
                machine.run(loops, &mut |machine| {
                    let Conclusions { values, eliminations } = &mut conclusions;
                    for (asserts, label) in actions {
                        if *asserts { &mut *values } else { &mut *eliminations }
                            .push(machine.term(label));
                    }
                    true
                });
            }
            if !conclusions.is_empty() {
                trigger.clear();
                extend(machine, scarce, &mut trigger, &mut |trigger| visit(trigger, &conclusions));
            }
            !world.fuel.is_out()
        });
    }
}

/// Adds to a trigger what these conjuncts demand. One that spares some labels gives a trigger for
/// each choice of them.
fn extend(
    machine: &mut Machine,
    scarce: &[Scarce<Loops>],
    trigger: &mut Vec<Label>,
    visit: &mut dyn FnMut(&[Label]),
) {
    let Some((Scarce { loops, label, most }, rest)) = scarce.split_first() else {
        return visit(trigger);
    };
    let before = trigger.len();
    machine.run(loops, &mut |machine| {
        trigger.push(machine.term(label));
        true
    });
    if *most == 0 {
        return extend(machine, rest, trigger, visit);
    }
    let mut labels = trigger.split_off(before);
    labels.sort_unstable();
    labels.dedup();
    let count = labels.len().saturating_sub(*most as usize);
    let fuel = machine.world.fuel;
    for gone in subsets(labels, count as i64).take_while(|_| fuel.burn(1)) {
        trigger.truncate(before);
        trigger.extend(gone);
        extend(machine, rest, trigger, visit);
    }
}
