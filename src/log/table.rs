//! The rows that a run has collected, and the files that are made of them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Table {
    /// One for each column. A list's are all empty.
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TableFormat {
    Csv,
    Json,
}

impl Table {
    /// Adds rows that have this table's columns first, and may have more.
    pub fn extend(&mut self, more: Table) {
        self.headings = more.headings;
        self.rows.extend(more.rows);
        self.rows.iter_mut().for_each(|row| row.resize(self.headings.len(), String::new()));
    }

    pub fn write(&self, format: TableFormat) -> String {
        let table = self.without_blank_columns();
        match format {
            // Without the byte order mark, Excel reads any text that is not ASCII in the wrong encoding.
            TableFormat::Csv if table.lines().flatten().any(|cell| !cell.is_ascii()) => {
                format!("\u{feff}{}", table.csv())
            }
            TableFormat::Csv => table.csv(),
            TableFormat::Json => format!("{:#}\n", table.json()),
        }
    }

    /// The headings, if it has any, and then the rows.
    pub fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        self.has_headings().then_some(&self.headings).into_iter().chain(&self.rows)
    }

    fn has_headings(&self) -> bool {
        self.headings.iter().any(|heading| !heading.is_empty())
    }

    /// Leaves out the columns that have no heading and no text, such as one of checkboxes.
    pub fn without_blank_columns(&self) -> Table {
        let is_used = |column: usize| self.lines().any(|line| line.get(column).is_some_and(|cell| !cell.is_empty()));
        let used: Vec<usize> = (0..self.headings.len()).filter(|column| is_used(*column)).collect();
        let pick = |line: &Vec<String>| used.iter().map(|at| line.get(*at).cloned().unwrap_or_default()).collect();
        Table { headings: pick(&self.headings), rows: self.rows.iter().map(pick).collect() }
    }

    fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(vec![]);
        for line in self.lines() {
            let cells = line.iter().map(|cell| if would_run(cell) { format!("'{cell}") } else { cell.clone() });
            // Memory cannot fail to take it, and all lines have the same length.
            let _ = writer.write_record(cells);
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    /// An object for each row, or a list where there are no headings.
    fn json(&self) -> Value {
        if !self.has_headings() {
            return self.rows.iter().map(|row| Value::from(row.clone())).collect();
        }
        let mut keys: Vec<String> = vec![];
        for (heading, number) in self.headings.iter().zip(1..) {
            let name = if heading.is_empty() { format!("Column {number}") } else { heading.clone() };
            let mut names = [name.clone()].into_iter().chain((2..).map(|count| format!("{name} {count}")));
            keys.extend(names.find(|name| !keys.contains(name)));
        }
        let object = |row: &Vec<String>| keys.iter().cloned().zip(row.iter().cloned()).collect::<Value>();
        self.rows.iter().map(object).collect()
    }
}

/// Whether a spreadsheet would take the cell for a formula. A signed number, amount or percentage is none.
fn would_run(cell: &str) -> bool {
    let is_number = |rest: &str| {
        let digits = rest.trim_matches(|c| "$€£¥₹% \u{a0}".contains(c));
        digits.parse::<f64>().is_ok_and(f64::is_finite) && !digits.starts_with(['+', '-'])
            || digits.chars().all(|c| c.is_ascii_digit() || ".,\u{a0}\u{202f}".contains(c))
    };
    match cell.trim_start().strip_prefix(['+', '-']) {
        Some(rest) => !is_number(rest),
        None => cell.trim_start().starts_with(['=', '@', '＝', '＋', '－', '＠']) || cell.starts_with(['\t', '\r']),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(lines: &[&[&str]]) -> Table {
        let mut lines = lines.iter().map(|line| line.iter().map(|cell| cell.to_string()).collect());
        Table { headings: lines.next().unwrap(), rows: lines.collect() }
    }

    #[test]
    fn a_formula_stays_text_and_a_number_is_left_alone() {
        for cell in ["=1+1", "@SUM(A1)", "+47 22 00", "-2+3", " =x", "-cmd|'/c calc'!A1", "--1", "-inf"] {
            assert!(would_run(cell), "{cell}");
        }
        for cell in ["-2.5", "+3", "-1,234.50", "-$5.00", "-4,5 €", "-12%", "-1e3", "-", "007", "a=b"] {
            assert!(!would_run(cell), "{cell}");
        }
    }

    #[test]
    fn a_file_has_the_cells_as_they_were() {
        let rows = table(&[&["", "Name", "Name", ""], &["", "Bo, \"Jr\"", "=1", "x\ny"]]);
        assert_eq!(rows.write(TableFormat::Csv), "Name,Name,\n\"Bo, \"\"Jr\"\"\",'=1,\"x\ny\"\n");
        let json = r#"[{"Name":"Bo, \"Jr\"","Name 2":"=1","Column 3":"x\ny"}]"#;
        assert_eq!(rows.without_blank_columns().json().to_string(), json);
    }

    #[test]
    fn a_list_has_no_line_of_headings() {
        let list = table(&[&["", ""], &["Milk", "2"]]);
        assert_eq!((list.csv().as_str(), list.json().to_string().as_str()), ("Milk,2\n", r#"[["Milk","2"]]"#));
    }
}
