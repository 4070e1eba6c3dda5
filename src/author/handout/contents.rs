//! Putting a handout together: the chosen files, and those that are written for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::selection::select;
use super::solvable::{self, Progress};
use super::{readme, workflow};
use crate::course::editions::Origin;
use crate::course::handout::PublicManifest;
use crate::course::handout::record::{self, Record};
use crate::course::workspace::{self, LOCK, Lock};
use crate::course::{BinaryTree, SCRATCH, STUBS, Tree, package};
use crate::course::{CourseFiles, EXERCISES, Exercise, MANIFEST, SOLUTIONS, TEST_ROOT};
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
pub fn put_together(
    course_files: &CourseFiles,
    assignment: Option<&str>,
    exercises: &[&Exercise],
    install_from: Option<&str>,
    progress: &Progress,
) -> Result<(Record, BinaryTree, Lock)> {
    let course = &course_files.course;
    let names: Vec<String> = exercises.iter().map(|it| it.name.clone()).collect();
    let (tree, data) = select(course_files, exercises)?;
    let (mut tree, mut data) = (tree, with_originals(data));
    let rules = add_rule_lists(course_files, exercises, &mut data, progress)?;
    if let Some(path) = tree
        .keys()
        .chain(data.keys())
        .find(|path| !record::is_in_a_handout(path))
    {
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
    signatures
        .mistakes
        .retain(|it| names.contains(&it.exercise));
    let readme = readme::readme(course_files, assignment, exercises, &tree, install_from)?;
    tree.extend(workspace::cargo_files(course_files, exercises)?);
    tree.extend(workspace::top_files(course_files, true)?);
    let generated = [
        (
            MANIFEST,
            manifest(course_files, assignment, &names, &tree, &data, &rules)?,
        ),
        (diagnosis::FILE, signatures.to_json()?),
        ("README.md", readme),
        (record::WORKFLOW, workflow::workflow(install_from)?),
    ];
    tree.extend(generated.map(|(path, text)| (path.to_string(), text)));
    let mut tree = with_originals(tree);
    let lock = workspace::trim_lock(&mut tree)?;
    let assignment_files = assignment_files(course_files, assignment)?;
    let time = last_change(&course.root);
    let record = Record {
        format: record::FORMAT,
        course: course.title.clone(),
        is_whole: assignment.is_none(),
        work: exercises
            .iter()
            .flat_map(|it| it.tree_in(&course_files.stubs).into_keys())
            .chain(tree.contains_key(SCRATCH).then(|| SCRATCH.into()))
            .collect(),
        revised: (assignment_files.keys().map(|name| (name.clone(), time))).collect(),
        assignment_files,
        modules: modules::declarations(&tree),
        files: record::fingerprints(&tree),
        data: record::fingerprints(&data),
        is_correction: false,
        origin: Origin::of(exercises.iter().copied(), &course_files.stubs),
    };
    data.extend(tree.into_iter().map(|(path, text)| (path, text.into())));
    Ok((record, data, lock))
}

/// Adds each package's list of visible rules to `data`, as students have no reference to work it out from. Returns
/// the names of those rules.
fn add_rule_lists(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    data: &mut BinaryTree,
    progress: &Progress,
) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let packages = Vec::from_iter(exercises.iter().filter(|it| it.own_crate().is_some()));
    if !packages.is_empty() {
        let tools = solvable::tools(course_files.clone(), progress)?;
        for exercise in packages {
            solvable::refuse_untold_needs(&tools, exercise)?;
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
    Some(format!(
        "{STUBS}/{}/{}",
        exercise.own_crate()?,
        package::RULES
    ))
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
fn assignment_files(
    course_files: &CourseFiles,
    only: Option<&str>,
) -> Result<BTreeMap<String, BTreeSet<String>>> {
    let course = &course_files.course;
    let mut unassigned = course.exercises_of(None)?;
    let mut members = BTreeMap::new();
    for assignment in &course.assignments {
        let name = assignment.name.as_str();
        unassigned.retain(|it| !assignment.contains(&it.name));
        members.insert(name, course.handed_out(Some(name))?);
    }
    let is_left_over = |it: &&Exercise| {
        !members
            .values()
            .flatten()
            .any(|other| other.name == it.name)
    };
    unassigned.extend(
        course
            .exercises
            .iter()
            .filter(|it| it.practice)
            .filter(is_left_over),
    );
    members.insert("", unassigned);
    members.retain(|name, all| !all.is_empty() && only.is_none_or(|only| only == *name));
    let files_of = |(name, exercises): (&str, Vec<&Exercise>)| {
        let exercises = course.with_bases(&exercises);
        let (tree, data) = select(course_files, &exercises)?;
        let (tree, data) = (with_originals(tree), with_originals(data));
        let lists = exercises.into_iter().filter_map(rule_list_path);
        Ok((
            name.to_string(),
            tree.into_keys()
                .chain(data.into_keys())
                .chain(lists)
                .collect(),
        ))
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

/// The handout's `course.toml`. It keeps the settings of a rule only if students can see that rule.
fn manifest(
    course_files: &CourseFiles,
    assignment: Option<&str>,
    exercises: &[String],
    tree: &Tree,
    data: &BinaryTree,
    listed_rules: &[String],
) -> Result<String> {
    let mut manifest =
        PublicManifest::read(&files::read_text(&course_files.course.root.join(MANIFEST))?)?;
    for (name, package) in &course_files.packages {
        let is_out = |path: &&String| data.contains_key(&format!("{EXERCISES}/{name}/{path}"));
        let files = package
            .files
            .keys()
            .filter(is_out)
            .filter(|it| !package.is_test_code(it));
        manifest.set_given(
            name,
            files.filter_map(|it| it.strip_prefix("src/")).collect(),
        );
    }
    let is_wanted = |name: &str| assignment.is_none_or(|wanted| wanted == name);
    let is_included = |name: &str| exercises.iter().any(|it| it == name);
    manifest.assignments.retain(is_wanted);
    manifest.exercises.retain(is_included);
    manifest.retain_rules(|rule| {
        let function = rule.rsplit("::").next().unwrap_or(rule);
        let mut tests = tree.iter().filter(|(path, _)| path.contains("tests/"));
        listed_rules.iter().any(|it| it == rule)
            || tests.any(|(_, source)| text::after_word(source, function).next().is_some())
    });
    manifest.into_toml()
}
