//! `[[criterion]]`: points that a person gives.

use serde::{Deserialize, Serialize};

use super::Points;

/// A comment that every marker is offered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListedComment {
    pub text: String,
    /// The points that the comment takes off its criterion.
    #[serde(default)]
    pub costs: Points,
}

/// Something that a person gives points for, such as style.
///
/// It is stored in result files, so a field may be added with a default, but none renamed or removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Criterion {
    pub name: String,
    pub points: Points,
    pub description: String,
    /// The assignment that it counts in. With `None`, it counts in every assignment.
    pub assignment: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<ListedComment>,
}

/// Those of `criteria` that count in `assignment`, or all of them if it is `None`. Where two have the same name, each
/// gets its assignment's name added in brackets.
pub fn of_assignment(criteria: &[Criterion], assignment: Option<&str>) -> Vec<Criterion> {
    let belongs = |it: &&Criterion| match (assignment, &it.assignment) {
        (Some(wanted), Some(own)) => wanted.eq_ignore_ascii_case(own),
        _ => true,
    };
    let all = || criteria.iter().filter(belongs);
    let named_apart = |criterion: &Criterion| {
        let mut criterion = criterion.clone();
        let namesakes = all().filter(|it| column_key(&it.name) == column_key(&criterion.name));
        if let (2.., Some(own)) = (namesakes.count(), &criterion.assignment) {
            criterion.name = format!("{} ({own})", criterion.name);
        }
        criterion
    };
    all().map(named_apart).collect()
}

/// `name` as it is compared with the columns of a sheet, where letter case and spaces do not count.
pub fn column_key(name: &str) -> String {
    name.replace(' ', "").to_lowercase()
}
