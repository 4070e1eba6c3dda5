//! Sharing the class out among the markers. A row, once given, is never taken away.

use itertools::Itertools;

use super::sheet_marks::rows_by_piece;
use crate::grading::model::names::same_name;
use crate::grading::model::{Class, MarkerSheet, Markers, Roster};

/// The marker of a class for which none is named.
const DEFAULT_MARKER: &str = "instructor";

/// Each marker who needs a sheet or more rows, with the ids for those rows.
///
/// A piece needs a row unless something is typed for it, or one of the present markers has it.
pub fn rows_to_add(
    class: &Class,
    roster: &Roster,
    sheets: &[MarkerSheet],
    named: Option<&Markers>,
) -> Vec<(String, Vec<String>)> {
    if class.scheme.criteria.is_empty() || class.is_partial {
        return Vec::new();
    }
    let mut markers: Vec<String> = match named {
        Some(Markers(names)) => names.clone(),
        None if sheets.is_empty() => vec![DEFAULT_MARKER.into()],
        None => sheets.iter().map(|sheet| sheet.marker.clone()).collect(),
    };
    // A marker may have both a CSV file and a workbook.
    markers.dedup_by(|one, other| same_name(one, other));
    let position = |marker: &str| markers.iter().position(|it| same_name(it, marker));

    let (rows_of_pieces, _) = rows_by_piece(class.pieces(), roster, sheets);
    let (mut loads, mut unassigned) = (vec![0; markers.len()], Vec::new());
    for piece in class.pieces() {
        let rows = &rows_of_pieces[&piece.id];
        match rows.iter().find_map(|row| position(&row.sheet.marker)) {
            Some(at) => loads[at] += 1,
            None if piece.hand_in.has_code() && rows.iter().all(|it| it.typed.is_blank()) => {
                unassigned.push(piece)
            }
            None => {}
        }
    }
    let mut new_rows = vec![Vec::new(); markers.len()];
    for piece in unassigned {
        let lightest = loads.iter().position_min().unwrap_or(0);
        loads[lightest] += 1;
        new_rows[lightest].push(piece.id.clone());
    }
    let has_sheet = |marker: &str| sheets.iter().any(|sheet| same_name(&sheet.marker, marker));
    let mut all: Vec<_> = markers.iter().cloned().zip(new_rows).collect();
    all.retain(|(marker, ids)| !ids.is_empty() || (named.is_some() && !has_sheet(marker)));
    all
}
