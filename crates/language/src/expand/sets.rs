//! Expands sets and their sizes.
//!
//! A comprehension is written out wherever it is used. A size that is compared with a constant
//! becomes so many distinct variables. Other arithmetic, and a set of any size, stay as they are:
//! written out, they would depend on the size of the board.

use super::formulas::{Case, Unroll};
use super::plain::{Declaration, Plain, declarations, fresh_name};
use super::terms::{Meaning, Steps, count};
use super::{Expanded, Expander, Refusal};
use crate::board::Sort;
use crate::logic::*;
use std::sync::Arc;

/// A comprehension, with what its free variables stand for.
#[derive(Clone)]
pub struct Closure {
    comprehension: Arc<Comprehension>,
    variables: Vec<Variable>,
    env: Vec<Meaning>,
    earlier: Option<Steps>,
}

impl Expander<'_> {
    pub(super) fn collection(
        &mut self,
        collection: &Collection,
        variables: &[Variable],
        env: &[Meaning],
        earlier: Option<&Steps>,
    ) -> Meaning {
        let term = |term: &Term| self.world.term(term, env, earlier);
        let meaning = match collection {
            Collection::All(_) => Meaning::Whole,
            Collection::Solution => Meaning::Solution,
            Collection::Variable(variable) => env[variable.0].clone(),
            Collection::Field(step, field) => term(&Term::Field(step.clone(), *field)),
            Collection::Members(relation, owner) => match term(owner) {
                Meaning::Nothing => Meaning::Nothing,
                owner => Meaning::Members(*relation, Box::new(owner)),
            },
            Collection::List(items) => {
                let items = items.iter().map(term).filter(|item| *item != Meaning::Nothing);
                Meaning::List(items.collect(), false)
            }
            Collection::Such(comprehension) => {
                self.closures.push(Closure {
                    comprehension: comprehension.clone(),
                    variables: variables.to_vec(),
                    env: env.to_vec(),
                    earlier: earlier.cloned(),
                });
                Meaning::Such(self.closures.len() - 1)
            }
        };
        if meaning == Meaning::Nothing { Meaning::List(Vec::new(), true) } else { meaning }
    }

    pub(super) fn argument(
        &mut self,
        argument: &Argument,
        variables: &[Variable],
        env: &[Meaning],
        earlier: Option<&Steps>,
    ) -> Meaning {
        match argument {
            Argument::Element(term) => self.world.term(term, env, earlier),
            Argument::Set(collection) => self.collection(collection, variables, env, earlier),
            Argument::Index(index) => Meaning::Index(count(index, env)),
        }
    }

    pub(super) fn member(&mut self, element: &Meaning, set: &Meaning) -> Expanded<Plain> {
        let closure = match set {
            _ if *element == Meaning::Nothing => return Ok(Plain::FALSE),
            Meaning::Such(position) => self.closures[*position].clone(),
            _ => return Ok(self.world.member(element, set)),
        };
        let Closure { comprehension, variables, mut env, earlier } = closure;
        let (variable, source) = comprehension.source();
        let source = self.collection(source, &variables, &env, earlier.as_ref());
        env[variable.0] = element.clone();
        Ok(Plain::and([
            self.member(element, &source)?,
            self.formula(comprehension.condition(), &variables, &env, earlier.as_ref())?,
        ]))
    }

    /// As a term of the language.
    pub(super) fn set_text(&mut self, set: &Meaning, sort: Sort) -> Expanded<String> {
        if let Meaning::Named(name) = set {
            return Ok(name.clone());
        } else if self.world.moves_numbers() {
            return Err(Refusal::MirroredSymbol);
        }
        let mut case = Case::of(Vec::new());
        self.declare("member", sort, set, &mut case)?.ok_or(Refusal::MirroredSymbol)?;
        Ok(comprehension_text(case))
    }

    pub(super) fn declare_set(&mut self, name: &str, range: String, case: &mut Case) -> Meaning {
        let name = fresh_name(name, "-", &mut self.names);
        case.declared.push(Declaration::of_set(name.clone(), range));
        Meaning::Named(name)
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        [a, b]: [&Count; 2],
        variables: &[Variable],
        env: &[Meaning],
        earlier: Option<&Steps>,
    ) -> Expanded<Plain> {
        if !a.has_size() && !b.has_size() {
            return Ok(Plain::truth(comparison.holds(count(a, env), count(b, env))));
        }
        let outer = self.names.clone();
        let sums = comparison.inequalities(a, b, &|index| count(&Count::Index(index), env));
        let bounds = sums.iter().flatten().map(Linear::sizes_that_reach_zero);
        let plain = match bounds.collect::<Option<Vec<_>>>().filter(|_| sums.is_some()) {
            Some(bounds) => {
                let mut parts = Vec::new();
                for (set, least, most) in bounds {
                    let (binders, condition) = (set.binders(), set.condition());
                    let mut at_least =
                        |size| self.at_least(size, binders, condition, variables, env, earlier);
                    parts.push(if most == i64::MAX {
                        at_least(least)?
                    } else {
                        at_least(most + 1)?.negated()
                    });
                }
                if comparison == Comparison::NotEqual {
                    Plain::or(parts)
                } else {
                    Plain::and(parts)
                }
            }
            None => {
                let sign = ["=", "!=", "<", "<=", ">", ">="][comparison as usize];
                let [a, b] = [a, b].map(|side| self.integer_text(side, variables, env, earlier));
                Plain::Atom(format!("({} {sign} {})", a?, b?))
            }
        };
        self.names = outer;
        Ok(plain)
    }

    fn integer_text(
        &mut self,
        integer: &Count,
        variables: &[Variable],
        env: &[Meaning],
        earlier: Option<&Steps>,
    ) -> Expanded<String> {
        match integer {
            Count::Operation(operator, left, right) if integer.has_size() => {
                let [left, right] =
                    [left, right].map(|side| self.integer_text(side, variables, env, earlier));
                Ok(format!("({} {} {})", left?, ["+", "-", "*"][*operator as usize], right?))
            }
            Count::Size(set) => {
                // Steps, sets and instances do not become one variable each.
                if set.binders().iter().any(|own| !matches!(own.range, Range::Elements(_))) {
                    return Err(Refusal::Count);
                }
                let start = Case::of(env.to_vec());
                let cases =
                    self.cases(set.binders(), variables, start, earlier, Unroll::Never, "")?;
                let Some(mut case) = cases.into_iter().next() else { return Ok("0".to_owned()) };
                let condition = self.formula(set.condition(), variables, &case.env, earlier)?;
                case.require(condition);
                Ok(format!("count({})", comprehension_text(case)))
            }
            _ => Ok(match count(integer, env) {
                negative @ ..0 => format!("(0 - {})", negative.unsigned_abs()),
                value => value.to_string(),
            }),
        }
    }
}

fn comprehension_text(Case { declared, conjuncts, .. }: Case) -> String {
    format!("{{{} | {}}}", declarations(&declared, 2), Plain::and(conjuncts).layout(2))
}
