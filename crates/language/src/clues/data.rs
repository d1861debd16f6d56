//! Gives the parameters of a clue the cells and the integers that its line lists.

use crate::board::{Clue, Datum, WrittenClue};
use crate::check::nearest;
use crate::logic::{ClueType, ClueTypeId, Program};
use std::collections::VecDeque;

/// A clue that has its data, and nothing else yet.
pub fn bound(
    program: &Program,
    types: &[ClueTypeId],
    written: &WrittenClue,
) -> Result<Clue, String> {
    let name = |id: &ClueTypeId| &*program[*id].name.text;
    let mut namesakes = types.iter().filter(|id| name(id).eq_ignore_ascii_case(&written.name));
    let Some(&of) = namesakes.next() else {
        return Err(match nearest(&written.name, types.iter().map(name)) {
            Some(near) => format!("there is no such type of clue; did you mean `{near}`?"),
            None => {
                "there is no such type of clue; declare it with `clue` in a rule file, and load \
                     that with --rules, or put `#` before a title"
                    .to_owned()
            }
        });
    };
    let declared = &program[of];
    let data =
        data(declared, written).ok_or_else(|| format!("write it as `{}`", declared.usage()))?;
    let repeats = |cells: &[i64]| (1..cells.len()).any(|at| cells[..at].contains(&cells[at]));
    if data.iter().any(|(datum, cells)| *datum == Datum::Cells && repeats(cells)) {
        return Err("it lists a cell twice".to_owned());
    }
    let (tag, cells, parts, seats, figures) = Default::default();
    let clue = Clue { of, tag, data, cells, parts, seats, figures };
    Ok(Clue { cells: clue.named().collect(), ..clue })
}

/// A list takes all up to the next slash, but for what the single cells right after it need.
fn data(declared: &ClueType, written: &WrittenClue) -> Option<Vec<(Datum, Vec<i64>)>> {
    let group = |cells: &Vec<u32>| cells.iter().map(|&cell| i64::from(cell)).collect();
    let mut groups: [VecDeque<Vec<i64>>; 2] =
        [[written.integers.clone()].into(), written.cells.iter().map(group).collect()];
    let mut data = Vec::new();
    for (position, &(_, datum)) in declared.parameters.iter().enumerate() {
        let groups = &mut groups[usize::from(datum.is_of_cells())];
        let is_single = |datum: &Datum| matches!(datum, Datum::Cell | Datum::Integer);
        let later = declared.parameters[position + 1..].iter().map(|(_, own)| *own);
        let mut later = later.filter(|own| own.is_of_cells() == datum.is_of_cells());
        let count = match groups.len() {
            0 => return None,
            _ if is_single(&datum) => 1,
            1 => groups[0].len().checked_sub(later.by_ref().take_while(is_single).count())?,
            _ => groups[0].len(),
        };
        if !(1..=groups[0].len()).contains(&count) {
            return None;
        }
        data.push((datum, groups[0].drain(..count).collect()));
        groups.pop_front_if(|group| group.is_empty());
    }
    groups.iter().flatten().all(Vec::is_empty).then_some(data)
}
