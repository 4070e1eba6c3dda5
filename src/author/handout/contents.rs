//! Putting a handout together: the chosen files, and those that are written for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::request::Request;
use super::selection::select;
use super::{readme, workflow};
use crate::author::package_check;
use crate::course::editions::StartingStubs;
use crate::course::handout::PublicManifest;
use crate::course::handout::record::{self, Record};
use crate::course::workspace::{self, LOCK, Lock};
use crate::course::{BinaryTree, SCRATCH, STUBS, Tree, package};
use crate::course::{EXERCISES, Exercise, MANIFEST, SOLUTIONS, TEST_ROOT};
use crate::explain::diagnosis::{self, Signatures};
use crate::runner::package_rules::RuleList;
use crate::source::modules;
use crate::{files, text};

/// The files that are copied into a handout as they are, if the course has them.
const COPIED_FILES: [&str; 8] = [
    LOCK,
    "LICENSE",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "docs/students.md",
    "docs/commands.md",
    "docs/rules.md",
    "docs/java-names.md",
];
/// The picture in the student's guide, which is copied in the same way.
const PICTURE: &str = "docs/images/watch.png";

/// The record of a handout, and all its other files.
pub fn put_together(request: &Request) -> Result<(Record, BinaryTree, Lock)> {
    let (course_files, exercises) = (request.course_files, &request.exercises);
    let course = &course_files.course;
    let (mut tree, data) = select(course_files, exercises)?;
    let mut data = with_originals(data);
    let rules = add_rule_lists(request, &mut data)?;
    let mut paths = tree.keys().chain(data.keys());
    if let Some(path) = paths.find(|path| !record::is_in_a_handout(path)) {
        bail!("{path} has a name that not every system allows. Rename it.");
    }
    if exercises.len() < course.exercises.len() {
        tree.entry(TEST_ROOT.into()).and_modify(allow_unused);
    }
    for path in COPIED_FILES {
        let file = course.root.join(path);
        if file.exists() {
            tree.insert(path.into(), files::read_text(&file)?);
        }
    }
    let picture = files::if_present(files::read(&course.root.join(PICTURE)))?;
    data.extend(picture.map(|bytes| (PICTURE.into(), bytes)));
    let mut signatures = Signatures::load(&course.root)?;
    signatures.mistakes.retain(|it| request.has(&it.exercise));
    let readme = readme::readme(request, &tree)?;
    tree.extend(workspace::cargo_files(course_files, exercises)?);
    tree.extend(workspace::top_files(course_files, true)?);
    let generated = [
        (MANIFEST, manifest(request, &tree, &data, &rules)?),
        (diagnosis::FILE, signatures.to_json()?),
        ("README.md", readme),
        (record::WORKFLOW, workflow::workflow(request)?),
    ];
    tree.extend(generated.map(|(path, text)| (path.to_string(), text)));
    let mut tree = with_originals(tree);
    let lock = workspace::trim_lock(&mut tree)?;
    let assignment_files = assignment_files(request)?;
    let time = last_change(&course.root);
    let scratch = tree.contains_key(SCRATCH).then(|| SCRATCH.into());
    let record = Record {
        format: record::FORMAT,
        course: course.title.clone(),
        is_whole: request.assignment.is_none(),
        work: request.stubs().into_keys().chain(scratch).collect(),
        revised: (assignment_files.keys().map(|name| (name.clone(), time))).collect(),
        assignment_files,
        modules: modules::declarations(&tree),
        files: record::fingerprints(&tree),
        data: record::fingerprints(&data),
        is_correction: false,
        origin: StartingStubs::of(exercises.iter().copied(), &course_files.stubs),
    };
    data.extend(tree.into_iter().map(|(path, text)| (path, text.into())));
    Ok((record, data, lock))
}

/// Adds each package's list of visible rules to `data`, as students have no reference to work it out from. Returns
/// the names of those rules.
fn add_rule_lists(request: &Request, data: &mut BinaryTree) -> Result<Vec<String>> {
    let (mut names, mut packages) = (Vec::new(), request.exercises.clone());
    packages.retain(|it| it.own_crate().is_some());
    if !packages.is_empty() {
        let tools = request.tools(request.course_files.clone())?;
        for exercise in packages {
            package_check::refuse_untold_needs(&tools, exercise)?;
            let mut list = RuleList::of(&tools, exercise)?;
            list.rules.retain(|it| !package::is_hidden(&it.file));
            let json = list.to_json()?;
            data.extend(rule_list_path(exercise).map(|path| (path, json.into())));
            names.extend(list.rules.into_iter().map(|it| it.name));
        }
    }
    Ok(names)
}

