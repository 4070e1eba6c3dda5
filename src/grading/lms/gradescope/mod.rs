//! The autograder for Gradescope: its zip, and what it reads and writes there.
//!
//! The zip carries this program's source, as a binary from another system may not run on theirs.

pub mod metadata;
pub mod results;

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::course::workspace::{self, LOCK};
use crate::course::{BinaryTree, CourseFiles, MANIFEST, SOLUTIONS, Tree, embedded};
use crate::files;
use crate::runner::compile::Toolchain;
use crate::runner::diagnosis::{self, Signatures};

const RUN: &str = "run_autograder";
const SCRIPTS: [(&str, &str); 2] = [
    ("setup.sh", include_str!("setup.sh")),
    (RUN, include_str!("run_autograder.sh")),
];
/// Kept from Gradescope's time limit, for starting its container and for writing the results.
const SPARE_SECONDS: u32 = 45;

pub struct Settings<'a> {
    pub assignment: Option<&'a str>,
    pub release_hidden: bool,
    /// Gradescope's time limit for one submission.
    pub minutes: u32,
}

pub fn zip(course_files: &CourseFiles, settings: &Settings) -> Result<Vec<u8>> {
    let mut entries = BinaryTree::new();
    for (path, content) in embedded::program()? {
        entries.insert(format!("program/{path}"), content);
    }
    for (path, content) in course(course_files)? {
        entries.insert(format!("course/{path}"), content.into());
    }
    entries.insert(
        "settings.sh".into(),
        shell_settings(course_files, settings)?.into(),
    );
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

/// Whether the file is an earlier export, and so ours to replace.
pub fn is_export(path: &Path) -> bool {
    let archive = File::open(path)
        .ok()
        .and_then(|it| ZipArchive::new(it).ok());
    let names = [RUN, "program/build.rs"];
    archive.is_some_and(|zip| names.iter().all(|it| zip.index_for_name(it).is_some()))
}

/// All that grading reads of the course.
fn course(course_files: &CourseFiles) -> Result<Tree> {
    let reference = course_files.need_reference("`export`")?;
    let root = &course_files.course.root;
    let exercises = course_files.course.exercises.iter();
    let exercises = exercises.map(|it| (&it.file, &reference[&it.name]));
    let mut tree = course_files.suite.files.clone();
    for (file, source) in exercises.chain(&course_files.given) {
        tree.insert(format!("{SOLUTIONS}/src/{file}"), source.clone());
    }
    tree.insert(
        format!("{SOLUTIONS}/Cargo.toml"),
        course_files.manifest.clone(),
    );
    tree.insert(diagnosis::FILE.into(), Signatures::load(root)?.to_json()?);
    for path in [MANIFEST, LOCK] {
        if root.join(path).exists() {
            tree.insert(path.into(), files::read_text(&root.join(path))?);
        }
    }
    // One compiler at a time fits into Gradescope's memory.
    tree.insert(".cargo/config.toml".into(), "[build]\njobs = 1\n".into());
    Ok(tree)
}

fn shell_settings(course_files: &CourseFiles, settings: &Settings) -> Result<String> {
    let mut options = Vec::new();
    if let Some(name) = settings.assignment {
        // An assignment's name has no character that a shell reads.
        options.push(format!(
            "--assignment={}",
            course_files.course.assignment(name)?.name
        ));
    }
    if settings.release_hidden {
        options.push("--release-hidden".into());
    }
    Ok(format!(
        "# Written by `patience export gradescope`, and read by both scripts.\n\
         rust_version={}\nseconds={}\noptions=({})\n",
        rust_release(course_files),
        settings.minutes * 60 - SPARE_SECONDS,
        options.join(" ")
    ))
}

/// The instructor's own Rust, so that both give the same marks, if that is a stable release.
fn rust_release(course_files: &CourseFiles) -> String {
    let own = || {
        let version = Toolchain::find(&course_files.course.root).ok()?.version;
        let release = version
            .lines()
            .find_map(|it| it.strip_prefix("release: "))?;
        let is_stable = release.chars().all(|c| c.is_ascii_digit() || c == '.');
        is_stable.then(|| release.to_string())
    };
    own().unwrap_or_else(|| workspace::RUST_VERSION.to_string())
}
