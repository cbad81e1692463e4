//! Reads the rows of a CSV file as spreadsheets save it, as values for a flow's variables.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::decode;
use crate::language::{SecretKind, nearest};
use crate::page::words::{clip, quoted};

pub const MAX_DATA_BYTES: usize = 20 << 20;
const MAX_ROWS: usize = 100_000;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// The headings may stand below this many rows of titles.
const MAX_TITLE_ROWS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// As a spreadsheet numbers it, so the first row under the headings is usually 2.
    pub number: u32,
    /// A hash of its values. It stays the same when the file is sorted, or other rows and columns are edited.
    pub key: String,
    /// In the order of the file's columns.
    pub values: Vec<(String, String)>,
}

impl Row {
    /// Its first value that is no password or card, by which a person can find it.
    pub fn label(&self) -> String {
        let is_public =
            |(name, value): &&(String, String)| !value.is_empty() && SecretKind::in_variable(name, value).is_none();
        self.values.iter().find(is_public).map(|(_, value)| clip(value, 80)).unwrap_or_default()
    }
}

type Record = (u32, Vec<String>);

/// Each of `needed` must be a column, and each of `optional` may be.
pub fn rows(path: &str, bytes: &[u8], needed: &[String], optional: &[String]) -> Result<Vec<Row>, String> {
    if bytes.len() > MAX_DATA_BYTES {
        return Err(format!("{path} is over {} MB; split it", MAX_DATA_BYTES >> 20));
    }
    let text = decode(bytes)
        .map_err(|line| format!("{path}:{line}: this is not UTF-8 text; in a spreadsheet, save it as \"CSV UTF-8\""))?;
    let wanted: Vec<&String> = needed.iter().chain(optional).collect();
    let (delimiter, at, headings) = find_headings(&text, &wanted)
        .ok_or(format!("{path} is empty; it needs a row of headings, and rows under it"))?;
    let columns = columns(&headings, &wanted).map_err(|problem| format!("{path}:{at}: {problem}"))?;
    if let Some(missing) = needed.iter().find(|name| columns.iter().all(|(_, found)| found != name)) {
        return Err(format!("{path}:{at}: {}", no_column(missing, &headings)));
    }
    if columns.is_empty() {
        return Err(format!(
            "{path}: the flow uses none of its columns; write one into a step, as in {{{{{}}}}}",
            plain(&headings[0])
        ));
    }
    let (mut rows, mut copies) = (vec![], BTreeMap::<String, u32>::new());
    for (number, cells) in records(&text, delimiter).filter(|(number, cells)| *number > at && *cells != headings) {
        let is_too_wide = cells.iter().skip(headings.len()).any(|cell| !cell.is_empty());
        if is_too_wide || columns.iter().any(|(index, _)| *index >= cells.len()) {
            let remedy = if is_too_wide {
                "put quotes around a value that has the separator in it"
            } else {
                "fill it in, or remove the row"
            };
            return Err(format!(
                "{path}: row {number} has {} cells under {} headings; {remedy}",
                cells.len(),
                headings.len()
            ));
        }
        if rows.len() == MAX_ROWS {
            return Err(format!("{path} has over {MAX_ROWS} rows; split it"));
        }
        let values: Vec<(String, String)> =
            columns.iter().map(|(index, name)| ((*name).clone(), unguarded(&cells[*index]))).collect();
        if values.iter().all(|(_, value)| value.is_empty()) {
            return Err(format!("{path}: row {number} has no value in any column that the flow uses; remove the row"));
        }
        let hash = Sha256::digest(serde_json::json!(values.iter().cloned().collect::<BTreeMap<_, _>>()).to_string());
        let hash: String = hash[..10].iter().map(|byte| format!("{byte:02x}")).collect();
        let copy = copies.entry(hash.clone()).or_default();
        *copy += 1;
        rows.push(Row { number, key: format!("{hash}-{copy}"), values });
    }
    if text.matches('"').count() % 2 == 1
        && rows.last().is_some_and(|row| row.values.iter().any(|(_, value)| value.contains('\n')))
    {
        return Err(format!("{path}: a quote in row {} is not closed", rows.last().map_or(0, |row| row.number)));
    }
    if rows.is_empty() { Err(format!("{path} has no rows under its headings")) } else { Ok(rows) }
}

/// The rows that are not blank, with their numbers.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // The reader skips empty lines, which a spreadsheet counts. A cell of several lines is in one row.
    let mut extra_lines = 0;
    let numbered = reader.into_records().flatten().map(move |record| {
        let (line, byte) = record.position().map_or((0, 0), |position| (position.line(), position.byte()));
        let skipped = text.get(byte as usize..).unwrap_or_default().bytes().take_while(|byte| *byte == b'\n').count();
        let number = line as usize + skipped - extra_lines;
        extra_lines += record.as_slice().matches('\n').count();
        (number as u32, record.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>())
    });
    numbered.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}

