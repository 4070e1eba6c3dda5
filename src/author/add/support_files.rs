//! Choosing the files outside `src` that go into the course: the tests, the build script and their data.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::manifest::Manifest;
use crate::author::mentions::Mentions;
use crate::course::BinaryTree;
use crate::course::package::{self, manifest};
use crate::text;

/// Adds to `files` the tests and the build script of the crate in `folder`, and any data whose name or top folder is in
/// a string of the code. If `starter` is the folder of a whole starter crate, its files outside `src` are added too.
///
/// Returns the starter's files and folders that belong in the exercise's `hand_out`.
pub fn copy(
    folder: &Path,
    starter: Option<&Path>,
    manifest: &mut Manifest,
    files: &mut BinaryTree,
) -> Result<Vec<String>> {
    let script = manifest::table_at(&mut manifest.table, &["package"]).get("build");
    let script = script.and_then(|it| it.as_str()).unwrap_or("build.rs");
    let script = script.trim_start_matches("./").to_string();
    let tests = manifest.test_paths();
    let code_places = BTreeSet::from_iter(tests.chain(["tests", "build", &script]).map(top_of));

    let mut hand_out = Vec::new();
    if let Some(starter) = starter {
        let starter_files = package::read_files(starter, is_support_file)?;
        hand_out = places_to_hand_out(folder, &starter_files, &code_places)?;
        files.extend(starter_files);
    }
    let is_with_code = |path: &str| is_support_file(path) && code_places.contains(&top_of(path));
    files.extend(package::read_files(folder, is_with_code)?);
    let named = names_in(files);
    let is_data = |path: &str| {
        is_support_file(path) && !path.ends_with(".rs") && named.contains(&top_of(path))
    };
    files.extend(package::read_files(folder, is_data)?);

    let script_source = text::decode(files.get(&script).map_or(&[], Vec::as_slice));
    let compiles_src = |line: &str| {
        line.contains("src/") && (line.contains("include!") || line.contains("#[path"))
    };
    ensure!(
        !script_source.lines().any(compiles_src),
        "{} compiles a file of src, so a student's code would run as the build script. Let it do without.",
        folder.join(script).display()
    );
    if starter.is_none() {
        let is_other_target =
            |path: &str| ["benches", "examples"].contains(&&*top_of(path)) && path.ends_with(".rs");
        manifest.drop_other_targets(&package::read_files(folder, is_other_target)?, files);
    }
    Ok(hand_out)
}

/// A note that names the support files in `folder` which are not among the `copied`, if there are any.
pub fn note_on_the_rest(folder: &Path, copied: &BinaryTree) -> Result<Option<String>> {
    let mut left = package::list_files(folder)?;
    left.retain(|path| is_support_file(path) && !copied.contains_key(path));
    let left = BTreeSet::from_iter(left.iter().filter_map(|it| it.split_inclusive('/').next()));
    let left = left.iter().join(", ");
    let note = format!("Not copied: {left}. Instructions for students go in docs/lessons.");
    Ok((!left.is_empty()).then_some(note))
}

/// The files and folders at the top of a starter that students should get. Left out are the `code_places`, any with a
/// private name, and a file that only hidden code of the crate in `folder` may open.
fn places_to_hand_out(
    folder: &Path,
    starter_files: &BinaryTree,
    code_places: &BTreeSet<String>,
) -> Result<Vec<String>> {
    let (mut hidden, mut others) = (Mentions::default(), Mentions::default());
    for (path, source) in package::read_files(folder, |it| it.ends_with(".rs"))? {
        let side = match package::is_hidden(&path) {
            true => &mut hidden,
            false => &mut others,
        };
        side.add_code(&text::decode(&source));
    }
    let is_for_hidden_tests = |place: &String| {
        starter_files.contains_key(place) && hidden.covers(place) && !others.covers(place)
    };
    let mut places = BTreeSet::from_iter(starter_files.keys().map(|it| top_of(it)));
    places
        .retain(|it| !code_places.contains(it) && !may_be_private(it) && !is_for_hidden_tests(it));
    Ok(places.into_iter().collect())
}

/// Whether `path` is outside `src`, and is neither cargo's nor another tool's.
fn is_support_file(path: &str) -> bool {
    !path.starts_with("src/") && !path.starts_with("Cargo.") && !path.starts_with('.')
}

/// The first part of `path`, which is a file or a folder at the top of the crate.
fn top_of(path: &str) -> String {
    let mut parts = path.trim_start_matches("./").split('/');
    parts.next().unwrap_or("").to_string()
}

/// Whether a starter's file or folder is named like something that is not for students.
pub fn may_be_private(name: &str) -> bool {
    const WORDS: [&str; 7] = [
        "hidden", "answer", "solution", "grading", "rubric", "private", "secret",
    ];
    let name = name.to_lowercase();
    WORDS.iter().any(|word| name.contains(word)) || package::is_like_a_backup(&name)
}

/// The parts of each string in the code, and of each argument of a case, that could name a file.
fn names_in(files: &BinaryTree) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (path, bytes) in files {
        let (strings, separators) = match path.rsplit('.').next() {
            Some("rs") => (package::strings_in(&text::decode(bytes)), &['/'][..]),
            Some("args") => (vec![text::decode(bytes)], &['/', ' ', '\n', '"', '\''][..]),
            _ => continue,
        };
        let parts = strings.iter().flat_map(|it| it.split(separators));
        names.extend(parts.map(String::from));
    }
    names
}
