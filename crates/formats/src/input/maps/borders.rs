//! Tables with a row for each border, or for each region and its neighbours.

use super::headings::{self, Columns};
use super::{Line, Map, Mistake, Outcome};
use crate::input::fields::{DELIMITERS, Splitter};
use std::collections::HashSet;

const MAX_TITLE_LINES: usize = 3;
/// A row of more lines has a stray quote.
const MAX_ROW_LINES: usize = 20;

pub fn read(lines: &[Line], map: &mut Map) -> Outcome {
    let table = Table::find(lines).transpose()?;
    Some(table.and_then(|table| table.read(map)))
}

struct Table {
    rows: Vec<Row>,
}

struct Row {
    line: usize,
    fields: Vec<String>,
}

impl Row {
    fn filled(&self) -> Vec<&str> {
        self.fields.iter().map(String::as_str).filter(|field| !field.is_empty()).collect()
    }

    fn field(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }
}

/// Whether a line is one of a list, as `Spain: France, Portugal` is. A time in a later column, or
/// anything in quotes, does not count.
fn is_of_list(line: &str) -> bool {
    let unquoted: String = line.split('"').step_by(2).collect();
    unquoted.split([',', ';', '\t']).take(2).any(|field| field.contains([':', '=']))
}

/// Whether a field is a weight or a length, or the `{}` that NetworkX writes.
fn is_weight(field: &str) -> bool {
    field.starts_with('{') || field.replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite)
}

impl Table {
    /// `None` if the lines are a map in another format.
    fn find(lines: &[Line]) -> Result<Option<Table>, Mistake> {
        let count = |delimiter: u8| {
            lines.iter().filter(|(_, text)| text.trim().as_bytes().contains(&delimiter)).count()
        };
        // In a tie the later wins: commas within names are likelier than tabs.
        let delimiter = DELIMITERS.into_iter().max_by_key(|&own| count(own)).unwrap_or(b',');
        let has_heading = |(_, text): &Line| {
            let names: Vec<String> = text.split(char::from(delimiter)).map(str::to_owned).collect();
            !is_of_list(text) && headings::columns(&names).is_some()
        };
        let of_list = lines.iter().filter(|(_, text)| is_of_list(text)).count();
        let delimited = lines.iter().filter(|(_, text)| {
            !is_of_list(text) && text.trim().bytes().any(|byte| DELIMITERS.contains(&byte))
        });
        let rows = match delimited.count() {
            0 if of_list == 0 => return Ok(spaced_rows(lines).map(|rows| Table { rows })),
            0 => return Ok(None),
            count if of_list > 0 && 2 * count < lines.len() && !lines.iter().any(has_heading) => {
                return Ok(None);
            }
            _ => delimited_rows(lines, delimiter)?,
        };
        Ok(Some(Table { rows }))
    }

    fn read(self, map: &mut Map) -> Result<(), Mistake> {
        let rows = &self.rows[..];
        let heading = (0..rows.len().min(2 * MAX_TITLE_LINES)).find_map(|index| {
            let columns = headings::columns(&rows[index].fields)?;
            is_apart(&rows[index], rows).then_some((index, columns))
        });
        if let Some((index, columns)) = heading {
            map.pass_over_title(rows[..index].iter().map(|row| row.line));
            let region = named_column(&rows[index + 1..], &columns);
            let columns = Columns { region, ..columns };
            return read_columns(&rows[index], &rows[index + 1..], &columns, map);
        }
        let is_title = |row: &&Row| row.filled().len() < 2;
        let (title, rows) = rows.split_at(rows.iter().take_while(is_title).count());
        map.pass_over_title(title.iter().map(|row| row.line));
        read_pairs(rows, map)
    }
}

