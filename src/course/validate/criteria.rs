//! Checking the `[[criterion]]` entries of `course.toml`.

use crate::course::criteria::{ListedComment, column_key};
use crate::course::manifest::CriterionEntry;
use crate::course::manifest_error::{Result, refuse};
use crate::course::names::{RESERVED_NAMES, no_such};
use crate::course::{Assignment, Criterion, Exercise, Points};

const MAX_CRITERIA: usize = 50;
const MAX_NAME_CHARACTERS: usize = 40;

pub(super) fn check(
    entries: &[CriterionEntry],
    exercises: &[Exercise],
    assignments: &[Assignment],
) -> Result<Vec<Criterion>> {
    let mut all: Vec<Criterion> = Vec::new();
    for entry in entries {
        let name = entry.name.get_ref().trim();
        let bad_name = |why: &str| refuse(&entry.name, format!("`{name}` {why}"));
        if all.len() == MAX_CRITERIA {
            let why = format!("a course can have {MAX_CRITERIA} criteria. Join some.");
            return bad_name(&format!("is one too many: {why}"));
        }
        let is_allowed = |c: char| c.is_alphanumeric() || " -_".contains(c);
        let is_plain = name.starts_with(char::is_alphabetic) && name.chars().all(is_allowed);
        if !is_plain || name.chars().count() > MAX_NAME_CHARACTERS {
            return bad_name(&format!(
                "cannot name a criterion. Start with a letter, and use up to \
                 {MAX_NAME_CHARACTERS} letters, digits, spaces, `-` and `_`."
            ));
        }
        let graded = exercises.iter().filter(|it| !it.practice);
        let mut columns = (graded.map(|it| it.name.as_str()))
            .chain(RESERVED_NAMES)
            .chain(["comment"]);
        if columns.any(|column| column == column_key(name)) {
            return bad_name(
                "is a column of grades.csv or of a marker's sheet. Give the criterion another name.",
            );
        }
        if *entry.points.get_ref() == Points::ZERO {
            let message = format!("`{name}` is worth nothing. Give it points, or remove it.");
            return refuse(&entry.points, message);
        }
        let assignment = entry.assignment.as_ref().map(|typed| {
            let mut names = assignments.iter().map(|it| &it.name);
            let unknown = no_such("assignment", typed.get_ref(), names.clone());
            let found = names.find(|it| it.eq_ignore_ascii_case(typed.get_ref()));
            match found {
                Some(name) => Ok(name.clone()),
                None => refuse(typed, unknown),
            }
        });
        let assignment = assignment.transpose()?;
        let is_apart = |it: &Criterion| {
            it.assignment.is_some() && assignment.is_some() && it.assignment != assignment
        };
        if (all.iter()).any(|it| column_key(&it.name) == column_key(name) && !is_apart(it)) {
            return bad_name("names two criteria of one assignment. Rename or remove one.");
        }
        all.push(Criterion {
            name: name.into(),
            points: *entry.points.get_ref(),
            description: entry.description.trim().into(),
            assignment,
            comments: check_comments(entry)?,
        });
    }
    Ok(all)
}

fn check_comments(entry: &CriterionEntry) -> Result<Vec<ListedComment>> {
    let mut all: Vec<ListedComment> = Vec::new();
    for comment in &entry.comments {
        let (text, costs) = (comment.get_ref().text.trim(), comment.get_ref().costs);
        let fault = if text.is_empty() {
            "this comment has no text. Write some."
        } else if costs > *entry.points.get_ref() {
            "this comment costs more than its criterion is worth. Lower its `costs`."
        } else if all.iter().any(|it| it.text == text) {
            "this comment is listed twice. Remove one."
        } else {
            let text = text.into();
            all.push(ListedComment { text, costs });
            continue;
        };
        return refuse(comment, fault);
    }
    Ok(all)
}
