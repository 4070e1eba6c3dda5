//! The students' copy of the course: it has no reference, hidden tests or code of known mistakes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail, ensure};
use minijinja::context;
use walkdir::WalkDir;

use super::destination::Destination;
use super::selection::{self, select};
use crate::course::handout::PublicManifest;
use crate::course::handout::record::{self, Record};
use crate::course::workspace::{self, LOCK, Lock};
use crate::course::{BinaryTree, STUBS, Tree, Work, package};
use crate::course::{CourseFiles, EXERCISES, Exercise, MANIFEST, SOLUTIONS, TEST_ROOT};
use crate::runner::compile::{Toolchain, Tools};
use crate::runner::diagnosis::{self, Signatures};
use crate::runner::package_rules::RuleList;
use crate::source::modules;
use crate::source::stubs;
use crate::ui::Lines;
use crate::{files, text};

/// Copied as they are, if the course has them.
const COPIED_FILES: [&str; 7] = [
    LOCK,
    "LICENSE",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "docs/students.md",
    "docs/rules.md",
    "docs/java-names.md",
];

/// `install_from` is where students get the program: a git address or a folder.
pub fn write(
    course_files: &CourseFiles,
    to: &Path,
    assignment: Option<String>,
    install_from: Option<String>,
    progress: impl Fn(&str) + Send + Sync + 'static,
) -> Result<(Lines, Lock)> {
    let home = option_env!("CARGO_PKG_REPOSITORY").filter(|address| !address.is_empty());
    let install_from = install_from.as_deref().or(home);
    let reference = course_files.need_reference("`handout`")?;
    let destination = Destination::for_handout(to)?;
    let course = &course_files.course;
    let assignment = assignment
        .map(|name| course.assignment(&name))
        .transpose()?;
    let assignment = assignment.map(|assignment| assignment.name.as_str());
    let exercises = course.handed_out(assignment)?;
    let names: Vec<String> = exercises.iter().map(|it| it.name.clone()).collect();

    let mut tree = select(course_files, &exercises)?;
    refuse_answers(course_files, reference, &tree)?;
    let mut data = with_originals(selection::data(course_files, &exercises));
    let rules = add_rule_lists(course_files, &exercises, &mut data, progress)?;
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
    let mut signatures = Signatures::load(&course.root)?;
    signatures
        .mistakes
        .retain(|it| names.contains(&it.exercise));
    let readme = readme(course_files, assignment, &exercises, &tree, install_from)?;
    tree.extend(workspace::cargo_files(course_files, &exercises)?);
    let generated = [
        (
            MANIFEST,
            manifest(course_files, assignment, &names, &tree, &rules)?,
        ),
        (diagnosis::FILE, signatures.to_json()?),
        ("Cargo.toml", workspace::manifest(Some(course))?),
        ("README.md", readme),
        (".gitignore", workspace::GITIGNORE.into()),
        (record::WORKFLOW, workflow(install_from)?),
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
            .collect(),
        revised: (assignment_files.keys().map(|name| (name.clone(), time))).collect(),
        assignment_files,
        modules: modules::declarations(&tree),
        files: record::fingerprints(&tree),
        data: record::fingerprints(&data),
    };
    tree.insert(record::FILE.into(), record.to_json()?);
    data.extend(tree.into_iter().map(|(path, text)| (path, text.into())));
    destination.write(&data)?;

    let (to, count) = (to.display(), text::count(names.len(), "exercise"));
    let mut lines = Lines::default();
    lines.good(format!("Wrote {to}, with {count}: {}.", names.join(", ")));
    if install_from.is_none() {
        lines.advice(
            "Its README leaves it to you to say where to install patience from. --install-from \
             writes that in.",
        );
    }
    Ok((lines, lock))
}

