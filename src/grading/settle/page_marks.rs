//! Combines the marks and comments from the marking page with those from a marker's sheet.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::seen;
use crate::course::Points;
use crate::grading::model::names::first_line;
use crate::grading::model::{Concern, Done, Edit, Edits, PageMarks, Piece};
use crate::text;

/// Adds the page's comments and marks to `piece`, and returns every concern about its marking. `sheet_concern` is the
/// one that the sheets alone gave, which the page's marks may settle.
pub fn apply(piece: &mut Piece, edits: &Edits, mut sheet_concern: Option<Concern>) -> Vec<Concern> {
    let (ids, criteria) = (piece.ids(), &piece.scheme.criteria);
    // If the page has been used for this piece, earlier marks may have been taken back there. So do not report them
    // as lost from a sheet.
    if let Some(Concern::Unmarked { earlier, .. }) = &mut sheet_concern {
        earlier.take_if(|_| !edits.history(&ids).is_empty());
    }
    let (edit, marks) = match edits.versions(&ids)[..] {
        [] => return Vec::from_iter(sheet_concern),
        [only] => only,
        ref several => {
            piece.marking.points.clear();
            let markers = authors(several.iter().map(|(edit, _)| *edit));
            return vec![Concern::MarkersDisagree { markers }];
        }
    };
    let comments = edits.comments_in(marks, criteria);
    let points = edits.points_in(marks, criteria);
    let gives_marks = marks.done.is_some()
        || !marks.typed.is_empty()
        || comments.iter().any(|it| it.costs.is_some());
    piece.marking.comments.extend(comments);
    let concern = match sheet_concern {
        Some(Concern::Unmarked { .. }) if marks.done.is_some() => {
            let fault = fault_in(piece, edit, marks, &points);
            piece.marking.points = points;
            fault
        }
        None if gives_marks && points != piece.marking.points => {
            let sheet = piece.marking.place.clone().unwrap_or_default();
            let places = format!("{sheet} and {}'s on the marking page", edit.by);
            Some(Concern::MarksDiffer { places })
        }
        other => return other.into_iter().chain(disputes(marks, edits)).collect(),
    };
    if concern.is_some() {
        piece.marking.points.clear();
    }
    concern.into_iter().chain(disputes(marks, edits)).collect()
}

/// Why `marks` cannot count although their marker has pressed Done, if there is a reason.
fn fault_in(
    piece: &Piece,
    edit: &Edit,
    marks: &PageMarks,
    points: &BTreeMap<String, Points>,
) -> Option<Concern> {
    let now = seen::of_piece(piece);
    let is_outdated = |done: &Done| done.work != now.work || done.criteria != now.criteria;
    if marks.done.iter().any(is_outdated) {
        let marker = edit.by.clone();
        return Some(Concern::MarkAgain { marker });
    }
    let mut costs = piece.marking.comments.iter().flat_map(|it| &it.costs);
    let fault = match costs.find(|(name, _)| !points.contains_key(name)) {
        Some((name, _)) => format!(
            "A comment takes points off `{name}`, which is no criterion. Change that comment."
        ),
        None => {
            let mut criteria = now.criteria.iter();
            let (name, most) = criteria.find(|(name, most)| points[*name] > **most)?;
            format!("`{name}` is out of {most}. Type its mark again.")
        }
    };
    let place = format!("{}'s marks on the marking page", edit.by);
    Some(Concern::BadMarks { place, fault })
}

/// A concern for each shared comment in `marks` that people have changed in different ways.
fn disputes(marks: &PageMarks, edits: &Edits) -> Vec<Concern> {
    let shared = marks.comments.iter().flat_map(|it| &it.shared).unique();
    let rewordings = shared.map(|id| edits.rewordings(id));
    let disputed = rewordings.filter(|all| all.len() > 1);
    let concerns = disputed.map(|all| Concern::CommentDisputed {
        markers: authors(all.iter().map(|(edit, _)| *edit)),
        comment: first_line(&all[all.len() - 1].1.text),
    });
    concerns.collect()
}

fn authors<'a>(edits: impl Iterator<Item = &'a Edit>) -> String {
    text::listed(edits.map(|edit| edit.by.clone()))
}
