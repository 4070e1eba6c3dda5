//! The names in a Blackboard download: `<assignment>_<username>_attempt_<time>_<file>`.

use jiff::civil::DateTime;

use crate::grading::lms::system::{EntryName, Upload};
use crate::grading::model::{CourseSystem, Roster};

const MARKER: &str = "_attempt_";
const TIME_FORMAT: &str = "%Y-%m-%d-%H-%M-%S";
const TIME_LENGTH: usize = "2027-03-01-23-59-00".len();

/// Reads one name, taking the word before `_attempt_` for the username. That is wrong for a username with an
/// underscore, which only [`parse_together`] can find.
pub fn parse(entry: &str) -> Option<EntryName<'_>> {
    split(entry).map(|(_, named)| named)
}

/// Reads all the names of a download.
///
/// Both the assignment and a username may hold underscores. The username is the longest ending that the roster knows,
/// or else what follows the words that all entries start with.
pub fn parse_together<'a>(entries: &[&'a str], roster: &Roster) -> Vec<Option<EntryName<'a>>> {
    let all = Vec::from_iter(entries.iter().map(|entry| split(entry)));
    let is_shared = |title: &str| all.iter().flatten().all(|(it, _)| it.starts_with(title));
    let is_known = |id: &str| roster.student(id).is_some() || !roster.teams_named(id).is_empty();
    let settle = |(start, mut named): (&'a str, EntryName<'a>)| {
        let cuts = (start.match_indices('_')).map(|(at, _)| start.split_at(at + 1));
        let known = cuts.clone().find(|(_, id)| is_known(id));
        if let Some((_, id)) = known.or_else(|| cuts.rev().find(|(title, _)| is_shared(title))) {
            (named.id, named.student) = (id, id);
        }
        named
    };
    all.iter().map(|it| it.clone().map(settle)).collect()
}

/// The `<assignment>_<username>` at the start of a name, and what [`parse`] reads.
fn split(entry: &str) -> Option<(&str, EntryName<'_>)> {
    let (start, time, upload) = entry.match_indices(MARKER).find_map(|(at, _)| {
        let (time, rest) = entry[at + MARKER.len()..].split_at_checked(TIME_LENGTH)?;
        let upload = match rest {
            ".txt" => Upload::Receipt,
            _ => Upload::File(rest.strip_prefix('_')?),
        };
        let time = DateTime::strptime(TIME_FORMAT, time).ok()?;
        Some((&entry[..at], time, upload))
    })?;
    let (_, id) = start.rsplit_once('_').filter(|(_, id)| !id.is_empty())?;
    let mut named = EntryName::new(CourseSystem::Blackboard, id, id, upload);
    named.attempt = Some(time);
    Some((start, named))
}
