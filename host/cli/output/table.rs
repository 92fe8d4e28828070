//! Columns that line up.

use super::{if_coloured, printable};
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
            *width = width_of(&printable(cell.as_ref())).clamp(*width, MAX_COLUMN_WIDTH);
        }
    }

    pub fn widen_to(&mut self, other: &Self) {
        self.0 = std::array::from_fn(|at| self.0[at].max(other.0[at]));
    }

    /// Writes one row; `style` is for its first cell.
    pub fn write(&self, out: &mut dyn Write, style: Style, cells: &[impl AsRef<str>; N]) -> io::Result<()> {
        let mut padding = 0;
        for (index, (width, cell)) in self.0.iter().zip(cells).enumerate() {
            let (text, style) = (printable(cell.as_ref()), if index == 0 { if_coloured(style) } else { Style::new() });
            if !text.is_empty() {
                while padding > 0 {
                    let spaces = &[b' '; MAX_COLUMN_WIDTH][..padding.min(MAX_COLUMN_WIDTH)];
                    out.write_all(spaces)?;
                    padding -= spaces.len();
                }
                match style.is_plain() {
                    true => out.write_all(text.as_bytes())?,
                    false => write!(out, "{style}{text}{style:#}")?,
                }
            }
            if *width > 0 || !text.is_empty() {
                padding += width.saturating_sub(width_of(&text)) + 2;
            }
        }
        writeln!(out)
    }
}

fn width_of(printable: &str) -> usize {
    if printable.is_ascii() { printable.len() } else { printable.width() }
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
