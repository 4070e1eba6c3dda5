//! Writes the zip that an instructor uploads.
//!
//! It carries this program's source, as a binary from another system may not run on Gradescope's.

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::course::editions;
use crate::course::package::{self, Package};
use crate::course::workspace::{self, LOCK};
use crate::course::{BinaryTree, Course, CourseFiles, MANIFEST, Points, SOLUTIONS, embedded};
use crate::explain::diagnosis::{self, Signatures};
use crate::files;
use crate::grading::model::Deadline;
use crate::runner::compile::Toolchain;

const RUN: &str = "run_autograder";
const SCRIPTS: [(&str, &str); 2] = [
    ("setup.sh", include_str!("setup.sh")),
    (RUN, include_str!("run_autograder.sh")),
];
/// The part of the time limit that is left for starting the container and writing the results.
const SPARE_SECONDS: u32 = 45;
/// If a test may use more memory than this, the test and the grader may not fit into Gradescope's 768 MB.
const SAFE_TEST_MEMORY_MB: u64 = 512;

pub struct Settings<'a> {
    pub assignment: Option<&'a str>,
    pub release_hidden: bool,
    /// Gradescope's time limit for one submission.
    pub minutes: u32,
}

/// Writes the zip to `out`. Returns what the assignment is worth, and any warnings.
pub fn write(course: Course, settings: &Settings, out: &Path) -> Result<(Points, Vec<String>)> {
    let course_files = CourseFiles::load(course)?;
    let course = &course_files.course;
    ensure!(
        !out.exists() || is_export(out),
        "{} is there already, and is no autograder. Give --out another name.",
        out.display()
    );
    let exercises = course.exercises_of(settings.assignment)?;
    ensure!(
        settings.assignment.is_some() || Deadline::of(course, None) != Some(Deadline::Several),
        "each late penalty belongs to one assignment. Say which to export, with --assignment NAME."
    );
    files::write_atomically(out, zip(&course_files, settings)?)?;

    let mut warnings = Vec::new();
    if course.limits.test_memory_mb > SAFE_TEST_MEMORY_MB {
        warnings.push("With this `test_memory_mb`, give the autograder more than 768 MB.".into());
    }
    let criteria = course.criteria_of(settings.assignment);
    if !criteria.is_empty() {
        let mut each = (criteria.iter()).map(|it| format!("{} ({})", it.name, it.points));
        warnings.push(format!(
            "The autograder leaves the criteria to Gradescope's rubric: {}. Turn on manual \
             grading there, and add them. Its late penalty does not touch them.",
            each.join(", ")
        ));
    }
    Ok((exercises.iter().map(|it| it.points).sum(), warnings))
}

fn zip(course_files: &CourseFiles, settings: &Settings) -> Result<Vec<u8>> {
    let mut entries = BinaryTree::new();
    for (path, content) in embedded::program()? {
        entries.insert(format!("program/{path}"), content);
    }
    for (path, content) in course_tree(course_files)? {
        entries.insert(format!("course/{path}"), content);
    }
    let shell_settings = shell_settings(&course_files.course, settings)?;
    entries.insert("settings.sh".into(), shell_settings.into());
    for (name, script) in SCRIPTS {
        entries.insert(name.into(), script.replace("\r\n", "\n").into());
    }

    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in entries {
        let is_script = SCRIPTS.iter().any(|(name, _)| *name == path);
        let mode = if is_script { 0o755 } else { 0o644 };
        archive.start_file(path, options.unix_permissions(mode))?;
        archive.write_all(&content)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Whether the file is an earlier export, which may be replaced.
fn is_export(path: &Path) -> bool {
    let archive = File::open(path).map(ZipArchive::new);
    let names = [RUN, "program/build.rs"];
    matches!(archive, Ok(Ok(zip)) if names.iter().all(|it| zip.index_for_name(it).is_some()))
}

/// The files of the course that grading reads.
fn course_tree(course_files: &CourseFiles) -> Result<BinaryTree> {
    let reference = course_files.need_reference("`export`")?;
    let root = &course_files.course.root;
    let exercises = course_files.course.modules();
    let exercises = exercises.map(|it| (&it.file, &reference[&it.name]));
    let mut tree = course_files.suite.files.clone();
    tree.extend(course_files.drivers.clone());
    for exercise in &course_files.course.exercises {
        let bugs = course_files.suite.bugs.get(&exercise.name);
        tree.extend(bugs.map(|text| (exercise.bugs_path(), text.clone())));
    }
    for (file, source) in exercises.chain(&course_files.given) {
        tree.insert(format!("{SOLUTIONS}/src/{file}"), source.clone());
    }
    let manifest = course_files.cargo_manifest.clone();
    tree.insert(format!("{SOLUTIONS}/Cargo.toml"), manifest);
    tree.insert(diagnosis::FILE.into(), Signatures::load(root)?.to_json()?);
    for path in [MANIFEST, LOCK, editions::FILE] {
        if root.join(path).exists() {
            let text = files::read_text_up_to(&root.join(path), editions::MAX_BYTES)?;
            tree.insert(path.into(), text);
        }
    }
    // Only one compiler at a time fits into Gradescope's memory.
    tree.insert(".cargo/config.toml".into(), "[build]\njobs = 1\n".into());

    let mut tree = BinaryTree::from_iter(tree.into_iter().map(|(path, text)| (path, text.into())));
    tree.extend(course_files.suite.data.clone());
    for Package { folder, .. } in course_files.packages.values() {
        for (path, content) in package::read_files(&root.join(folder), |_| true)? {
            tree.insert(format!("{folder}/{path}"), content);
        }
    }
    Ok(tree)
}

/// The text of `settings.sh`.
fn shell_settings(course: &Course, settings: &Settings) -> Result<String> {
    let mut options = Vec::new();
    if let Some(name) = settings.assignment {
        // This needs no quoting: the course's names have no character that is special to a shell.
        options.push(format!("--assignment={}", course.assignment(name)?.name));
    }
    if settings.release_hidden {
        options.push("--release-hidden".into());
    }
    Ok(format!(
        "# Written by `patience export gradescope`, and read by both scripts.\n\
         rust_version={}\nseconds={}\noptions=({})\n",
        stable_release(&course.root).unwrap_or(workspace::RUST_VERSION.into()),
        settings.minutes * 60 - SPARE_SECONDS,
        options.join(" ")
    ))
}

/// The instructor's version of Rust, so that Gradescope gives the same marks, if it is a stable one
/// that can build this program.
fn stable_release(root: &Path) -> Option<String> {
    let version = Toolchain::find(root).ok()?.version;
    let release = (version.lines()).find_map(|it| it.strip_prefix("release: "))?;
    let numbers = |release: &str| -> Option<Vec<u32>> {
        release.split('.').map(|it| it.parse().ok()).collect()
    };
    (numbers(release)? >= numbers(workspace::RUST_VERSION)?).then(|| release.to_string())
}