fn delimited_rows(lines: &[Line], delimiter: u8) -> Result<Vec<Row>, Mistake> {
    let mut splitters = DELIMITERS.map(|own| (own, Splitter::new(own)));
    splitters.sort_by_key(|(own, _)| *own != delimiter);
    let (mut rows, mut lines) = (Vec::new(), lines.iter());
    while let Some(&(line, text)) = lines.next() {
        let has_border =
            rows.iter().take(2 * MAX_TITLE_LINES).any(|row: &Row| row.filled().len() > 1);
        if is_of_list(text) && (has_border || rows.len() >= MAX_TITLE_LINES) {
            let message = "expected two neighbours, as in the rows above; start a remark with `#`";
            return Err(Mistake::on(line, message));
        } else if is_of_list(text) {
            rows.push(Row { line, fields: vec![text.to_owned()] });
            continue;
        }
        // Rows that were added by hand may have another delimiter.
        let index = splitters.iter().position(|(own, _)| text.as_bytes().contains(own));
        let (own, splitter) = &mut splitters[index.unwrap_or(0)];
        let own = char::from(*own);
        let text = if text.contains('"') { text } else { text.split(" # ").next().unwrap_or(text) };
        let mut text = text.replace(&format!("{own} \""), &format!("{own}\""));
        let mut more = lines.by_ref().take(MAX_ROW_LINES);
        let fields = loop {
            if let Some(fields) = splitter.fields(text.trim_start_matches(' ')) {
                break fields;
            }
            let (_, next) =
                more.next().ok_or_else(|| Mistake::on(line, "a quote is not closed"))?;
            text.extend(["\n", next]);
        };
        let fields: Vec<String> = fields.iter().map(str::to_owned).collect();
        // A remark may go on over lines, but a name that does has swallowed rows.
        if fields.iter().take(2).any(|field| field.contains('\n') && field.contains(own)) {
            return Err(Mistake::on(line, "a quote is not closed on its line"));
        }
        rows.push(Row { line, fields });
    }
    part_at_spaces(&mut rows);
    Ok(rows)
}

/// A row without a delimiter is a border if one of its two words is a region of another row.
fn part_at_spaces(rows: &mut [Row]) {
    let names: HashSet<String> = rows.iter().flat_map(|row| &row.fields).cloned().collect();
    for row in rows.iter_mut().filter(|row| row.fields.len() == 1) {
        let words: Vec<String> = row.fields[0].split_whitespace().map(str::to_owned).collect();
        if words.len() == 2 && words.iter().any(|word| names.contains(word)) {
            row.fields = words;
        }
    }
}

/// Two names on every line, or all lines with a weight too. Else the lines may be a picture.
fn spaced_rows(lines: &[Line]) -> Option<Vec<Row>> {
    let row = |&(line, text): &Line| {
        let fields = text.split_whitespace().map(|word| word.trim_matches('"').to_owned());
        Row { line, fields: fields.collect() }
    };
    let rows: Vec<Row> = lines.iter().map(row).collect();
    let is_weighted = |row: &Row| row.fields.len() == 3 && is_weight(&row.fields[2]);
    let is_picture = rows.iter().flat_map(Row::filled).all(|word| word.chars().count() == 1);
    let is_table = rows.iter().all(|row| row.fields.len() == 2)
        || !is_picture && rows.len() > 1 && rows[1..].iter().all(is_weighted);
    is_table.then_some(rows)
}

/// Whether no name in a row occurs in the first two fields of another row, as one expects of a
/// heading. Exact copies of the row do not count.
fn is_apart(row: &Row, others: &[Row]) -> bool {
    let names: HashSet<&str> = row.filled().into_iter().collect();
    let others = others.iter().filter(|other| other.fields != row.fields);
    others.flat_map(|other| other.filled().into_iter().take(2)).all(|name| !names.contains(name))
}

/// The column that holds the names which the lists of neighbours use. In a table
/// `name,code,neighbours` that may be `code`, although the heading points to `name`.
fn named_column(rows: &[Row], columns: &Columns) -> usize {
    let lists = rows.iter().map(|row| row.field(columns.neighbours[0]));
    let names: HashSet<&str> = lists.flat_map(listed).collect();
    let names_most = |column: usize| {
        2 * rows.iter().filter(|row| names.contains(row.field(column))).count() > rows.len()
    };
    if !columns.has_lists || rows.iter().any(|row| names.contains(row.field(columns.region))) {
        return columns.region;
    }
    (0..columns.neighbours[0]).find(|&column| names_most(column)).unwrap_or(columns.region)
}

/// The names in a field that lists several, perhaps as Python prints a list.
fn listed(field: &str) -> impl Iterator<Item = &str> {
    let names = field.split([',', ';', '|']).map(|name| name.trim_matches([' ', '[', ']', '\'']));
    names.filter(|name| !name.is_empty())
}

/// The regions that a field names. If `France Spain` has no row of its own, but `France` and
/// `Spain` do, it stands for those two.
fn regions_in<'a>(
    name: &'a str,
    regions: &HashSet<&str>,
    line: usize,
    map: &mut Map,
) -> Vec<&'a str> {
    if regions.contains(name) {
        return vec![name];
    }
    let words: Vec<&str> = listed(name).flat_map(str::split_whitespace).collect();
    let known = words.iter().filter(|word| regions.contains(*word)).count();
    if known == words.len() && known > 0 {
        return words;
    } else if known > 0 {
        map.warn(line, format!("`{name}` is taken for one region; part a list with `;`, under the heading `neighbours`"));
    }
    vec![name]
}

