//! Maps in JSON: an object of each region's neighbours, or a list of borders.

use super::{Map, Mistake};
use crate::input::documents::Members;
use crate::input::place_in;
use serde_json::Value;
use serde_json::value::RawValue;

const SHAPES: &str =
    r#"a map in JSON is `{"Spain": ["France", "Portugal"], …}` or `[["Spain", "France"], …]`"#;

pub fn opens(lines: &[&str]) -> bool {
    let mut signs = lines.iter().flat_map(|line| line.chars()).filter(|c| !c.is_whitespace());
    matches!((signs.next(), signs.next()), (Some('{'), _) | (Some('['), Some('[' | '{')))
}

pub fn read(text: &str, map: &mut Map) -> Result<(), Mistake> {
    let broken = |error: serde_json::Error| {
        Mistake::on(error.line().max(1), format!("the JSON is broken: {error}"))
    };
    let members: Vec<(Option<String>, &RawValue)> = if text.trim_start().starts_with('{') {
        let Members(members) = serde_json::from_str(text).map_err(broken)?;
        members.into_iter().map(|(region, list)| (Some(region), list)).collect()
    } else {
        let borders: Vec<&RawValue> = serde_json::from_str(text).map_err(broken)?;
        borders.into_iter().map(|border| (None, border)).collect()
    };
    let (mut line, mut counted) = (1, 0);
    for (region, list) in members {
        let start = place_in(text, list.get()).start;
        line += text[counted..start].matches('\n').count();
        counted = start;
        let mut names = names(list).ok_or_else(|| Mistake::on(line, SHAPES))?;
        let region = match region {
            Some(region) => region,
            None if names.len() == 2 => names.remove(0),
            None => return Err(Mistake::on(line, SHAPES)),
        };
        let region = map.spelt(&region, line)?;
        for name in names {
            let other = map.spelt(&name, line)?;
            map.join(region, other, line);
        }
    }
    Ok(())
}

fn names(list: &RawValue) -> Option<Vec<String>> {
    let name = |value| match value {
        Value::String(name) => Some(name),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    serde_json::from_str::<Vec<Value>>(list.get()).ok()?.into_iter().map(name).collect()
}
