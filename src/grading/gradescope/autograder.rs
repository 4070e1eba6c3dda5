//! What runs inside Gradescope's container, called by the two scripts.

use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::metadata::{self, anonymous};
use super::results::Results;
use crate::course::{Course, CourseFiles, rename_crate};
use crate::files;
use crate::grading::model::{Deadline, Options, Uploader};
use crate::grading::render::feedback;
use crate::grading::run::{self, Grade, Input, Machine, Outcome, ShowProgress};
use crate::sandbox::Sandbox;
use crate::source::stubs::without_marks;
use crate::ui::Lines;

/// The id of the user `nobody`, who owns no files.
const NOBODY: u32 = 65534;
const METADATA: &str = "submission_metadata.json";

pub struct Autograder<'a> {
    course: Course,
    /// The folder that Gradescope calls `/autograder`.
    root: &'a Path,
    assignment: Option<&'a str>,
    sandbox: Sandbox,
    scratch: TempDir,
}

impl<'a> Autograder<'a> {
    /// Prepares for grading, and takes from other users all access to the files that a student's code must not read.
    pub fn new(
        mut course: Course,
        root: &'a Path,
        assignment: Option<&'a str>,
        may_use_landlock: bool,
    ) -> Result<Autograder<'a>> {
        let private = "patience/private";
        for secret in ["source", "results", "submission", METADATA, private] {
            close_to_others(&root.join(secret))?;
        }
        // The criteria are left to Gradescope's own rubric.
        course.criteria.clear();
        let (uid, gid) = (NOBODY, NOBODY);
        Ok(Autograder {
            course,
            root,
            assignment,
            sandbox: match Sandbox::Landlock.check(&[]) {
                Ok(()) if may_use_landlock => Sandbox::Landlock,
                _ => Sandbox::User { uid, gid },
            },
            scratch: TempDir::new_in(root.join(private))?,
        })
    }

    /// Grades the submission and writes `results.json`. Returns what only the staff may read.
    pub fn grade(&self, release_hidden: bool, progress: ShowProgress) -> Result<Lines> {
        let assignment = self.assignment.map(|name| self.course.assignment(name));
        let terms = match Deadline::of(&self.course, assignment.transpose()?) {
            Some(Deadline::Applies(terms)) => Some(terms),
            _ => None,
        };
        let mut concerns = Vec::new();
        let uploader = metadata::uploader(&self.root.join(METADATA), terms.as_ref());
        let uploader = uploader.unwrap_or_else(|error| {
            concerns.push(format!("No late penalty could be charged: {error:#}"));
            anonymous()
        });
        let outcome = self.run(&self.root.join("submission"), uploader, progress)?;
        let class = outcome.class();
        let mark = class.marks.first().context("the submission got no mark")?;
        concerns.extend(mark.concerns.iter().map(ToString::to_string));
        let json = serde_json::to_string_pretty(&Results::new(mark, release_hidden, &concerns))?;
        files::write_atomically(&self.root.join("results/results.json"), json + "\n")?;

        let mut lines = feedback::mark_summary(mark);
        for concern in concerns {
            lines.advice(format!("Needs a look: {concern}"));
        }
        feedback::add_details(lines.gap(), &mark.piece, true);
        Ok(lines)
    }

    /// Grades the reference, and fails unless it gets full marks.
    pub fn rehearse(&self, progress: ShowProgress) -> Result<()> {
        let course_files = CourseFiles::load(self.course.clone())?;
        let reference = course_files.need_reference("grading")?;
        let submission = self.scratch.path().join("reference");
        for exercise in self.course.exercises_of(None)? {
            for (path, source) in exercise.tree_in(reference) {
                let source = rename_crate(&without_marks(&source));
                files::write_atomically(&submission.join(path), source)?;
            }
        }
        // The control run fails if a point is lost, and `check` if there is no compiler.
        self.run(&submission, anonymous(), progress)?.check()
    }

    /// Grades `path` just as `patience grade --one` does, so that the marks are the same.
    fn run(&self, path: &Path, uploader: Uploader, progress: ShowProgress) -> Result<Outcome> {
        let request = Grade {
            path: path.into(),
            input: Input::OneFrom(uploader),
            out: self.scratch.path().join("out"),
            options: Options {
                assignment: self.assignment.map(String::from),
                ..Options::default()
            },
            threads: 1,
            ..Grade::default()
        };
        let machine = Machine::real(self.sandbox, progress);
        run::grade_course(&request, Some(self.course.clone()), &machine)
    }
}

#[cfg(unix)]
fn close_to_others(path: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let Ok(metadata) = path.metadata() else {
        return Ok(());
    };
    let closed = std::fs::Permissions::from_mode(metadata.permissions().mode() & 0o700);
    std::fs::set_permissions(path, closed)
        .with_context(|| format!("cannot close {} to other users", path.display()))
}

#[cfg(not(unix))]
fn close_to_others(_: &Path) -> Result<()> {
    None.context("the autograder needs Linux")
}
