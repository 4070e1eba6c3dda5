//! Finding the work on a crate: which folder of a submission is the `src` of which exercise.
//!
//! The handout, the original crate, the contents of `src` and loose uploads all give the same work.

use std::cmp::Reverse;

use itertools::Itertools;

use super::course_folders::is_course_folder;
use super::crate_files::{FileCopy, Pile, SrcFolder, UsedFiles, crate_folder};
use super::findings::Findings;
use super::names::{self, folder_of, shown};
use super::wanted::Wanted;
use crate::course::package::manifest;
use crate::course::{EXERCISES, Exercise};
use crate::files::last_part;
use crate::grading::model::Concern;
use crate::grading::model::file_names::without_archive_endings;

/// Replaces the files of each crate in `findings` with its main file, which carries the others.
pub fn adopt(findings: &mut Findings, wanted: &Wanted) {
    let mut pile = pile_of(findings);
    let (mut used, mut adopted, mut guessed) = (UsedFiles::new(), Vec::new(), Vec::new());
    let mut has_named_work = false;
    for path in folders_in(&pile) {
        let owners = owners_of(&path, &pile, wanted);
        let is_guess = owners.is_empty() && wanted.exercises.len() == 1;
        for (index, exercise, package) in wanted.crates() {
            let is_own = owners.contains(&index) || (is_guess && index == 0);
            let is_in_src = owners.contains(&index) && path.ends_with("/src/");
            if is_course_material(&path, exercise) && !is_in_src {
                continue;
            }
            let folder = SrcFolder {
                path: &path,
                pile: &pile,
                index,
                exercise,
                package,
                stubs: exercise.part_of(&wanted.course.stubs),
                is_own,
            };
            for file in folder.found_files(is_in_src, &mut used) {
                has_named_work |= owners.contains(&index) && index == 0 && file.is_work(wanted);
                match (is_guess, names::crate_root(&file.location.path)) {
                    _ if index >= wanted.exercises.len() => {}
                    (true, Some(_)) if path.ends_with("/src/") => guessed.push(file),
                    _ => adopted.push(file),
                }
            }
        }
        pile.retain(|_, copies| !used.contains_key(copies[0].path()));
    }
    // If only one exercise is wanted, a crate of any name counts for it, unless a crate with the right name has work.
    adopted.extend(guessed.into_iter().filter(|_| !has_named_work));

    let left = pile.values().flatten().map(|copy| copy.path().to_string());
    let left = Vec::from_iter(left.filter(|it| names::crate_root(it).is_some()));
    (findings.files).retain(|it| !used.contains_key(&it.location.path));
    findings.files.extend(adopted);
    for strays in [&mut findings.near_misses, &mut findings.stray_items] {
        strays.retain(|(_, at)| !used.get(&at.path).is_some_and(|&is_built| is_built));
    }
    for (index, exercise, _) in wanted.crates() {
        let found = || findings.files.iter();
        let is_stray = |root: &&String| {
            !is_course_material(folder_of(root), exercise)
                && found().all(|it| folder_of(&it.location.path) != folder_of(root))
        };
        if index < wanted.exercises.len()
            && !found().any(|it| it.exercise == index && it.is_work(wanted))
            && let Some(root) = left.iter().find(is_stray)
        {
            let (file, path) = (exercise.shown_file(), shown(root));
            (findings.concerns).insert(Concern::CrateNotGraded { file, path });
        }
    }
}

/// All the text files that a crate may take, with the later uploads of each last.
fn pile_of(findings: &Findings) -> Pile<'_> {
    let others = findings
        .crate_files
        .iter()
        .map(|(location, text)| FileCopy {
            location,
            text,
            named: None,
        });
    let named = findings.files.iter().filter_map(|file| {
        Some(FileCopy {
            location: &file.location,
            text: file.text()?,
            named: Some((file.exercise, file.name_match)),
        })
    });
    let age = |copy: &FileCopy| (copy.location.upload, Reverse(copy.path().len()));
    let mut pile = Pile::new();
    for copy in others.chain(named).sorted_by_key(age) {
        pile.entry(own_path(copy.path())).or_default().push(copy);
    }
    pile
}

/// The folders that may be a crate's `src`, from the outermost.
fn folders_in(pile: &Pile) -> Vec<String> {
    let mut folders = Vec::new();
    for path in pile.keys().filter(|it| it.to_lowercase().contains(".rs")) {
        folders.push(folder_of(path).to_string());
        folders.extend((path.rsplit_once("/src/")).map(|(top, _)| format!("{top}/src/")));
    }
    folders.sort_by_cached_key(|it| (it.matches('/').count(), it.clone()));
    folders.dedup();
    folders
}

/// The indices of the exercises whose crate `folder` belongs to. The best sign is a crate's folder with the exercise's
/// name. Next comes the package's name, and last a file that only one starter has.
fn owners_of(folder: &str, pile: &Pile, wanted: &Wanted) -> Vec<usize> {
    let top = crate_folder(folder);
    // The first part of a path is the student's name.
    let folder_name = top.split_terminator('/').skip(1).last();
    let folder_name = folder_name.map(without_archive_endings);
    let manifest = pile.get(&format!("{top}{}", manifest::FILE));
    let own_name = manifest.and_then(|copies| package_name(copies.last()?.text));
    let is_same = |name: Option<&str>, wanted: Option<&str>| {
        name.is_some() && name.map(comparable) == wanted.map(comparable)
    };
    let is_telling = |exercise: &Exercise, file: &str| {
        let has_it = |other| (wanted.stubs(other)).any(|(it, _)| last_part(it) == last_part(file));
        pile.contains_key(&format!("{folder}{file}"))
            && file != exercise.file
            && names::crate_root(file).is_none()
            && wanted.whole_course.iter().filter(|it| has_it(it)).count() == 1
    };
    let ranked = wanted.crates().filter_map(|(index, exercise, package)| {
        let (name, crate_name) = (Some(&*exercise.name), package.name());
        let signs = [
            is_same(folder_name, name),
            is_same(own_name, name)
                || is_same(own_name, crate_name)
                || is_same(folder_name, crate_name),
            (wanted.stubs(exercise)).any(|(file, _)| is_telling(exercise, file)),
        ];
        Some((signs.iter().position(|&is_seen| is_seen)?, index))
    });
    let best = ranked.min_set_by_key(|&(rank, _)| rank);
    best.into_iter().map(|(_, index)| index).collect()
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
