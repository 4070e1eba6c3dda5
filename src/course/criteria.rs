//! `[[criterion]]`: points that a person gives.

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::validate::{ManifestError, RESERVED_NAMES};
use super::{Assignment, Course, Exercise, Points, no_such};

const MAX_CRITERIA: usize = 50;
const MAX_NAME_CHARACTERS: usize = 40;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CriterionEntry {
    name: Spanned<String>,
    points: Spanned<Points>,
    #[serde(default)]
    description: String,
    assignment: Option<Spanned<String>>,
    #[serde(default)]
    comments: Vec<Spanned<ListedComment>>,
}

/// A comment that every marker is offered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListedComment {
    pub text: String,
    /// What it takes off its criterion.
    #[serde(default)]
    pub costs: Points,
}

/// Part of a result file: a field may be added with a default, but none renamed or removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Criterion {
    pub name: String,
    pub points: Points,
    pub description: String,
    /// Without one, it counts in every assignment.
    pub assignment: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<ListedComment>,
}

impl Course {
    /// The criteria of one assignment, or all of them. No two have the same name.
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    pub fn criteria_of(&self, assignment: Option<&str>) -> Vec<Criterion> {
        let belongs = |it: &&Criterion| match (assignment, &it.assignment) {
            (Some(wanted), Some(own)) => wanted.eq_ignore_ascii_case(own),
            _ => true,
        };
        let all = || self.criteria.iter().filter(belongs);
        let named_apart = |criterion: &Criterion| {
            let mut criterion = criterion.clone();
            let namesakes = all().filter(|it| key(&it.name) == key(&criterion.name));
            if let (2.., Some(own)) = (namesakes.count(), &criterion.assignment) {
                criterion.name = format!("{} ({own})", criterion.name);
            }
            criterion
        };
        all().map(named_apart).collect()
    }
}

/// A sheet's columns are found whatever their letter case and spaces.
fn key(name: &str) -> String {
    name.replace(' ', "").to_lowercase()
}

pub(super) fn check(
    entries: &[CriterionEntry],
    exercises: &[Exercise],
    assignments: &[Assignment],
) -> Result<Vec<Criterion>, ManifestError> {
    let mut all: Vec<Criterion> = Vec::new();
    for entry in entries {
        let name = entry.name.get_ref().trim();
        let refuse = |why: &str| Err(ManifestError::new(&entry.name, format!("`{name}` {why}")));
        if all.len() == MAX_CRITERIA {
            return refuse(&format!(
                "is one too many: a course can have {MAX_CRITERIA} criteria. Join some."
            ));
        }
        let is_allowed = |c: char| c.is_alphanumeric() || " -_".contains(c);
        if !name.starts_with(char::is_alphabetic)
            || !name.chars().all(is_allowed)
            || name.chars().count() > MAX_NAME_CHARACTERS
        {
            return refuse(&format!(
                "cannot name a criterion. Start with a letter, and use up to \
                 {MAX_NAME_CHARACTERS} letters, digits, spaces, `-` and `_`."
            ));
        }
        let graded = exercises.iter().filter(|it| !it.practice);
        let mut columns = (graded.map(|it| it.name.as_str()))
            .chain(RESERVED_NAMES)
            .chain(["comment"]);
        if columns.any(|column| column == key(name)) {
            return refuse(
                "is a column of grades.csv or of a marker's sheet. Give the criterion another name.",
            );
        }
        if *entry.points.get_ref() == Points::ZERO {
            let message = format!("`{name}` is worth nothing. Give it points, or remove it.");
            return Err(ManifestError::new(&entry.points, message));
        }
        let assignment = entry.assignment.as_ref().map(|typed| {
            let mut names = assignments.iter().map(|it| &it.name);
            let unknown = no_such("assignment", typed.get_ref(), names.clone());
            let found = names.find(|it| it.eq_ignore_ascii_case(typed.get_ref()));
            found.cloned().ok_or(ManifestError::new(typed, unknown))
        });
        let assignment = assignment.transpose()?;
        let is_apart = |it: &Criterion| {
            it.assignment.is_some() && assignment.is_some() && it.assignment != assignment
        };
        if (all.iter()).any(|it| key(&it.name) == key(name) && !is_apart(it)) {
            return refuse("names two criteria of one assignment. Rename or remove one.");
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

fn check_comments(entry: &CriterionEntry) -> Result<Vec<ListedComment>, ManifestError> {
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
            all.push(ListedComment {
                text: text.into(),
                costs,
            });
            continue;
        };
        return Err(ManifestError::new(comment, String::from(fault)));
    }
    Ok(all)
}
