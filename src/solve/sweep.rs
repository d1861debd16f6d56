//! Rates under a confluent theory. Since the order of steps makes no difference, it takes all
//! that the levels reached so far allow, and goes up a level only when they allow nothing.

use super::{Halt, Solver};
use crate::logic::Conclusions;

impl Solver<'_> {
    pub(super) fn sweep(&mut self) -> Result<(), Halt> {
        let first = self.close_singles()?;
        let members = &self.engine.selection.members;
        // The members from `first` to `admitted` take turns; the last `idle` of them found nothing.
        let (mut admitted, mut idle, mut member) = (first, 0, first);
        while !self.state.is_solved() {
            if idle == admitted - first {
                if admitted == members.len() {
                    break;
                }
                member = admitted;
                admitted += 1;
            }
            idle = if self.take_all(member)? { 0 } else { idle + 1 };
            member = if member + 1 == admitted { first } else { member + 1 };
        }
        Ok(())
    }

    /// Applies what one member finds; true if that was anything.
    fn take_all(&mut self, member: usize) -> Result<bool, Halt> {
        let engine = self.engine;
        let (mut after, or_shorter) = (None, engine.lists_shorter(member));
        while let Some(targets) =
            engine.chain_targets(member, &self.state, &self.fuel, self.workspace)?
        {
            let untried = targets.iter().filter(|&target| Some(target) > after);
            let found = engine.first_with_chain(
                member,
                untried,
                or_shorter,
                &self.state,
                &self.fuel,
                self.workspace,
            )?;
            self.check_fuel()?;
            let Some(target) = found else { return Ok(after.is_some()) };
            self.apply(member, &Conclusions { values: Vec::new(), eliminations: vec![target] })?;
            self.close_singles()?;
            after = found;
        }
        let found = engine.conclusions(member, &self.state, &self.fuel, self.workspace)?;
        self.check_fuel()?;
        found.iter().try_for_each(|conclusions| self.apply(member, conclusions))?;
        self.close_singles()?;
        Ok(!found.is_empty())
    }
}