/// The delimiter and the row with which the most columns are found.
fn find_headings(text: &str, wanted: &[&String]) -> Option<(u8, u32, Vec<String>)> {
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        records(text, delimiter).take(MAX_TITLE_ROWS).map(move |(number, cells)| (delimiter, number, cells))
    });
    candidates.min_by_key(|(_, number, cells)| {
        let found = wanted.iter().filter(|name| cells.iter().any(|cell| plain(cell) == plain(name))).count();
        (std::cmp::Reverse(found), if found > 0 { *number } else { 0 }, std::cmp::Reverse(cells.len()))
    })
}

fn columns<'a>(headings: &[String], wanted: &[&'a String]) -> Result<Vec<(usize, &'a String)>, String> {
    let mut columns = vec![];
    for name in wanted {
        let mut places = headings.iter().enumerate().filter(|(_, heading)| plain(heading) == plain(name));
        columns.extend(places.next().map(|(index, _)| (index, *name)));
        if places.next().is_some() {
            return Err(format!("two columns stand for {{{{{name}}}}}; rename one"));
        }
    }
    columns.sort();
    Ok(columns)
}

/// `First Name`, `first-name` and `firstName` are the same column.
fn plain(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn no_column(name: &str, headings: &[String]) -> String {
    let listed: Vec<String> = headings.iter().take(20).map(|heading| quoted(heading, 40)).collect();
    match nearest(name, headings.iter().map(String::as_str)) {
        Some(meant) => format!("there is no column for {{{{{name}}}}}; did you mean {}?", quoted(meant, 40)),
        None => format!(
            "there is no column for {{{{{name}}}}}, and nothing else gives it a value; the columns are {}",
            listed.join(", ")
        ),
    }
}

/// Removes the marks that keep a spreadsheet from changing or running a value: `="007"` and `'=1+1`.
fn unguarded(cell: &str) -> String {
    let as_text = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    as_text.or(cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@']))).unwrap_or(cell).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<Row>, String> {
        rows("a.csv", text.as_bytes(), &["first_name".into(), "code".into()], &["city".into()])
    }

    fn values(text: &str) -> Vec<String> {
        read(text).unwrap().iter().flat_map(|row| &row.values).map(|(_, value)| value.clone()).collect()
    }

    #[test]
    fn a_file_as_spreadsheets_save_it_gives_the_same_rows() {
        for text in [
            "first_name,code\n\"Ada, Jr\",007\nBo,-1",
            "\u{feff}First Name;Code;\r\nAda, Jr;=\"007\";\r\n;;\r\nBo;'-1;\r\n\r\n",
            "sep=\t\nStaff, 2027\n\nNote\tfirstName\tCODE \nx\tAda, Jr\t007\nNote\tfirstName\tCODE\n\tBo\t -1\n",
        ] {
            assert_eq!(values(text), ["Ada, Jr", "007", "Bo", "-1"], "{text}");
        }
    }

    #[test]
    fn rows_are_numbered_as_in_a_spreadsheet_and_keep_their_keys_when_sorted() {
        let rows = read("first_name,code\n\"A\nda\",1\n\nBo,2\nBo,2\n").unwrap();
        assert_eq!(rows.iter().map(|row| row.number).collect::<Vec<_>>(), [2, 4, 5]);
        let sorted = read("code,first_name,done\n2,Bo,yes\n2,Bo,\n1,\"A\nda\",").unwrap();
        assert_eq!([0, 1, 2].map(|at| &sorted[at].key), [1, 2, 0].map(|at| &rows[at].key));
        assert_ne!(rows[1].key, rows[2].key);
    }

    #[test]
    fn what_cannot_be_read_for_certain_is_refused_with_its_place() {
        for (text, cause) in [
            ("first_name,cod\nAda,1", "no column for {{code}}; did you mean \"cod\"?"),
            ("first_name,code\nAda, Jr,007", "row 2 has 3 cells"),
            ("first_name,code\nAda,1\nExported today", "row 3 has 1 cells"),
            ("first_name,code,Code\nAda,1,2", "two columns"),
            ("first_name,code\nAda,\"1\nBo,2\n", "row 2 is not closed"),
            ("first_name,code\n", "no rows"),
            ("", "empty"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[cfg(not(target_arch = "wasm32"))]
    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn what_a_csv_writer_writes_is_read_back(cells in proptest::collection::vec(r#"[a-c][a-c,;|"\t\n é]{0,6}[a-c]"#, 2), delimiter in 0..4usize) {
            let mut writer = csv::WriterBuilder::new().delimiter(DELIMITERS[delimiter]).from_writer(vec![]);
            writer.write_record(["first_name", "code"]).and(writer.write_record(&cells)).unwrap();
            proptest::prop_assert_eq!(values(&String::from_utf8(writer.into_inner().unwrap()).unwrap()), cells);
        }
    }
}
