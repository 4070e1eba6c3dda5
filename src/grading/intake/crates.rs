//! Finding the work on a package in a crate that was handed in as it is, with `src/lib.rs` or `src/main.rs`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::course_folders::is_course_folder;
use super::names::{self, NameMatch, shown};
use super::search::{Findings, FoundFile, FoundSource, Origin};
use super::wanted::{Wanted, hash_code};
use crate::course::package::{Package, cargo::Cargo};
use crate::course::rust::{inlining, tokens};
use crate::course::{EXERCISES, Exercise};
use crate::grading::model::Concern;
use crate::grading::model::file_names::without_archive_endings;
use crate::text;

type File<'a> = (&'a Origin, &'a String);

/// The files of a submission that may be parts of a crate, and what has become of them.
#[derive(Default)]
struct Parts<'a> {
    /// By [`own_path`]. Of the copies of a file, the last counts.
    copies: BTreeMap<String, Vec<File<'a>>>,
    used: BTreeSet<String>,
    concerns: BTreeSet<Concern>,
}

/// Adds each crate that is clearly one exercise's to `findings`, as one file with its modules in it.
pub fn adopt(findings: &mut Findings, wanted: &Wanted) {
    let exercises = &wanted.exercises;
    let named = findings.files.iter().filter_map(|file| match &file.source {
        FoundSource::Text(text) => Some((&file.origin, text)),
        _ => None,
    });
    let all = findings.crate_files.iter();
    let mut all = Vec::from_iter(all.map(|(origin, text)| (origin, text)).chain(named));
    all.sort_by_key(|(origin, _)| (origin.upload, Reverse(origin.path.len())));
    let (mut parts, mut adopted) = (Parts::default(), Vec::new());
    for &file in &all {
        parts.copies.entry(own_path(file.0)).or_default().push(file);
    }
    all.retain(|(origin, _)| names::crate_root(&origin.path).is_some());
    let is_work = |file: &FoundFile| match &file.source {
        FoundSource::Text(text) => {
            !wanted.is_untouched(&exercises[file.exercise].name, &hash_code(text))
        }
        FoundSource::NotSource(_) | FoundSource::TooLarge => true,
    };
    let packages = || exercises.iter().enumerate().filter(|it| it.1.is_package);
    for (index, exercise) in packages() {
        let stub = &wanted.stubs[&exercise.name];
        let is_program = tokens::count(stub, &["fn", "main", "("]) > 0;
        let kind = if is_program { "main" } else { "lib" };
        let is_ours = |origin: &Origin| parts.is_named_for(exercise, origin, wanted);
        let is_anothers = |origin: &Origin| {
            let mut packages = wanted.ungraded.iter().filter(|it| it.is_package);
            !is_ours(origin) && packages.any(|it| parts.is_named_for(it, origin, wanted))
        };
        let mut roots = all.clone();
        roots.retain(|(origin, _)| {
            names::crate_root(&origin.path) == Some(kind) && !is_the_courses(origin, exercise)
        });
        let others = Vec::from_iter(roots.extract_if(.., |(origin, _)| is_anothers(origin)));
        // With one exercise, a crate of any name is meant, unless the work is where the handout has it.
        let is_in_place = (findings.files.iter())
            .any(|it| it.origin.path.ends_with(&exercise.work_path()) && is_work(it));
        if exercises.len() > 1 || is_in_place || roots.iter().any(|it| is_ours(it.0)) {
            roots.retain(|(origin, _)| is_ours(origin));
        }
        (parts.used).extend(others.iter().map(|(origin, _)| origin.path.clone()));
        for root in roots {
            let text = parts.join(root, stub);
            if let Some(package) = wanted.packages.get(&*exercise.name) {
                parts.check_for_a_library(root.0, &text, &package.cargo);
                parts.check_given_files(root.0, package);
            }
            adopted.push(FoundFile {
                origin: root.0.clone(),
                exercise: index,
                name_match: NameMatch::Renamed,
                source: FoundSource::Text(text),
            });
        }
        // The exercise's own file may have been split into modules too.
        let given = inlining::declared(stub);
        for file in findings.files.iter().filter(|it| it.exercise == index) {
            if let FoundSource::Text(text) = &file.source
                && !parts.used.contains(&file.origin.path)
                && !is_the_courses(&file.origin, exercise)
                && inlining::declared(text)
                    .iter()
                    .any(|it| !given.contains(it))
            {
                adopted.push(FoundFile {
                    origin: file.origin.clone(),
                    source: FoundSource::Text(parts.join((&file.origin, text), stub)),
                    ..*file
                });
            }
        }
    }
    let found = || findings.files.iter().chain(&adopted);
    let folders = BTreeSet::from_iter(found().map(|it| folder_of(&it.origin)));
    all.retain(|(root, _)| !parts.used.contains(&root.path) && !folders.contains(folder_of(root)));
    let has_work = |index: usize| found().any(|it| it.exercise == index && is_work(it));
    for (_, exercise) in packages().filter(|(index, _)| !has_work(*index)) {
        let stray = all.iter().find(|(root, _)| !is_the_courses(root, exercise));
        parts
            .concerns
            .extend(stray.map(|(root, _)| Concern::CrateNotGraded {
                file: format!("{}.rs", exercise.name),
                path: shown(&root.path),
            }));
    }
    let Parts { used, concerns, .. } = parts;
    findings.concerns = concerns;
    findings.files.retain(|it| !used.contains(&it.origin.path));
    (findings.stray_items).retain(|(_, at)| !used.contains(&at.path));
    findings.files.extend(adopted);
}

