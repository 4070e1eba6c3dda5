//! Finding the header and the rows in a sheet.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::cells::{SheetRow, is_blank, position};
use super::csv_format::{self, CsvFormat};
use super::workbook;
use crate::grading::model::names::same_name;

pub const MAX_BYTES: u64 = 64 << 20;
/// How far down the header may be.
const MAX_TITLE_ROWS: usize = 50;
const SEPARATORS: [u8; 4] = *b",;\t|";

/// The header and the rows below it. Title rows and blank rows are dropped: no system imports them.
pub struct Sheet {
    pub header: Vec<String>,
    /// Each is as long as the header.
    pub rows: Vec<SheetRow>,
    /// How many blank columns were dropped on the left.
    pub first_column: usize,
    /// How the file was saved. A workbook gets [`CsvFormat::standard`].
    pub format: CsvFormat,
}

impl Sheet {
    /// Reads a CSV file or a workbook. The header is the first row that passes `is_header`, and the result is `None` if
    /// no row does.
    pub fn parse(bytes: &[u8], is_header: impl Fn(&[String]) -> bool) -> Result<Option<Sheet>> {
        let below_header = |rows: &mut dyn Iterator<Item = SheetRow>| {
            let mut start = (&mut *rows).take(MAX_TITLE_ROWS + 1);
            let header = start.find(|row| is_header(&row.cells))?.cells;
            Some((header, rows.collect::<Vec<_>>()))
        };
        if workbook::is_workbook(bytes) {
            let tabs = workbook::tabs(bytes)?.into_iter();
            let mut fitting =
                tabs.filter_map(|(name, rows)| Some((name, below_header(&mut rows.into_iter())?)));
            return match (fitting.next(), fitting.next()) {
                (Some((one, _)), Some((other, _))) => bail!(
                    "its tabs `{one}` and `{other}` could both be meant. Save the right one as a \
                     file of its own."
                ),
                (Some((_, (header, rows))), None) => {
                    Sheet::new(header, rows, CsvFormat::standard(false)).map(Some)
                }
                (None, _) => Ok(None),
            };
        }
        let (content, mut format) = CsvFormat::decode(bytes)?;
        // Excel's `sep=;` line is skipped like any title row: the header shows the separator.
        for separator in SEPARATORS {
            if let Some((header, rows)) = below_header(&mut csv_format::rows(&content, separator)) {
                format.separator = separator;
                return Sheet::new(header, rows, format).map(Some);
            }
        }
        Ok(None)
    }

    fn new(mut header: Vec<String>, mut rows: Vec<SheetRow>, format: CsvFormat) -> Result<Sheet> {
        let first = header.iter().position(|cell| !is_blank(cell)).unwrap_or(0);
        let last = header.iter().rposition(|cell| !is_blank(cell)).unwrap_or(0);
        for row in &mut rows {
            if !row.cells.iter().skip(last + 1).all(|cell| is_blank(cell)) {
                bail!(
                    "line {} has more cells than the header has names. Give every column a name, and \
                     in a text editor put double quotes round a cell that holds {:?}.",
                    row.line,
                    char::from(format.separator)
                );
            }
            row.cells.resize(last + 1, String::new());
            row.cells.drain(..first);
        }
        Ok(Sheet {
            header: header.drain(first..=last).collect(),
            rows,
            first_column: first,
            format,
        })
    }

    /// The trimmed cells of one column, without its heading.
    pub fn cells(&self, column: usize) -> Vec<&str> {
        let rows = self.rows.iter();
        rows.map(|row| row.cells[column].trim()).collect()
    }

    /// Whether a later line of one of the row's cells is a row itself, as after a quote that is not closed. `is_row`
    /// gets each such line that has at least three cells.
    pub(super) fn holds_a_row(&self, row: &SheetRow, is_row: impl Fn(&[&str]) -> bool) -> bool {
        let mut lines = (row.cells.iter()).flat_map(|cell| cell.split(['\r', '\n']).skip(1));
        lines.any(|line| {
            let cells: Vec<&str> = line.split(char::from(self.format.separator)).collect();
            cells.len() >= 3 && is_row(&cells)
        })
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        position(&self.header, name)
    }

    /// Like [`Sheet::column`], with an error that says which `flag` names another one.
    pub fn require(&self, name: &str, flag: &str) -> Result<usize> {
        let header = self.header.iter();
        match Vec::from_iter(header.clone().positions(|cell| same_name(cell, name)))[..] {
            [column] => Ok(column),
            [] => {
                let all = header.map(|cell| cell.trim()).join("`, `");
                bail!("it has no column `{name}`. Name one of these with {flag}: `{all}`.")
            }
            _ => bail!("it has several columns called `{name}`. Remove all but one."),
        }
    }
}
