//! Rules hold only the part of the library that their files and their theory reach. A call that
//! needs more works on a wider copy, in which all ids keep their meaning.

use crate::Rules;
use std::sync::OnceLock;
use sudolog_language::check::Part;

/// The copy is kept for later calls.
#[derive(Default)]
pub struct Wider(OnceLock<Box<Rules>>);

/// Rules are cloned in order to be changed, which would leave the copy behind.
impl Clone for Wider {
    fn clone(&self) -> Wider {
        Wider::default()
    }
}

impl Rules {
    /// The same rules, with these parts of the library. Call it on a deep stack.
    pub(in crate::api) fn knowing(&self, parts: &[Part]) -> &Rules {
        if parts.iter().all(|&part| self.checker().has_reached(part)) {
            return self;
        }
        let widen = || {
            let mut rules = self.clone();
            parts.iter().for_each(|&part| rules.checker_mut().reach(part));
            Box::new(rules)
        };
        self.wider.0.get_or_init(widen).knowing(parts)
    }

    /// Keeps a copy of these rules that is for another kind, so that a stream can borrow it.
    pub(super) fn keep(&self, copy: Rules) -> &Rules {
        if self.settings.kind == copy.settings.kind {
            return self;
        }
        let refused = self.of_other_kind.0.set(Box::new(copy)).err();
        let kept = self.of_other_kind.0.get().expect("it is set by now");
        refused.map_or(kept, |copy| kept.keep(*copy))
    }
}
