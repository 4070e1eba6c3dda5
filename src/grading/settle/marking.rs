//! From the rows of the markers' sheets to each piece's marks and comments.

use std::collections::HashMap;

use super::stamps::{self, Stamps};
use crate::grading::model::names::one_line;
use crate::grading::model::{
    Comment, Concern, Decisions, MarkerRow, MarkerSheet, Named, Piece, Roster, Seen,
};
use crate::text;

#[derive(Clone)]
pub struct Row<'a> {
    pub sheet: &'a MarkerSheet,
    pub row: &'a MarkerRow,
    /// The student or the team that it names.
    id: String,
}

/// For each of `pieces` its rows, and then the rows that name none.
pub fn rows_by_piece<'a>(
    pieces: &[&Piece],
    roster: &Roster,
    sheets: &'a [MarkerSheet],
) -> (Vec<Vec<Row<'a>>>, Vec<Row<'a>>) {
    let mut by_id = HashMap::new();
    for (at, piece) in pieces.iter().enumerate() {
        let members = piece.members.iter().map(|member| &member.id);
        by_id.extend(members.chain([&piece.id]).map(|id| (id.clone(), at)));
    }
    let (mut rows, mut stray) = (vec![Vec::new(); pieces.len()], Vec::new());
    for (sheet, row) in sheets
        .iter()
        .flat_map(|sheet| sheet.rows.iter().map(move |row| (sheet, row)))
    {
        let named = roster.find(&row.student).map(|it| roster.id_of(it));
        // Until its teams are known, Moodle's work has rows under its groups' numbers. Participants
        // have such numbers too.
        let group = roster
            .owner(&row.student)
            .filter(|it| matches!(it, Named::Team(_)));
        let [by_name, by_group] =
            [named.clone(), group.map(|it| roster.id_of(it))].map(|id| by_id.get(&id?).copied());
        let id = named
            .filter(|_| by_group.is_none())
            .unwrap_or(row.student.clone());
        match (by_name, by_group) {
            (Some(one), Some(other)) if one != other => stray.push(Row { sheet, row, id }),
            (Some(at), _) | (_, Some(at)) => rows[at].push(Row { sheet, row, id }),
            (None, None) => stray.push(Row { sheet, row, id }),
        }
    }
    (rows, stray)
}

/// Gives each piece its marking. Returns notes on what was typed and does not count.
pub fn apply(
    pieces: &mut [Piece],
    roster: &Roster,
    sheets: &[MarkerSheet],
    stamps: &mut Stamps,
) -> Vec<String> {
    let (rows, stray) = rows_by_piece(&pieces.iter().collect::<Vec<_>>(), roster, sheets);
    for (piece, rows) in pieces.iter_mut().zip(rows) {
        if !piece.scheme.criteria.is_empty() && piece.hand_in.has_code() {
            take_in(piece, &rows, stamps);
        }
    }
    let lacking = sheets.iter().filter(|it| !it.missing_columns.is_empty());
    let lacking = lacking.map(|sheet| {
        format!(
            "Add a column for `{}` to {}.",
            sheet.missing_columns.join("`, `"),
            sheet.name
        )
    });
    let stray = stray.iter().filter(|it| !it.row.is_blank()).map(|Row { sheet, row, .. }| {
        format!(
            "{} does not count, as `{}` is not the id of exactly one student or team that has handed \
             in work. Give the id from grades.csv, or `team:NAME`.",
            sheet.place(row),
            one_line(text::excerpt(&row.student, 1).trim_end())
        )
    });
    lacking.chain(stray).collect()
}

/// A blank row says nothing, so a piece may have any number of those.
fn take_in(piece: &mut Piece, rows: &[Row], stamps: &mut Stamps) {
    let typed: Vec<&Row> = rows.iter().filter(|it| !it.row.is_blank()).collect();
    // The sheets of the present markers come last.
    let main = typed.first().copied().or(rows.last());
    piece.marking.place = main.map(|it| it.sheet.place(it.row));
    piece.marking.row = main.map(|it| (it.sheet.marker.clone(), it.row.number));
    let Some(&Row { sheet, row, id }) = typed.first() else {
        let shown = stamps.shown(&piece.id).map(|shown| &shown.marked);
        let earlier: Vec<_> = shown
            .into_iter()
            .flatten()
            .map(|(name, mark)| format!("{name} {mark}"))
            .collect();
        let (place, earlier) = (
            piece.marking.place.clone(),
            (!earlier.is_empty()).then(|| earlier.join(", ")),
        );
        return piece.concerns.push(Concern::Unmarked { place, earlier });
    };
    let place = sheet.place(row);
    if typed
        .iter()
        .any(|it| it.row.points != row.points || it.row.comments != row.comments)
    {
        let places: Vec<_> = typed.iter().map(|it| it.sheet.place(it.row)).collect();
        let places = places.join(" and ");
        return piece.concerns.push(Concern::MarksDiffer { places });
    }

    let (now, mut all_seen) = (stamps::of_piece(piece), Vec::new());
    for line in &row.comments {
        let seen = stamps.seen(Decisions::key_of_comment(id, line), id, &now);
        piece.marking.comments.push(Comment {
            text: line.clone(),
            work: seen.work.clone(),
        });
        all_seen.push(seen);
    }
    if !row.faults.is_empty() {
        let fault = row.faults.join(" ");
        return piece.concerns.push(Concern::BadMarks { place, fault });
    }
    piece.marking.points.clone_from(&row.points);
    all_seen.push(stamps.seen(Decisions::key_of_marks(id, &row.points), id, &now));
    // Whatever was typed for the present work and criteria vouches for the whole row.
    all_seen.retain(|seen| seen.work == now.work);
    let changes: Option<Vec<_>> = all_seen
        .iter()
        .map(|seen| changed_criterion(seen, &now))
        .collect();
    piece.concerns.extend(match all_seen.is_empty() {
        true => Some(Concern::MarksOutdated { place }),
        false => changes.and_then(|mut changes| changes.pop()),
    });
}

fn changed_criterion(then: &Seen, now: &Seen) -> Option<Concern> {
    now.criteria.iter().find_map(|(name, &to)| {
        let from = then
            .criteria
            .get(name)
            .copied()
            .filter(|&from| from != to)?;
        let name = name.clone();
        Some(Concern::CriterionChanged { name, from, to })
    })
}
