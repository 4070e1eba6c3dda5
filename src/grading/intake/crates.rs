//! Finding the work on a crate: which folder of a submission is the `src` of which exercise.
//!
//! The handout, the original crate, the contents of `src` and loose uploads all give the same work.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::course_folders::is_course_folder;
use super::crate_files::{FileCopy, Pile, SrcFolder, UsedFiles, crate_folder};
use super::findings::{Findings, FoundSource};
use super::names::{self, folder_of, last_part, shown};
use super::wanted::Wanted;
use crate::course::package::{Package, manifest};
use crate::course::{EXERCISES, Exercise};
use crate::grading::model::Concern;
use crate::grading::model::file_names::without_archive_endings;

/// Replaces the files of each crate in `findings` with its main file, which carries the others.
pub fn adopt(findings: &mut Findings, wanted: &Wanted) {
    let whole_course = wanted.whole_course().into_iter().enumerate();
    let crates = whole_course.filter_map(|(index, exercise)| {
        Some((index, exercise, *wanted.packages.get(&*exercise.name)?))
    });
    let crates = Vec::from_iter(crates);
    let mut pile = pile_of(findings);
    let (mut used, mut adopted, mut guessed) = (UsedFiles::default(), Vec::new(), Vec::new());
    let mut has_named_work = false;
    for path in folders_in(&pile) {
        let owners = owners_of(&path, &pile, &crates, wanted);
        let is_guess = owners.is_empty() && wanted.exercises.len() == 1;
        for &(index, exercise, package) in &crates {
            let is_own = owners.contains(&index) || (is_guess && index == 0);
            let is_in_src = owners.contains(&index) && path.ends_with("/src/");
            if is_course_material(&path, exercise) && !is_in_src {
                continue;
            }
            let stubs = exercise.part_of(wanted.stubs);
            let folder = SrcFolder {
                path: &path,
                pile: &pile,
                exercise,
                package,
                stubs,
                is_own,
            };
            for file in folder.found_files(index, is_in_src, &mut used) {
                has_named_work |= owners.contains(&index) && index == 0 && file.is_work(wanted);
                match (is_guess, names::crate_root(&file.location.path)) {
                    _ if index >= wanted.exercises.len() => {}
                    (true, Some(_)) if path.ends_with("/src/") => guessed.push(file),
                    _ => adopted.push(file),
                }
            }
        }
        pile.retain(|_, copies| !used.taken.contains(&copies[0].location.path));
    }
    // If only one exercise is wanted, a crate of any name counts for it, unless a crate with the right name has work.
    adopted.extend(guessed.into_iter().filter(|_| !has_named_work));

    let left = pile.values().flatten().map(|copy| &copy.location.path);
    let left = Vec::from_iter(left.filter(|it| names::crate_root(it).is_some()).cloned());
    findings
        .files
        .retain(|it| !used.taken.contains(&it.location.path));
    findings.files.extend(adopted);
    (findings.near_misses).retain(|(_, at)| !used.built.contains(&at.path));
    (findings.stray_items).retain(|(_, at)| !used.built.contains(&at.path));
    for &(index, exercise, _) in crates
        .iter()
        .filter(|(index, ..)| *index < wanted.exercises.len())
    {
        let found = || findings.files.iter();
        let is_stray = |root: &&String| {
            !is_course_material(folder_of(root), exercise)
                && found().all(|it| folder_of(&it.location.path) != folder_of(root))
        };
        if !found().any(|it| it.exercise == index && it.is_work(wanted))
            && let Some(root) = left.iter().find(is_stray)
        {
            let (file, path) = (exercise.shown_file(), shown(root));
            findings
                .concerns
                .insert(Concern::CrateNotGraded { file, path });
        }
    }
}

/// All the text files that a crate may take, with the later uploads of each last.
fn pile_of(findings: &Findings) -> Pile<'_> {
    let named = findings.files.iter().filter_map(|file| match &file.source {
        FoundSource::Text(text) => {
            Some((&file.location, text, Some((file.exercise, file.name_match))))
        }
        _ => None,
    });
    let others = findings
        .crate_files
        .iter()
        .map(|(location, text)| (location, text, None));
    let mut all = Vec::from_iter(others.chain(named));
    all.sort_by_key(|(location, ..)| (location.upload, Reverse(location.path.len())));
    let mut pile = Pile::new();
    for (location, text, named) in all {
        pile.entry(own_path(&location.path))
            .or_default()
            .push(FileCopy {
                location,
                text,
                named,
            });
    }
    pile
}

