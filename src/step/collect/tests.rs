use super::*;
use crate::page::{Column, DrawnRow};

/// Rows of 20 px, the first of which is the list's row number `first`.
fn drawn(headings: &[&str], first: usize, rows: &[&[&str]]) -> DrawnRows {
    let column = |heading: &&str| Column { key: heading.to_string(), heading: heading.to_string(), index: None };
    let row = |(cells, at): (&&[&str], usize)| DrawnRow {
        top: 20.0 * at as f64,
        index: None,
        cells: cells.iter().map(|cell| cell.to_string()).collect(),
    };
    let rows = rows.iter().zip(first..).map(row).collect();
    DrawnRows { columns: headings.iter().map(column).collect(), rows, ..DrawnRows::default() }
}

fn joined(readings: &[DrawnRows]) -> Result<Rows, String> {
    let mut rows = Rows::default();
    readings.iter().try_for_each(|reading| rows.add(reading)).map(|()| rows)
}

fn lines(output: &mut Output, readings: &[DrawnRows]) -> Vec<String> {
    output.add(joined(readings).unwrap()).rows.iter().map(|row| row.join(",")).collect()
}

#[test]
fn equal_rows_are_all_kept_and_none_is_doubled() {
    let readings = [drawn(&["A"], 0, &[&["x"], &["x"], &["x"]]), drawn(&["A"], 2, &[&["x"], &["x"], &["y"]])];
    assert_eq!(lines(&mut Output::default(), &readings), ["x", "x", "x", "x", "y"]);
}

#[test]
fn readings_that_do_not_overlap_are_refused() {
    assert!(joined(&[drawn(&["A"], 0, &[&["a"], &["b"]]), drawn(&["A"], 5, &[&["f"], &["g"]])]).is_err());
}

#[test]
fn a_time_that_has_moved_on_does_not_break_the_overlap() {
    let readings = [drawn(&["A", "T"], 0, &[&["a", "1s"]]), drawn(&["A", "T"], 0, &[&["a", "2s"], &["b", "9s"]])];
    assert_eq!(lines(&mut Output::default(), &readings), ["a,2s", "b,9s"]);
}

#[test]
fn numbered_rows_are_joined_across_their_columns() {
    let mut readings = [drawn(&["A"], 0, &[&["a"]]), drawn(&["B"], 0, &[&["b"]])];
    readings.iter_mut().for_each(|reading| reading.rows[0].index = Some(2));
    assert_eq!(lines(&mut Output::default(), &readings), ["a,b"]);
}

#[test]
fn a_list_that_has_only_grown_adds_its_new_rows_and_another_page_keeps_its_columns() {
    let mut output = Output::default();
    assert_eq!(lines(&mut output, &[drawn(&["A", "B"], 0, &[&["a", "1"]])]), ["a,1"]);
    assert_eq!(lines(&mut output, &[drawn(&["A", "B"], 0, &[&["a", "1"], &["b", "2"]])]), ["b,2"]);
    assert_eq!(lines(&mut output, &[drawn(&["C", "B"], 0, &[&["c", "3"]])]), [",3,c"]);
    assert_eq!(output.len(), 3);
}
