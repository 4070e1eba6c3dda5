//! `patience autograde`: what the scripts of an exported autograder call. It is not for people.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::{CourseOption, Exit};
use crate::course::{Course, CourseFiles, stubs};
use crate::files;
use crate::grading::lms::gradescope::metadata;
use crate::grading::lms::gradescope::results::Results;
use crate::grading::reports::class::Member;
use crate::grading::reports::feedback;
use crate::grading::result::{self, SubmissionResult};
use crate::sandbox::Sandbox;
use crate::ui::console;

/// `nobody`, who owns no files.
const UNPRIVILEGED: u32 = 65534;
const METADATA: &str = "submission_metadata.json";
/// A folder of the installation, for what students' code must not read.
const PRIVATE: &str = "patience/private";

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that Gradescope calls /autograder
    #[arg(long, value_name = "DIR")]
    root: PathBuf,
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    #[arg(long)]
    release_hidden: bool,
    /// Grade the reference, and fail unless it gets full marks
    #[arg(long)]
    rehearse: bool,
    /// Confine to an unprivileged user even where there is Landlock
    #[arg(long)]
    without_landlock: bool,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let course = course_option.course()?;
    let root = &arguments.root;
    for secret in ["source", "results", "submission", METADATA, PRIVATE] {
        close(&root.join(secret))?;
    }
    let scratch = TempDir::new_in(root.join(PRIVATE))?;
    if arguments.rehearse {
        return rehearse(course, scratch.path(), arguments);
    }
    let mut result = grade(&course, &root.join("submission"), scratch.path(), arguments)?;

    let assignment = arguments.assignment.as_deref();
    let mut doubts = Vec::new();
    match metadata::student(&root.join(METADATA), &course, assignment) {
        Ok(student) => result.student = student,
        Err(error) => doubts.push(format!("No late penalty could be charged: {error:#}")),
    }
    result.deadline = course.deadline_for(assignment, &result.student);
    let member = Member::new(&result, (&result.student.timing).into());
    let results = Results::new(&member, arguments.release_hidden, &doubts);
    let json = serde_json::to_string_pretty(&results)? + "\n";
    files::write_atomically(&root.join("results").join("results.json"), json)?;
    Ok(Exit::Success)
}

fn rehearse(course: Course, scratch: &Path, arguments: &Arguments) -> Result<Exit> {
    let course_files = CourseFiles::load(course)?;
    let reference = course_files.need_reference("grading")?;
    let submission = scratch.join("reference");
    for exercise in &course_files.course.exercises {
        let source = stubs::without_marks(&reference[&exercise.name]);
        files::write_atomically(&submission.join(exercise.work_path()), source)?;
    }
    let result = grade(&course_files.course, &submission, scratch, arguments)?;
    if result.earned() != Some(result.max()) {
        for exercise in &result.exercises {
            console::remark(&feedback::for_exercise(exercise, true));
        }
        bail!(
            "the reference does not get full marks here. Run `patience verify` in the course.\n{}",
            result.reasons.join("\n")
        );
    }
    console::print("The reference gets full marks, so the autograder is ready.\n")?;
    Ok(Exit::Success)
}

/// By the very command that an instructor would run, so that the marks are the same.
fn grade(
    course: &Course,
    submission: &Path,
    scratch: &Path,
    arguments: &Arguments,
) -> Result<SubmissionResult> {
    let out = scratch.join("out");
    let mut grade = Command::new(std::env::current_exe()?);
    grade.arg("grade").arg(submission).arg("--one");
    grade
        .arg("--out")
        .arg(&out)
        .arg("--course")
        .arg(&course.root);
    grade.args(
        arguments
            .assignment
            .iter()
            .map(|it| format!("--assignment={it}")),
    );
    if arguments.without_landlock || Sandbox::Landlock.check(&[]).is_err() {
        grade.arg(format!("--as-user={UNPRIVILEGED}"));
    }
    let status = grade.status().context("cannot start `patience grade`")?;
    let folder = out.join(result::FOLDER);
    let written = files::list(&folder)?;
    ensure!(written.len() == 1, "`patience grade` failed ({status})");
    SubmissionResult::load(&folder.join(&written[0]))
}

/// Leaves a file or folder to its owner alone, if it is there.
#[cfg(unix)]
fn close(path: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let Ok(metadata) = path.metadata() else {
        return Ok(());
    };
    let closed = std::fs::Permissions::from_mode(metadata.permissions().mode() & 0o700);
    std::fs::set_permissions(path, closed)
        .with_context(|| format!("cannot close {} to other users", path.display()))
}

#[cfg(not(unix))]
fn close(_: &Path) -> Result<()> {
    bail!("the autograder needs Linux")
}