impl<'a> Parts<'a> {
    fn file(&self, path: &str) -> Option<File<'a>> {
        self.copies.get(path)?.last().copied()
    }

    fn is_named_for(&self, exercise: &Exercise, root: &Origin, wanted: &Wanted) -> bool {
        let package = wanted.packages.get(&*exercise.name);
        let names = [Some(&exercise.name), package.map(|it| &it.cargo.name)];
        let is_wanted = |name: &str| names.iter().flatten().any(|it| key(it) == key(name));
        let folder = crate_folder(root);
        let manifest = self.file(&format!("{folder}Cargo.toml"));
        let name = manifest.and_then(|(_, text)| package_name(text));
        // The first part of a path is the student's name.
        let mut folders = folder.split_terminator('/').skip(1).last().into_iter();
        name.is_some_and(|it| is_wanted(&it))
            || folders.any(|it| is_wanted(without_archive_endings(it)))
    }

    /// The text of a root with its modules in it, apart from those that come with `stub`.
    fn join(&mut self, (origin, root): File, stub: &str) -> String {
        let given = inlining::declared(stub);
        let text = inlining::inline(root, |module| {
            let paths = inlining::files_of(module).map(|it| format!("{}{it}", folder_of(origin)));
            let copies = paths.iter().find_map(|it| self.copies.get(it));
            let copies = copies.filter(|_| !given.iter().any(|it| it == module))?;
            let ((file, text), others) = copies.split_last()?;
            if self.used.insert(file.path.clone()) && !others.is_empty() {
                let code = hash_code(text);
                let rival = others.iter().find(|(_, other)| hash_code(other) != code);
                self.concerns
                    .extend(rival.map(|(other, _)| Concern::DifferentCopies {
                        file: format!("{module}.rs"),
                        graded: shown(&file.path),
                        others: shown(&other.path),
                    }));
            }
            Some(text.to_string())
        });
        let mut missing = inlining::declared(&text).into_iter();
        self.concerns
            .extend(missing.find(|it| !given.contains(it)).map(|module| {
                let (path, module) = (shown(&origin.path), text::excerpt(&module, 1));
                Concern::ModuleMissing { path, module }
            }));
        self.used.insert(origin.path.clone());
        text
    }

    /// Someone who works in the original crate is never told that given modules must stay as they are.
    fn check_given_files(&mut self, root: &Origin, package: &Package) {
        let cargo = &package.cargo;
        let is_root =
            |path: &str| (cargo.library.iter().chain(&cargo.programs)).any(|it| it.path == path);
        for (path, bytes) in package.files.iter().filter(|it| !is_root(it.0)) {
            if let Some(inside) = path.strip_prefix("src/").filter(|it| it.ends_with(".rs"))
                && let Some((own, text)) = self.file(&format!("{}{inside}", folder_of(root)))
                && hash_code(text) != hash_code(&text::decode(bytes))
            {
                let path = shown(&own.path);
                self.concerns.insert(Concern::GivenFileChanged { path });
            }
        }
    }

    /// A student may have moved part of a program into a `lib.rs`, for which the package has no place.
    fn check_for_a_library(&mut self, root: &Origin, text: &str, cargo: &Cargo) {
        if cargo.library.is_none()
            && let Some((library, _)) = self.file(&format!("{}lib.rs", folder_of(root)))
            && tokens::count(text, &[&cargo.name.replace('-', "_"), ":", ":"]) > 0
        {
            let path = shown(&library.path);
            self.concerns.insert(Concern::LibraryNotGraded { path });
        }
    }
}

/// With its last `/`.
fn folder_of(origin: &Origin) -> &str {
    &origin.path[..origin.path.rfind('/').map_or(0, |at| at + 1)]
}

fn crate_folder(root: &Origin) -> &str {
    let folder = folder_of(root);
    folder.strip_suffix("src/").unwrap_or(folder)
}

fn own_path(origin: &Origin) -> String {
    folder_of(origin).to_string() + &names::original_name(&origin.path)
}

/// Whether it is the root of the course's shared library, or of something else that came with it.
fn is_the_courses(root: &Origin, exercise: &Exercise) -> bool {
    let mut folders = crate_folder(root).split_terminator('/').skip(1);
    let last = folders.clone().last();
    last == Some(EXERCISES)
        || folders.any(|it| it != "src" && it != exercise.name && is_course_folder(it))
}

fn key(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}

/// By the line, as a student's file is never parsed.
fn package_name(manifest: &str) -> Option<String> {
    let mut pairs = manifest.lines().filter_map(|line| line.split_once('='));
    let (_, name) = pairs.find(|(key, _)| key.trim() == "name")?;
    Some(name.split(['"', '\'']).nth(1)?.into())
}
