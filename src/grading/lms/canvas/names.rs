//! The names in a Canvas download: `<name>[_LATE]_<user id>_<attachment id>_<file>`.

use std::collections::{BTreeMap, BTreeSet};

use crate::grading::intake::{ending, is_number, without_archive_endings};
use crate::grading::lms::{CourseSystem, EntryName, TYPED_TEXT, Upload};

/// Reads any name that has Canvas's shape, which an ordinary one such as `lab_1_2_final.zip` has too.
pub fn parse(entry: &str) -> Option<EntryName<'_>> {
    let named = |id, student, late, rest| {
        Some(EntryName {
            system: CourseSystem::Canvas,
            id,
            student,
            late: Some(late),
            upload: upload(rest)?,
        })
    };
    // Under anonymous grading the name starts with `[LATE_]anon_<id>`.
    let unmarked = entry.strip_prefix("LATE_").unwrap_or(entry);
    if let Some(anonymous) = unmarked.strip_prefix("anon_")
        && let Some((id, rest)) = anonymous.split_once('_')
        && !matches!(id, "" | "LATE")
        && id.chars().all(char::is_alphanumeric)
        && upload(rest).is_some()
    {
        let student = &unmarked[.."anon_".len() + id.len()];
        return named(id, student, unmarked != entry, rest);
    }
    // The first pair of numbers counts, as the student's file name may hold another.
    entry.match_indices('_').find_map(|(at, _)| {
        let (start, (id, rest)) = (&entry[..at], entry[at + 1..].split_once('_')?);
        let unmarked = start.strip_suffix("_LATE").or(start.strip_suffix("_late"));
        let student = unmarked.unwrap_or(start);
        let is_name = !student.contains(|c: char| c.is_ascii_uppercase() || matches!(c, ' ' | '.'));
        named(id, student, unmarked.is_some(), rest).filter(|_| is_name && is_id(id))
    })
}

/// Keeps the names that are credible beside the others. Mistaking ordinary names for Canvas's could
/// merge two students.
pub fn parse_together<'a>(entries: &[&'a str]) -> Vec<Option<EntryName<'a>>> {
    let parsed: Vec<_> = entries.iter().map(|entry| parse(entry)).collect();
    let mut students: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut files: BTreeMap<(&str, u64), BTreeSet<&str>> = BTreeMap::new();
    let mut sure_ids = BTreeSet::new();
    for named in parsed.iter().flatten() {
        students.entry(named.id).or_default().insert(named.student);
        let file_names = files.entry((named.id, attachment(named))).or_default();
        if let Upload::File { name, .. } = named.upload
            && ending(name) != "rs"
        {
            file_names.insert(without_archive_endings(name));
        }
        if is_surely_canvas(named) {
            sure_ids.insert(named.id);
        }
    }
    let is_credible = |named: &EntryName| {
        // In Canvas an id has one name, and an attachment is one file.
        let agrees =
            students[named.id].len() == 1 && files[&(named.id, attachment(named))].len() < 2;
        let is_among_canvas = !sure_ids.is_empty() && named.id.len() > 1 && !is_date(named);
        agrees && (sure_ids.contains(named.id) || is_among_canvas)
    };
    let parsed = parsed.into_iter();
    parsed.map(|named| named.filter(is_credible)).collect()
}

pub fn is_surely_canvas(named: &EntryName) -> bool {
    match named.upload {
        Upload::File { name, order } => {
            named.late == Some(true) || (order >= 100 && !is_date(named)) || ending(name) == "rs"
        }
        Upload::NoFile(_) => true,
    }
}

/// As in `sam_2026_10_15_hw.zip`, `sam_2026_1015_hw.zip` and `sam_20261015_1422_hw.zip`.
fn is_date(named: &EntryName) -> bool {
    match named.id.parse::<u64>() {
        Ok(2000..=2099) => attachment(named) <= 1231,
        Ok(20_000_101..=20_991_231) => attachment(named) <= 235_959,
        _ => false,
    }
}

fn attachment(named: &EntryName) -> u64 {
    match named.upload {
        Upload::File { order, .. } => order,
        Upload::NoFile(_) => 0,
    }
}

/// Reads what follows the user id.
fn upload(rest: &str) -> Option<Upload<'_>> {
    match rest {
        "text.html" => Some(TYPED_TEXT),
        "link.html" => Some(Upload::NoFile("a link")),
        _ => {
            let (attachment, name) = rest.split_once('_').filter(|(id, _)| is_id(id))?;
            let order = attachment.parse().ok()?;
            Some(Upload::File { name, order })
        }
    }
}

fn is_id(word: &str) -> bool {
    is_number(word) && !word.starts_with('0')
}