fn rule_list_path(exercise: &Exercise) -> Option<String> {
    let name = exercise.own_crate()?;
    Some(format!("{STUBS}/{name}/{}", package::RULES))
}

/// When the course at `root` was last changed, for [`Record::revised`]. The present time is not used, so that an
/// unchanged course always gives the same handout. Folders count too, as only their times show that a file was
/// removed.
fn last_change(root: &Path) -> u64 {
    let sources = [MANIFEST, "Cargo.toml", LOCK, SOLUTIONS, "tests", "docs"].into_iter();
    let entries = sources.flat_map(|it| {
        let entries = WalkDir::new(root.join(it)).follow_links(true).into_iter();
        entries.filter_entry(|entry| entry.file_name() != "target")
    });
    let times = entries.filter_map(|entry| entry.ok()?.metadata().ok()?.modified().ok());
    // A time from a wrong clock would make every later handout look older.
    let latest = times.filter(|time| time.elapsed().is_ok()).max();
    let since_1970 = latest.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since_1970.map_or(0, |time| time.as_millis() as u64)
}

/// Adds the untouched copy of each file of the students' crate.
fn with_originals<T: Clone>(mut tree: BTreeMap<String, T>) -> BTreeMap<String, T> {
    let copies = tree.clone().into_iter();
    tree.extend(copies.filter_map(|(path, text)| Some((record::original_path(&path)?, text))));
    tree
}

/// The value of [`Record::assignment_files`].
fn assignment_files(request: &Request) -> Result<BTreeMap<String, BTreeSet<String>>> {
    let course = &request.course_files.course;
    let mut members = BTreeMap::new();
    for name in course.assignments.iter().map(|it| it.name.as_str()) {
        members.insert(name, course.handed_out(Some(name))?);
    }
    let mut unassigned = Vec::from_iter(&course.exercises);
    unassigned.retain(|Exercise { name, practice, .. }| match practice {
        true => members.values().flatten().all(|it| it.name != *name),
        false => course.assignments.iter().all(|it| !it.contains(name)),
    });
    members.insert("", unassigned);
    members.retain(|name, all| !all.is_empty() && request.covers(name));
    let files_of = |(name, exercises): (&str, Vec<&Exercise>)| {
        let exercises = course.with_bases(&exercises);
        let (tree, data) = select(request.course_files, &exercises)?;
        let mut paths = BTreeSet::from_iter(with_originals(tree).into_keys());
        paths.extend(with_originals(data).into_keys());
        paths.extend(exercises.into_iter().filter_map(rule_list_path));
        Ok((name.to_string(), paths))
    };
    members.into_iter().map(files_of).collect()
}

fn allow_unused(test_root: &mut String) {
    let docs = test_root.split_inclusive('\n');
    let docs = docs.take_while(|line| line.starts_with("//!"));
    let allowance = "\n// Some of what the tests share is for other assignments.\n\
                     #![allow(dead_code, unused_macros)]\n";
    test_root.insert_str(docs.map(str::len).sum(), allowance);
}

/// The handout's `course.toml`. It keeps the settings of a rule only if students can see that rule. `rules`
/// are the visible rules of the packages.
fn manifest(request: &Request, tree: &Tree, data: &BinaryTree, rules: &[String]) -> Result<String> {
    let source = files::read_text(&request.course_files.course.root.join(MANIFEST))?;
    let mut manifest = PublicManifest::read(&source)?;
    for (name, package) in &request.course_files.packages {
        let is_out = |path: &&String| data.contains_key(&format!("{EXERCISES}/{name}/{path}"));
        let files = package.files.keys().filter(is_out);
        let files = files.filter(|it| !package.is_test_code(it));
        let given = files.filter_map(|it| it.strip_prefix("src/"));
        manifest.set_given(name, given.collect());
    }
    manifest.assignments.retain(|name| request.covers(name));
    manifest.exercises.retain(|name| request.has(name));
    manifest.retain_rules(|rule| {
        let function = rule.rsplit("::").next().unwrap_or(rule);
        let mut tests = tree.iter().filter(|(path, _)| path.contains("tests/"));
        rules.iter().any(|it| it == rule)
            || tests.any(|(_, source)| text::after_word(source, function).next().is_some())
    });
    manifest.into_toml()
}
