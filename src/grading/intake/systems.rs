//! The names that Canvas and Moodle give to the entries of a download.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{ending, is_number, without_archive_endings};
use crate::grading::hand_in::CourseSystem;

/// What an entry's name says of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label<'a> {
    pub system: CourseSystem,
    pub id: &'a str,
    pub name: &'a str,
    pub late: bool,
    /// Canvas's attachment id, which is higher for a later upload.
    pub upload: u64,
    pub holds: Holds<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds<'a> {
    /// With the student's own name for it. That is empty for a Moodle folder.
    File(&'a str),
    /// What came in place of a file, such as "a link".
    NoFile(&'static str),
}

const TYPED_TEXT: Holds = Holds::NoFile("text typed into the course system");

/// The label of each entry of a download that has one.
///
/// An ordinary name such as `lab_1_2_final.zip` has Canvas's shape too, so the entries are judged
/// together: to take it for Canvas could make one student of two.
pub fn labels<'a>(entries: &[&'a str]) -> Vec<Option<Label<'a>>> {
    let shaped: Vec<_> = entries.iter().map(|entry| canvas(entry)).collect();
    let mut names: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut files: BTreeMap<(&str, u64), BTreeSet<&str>> = BTreeMap::new();
    let mut sure = BTreeSet::new();
    for label in shaped.iter().flatten() {
        names.entry(label.id).or_default().insert(label.name);
        let own_names = files.entry((label.id, label.upload)).or_default();
        match label.holds {
            Holds::File(file) if ending(file) != "rs" => {
                own_names.insert(without_archive_endings(file));
            }
            _ => {}
        }
        if is_surely_canvas(label) {
            sure.insert(label.id);
        }
    }
    let is_credible = |label: &Label| {
        // In Canvas an id has one name, and an attachment is one file.
        let agrees = names[label.id].len() == 1 && files[&(label.id, label.upload)].len() <= 1;
        let is_among_canvas = !sure.is_empty() && label.id.len() > 1 && !is_date(label);
        agrees && (sure.contains(label.id) || is_among_canvas)
    };
    let both = entries.iter().zip(shaped);
    both.map(|(entry, shaped)| moodle(entry).or(shaped.filter(is_credible)))
        .collect()
}

/// The label of an entry that is judged by itself.
pub fn label(entry: &str) -> Option<Label<'_>> {
    moodle(entry).or_else(|| canvas(entry).filter(is_surely_canvas))
}

/// A file's name without what a course system put before it.
pub fn students_own_name(entry: &str) -> &str {
    match label(entry).map(|label| label.holds) {
        Some(Holds::File(file)) => file,
        _ => entry,
    }
}

fn is_surely_canvas(label: &Label) -> bool {
    let has_real_ids = label.upload >= 100 && !is_date(label);
    match label.holds {
        Holds::File(file) => label.late || has_real_ids || ending(file) == "rs",
        Holds::NoFile(_) => true,
    }
}

/// As in `sam_2026_10_15_hw.zip`, `sam_2026_1015_hw.zip` and `sam_20261015_1422_hw.zip`.
fn is_date(label: &Label) -> bool {
    match label.id.parse::<u64>() {
        Ok(2000..=2099) => label.upload <= 1231,
        Ok(20_000_101..=20_991_231) => label.upload <= 235_959,
        _ => false,
    }
}

fn canvas(entry: &str) -> Option<Label<'_>> {
    let label = |id, name, late, rest| {
        let (upload, holds) = canvas_upload(rest)?;
        let system = CourseSystem::Canvas;
        Some(Label {
            system,
            id,
            name,
            late,
            upload,
            holds,
        })
    };
    let unmarked = entry.strip_prefix("LATE_").unwrap_or(entry);
    if let Some((id, rest)) = unmarked
        .strip_prefix("anon_")
        .and_then(|s| s.split_once('_'))
    {
        let name = &unmarked[.."anon_".len() + id.len()];
        let is_id = !id.is_empty() && id != "LATE" && id.chars().all(char::is_alphanumeric);
        if let Some(label) = label(id, name, unmarked != entry, rest).filter(|_| is_id) {
            return Some(label);
        }
    }
    // The first pair of numbers counts: the student's file name may hold another.
    entry.match_indices('_').find_map(|(at, _)| {
        let (id, rest) = entry[at + 1..].split_once('_')?;
        let marked = &entry[..at];
        let name = marked
            .strip_suffix("_LATE")
            .or(marked.strip_suffix("_late"));
        let (name, late) = (name.unwrap_or(marked), name.is_some());
        let is_name = !name.contains(|c: char| c.is_ascii_uppercase() || matches!(c, ' ' | '.'));
        label(id, name, late, rest).filter(|_| is_name && is_id(id))
    })
}

fn canvas_upload(rest: &str) -> Option<(u64, Holds<'_>)> {
    match rest {
        "text.html" => Some((0, TYPED_TEXT)),
        "link.html" => Some((0, Holds::NoFile("a link"))),
        _ => {
            let (upload, file) = rest.split_once('_').filter(|(upload, _)| is_id(upload))?;
            Some((upload.parse().ok()?, Holds::File(file)))
        }
    }
}

fn is_id(word: &str) -> bool {
    is_number(word) && !word.starts_with('0')
}

fn moodle(entry: &str) -> Option<Label<'_>> {
    let (who, what) = entry.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let (plugin, file) = what.split_once('_').unwrap_or((what, ""));
    let holds = match plugin {
        "onlinetext" => TYPED_TEXT,
        "comments" => Holds::NoFile("a comment"),
        _ => Holds::File(file),
    };
    Some(Label {
        system: CourseSystem::Moodle,
        id,
        name,
        late: false,
        upload: 0,
        holds,
    })
}
