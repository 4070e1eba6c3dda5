//! `submission_metadata.json`: who handed in, and when.

use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::Deserialize;

use crate::files;
use crate::grading::model::{CourseSystem, ReportedTime, Terms, Timing, Uploader};

/// The file can be large, as it includes the results of all earlier submissions.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
struct Metadata {
    created_at: String,
    assignment: Option<AssignmentTimes>,
    users: Option<Vec<User>>,
}

#[derive(Deserialize)]
struct AssignmentTimes {
    due_date: Option<String>,
}

#[derive(Default, Deserialize)]
struct User {
    email: Option<String>,
    name: Option<String>,
    /// Holds this user's own due time, after any extension in Gradescope.
    assignment: Option<AssignmentTimes>,
}

/// Reads who handed in, and when. The id is the student's email address.
///
/// A group gets the latest due time of its members, and the id of the member with the latest extension in `terms`.
pub fn uploader(path: &Path, terms: Option<&Terms>) -> Result<Uploader> {
    let json = files::read_text_up_to(path, MAX_BYTES)?;
    let damaged = || format!("{} is not as expected", path.display());
    let metadata: Metadata = serde_json::from_str(&json).with_context(damaged)?;
    let handed_in = metadata.created_at;
    handed_in.parse::<Timestamp>().with_context(damaged)?;
    let due = metadata.assignment.and_then(|it| it.due_date);
    let time = |text: &Option<String>| ReportedTime::parse(text.as_deref());

    let users = metadata.users.unwrap_or_default();
    let own_due = users.iter().map(|user| {
        let own = user.assignment.as_ref().and_then(|it| it.due_date.clone());
        own.or(due.clone())
    });
    // A due time that cannot be read wins over all others, so that a person checks it.
    let own_due = own_due.max_by_key(|own| (time(own) == ReportedTime::Unread, time(own)));
    let own_due = own_due.filter(|own| time(own) != time(&due)).flatten();
    let timing = Timing::Time {
        handed_in,
        due,
        own_due,
    };

    let extension = |user: &User| {
        let mut extensions = terms.into_iter().flat_map(|terms| &terms.extensions);
        let own =
            extensions.find(|(who, _)| user.email.iter().any(|it| it.eq_ignore_ascii_case(who)));
        ReportedTime::parse(own.map(|(_, time)| time.as_str()))
    };
    let User { email, name, .. } = users.into_iter().max_by_key(extension).unwrap_or_default();
    Ok(Uploader {
        id: email.unwrap_or(anonymous().id),
        name: name.unwrap_or_default(),
        timing,
        ..anonymous()
    })
}

/// The uploader where there is no metadata to read.
pub fn anonymous() -> Uploader {
    Uploader {
        system: CourseSystem::Gradescope,
        ..Uploader::new("student", "")
    }
}