/// Students have no reference to list a package's rules. Returns the names of those that they get.
fn add_rule_lists(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    data: &mut BinaryTree,
    progress: impl Fn(&str) + Send + Sync + 'static,
) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let packages = Vec::from_iter(exercises.iter().filter(|it| it.own_crate().is_some()));
    if !packages.is_empty() {
        let toolchain = Toolchain::find(&course_files.course.root)?;
        let tools = Tools::new(Arc::new(course_files.clone()), toolchain, progress)?;
        for exercise in packages {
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

/// A value of [`Record::revised`]. It is not the present time, so that an unchanged course always
/// gives the same handout. Folders count too, as only their times show that a file was removed.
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

fn workflow(install_from: Option<&str>) -> Result<String> {
    // GitHub's machines have neither the instructor's folders nor an SSH key.
    let is_public = |it: &&str| matches!(it.split_once("://"), Some(("https" | "http" | "git", _)));
    let source = install_from.filter(is_public).map(install_arguments);
    let values = context! { source => source.transpose()? };
    workspace::render(include_str!("workflow.yml.in"), values)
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
        let tree = with_originals(select(course_files, &exercises)?);
        let data = with_originals(selection::data(course_files, &exercises));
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

/// Refuses a handout in which a missing or stray `// stub:` line would give students the answer.
fn refuse_answers(course_files: &CourseFiles, reference: &Work, tree: &Tree) -> Result<()> {
    let has_marks = stubs::has_marks;
    let is_included = |file: &str| tree.contains_key(&format!("{EXERCISES}/src/{file}"));
    for exercise in course_files.course.modules() {
        ensure!(
            !is_included(&exercise.file) || has_marks(&reference[&exercise.name]),
            "{SOLUTIONS}/src/{} has no `// stub:` line, so students would get the answer. Mark \
             each body that they are to write, as docs/course.md shows.",
            exercise.file
        );
    }
    for (file, source) in &course_files.given {
        ensure!(
            !is_included(file) || !file.ends_with(".rs") || !has_marks(source),
            "{SOLUTIONS}/src/{file} has `// stub:` lines, but is no exercise in {MANIFEST}, so \
             students would get the answer. List it there, or remove the file or its marks."
        );
    }
    Ok(())
}

fn allow_unused(test_root: &mut String) {
    let docs = test_root.split_inclusive('\n');
    let docs = docs.take_while(|line| line.starts_with("//!"));
    let allowance = "\n// Some of what the tests share is for other assignments.\n\
                     #![allow(dead_code, unused_macros)]\n";
    test_root.insert_str(docs.map(str::len).sum(), allowance);
}

fn manifest(
    course_files: &CourseFiles,
    assignment: Option<&str>,
    exercises: &[String],
    tree: &Tree,
    listed_rules: &[String],
) -> Result<String> {
    let mut manifest =
        PublicManifest::read(&files::read_text(&course_files.course.root.join(MANIFEST))?)?;
    for (name, package) in &course_files.packages {
        let files = package.files.keys().filter(|it| !package.is_test_code(it));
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

fn readme(
    course_files: &CourseFiles,
    assignment: Option<&str>,
    exercises: &[&Exercise],
    tree: &Tree,
    install_from: Option<&str>,
) -> Result<String> {
    let course = &course_files.course;
    let first = exercises.first();
    let graded = exercises.iter().find(|it| !it.practice);
    let drivers = course_files.all_drivers()?;
    let docs = COPIED_FILES
        .iter()
        .filter(|it| it.starts_with("docs/") && tree.contains_key(**it));
    workspace::render(
        include_str!("handout.md.in"),
        context! {
            title => text::printable(&course.title),
            assignment,
            criteria => Vec::from_iter(course.criteria_of(assignment).iter().map(|it| {
                let description = Vec::from_iter(it.description.split_whitespace()).join(" ");
                let entry = format!("**{}**, out of {}. {description}", it.name, it.points);
                text::printable(entry.trim_end())
            })),
            rust_version => workspace::rust_version(course),
            source => install_from.map(install_arguments).transpose()?,
            first => graded.or(first).map_or("NAME", |it| &it.name),
            first_file => first.map_or(EXERCISES.into(), |it| it.work_path()),
            warm_up => exercises.iter().find(|it| it.stands_alone()).map(|it| &it.name),
            has_library => exercises.iter().any(|it| it.own_crate().is_none()),
            package => exercises.iter().find_map(|it| it.own_crate()),
            has_lessons => exercises.iter().any(|it| tree.contains_key(&it.lesson_path())),
            has_game => exercises.iter().any(|it| drivers.iter().any(|by| by.exercise == it.name)),
            docs => docs.cloned().collect::<Vec<_>>(),
        },
    )
}

/// What `cargo install` needs to find the program, in a form that every shell reads alike.
fn install_arguments(source: &str) -> Result<String> {
    let is_special = |c: char| c.is_control() || "\"$`!".contains(c);
    ensure!(
        !source.is_empty() && !source.contains(is_special) && !source.ends_with('\\'),
        "--install-from needs a git address or a folder, without \", $, `, ! or a final \\."
    );
    Ok(if source.contains("://") {
        format!("--git \"{source}\" patience")
    } else {
        format!("--path \"{source}\"")
    })
}