fn read_columns(
    heading: &Row,
    rows: &[Row],
    columns: &Columns,
    map: &mut Map,
) -> Result<(), Mistake> {
    let width = heading.fields.len();
    let is_used = |column| column == columns.region || columns.neighbours.contains(&column);
    let is_filled = |column| rows.iter().any(|row| !row.field(column).is_empty());
    let is_listed = |column: usize| {
        columns.has_lists && column > columns.neighbours[0] && heading.field(column).is_empty()
    };
    let unused: Vec<String> = (0..width)
        .filter(|&column| !is_used(column) && !is_listed(column) && is_filled(column))
        .map(|column| match heading.field(column) {
            "" => format!("number {}", column + 1),
            name => format!("`{name}`"),
        })
        .collect();
    if !unused.is_empty() {
        map.warn(heading.line, format!("columns that are passed over: {}", unused.join(", ")));
    }
    let regions: HashSet<&str> = rows.iter().map(|row| row.field(columns.region)).collect();
    for row in rows.iter().filter(|row| row.fields != heading.fields) {
        let mut neighbours = Vec::new();
        for (column, field) in row.fields.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
            if column == columns.region {
                // The region itself is read below.
            } else if columns.has_lists && (is_used(column) || is_listed(column)) {
                neighbours.extend(listed(field));
            } else if is_used(column) {
                neighbours.push(field);
            } else if column >= width {
                let message = "this row has more fields than the heading; put a name with a comma \
                               in quotes, or head a list of them `neighbours`";
                return Err(Mistake::on(row.line, message));
            }
        }
        let neighbours: Vec<&str> = neighbours
            .into_iter()
            .flat_map(|name| regions_in(name, &regions, row.line, map))
            .collect();
        match row.field(columns.region) {
            "" => return Err(Mistake::on(row.line, "this row lacks its region")),
            name if neighbours.is_empty() && columns.has_lists => _ = map.spelt(name, row.line)?,
            name => add(name, &neighbours, row.line, map)?,
        }
    }
    Ok(())
}

/// Without a known heading, the first two fields of each row are its regions.
fn read_pairs(mut rows: &[Row], map: &mut Map) -> Result<(), Mistake> {
    let is_numbered = |row: &Row| row.filled().iter().take(2).all(|name| is_weight(name));
    if let [first, others @ ..] = rows
        && !others.is_empty()
        && is_apart(first, others)
    {
        let has_weight = |row: &Row| row.filled().get(2).is_some_and(|field| is_weight(field));
        let differs = |test: &dyn Fn(&Row) -> bool| !test(first) && others.iter().all(test);
        if differs(&is_numbered) || first.filled().len() == 3 && differs(&has_weight) {
            map.warn(first.line, "this is taken for a heading");
            rows = others;
        } else if !is_numbered(first) && first.filled().len() == 2 {
            let warning = "these two regions border no other; if this is a heading, write \
                           `from,to` instead";
            map.warn(first.line, warning);
        }
    }
    if let [first, others @ ..] = rows
        && first.filled().len() == 2
        && first.filled()[1].parse() == Ok(others.len())
        && is_numbered(first)
    {
        let warning = "this is taken for a border; if it counts regions and borders, put `#` first";
        map.warn(first.line, warning);
    }
    let mut has_warned = false;
    for row in rows {
        let names = row.filled();
        // After two numbers, a third may as well be one more neighbour.
        let is_plainly_weight = |field: &str| {
            is_weight(field) && (!is_weight(names[1]) || field.parse::<u64>().is_err())
        };
        match names[..] {
            [] => {}
            [name] => add(name, &[], row.line, map)?,
            [a, b] => add(a, &[b], row.line, map)?,
            [a, b, weight] if is_plainly_weight(weight) => {
                if !std::mem::replace(&mut has_warned, true) {
                    map.warn(row.line, "the third column is taken for a weight, and passed over");
                }
                add(a, &[b], row.line, map)?;
            }
            _ => {
                let message = format!(
                    "this row has {} fields; add a heading that calls two columns `from` and `to`, \
                     or `region` and `neighbours`",
                    names.len()
                );
                return Err(Mistake::on(row.line, message));
            }
        }
    }
    Ok(())
}

fn add(name: &str, neighbours: &[&str], line: usize, map: &mut Map) -> Result<(), Mistake> {
    if neighbours.is_empty() && name.eq_ignore_ascii_case("total") {
        map.warn(line, "this row of totals is passed over");
        return Ok(());
    }
    let region = map.spelt(name, line)?;
    if neighbours.is_empty() {
        map.warn(line, format!("`{name}` stands alone, and is taken for a region"));
    }
    for neighbour in neighbours {
        let other = map.spelt(neighbour, line)?;
        map.join(region, other, line);
    }
    Ok(())
}
