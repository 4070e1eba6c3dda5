//! From the rows of the markers' sheets to each piece's marks and comments.

use std::collections::HashMap;

use itertools::Itertools;

use super::seen;
use crate::grading::model::names::first_line;
use crate::grading::model::{
    Comment, Concern, Decisions, MarkerRow, MarkerSheet, Named, Piece, Roster, Seen,
};
use crate::text;

/// A row of a marker's sheet.
pub struct SheetRow<'a> {
    pub sheet: &'a MarkerSheet,
    pub typed: &'a MarkerRow,
    /// The id of the student or the team that the row names.
    id: String,
}

impl SheetRow<'_> {
    fn place(&self) -> String {
        format!("{}, row {}", self.sheet.name, self.typed.number)
    }
}

/// Sorts the rows of `sheets` by the piece that they name. Returns the rows of each of `pieces` by its id, and the
/// rows that do not name exactly one.
pub fn rows_by_piece<'a, 'b>(
    pieces: impl IntoIterator<Item = &'b Piece<'b>>,
    roster: &Roster,
    sheets: &'a [MarkerSheet],
) -> (HashMap<String, Vec<SheetRow<'a>>>, Vec<SheetRow<'a>>) {
    let (mut by_id, mut rows, mut stray) = (HashMap::new(), HashMap::new(), Vec::new());
    for piece in pieces {
        by_id.extend(piece.ids().into_iter().map(|id| (id, &piece.id)));
        rows.insert(piece.id.clone(), Vec::new());
    }
    for sheet in sheets {
        for typed in &sheet.rows {
            let named = roster.find(&typed.student);
            // Until the teams are known, a Moodle group's row is made under the group's number. A student may have
            // the same number, so both meanings must lead to one piece.
            let owner = roster.owner(&typed.student);
            let group = owner.filter(|owner| matches!(owner, Named::Team(_)));
            let id = match (named, group) {
                (Some(named), None) => roster.id_of(named),
                _ => typed.student.clone(),
            };
            let meant = named.into_iter().chain(group);
            let mut meant = meant.filter_map(|named| by_id.get(&*roster.id_of(named)));
            let (piece, row) = (meant.all_equal_value().ok(), SheetRow { sheet, typed, id });
            match piece.and_then(|&piece| rows.get_mut(piece)) {
                Some(own) => own.push(row),
                None => stray.push(row),
            }
        }
    }
    (rows, stray)
}

/// Notes for the instructor on columns that a sheet lacks, and on `stray` rows, which do not count.
pub fn notes(sheets: &[MarkerSheet], stray: &[SheetRow]) -> Vec<String> {
    let mut notes = Vec::new();
    for sheet in sheets.iter().filter(|it| !it.missing_columns.is_empty()) {
        let columns = sheet.missing_columns.join("`, `");
        notes.push(format!("Add a column for `{columns}` to {}.", sheet.name));
    }
    for row in stray.iter().filter(|row| !row.typed.is_blank()) {
        let (place, typed) = (row.place(), first_line(&row.typed.student));
        notes.push(format!(
            "{place} does not count, as `{typed}` is not the id of exactly one student or team that \
             has handed in work. Give the id from grades.csv, or `team:NAME`."
        ));
    }
    notes
}

/// Gives `piece` the marks and comments of its `rows`. Returns why they hold the mark, if they do.
pub fn apply(piece: &mut Piece, rows: &[SheetRow], decisions: &mut Decisions) -> Option<Concern> {
    if piece.scheme.criteria.is_empty() || !piece.hand_in.has_code() {
        return None;
    }
    // A blank row says nothing, so a piece may have any number of those.
    let filled = rows.iter().filter(|it| !it.typed.is_blank()).collect_vec();
    // The sheets of the present markers come last.
    let shown_row = filled.first().copied().or(rows.last());
    piece.marking.place = shown_row.map(SheetRow::place);
    piece.marking.row = shown_row.map(|row| (row.sheet.marker.clone(), row.typed.number));
    let (now, given_key) = (seen::of_piece(piece), format!("{} given", piece.id));
    let Some(&row @ SheetRow { typed, id, .. }) = filled.first() else {
        // Remember which work the marker was given with their blank row.
        if shown_row.is_some() {
            decisions.seen.entry(given_key).or_insert(now);
        }
        let marked = decisions.shown.get(&piece.id).map(|shown| &shown.marked);
        let earlier = marked.filter(|marks| !marks.is_empty()).map(|marks| {
            let mut each = marks.iter().map(|(name, mark)| format!("{name} {mark}"));
            each.join(", ")
        });
        let place = piece.marking.place.clone();
        return Some(Concern::Unmarked { place, earlier });
    };
    let mut contents = (filled.iter()).map(|row| (&row.typed.points, &row.typed.comments));
    if !contents.all_equal() {
        let places = filled.iter().map(|row| row.place()).join(" and ");
        return Some(Concern::MarksDiffer { places });
    }

    let (mut all_seen, mut keys) = (Vec::new(), Vec::new());
    for text in typed.comments.iter().cloned() {
        let key = Decisions::key_of_comment(id, &text);
        let seen = seen::when_typed(decisions, &key, id, &now);
        keys.push(key);
        let work = seen.work.clone();
        piece.marking.comments.push(Comment {
            text,
            work,
            costs: None,
            line: None,
        });
        all_seen.push(seen);
    }
    let place = row.place();
    if !typed.faults.is_empty() {
        let fault = typed.faults.join(" ");
        return Some(Concern::BadMarks { place, fault });
    }
    piece.marking.points.clone_from(&typed.points);
    let key = Decisions::key_of_marks(id, &typed.points);
    all_seen.push(seen::when_typed(decisions, &key, id, &now));
    // A marker may be reading a copy of the code. So the first marks in a row are for the work that the marker was
    // given, even if newer work has come since.
    let whole_row = text::fingerprint(keys.into_iter().chain([key]));
    if let Some(given) = decisions.seen.remove(&given_key) {
        decisions.seen.insert(whole_row.clone(), given);
    }
    if (decisions.seen.get(&whole_row)).is_some_and(|given| given.work != now.work) {
        all_seen.clear();
    }
    // The whole row counts if any of its marks or comments was typed for the present work and criteria. In that case,
    // `?` returns with no concern.
    let mut concern = Concern::MarksOutdated { place };
    for seen in all_seen.iter().filter(|seen| seen.work == now.work) {
        concern = changed_criterion(seen, &now)?;
    }
    Some(concern)
}

/// A concern if a criterion is now worth other points than it was `then`.
fn changed_criterion(then: &Seen, now: &Seen) -> Option<Concern> {
    now.criteria.iter().find_map(|(name, &to)| {
        let (name, from) = (name.clone(), *then.criteria.get(name)?);
        (from != to).then_some(Concern::CriterionChanged { name, from, to })
    })
}
