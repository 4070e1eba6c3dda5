//! What the reports say about the criteria, for which people give the points.

use itertools::Itertools;
use serde::Serialize;

use super::comments::Comments;
use crate::course::{Criterion, Points};
use crate::grading::model::names::{one_line, same_name};
use crate::grading::model::{Class, MarkerSheet, Piece, Status};
use crate::text;
use crate::ui::{Lines, Tone};

const INDENT: &str = "  ";

/// How far the marking has come, for the terminal and the page.
#[derive(Serialize)]
pub struct MarkingOverview {
    /// For each criterion: its name with what it is worth, and its description.
    pub criteria: Vec<(String, String)>,
    /// A line for each marker, with how many they have marked, and their mean.
    pub markers: Vec<String>,
    /// A line for each student who is not marked yet.
    pub unmarked: Vec<String>,
}

impl MarkingOverview {
    /// Gives `None` if there are no criteria to mark.
    pub fn new(class: &Class, sheets: &[MarkerSheet]) -> Option<MarkingOverview> {
        let criteria = Some(&class.scheme.criteria).filter(|it| !it.is_empty())?;
        let criterion = |it: &Criterion| {
            let worth = format!("{} (of {})", it.name, it.points);
            (one_line(&worth), text::printable(&it.description))
        };
        let unmarked = (class.marks.iter()).filter(|mark| mark.status() == Status::Unmarked);
        let unmarked = unmarked.map(|mark| match &mark.piece.marking.place {
            Some(place) => format!("{}: {place}", mark.student.label()),
            None => mark.student.label(),
        });
        let markers = sheets.iter().map(|sheet| &sheet.marker);
        let markers = markers.unique_by(|marker| marker.to_lowercase());
        let markers = markers.filter_map(|marker| progress_of(marker, class));
        Some(MarkingOverview {
            criteria: criteria.iter().map(criterion).collect(),
            markers: markers.collect(),
            unmarked: unmarked.collect(),
        })
    }
}

/// The line for one marker, or `None` if they have no rows.
fn progress_of(marker: &str, class: &Class) -> Option<String> {
    let criteria = &class.scheme.criteria;
    let is_own = |piece: &&Piece| piece.marker().is_some_and(|it| same_name(it, marker));
    let own = class.pieces().filter(is_own).collect_vec();
    let marked = || {
        own.iter()
            .map(|it| &it.marking.points)
            .filter(|it| !it.is_empty())
    };
    let count = marked().count();
    let mut words = format!("{}: {count} of {} marked", one_line(marker), own.len());
    if count > 0 {
        let all = marked().flat_map(|marks| marks.values()).copied();
        let max: Points = criteria.iter().map(|it| it.points).sum();
        words += &format!(", mean {} of {max}", all.sum::<Points>().share(1, count));
    }
    if count > 0 && criteria.len() > 1 {
        let means = criteria.iter().map(|Criterion { name, .. }| {
            let marks = marked().map(|marks| marks[name]);
            format!("{name} {}", marks.sum::<Points>().share(1, count))
        });
        words += &format!(" ({})", Vec::from_iter(means).join(", "));
    }
    (!own.is_empty()).then_some(words)
}

/// Adds a student's marks for the criteria, and their marker's comments.
pub fn add_feedback(lines: &mut Lines, piece: &Piece, comments: &Comments) {
    if !piece.scheme.criteria.is_empty() && piece.result.is_some() {
        lines.gap().heading("== Marked by a person ==");
        for criterion in &piece.scheme.criteria {
            let mark = piece.mark_for(criterion);
            let Criterion { name, points, .. } = criterion;
            let mark = mark.map_or("not marked, out".into(), |mark| mark.to_string());
            lines.gap().plain(format!("{name}: {mark} of {points}"));
            lines.add_indented(Tone::Faint, INDENT, &criterion.description);
        }
    }
    if !comments.general.is_empty() || !comments.on_lines.is_empty() {
        lines.gap().heading("== Comments from your marker ==");
        lines.gap().plain(comments.general.join("\n"));
    }
    for comment in &comments.on_lines {
        let (file, line) = (&comment.file, comment.line);
        lines.gap().plain(format!("{file}:{line}"));
        let code = text::excerpt(comment.code.trim(), 1);
        lines.add_indented(Tone::Faint, INDENT, format!("{line} | {code}"));
        lines.add_indented(Tone::Advice, INDENT, &comment.text);
    }
}
