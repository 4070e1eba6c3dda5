//! What can be told from a file's name.

use std::collections::BTreeSet;

use crate::course::{Exercise, STATE_FOLDER, package};
use crate::files::last_part;
use crate::grading::lms;
use crate::grading::model::file_names::{ending, is_copy_word, without_archive_endings, words};
use crate::grading::model::names::is_number;
use crate::text;

const CLUTTER: [&str; 3] = ["target", "thumbs.db", "desktop.ini"];
/// Folders that tools fill, some with copies of students' files. Nobody has such a name.
const TOOL_FOLDERS: [&str; 9] = [
    "__macosx",
    "node_modules",
    ".git",
    ".jj",
    ".cargo",
    ".history",
    ".idea",
    ".vscode",
    STATE_FOLDER,
];

/// How many examples a message gives.
pub const EXAMPLES_SHOWN: usize = 3;

/// A path from an archive, with `/` between its parts, and without any `.` or `..`. It is only ever compared and shown.
pub fn clean_path(path: &str) -> String {
    let is_name = |part: &&str| !matches!(*part, "" | "." | "..");
    Vec::from_iter(path.split(['/', '\\']).filter(is_name)).join("/")
}

/// The folder of the file at `path`, ending with `/`. It is empty if the path has no folder.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

/// A name or path as part of a one-line message.
pub fn shown(name: &str) -> String {
    text::printable(name).replace('\n', "\\n")
}

/// The first few of `items`, and how many more there are.
pub fn some_of(items: &BTreeSet<String>, separator: &str) -> String {
    let first: Vec<_> = items.iter().take(EXAMPLES_SHOWN).cloned().collect();
    let first = first.join(separator);
    match items.len().saturating_sub(EXAMPLES_SHOWN) {
        0 => first,
        more => format!("{first}{separator}and {more} more"),
    }
}

pub fn is_tool_folder(name: &str) -> bool {
    TOOL_FOLDERS.contains(&name.to_lowercase().as_str())
}

/// Whether this is named like something that a tool left. Inside a submission it is never searched,
/// but at the top of a download it may be a student's name.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || package::is_like_a_backup(name)
        || is_tool_folder(name)
        || CLUTTER.contains(&name.to_lowercase().as_str())
}

/// Like [`is_clutter`], but false for a name that a course system gave. Such a name may look like clutter, as
/// `. Sam_11_assignsubmission_file` does.
pub fn is_clutter_and_no_student(name: &str) -> bool {
    is_clutter(name) && lms::read_name(name).is_none()
}

pub fn has_archive_ending(name: &str) -> bool {
    without_archive_endings(name) != name
}

/// How well a file's name matches that of an exercise, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    /// `coin.pdf`, `coin.txt`, `coin.rs.bak`
    NotSource,
    /// `coin_final.rs`, `sam-coin.rs`, `cion.rs`
    Loose,
    /// `Coin.RS`, `coin (1).rs`, `coin.rs.txt`
    Renamed,
    Exact,
}

/// The index of the exercise that a file's name stands for, and how well the name matches.
pub fn exercise_named(name: &str, exercises: &[&Exercise]) -> Option<(usize, NameMatch)> {
    let name = lms::students_own_name(name);
    if is_clutter(name) {
        // A backup is never graded, but a person should know if it is the only copy.
        let original = name
            .strip_suffix('~')
            .or(name.rsplit_once('.').map(|(stem, _)| stem))?;
        let index = exercises
            .iter()
            .position(|it| it.short_file() == original)?;
        return Some((index, NameMatch::NotSource));
    }
    // The longer name wins, as `fast_till_model` contains `till_model`.
    let rank = |(index, exercise): (usize, &&Exercise)| {
        Some((name_match(name, exercise)?, exercise.name.len(), index))
    };
    let (name_match, _, index) = exercises.iter().enumerate().filter_map(rank).max()?;
    Some((index, name_match))
}

/// `lib` or `main`, if the file at `path` is named like the root of such a crate.
pub fn crate_root(path: &str) -> Option<&'static str> {
    let name = lms::students_own_name(last_part(path)).to_lowercase();
    let words = words(name.strip_suffix(".rs")?);
    let (first, rest) = words.split_first()?;
    let kind = ["lib", "main"].into_iter().find(|it| it == first);
    kind.filter(|_| rest.iter().all(|word| is_copy_word(word)))
}

/// Whether a crate's exercise may need the file at `path`.
pub fn may_be_in_a_crate(path: &str) -> bool {
    ending(path) == "rs" || path.contains("/src/") || original_name(path) == "Cargo.toml"
}

/// The name of the file at `path`, without what a course system adds, or the `-1` or ` (1)` of a copy.
pub fn original_name(path: &str) -> String {
    let name = lms::students_own_name(last_part(path));
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    match stem.split_once(['-', ' ', '(']) {
        Some((first, rest)) if words(&rest.to_lowercase()).into_iter().all(is_copy_word) => {
            format!("{first}{ending}")
        }
        _ => name.into(),
    }
}

fn name_match(name: &str, exercise: &Exercise) -> Option<NameMatch> {
    if name == exercise.short_file() {
        return Some(NameMatch::Exact);
    }
    let name = name.to_lowercase();
    let dot = name.find(".rs").or(name.find('.'));
    let (stem, endings) = name.split_at(dot.unwrap_or(name.len()));
    let mut endings = words(endings).into_iter();
    let is_source = endings.next() == Some("rs")
        && endings.all(|word| is_copy_word(word) || matches!(word, "rs" | "txt" | "gz"));

    let key = words(&exercise.name.to_lowercase()).concat();
    let stem = words(stem);
    let Some(added) = words_around(&stem, &key) else {
        let is_typo =
            strsim::osa_distance(&stem.concat(), &key) == 1 && crate_root(&name).is_none();
        return (is_source && is_typo).then_some(NameMatch::Loose);
    };
    match (is_source, added.iter().all(|word| is_copy_word(word))) {
        (true, true) => Some(NameMatch::Renamed),
        (false, true) => Some(NameMatch::NotSource),
        (true, false) if !added.iter().any(|word| word.starts_with("test")) => {
            Some(NameMatch::Loose)
        }
        _ => None,
    }
}

/// The words that are left when those that spell `key` are taken out.
fn words_around<'a>(words: &[&'a str], key: &str) -> Option<Vec<&'a str>> {
    for start in 0..words.len() {
        let mut rest = key;
        for (end, word) in words.iter().enumerate().skip(start) {
            match word.strip_prefix(rest) {
                Some("") => return Some([&words[..start], &words[end + 1..]].concat()),
                // `coin2` is only a loose match for `coin`: no file manager names a copy so.
                Some(number) if is_number(number) => return Some(words.to_vec()),
                _ => {}
            }
            let Some(shorter) = rest.strip_prefix(word) else {
                break;
            };
            rest = shorter;
        }
    }
    None
}
