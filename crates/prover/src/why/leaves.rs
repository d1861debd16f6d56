//! Splits conditions into their smallest conjuncts, through the predicates that they call, so
//! that each can be tested as soon as the variables that it really reads have values.

use super::distance::{Distance, Metric};
use sudolog_language::logic::*;
use sudolog_language::reference::Scope;
use sudolog_language::syntax::Span;

/// A conjunct that cannot be split further.
pub struct Leaf<'p> {
    pub formula: &'p Formula,
    /// The conjunct of the condition itself to which it belongs.
    pub conjunct: Span,
    /// The innermost conjunct on the way down to it that is in the same file.
    pub part: Span,
    /// The variables of the condition that must have values before it can be measured.
    pub needs: Vec<VarId>,
    /// The calls of predicates that lead to it, the outermost first.
    calls: Vec<(&'p Predicate, &'p [Argument])>,
}

impl Leaf<'_> {
    pub fn distance(&self, metric: &Metric, scope: &mut Scope) -> Distance {
        self.inside(metric, scope, |scope| metric.distance(self.formula, true, scope))
    }

    /// If it compares two integers, their values.
    pub fn sides(&self, metric: &Metric, scope: &mut Scope) -> Option<[i64; 2]> {
        let FormulaKind::Compare(_, left, right) = &self.formula.kind else { return None };
        let number =
            |side| self.inside(metric, scope, |scope| metric.reference.number(side, scope));
        Some([left, right].map(number))
    }

    /// Runs `read` in the scope of the innermost predicate.
    fn inside<T>(
        &self,
        metric: &Metric,
        scope: &mut Scope,
        read: impl FnOnce(&mut Scope) -> T,
    ) -> T {
        let mut inner: Option<Scope> = None;
        for (predicate, arguments) in &self.calls {
            let outer = inner.as_ref().unwrap_or(scope);
            let values =
                arguments.iter().map(|argument| metric.reference.argument(argument, outer));
            inner = Some(Scope::new(&predicate.variables, values.collect(), scope.earlier));
        }
        match &mut inner {
            Some(inner) => read(inner),
            None => read(scope),
        }
    }
}

pub fn leaves<'p>(
    program: &'p Program,
    variables: &[Variable],
    pattern: &'p Pattern,
) -> Vec<Leaf<'p>> {
    let (own, mut leaves): (Vec<_>, _) =
        ((0..variables.len()).map(|index| vec![VarId(index)]).collect(), Vec::new());
    for formula in pattern.conjuncts.iter().flat_map(Formula::conjuncts) {
        let whole = Leaf {
            formula,
            conjunct: formula.span,
            part: formula.span,
            needs: Vec::new(),
            calls: Vec::new(),
        };
        let is_trail = |index: &usize| matches!(variables[*index].ty, Type::Trail(_));
        // An argument that reads a chain cannot be worked out before the chain is there.
        let stays_whole =
            (0..variables.len()).filter(is_trail).any(|index| formula.mentions(VarId(index)));
        split(program, whole, &own, stays_whole, &mut leaves);
    }
    leaves
}

/// `sources` has, for each variable in sight, the condition's variables on which it depends.
fn split<'p>(
    program: &'p Program,
    leaf: Leaf<'p>,
    sources: &[Vec<VarId>],
    stays_whole: bool,
    leaves: &mut Vec<Leaf<'p>>,
) {
    let behind = |variable: VarId| sources.get(variable.0).into_iter().flatten().copied();
    match &leaf.formula.kind {
        FormulaKind::Call(predicate, arguments)
            if !stays_whole && program[*predicate].induction.is_none() =>
        {
            let predicate = &program[*predicate];
            let source =
                |argument: &Argument| argument.variables().into_iter().flat_map(behind).collect();
            let sources: Vec<Vec<VarId>> = arguments.iter().map(source).collect();
            for formula in predicate.body.conjuncts() {
                let part =
                    if formula.span.file == leaf.conjunct.file { formula.span } else { leaf.part };
                let calls = [&leaf.calls[..], &[(predicate, &arguments[..])]].concat();
                split(
                    program,
                    Leaf { formula, part, calls, needs: Vec::new(), ..leaf },
                    &sources,
                    false,
                    leaves,
                );
            }
        }
        _ => {
            let mentioned =
                (0..sources.len()).map(VarId).filter(|&variable| leaf.formula.mentions(variable));
            leaves.push(Leaf { needs: mentioned.flat_map(behind).collect(), ..leaf });
        }
    }
}