/// The folders that may be a crate's `src`, from the outermost.
fn folders_in(pile: &Pile) -> Vec<String> {
    let mut folders = BTreeSet::new();
    for path in pile.keys().filter(|it| it.to_lowercase().contains(".rs")) {
        let src = path.rfind("/src/").map(|at| &path[..at + "/src/".len()]);
        folders.extend([src, Some(folder_of(path))].into_iter().flatten());
    }
    let mut folders = Vec::from_iter(folders.into_iter().map(String::from));
    folders.sort_by_key(|it| it.matches('/').count());
    folders
}

/// The indices of the exercises whose crate `folder` belongs to. The best sign is a crate's folder with the exercise's
/// name. Next comes the package's name, and last a file that only one starter has.
fn owners_of(
    folder: &str,
    pile: &Pile,
    crates: &[(usize, &Exercise, &Package)],
    wanted: &Wanted,
) -> Vec<usize> {
    let top = crate_folder(folder);
    // The first part of a path is the student's name.
    let folder_name = top
        .split_terminator('/')
        .skip(1)
        .last()
        .map(without_archive_endings);
    let manifest = pile
        .get(&format!("{top}{}", manifest::FILE))
        .and_then(|it| it.last());
    let own_name = manifest.and_then(|it| package_name(it.text));
    let is_same = |name: Option<&str>, wanted: Option<&str>| {
        name.is_some() && name.map(comparable) == wanted.map(comparable)
    };
    let is_telling = |exercise: &Exercise, file: &str| {
        let has_it = |other: &&&Exercise| {
            other
                .files_in(wanted.stubs)
                .any(|(starter, _)| last_part(starter) == last_part(file))
        };
        pile.contains_key(&format!("{folder}{file}"))
            && file != exercise.file
            && names::crate_root(file).is_none()
            && wanted
                .exercises
                .iter()
                .chain(&wanted.ungraded)
                .filter(has_it)
                .count()
                == 1
    };
    let ranked = crates.iter().filter_map(|&(index, exercise, package)| {
        let (name, crate_name) = (Some(&*exercise.name), package.name());
        let signs = [
            is_same(folder_name, name),
            is_same(own_name, name)
                || is_same(own_name, crate_name)
                || is_same(folder_name, crate_name),
            exercise
                .files_in(wanted.stubs)
                .any(|(file, _)| is_telling(exercise, file)),
        ];
        Some((signs.iter().position(|&is_seen| is_seen)?, index))
    });
    let ranked = Vec::from_iter(ranked);
    let best = ranked.iter().map(|&(rank, _)| rank).min();
    ranked
        .iter()
        .filter(|&&(rank, _)| Some(rank) == best)
        .map(|&(_, index)| index)
        .collect()
}

/// `path` without what a course system or a file manager adds to a name. A program's or a data file's
/// name may really end in `-2`.
fn own_path(path: &str) -> String {
    let is_code = path.to_lowercase().ends_with(".rs") || path.ends_with(".toml");
    let name = match names::crate_root(path) {
        _ if !is_code || folder_of(path).ends_with("/bin/") => return path.into(),
        Some(kind) => format!("{kind}.rs"),
        None => names::original_name(path),
    };
    folder_of(path).to_string() + &name
}

/// Whether `folder` is the `src` of the course's shared library, or lies in one of the course's own folders.
fn is_course_material(folder: &str, exercise: &Exercise) -> bool {
    let mut folders = crate_folder(folder).split_terminator('/').skip(1);
    let last = folders.clone().last();
    last == Some(EXERCISES)
        || folders.any(|it| it != "src" && it != exercise.name && is_course_folder(it))
}

/// A crate's name without letter case, `-` and `_`.
fn comparable(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}

/// The name that a `Cargo.toml` gives. It is searched line by line, as the file need not be valid TOML.
fn package_name(manifest: &str) -> Option<&str> {
    let mut pairs = manifest.lines().filter_map(|line| line.split_once('='));
    let (_, name) = pairs.find(|(key, _)| key.trim() == "name")?;
    name.split(['"', '\'']).nth(1)
}
