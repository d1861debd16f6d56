//! Rates under a confluent theory. Since the order of steps makes no difference, it takes all
//! that the levels reached so far allow, and goes up a level only when they allow nothing.

use super::profile::Work;
use super::{Halt, Solver};

impl Solver<'_> {
    pub(super) fn sweep(&mut self) -> Result<(), Halt> {
        let first = self.close_singles()?;
        // The members from `first` to `admitted` take turns; the last `idle` of them have nothing
        // left.
        let mut admitted = std::mem::take(&mut self.exhausted).clamp(first, self.members);
        let (mut idle, mut member) = (admitted - first, first);
        while !self.state.is_solved() {
            if idle == admitted - first {
                if admitted == self.members {
                    break;
                }
                member = admitted;
                admitted += 1;
            }
            let steps = self.timed(Work::Member(member), |solver| solver.take_all(member))?;
            idle = if steps > 0 { 0 } else { idle + 1 };
            member = if member + 1 == admitted { first } else { member + 1 };
        }
        Ok(())
    }

    /// Applies what one member finds; returns how many steps that was.
    fn take_all(&mut self, member: usize) -> Result<u64, Halt> {
        let (engine, fuel) = (self.engine, self.fuel);
        let (mut after, mut steps, or_shorter) = (None, 0, engine.lists_shorter(member));
        let mut hopeless = None;
        while let Some(targets) = engine.chain_targets(member, &self.state, fuel, self.workspace)? {
            // A step may give one of these a chain, but then the member has another turn.
            let hopeless = hopeless.get_or_insert_with(|| {
                engine.hopeless_targets(member, &self.state, self.workspace)
            });
            let (targets, state) = (targets.without(hopeless), &self.state);
            let untried = targets.iter().filter(|&target| Some(target) > after);
            after = engine.first_with_chain(
                member,
                untried,
                or_shorter,
                state,
                fuel,
                self.workspace,
            )?;
            self.check_fuel()?;
            let Some(target) = after else { return Ok(steps) };
            self.eliminate(member, target)?;
            self.close_singles()?;
            steps += 1;
        }
        let found = engine.conclusions(member, &self.state, fuel, self.workspace)?;
        self.check_fuel()?;
        found.iter().try_for_each(|conclusions| self.apply(member, conclusions))?;
        self.close_singles()?;
        Ok(found.len() as u64)
    }
}
