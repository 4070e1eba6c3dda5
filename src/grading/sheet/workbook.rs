//! The cells of an `.xlsx` or `.ods` workbook, as the text that a CSV file would have.

use std::collections::HashSet;
use std::io::{self, Cursor};

use anyhow::{Context, Result, ensure};
use calamine::{Data, Range, Reader, Sheets};

use super::cells::SheetRow;

const MAX_UNPACKED_BYTES: u128 = 256 << 20;
const MAX_COLUMNS: usize = 2000;

/// Whether the file starts like a zip, as `.xlsx` and `.ods` do, or like an old or encrypted Office file.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The name of each tab, with its rows that are not blank.
pub fn tabs(bytes: &[u8]) -> Result<Vec<(String, Vec<SheetRow>)>> {
    let advice = "it cannot be read as a workbook. Save it as .xlsx, .ods or CSV, with no password";
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).context(advice)?;
    let unpacked = archive.decompressed_size();
    ensure!(
        unpacked.unwrap_or(0) <= MAX_UNPACKED_BYTES,
        "it is over the limit of {} MiB when unpacked. Save the one sheet as CSV.",
        MAX_UNPACKED_BYTES >> 20
    );
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).context(advice)?;
    let ods_percentages = percentages_in_ods(&mut archive).unwrap_or_default();
    let mut tabs = Vec::new();
    for name in workbook.sheet_names() {
        let mut range = workbook.worksheet_range(&name).context(advice)?;
        ensure!(
            range.width() <= MAX_COLUMNS,
            "its tab `{name}` is over the limit of {MAX_COLUMNS} columns. Remove the stray cells."
        );
        let styles = match &mut workbook {
            Sheets::Xlsx(xlsx) => Some(xlsx.worksheet_style(&name).context(advice)?),
            _ => None,
        };
        let is_percentage = |at, number: f64| {
            let format = (styles.as_ref()).and_then(|it| it.get(at)?.number_format.as_ref());
            format.is_some_and(|format| format.format_code.contains('%'))
                || ods_percentages.contains(&number.to_bits())
        };
        // `80%` is stored as 0.8, which must not pass for that many points.
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, cell) in range.clone().used_cells() {
            let at = (top + row as u32, left + column as u32);
            if let Data::Float(number) = *cell
                && is_percentage(at, number)
            {
                let percent = cell_text(&Data::Float(number * 100.0)) + "%";
                range.set_value(at, Data::String(percent));
            }
        }
        tabs.push((name, rows(&range)));
    }
    Ok(tabs)
}

/// The bits of each number that an `.ods` file shows as a percentage. They are read from its XML, as calamine does not
/// say which cells are percentages.
fn percentages_in_ods(archive: &mut zip::ZipArchive<Cursor<&[u8]>>) -> Option<HashSet<u64>> {
    let content = io::read_to_string(archive.by_name("content.xml").ok()?).ok()?;
    let cells = content
        .split("value-type=\"percentage\" office:value=\"")
        .skip(1);
    let values = cells.filter_map(|rest| rest.split('"').next()?.parse().ok());
    Some(values.map(f64::to_bits).collect())
}

fn rows(range: &Range<Data>) -> Vec<SheetRow> {
    let first = range.start().map_or(0, |(row, _)| row as usize) + 1;
    let numbered = (first..).zip(range.rows());
    let filled = numbered.filter(|(_, cells)| cells.iter().any(|cell| *cell != Data::Empty));
    let rows = filled.map(|(number, cells)| SheetRow {
        line: number,
        number,
        cells: cells.iter().map(cell_text).collect(),
    });
    rows.filter(|row| !row.is_blank()).collect()
}

fn cell_text(cell: &Data) -> String {
    match cell {
        // A formula's result may be 8.299999999999999.
        Data::Float(number) if number.fract() != 0.0 => ((number * 1e9).round() / 1e9).to_string(),
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year}-{month:02}-{day:02}");
            // A whole day may have lost its time, so it is not taken for midnight.
            match time.as_f64().fract() {
                0.0 => date,
                _ => format!("{date} {hour:02}:{minute:02}:{second:02}"),
            }
        }
        other => other.to_string(),
    }
}
