//! Rows of text in aligned columns.

use std::io::{self, Write};

use crate::phrases::printable;

/// One long name should not push every row's other cells off the screen.
const WIDEST_COLUMN: usize = 48;

/// Writes a blank line and then the table, or nothing if it has no rows. A column whose cells are
/// all empty is left out.
pub(super) fn write<const COLUMNS: usize>(
    out: &mut impl Write,
    headings: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> io::Result<()> {
    let rows: Vec<_> = rows.map(|row| row.map(|cell| printable(&cell))).collect();
    if rows.is_empty() {
        return Ok(());
    }
    let width_of = |column: usize| {
        let widest = rows.iter().map(|row| row[column].chars().count()).max()?;
        (widest > 0).then(|| (column, widest.clamp(headings[column].len(), WIDEST_COLUMN)))
    };
    let columns: Vec<_> = (0..COLUMNS).filter_map(width_of).collect();
    writeln!(out)?;
    for row in std::iter::once(&headings.map(String::from)).chain(&rows) {
        let cells = columns.iter().map(|&(column, width)| format!("{:width$}  ", row[column]));
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
