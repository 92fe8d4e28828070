//! Columns that line up.

use super::printable;
use anstyle::Style;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// A longer cell pushes the rest of its own row aside, and not that of all rows.
const MAX_COLUMN_WIDTH: usize = 64;

/// The widths of a table's columns. A column with nothing in it is left out.
pub struct Columns<const N: usize>([usize; N]);

impl<const N: usize> Default for Columns<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Columns<N> {
    pub fn fit(&mut self, cells: &[impl AsRef<str>; N]) {
        for (width, cell) in self.0.iter_mut().zip(cells).take(N - 1) {
            *width = printable(cell.as_ref()).width().clamp(*width, MAX_COLUMN_WIDTH);
        }
    }

    /// Writes one row; `style` is for its first cell.
    pub fn write(&self, out: &mut dyn Write, style: Style, cells: &[impl AsRef<str>; N]) -> io::Result<()> {
        let mut padding = 0;
        for (index, (width, cell)) in self.0.iter().zip(cells).enumerate() {
            let (text, style) = (printable(cell.as_ref()), if index == 0 { style } else { Style::new() });
            if !text.is_empty() {
                write!(out, "{:1$}{style}{text}{style:#}", "", std::mem::take(&mut padding))?;
            }
            if *width > 0 || !text.is_empty() {
                padding += width.saturating_sub(text.width()) + 2;
            }
        }
        writeln!(out)
    }
}

/// A table that is small enough to hold.
#[derive(Default)]
pub struct Table<const N: usize> {
    columns: Columns<N>,
    rows: Vec<[String; N]>,
}

impl<const N: usize> Table<N> {
    pub fn new(header: [&str; N]) -> Self {
        let mut table = Self::default();
        table.row(header.map(Into::into));
        table
    }

    pub fn row(&mut self, cells: [String; N]) {
        self.columns.fit(&cells);
        self.rows.push(cells);
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.rows.iter().try_for_each(|row| self.columns.write(out, Style::new(), row))
    }
}
