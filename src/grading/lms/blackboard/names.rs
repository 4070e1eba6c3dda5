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
    let (start, attempt, upload) = split(entry)?;
    let (_, id) = start.rsplit_once('_').filter(|(_, id)| !id.is_empty())?;
    Some(EntryName {
        attempt: Some(attempt),
        ..EntryName::new(CourseSystem::Blackboard, id, id, upload)
    })
}

/// Reads all the names of a download.
///
/// Both the assignment and a username may hold underscores. The username is the longest ending that the roster knows,
/// or else what follows the words that all entries start with.
pub fn parse_together<'a>(entries: &[&'a str], roster: &Roster) -> Vec<Option<EntryName<'a>>> {
    let starts = Vec::from_iter(entries.iter().filter_map(|it| parse(it).and(split(it))));
    let is_shared = |title: &str| starts.iter().all(|(start, ..)| start.starts_with(title));
    let read = |entry: &&'a str| {
        let (named, (start, ..)) = (parse(entry)?, split(entry)?);
        let cuts = start
            .match_indices('_')
            .map(|(at, _)| start.split_at(at + 1));
        let is_known =
            |id: &str| roster.student(id).is_some() || !roster.teams_named(id).is_empty();
        let known = cuts.clone().find(|(_, id)| is_known(id));
        let cut = known.or_else(|| cuts.rev().find(|(title, _)| is_shared(title)));
        let id = cut.map_or(named.id, |(_, id)| id);
        Some(EntryName {
            id,
            student: id,
            ..named
        })
    };
    entries.iter().map(read).collect()
}

/// Splits a name into `<assignment>_<username>`, the attempt's time, and what the entry is.
fn split(entry: &str) -> Option<(&str, DateTime, Upload<'_>)> {
    entry.match_indices(MARKER).find_map(|(at, _)| {
        let (time, rest) = entry[at + MARKER.len()..].split_at_checked(TIME_LENGTH)?;
        let upload = match rest {
            ".txt" => Upload::Receipt,
            _ => Upload::File {
                name: rest.strip_prefix('_')?,
                order: 0,
            },
        };
        let time = DateTime::strptime(TIME_FORMAT, time).ok()?;
        Some((&entry[..at], time, upload))
    })
}
