//! What the heading of a table of borders says about its columns.

/// Words for the two ends of a border.
const ENDS: [&str; 14] = [
    "from",
    "to",
    "source",
    "target",
    "src",
    "dst",
    "dest",
    "destination",
    "origin",
    "start",
    "end",
    "head",
    "tail",
    "first",
];
const NEIGHBOURS: [&str; 7] =
    ["neighbour", "neighbor", "neighbouring", "neighboring", "border", "bordering", "adjacent"];
const REGIONS: [&str; 16] = [
    "region",
    "country",
    "countries",
    "state",
    "county",
    "counties",
    "province",
    "district",
    "area",
    "zone",
    "territory",
    "node",
    "vertex",
    "name",
    "second",
    "other",
];
/// What may stand beside those words.
const FILLERS: [&str; 8] = ["a", "b", "id", "code", "of", "with", "one", "two"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    End,
    Neighbour,
    Region,
}

pub struct Columns {
    pub region: usize,
    pub neighbours: Vec<usize>,
    /// Whether a field lists several neighbours, as may the fields beyond the heading.
    pub has_lists: bool,
}

/// The words of a name such as `Country_1` or `fromNode`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

fn role(name: &str) -> Option<Role> {
    let words = words(name);
    let is_in = |list: &[&str], word: &str| {
        list.contains(&word) || word.strip_suffix('s').is_some_and(|word| list.contains(&word))
    };
    let has = |list: &[&str]| words.iter().any(|word| is_in(list, word));
    let is_known = |word: &String| {
        [&ENDS[..], &NEIGHBOURS, &REGIONS, &FILLERS].iter().any(|list| is_in(list, word))
    };
    if !words.iter().all(is_known) {
        None
    } else if has(&NEIGHBOURS) {
        Some(Role::Neighbour)
    } else if has(&ENDS) {
        Some(Role::End)
    } else {
        has(&REGIONS).then_some(Role::Region)
    }
}

/// `None` unless the names say which columns hold the regions.
pub fn columns(names: &[String]) -> Option<Columns> {
    let roles: Vec<Option<Role>> = names.iter().map(|name| role(name)).collect();
    let with = |role| (0..names.len()).filter(|&at| roles[at] == Some(role)).collect::<Vec<_>>();
    let (ends, regions, neighbours) = (with(Role::End), with(Role::Region), with(Role::Neighbour));
    let pair = |a, b| Some(Columns { region: a, neighbours: vec![b], has_lists: false });
    match (&ends[..], &regions[..], &neighbours[..]) {
        (&[a, b], ..) => pair(a, b),
        (&[region], [], &[first, ..]) | ([], &[region], &[first, ..]) => {
            // Columns such as `border` and `border id` are not two neighbours.
            let is_series = neighbours.iter().all(|&at| words(&names[at]) == words(&names[first]));
            let has_lists = words(&names[first]).iter().any(|word| word.ends_with('s'));
            is_series.then_some(Columns { region, neighbours, has_lists })
        }
        // As in `country code, country name, border code, border name`.
        ([], &[region, _], &[neighbour, _]) => {
            let is_match = words(&names[region]).last() == words(&names[neighbour]).last();
            if is_match { pair(region, neighbour) } else { None }
        }
        ([], &[a, b], [] | [_]) | (&[a], &[b], []) | ([], [], &[a, b]) => pair(a, b),
        _ => None,
    }
}
