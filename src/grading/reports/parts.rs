//! Loading saved results, and joining the parts of a class that was split.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::grades;
use crate::files;
use crate::grading::lateness::StudentDeadline;
use crate::grading::result::{FOLDER, SubmissionResult};

pub struct Joined {
    pub results: Vec<SubmissionResult>,
    pub warnings: Vec<String>,
}

struct Saved {
    path: PathBuf,
    result: SubmissionResult,
}

/// The results in all of `folders`, each student once. With `partial`, parts may be missing.
pub fn join(folders: &[PathBuf], partial: bool) -> Result<Joined> {
    let (mut all, mut warnings) = (Vec::new(), Vec::new());
    let mut empty_parts = BTreeSet::new();
    for folder in folders {
        let saved = load(folder)?;
        let name = folder.display();
        // `grade` writes grades.csv last, even for a part that has no students.
        let grades = files::read_text_up_to(&folder.join(grades::FILE), 64 << 20);
        if saved.is_empty() {
            if !grades.is_ok_and(|grades| grades.lines().count() == 1) {
                bail!(
                    "{name} has no {FOLDER}/*.json. Name the folder that `patience grade --out` \
                     wrote."
                );
            }
            empty_parts.insert(fs::canonicalize(folder)?);
        } else if grades.is_err() && saved.iter().any(|it| it.result.shard.is_some()) {
            warnings.push(format!(
                "{name} has no {}, so its run may have been cut short, and students may be missing.",
                grades::FILE
            ));
        }
        all.extend(saved);
    }
    check_alike(&all)?;
    match missing_parts(&all, empty_parts.len())? {
        None => all.iter_mut().for_each(|saved| saved.result.shard = None),
        Some(missing) if partial => warnings.push(format!("There are no results of {missing}.")),
        Some(missing) => bail!(
            "there are no results of {missing}. Name the folder of every part, even of one that \
             had no students, or give --partial to report on these alone."
        ),
    }
    let marked = all.iter().filter(|saved| saved.result.status.has_marks());
    if first_difference(marked, |result| result.fingerprints.toolchain.clone()).is_some() {
        warnings.push("These results come from different versions of the compiler.".into());
    }
    let results = each_student_once(all)?;
    Ok(Joined { results, warnings })
}

fn load(folder: &Path) -> Result<Vec<Saved>> {
    if !folder.is_dir() {
        let name = folder.display();
        bail!("{name} is not a folder. Name the folder that `patience grade --out` wrote.");
    }
    let folder = folder.join(FOLDER);
    let names = files::list(&folder)?.into_iter();
    let names = names.filter(|name| name.ends_with(".json") && !name.contains('/'));
    let load = |path: PathBuf| SubmissionResult::load(&path).map(|result| Saved { path, result });
    names.map(|name| load(folder.join(name))).collect()
}

/// Marks belong in one table only if they were earned in the same way.
fn check_alike(all: &[Saved]) -> Result<()> {
    let points = |result: &SubmissionResult| -> Vec<_> {
        result
            .exercises
            .iter()
            .map(|it| (it.name.clone(), it.points))
            .collect()
    };
    let deadline = |result: &SubmissionResult| {
        let terms = result.deadline.as_ref().and_then(StudentDeadline::terms);
        terms.map(|it| {
            (
                it.due.clone(),
                it.zone.clone(),
                it.penalty,
                it.extensions_granted,
            )
        })
    };
    let marked = all.iter().filter(|saved| saved.result.status.has_marks());
    let differences = [
        (
            "for different courses",
            first_difference(all, |it| it.course.clone()),
        ),
        (
            "for different assignments",
            first_difference(all, |it| it.assignment.as_deref().map(str::to_lowercase)),
        ),
        (
            "by different tests",
            first_difference(marked, |it| it.fingerprints.tests.clone()),
        ),
        ("with different points", first_difference(all, points)),
        ("with different deadlines", first_difference(all, deadline)),
    ];
    for (how, difference) in differences {
        if let Some([one, other]) = difference.map(|pair| pair.map(Path::display)) {
            bail!(
                "{one} and {other} were graded {how}. Run `patience grade` on every part again, \
                 with the same course and options."
            );
        }
    }
    Ok(())
}

/// Two files whose results differ in `key`.
fn first_difference<'a, Key: PartialEq>(
    all: impl IntoIterator<Item = &'a Saved>,
    key: impl Fn(&SubmissionResult) -> Key,
) -> Option<[&'a Path; 2]> {
    let mut all = all.into_iter();
    let first = all.next()?;
    let expected = key(&first.result);
    let other = all.find(|other| key(&other.result) != expected)?;
    Some([&first.path, &other.path])
}

/// The parts that are absent, in words. A part without students has no result to say which it is,
/// so such parts are counted.
fn missing_parts(all: &[Saved], empty_parts: usize) -> Result<Option<String>> {
    let mut present = BTreeSet::new();
    let mut split: Option<(u32, &Path)> = None;
    for Saved { path, result } in all {
        let Some(shard) = &result.shard else { continue };
        let (part, parts) = part_and_parts(shard).with_context(|| {
            format!(
                "{} is damaged; run `patience grade` again to remake it",
                path.display()
            )
        })?;
        let (expected, first) = *split.get_or_insert((parts, path));
        if parts != expected {
            bail!(
                "{} is from a class split in {expected}, and {} from one split in {parts}. Grade \
                 every part with the same N in --shard K/N.",
                first.display(),
                path.display()
            );
        }
        present.insert(part);
    }
    let parts = split.map_or(0, |(parts, _)| parts);
    let absent = parts as usize - present.len();
    if absent <= empty_parts {
        return Ok(None);
    }
    let names = (1..=parts).filter(|part| !present.contains(part));
    let mut names: Vec<_> = names
        .take(20)
        .map(|part| format!("{part}/{parts}"))
        .collect();
    if absent > names.len() {
        names.push("…".into());
    }
    let noun = if absent == 1 { "part" } else { "parts" };
    let mut words = format!("{noun} {}", names.join(", "));
    if empty_parts > 0 {
        words += &format!(", and only {empty_parts} of those had no students");
    }
    Ok(Some(words))
}

pub(super) fn part_and_parts(shard: &str) -> Option<(u32, u32)> {
    let (part, parts) = shard.split_once('/')?;
    let (part, parts) = (part.parse().ok()?, parts.parse().ok()?);
    (1..=parts).contains(&part).then_some((part, parts))
}

fn each_student_once(all: Vec<Saved>) -> Result<Vec<SubmissionResult>> {
    let mut by_id = BTreeMap::new();
    for mut saved in all {
        match by_id.entry(saved.result.student.id.clone()) {
            Entry::Vacant(entry) => {
                entry.insert(saved);
            }
            Entry::Occupied(entry) => {
                let first = entry.get();
                saved.result.shard.clone_from(&first.result.shard);
                if saved.result != first.result {
                    bail!(
                        "{} and {} are different results of the student {}. Remove the one that \
                         should not count.",
                        first.path.display(),
                        saved.path.display(),
                        entry.key()
                    );
                }
            }
        }
    }
    Ok(by_id.into_values().map(|saved| saved.result).collect())
}
