//! All the course systems, and telling which of them has named an entry.

use super::blackboard::Blackboard;
use super::canvas::Canvas;
use super::moodle::Moodle;
use super::system::{EntryName, Lms, Upload};
use crate::grading::model::{CourseSystem, Roster};

/// Every course system. If two could match, the first wins for an entry's name, and the last for a sheet's header.
pub const SYSTEMS: [&dyn Lms; 3] = [&Moodle, &Blackboard, &Canvas];

/// The [`Lms`] of `system`. Plain folders and Gradescope have none.
pub fn of(system: CourseSystem) -> Option<&'static dyn Lms> {
    SYSTEMS.into_iter().find(|lms| lms.system() == system)
}

/// What the name of an entry says, if some course system surely gave that name.
pub fn read_name(entry: &str) -> Option<EntryName<'_>> {
    SYSTEMS.iter().find_map(|lms| lms.read_name(entry))
}

/// Reads the names as `system` gives them, or else as any system does.
pub fn read_names<'a>(
    entries: &[&'a str],
    system: Option<CourseSystem>,
    roster: &Roster,
) -> Vec<Option<EntryName<'a>>> {
    if let Some(system) = system {
        let names = of(system).map(|lms| lms.read_names(entries, roster));
        return names.unwrap_or(vec![None; entries.len()]);
    }
    let by_system = SYSTEMS.map(|lms| {
        let mut names = lms.read_names(entries, roster);
        lms.keep_credible(&mut names);
        names
    });
    let first_match = |index: usize| by_system.iter().find_map(|names| names[index].clone());
    (0..entries.len()).map(first_match).collect()
}

/// A file's name without what a course system put before it.
pub fn students_own_name(entry: &str) -> &str {
    match read_name(entry).map(|name| name.upload) {
        Some(Upload::File(name)) => name,
        _ => entry,
    }
}
