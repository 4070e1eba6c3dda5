//! A course, its exercises and its assignments, as a checked `course.toml` describes them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

#[cfg(feature = "instructor")]
use super::deadline::Deadline;
use super::manifest::RuleSettings;
use super::names::no_such;
use super::{Comparison, Criterion, Limits, MANIFEST, Points, criteria};
use crate::files;

#[derive(Clone, Debug)]
pub struct Course {
    /// An absolute path.
    pub root: PathBuf,
    /// The `format` in its `course.toml`.
    pub format: u32,
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    pub title: String,
    pub limits: Limits,
    /// In order: each comes after those that it builds on.
    pub exercises: Vec<Exercise>,
    pub assignments: Vec<Assignment>,
    pub criteria: Vec<Criterion>,
}

impl Course {
    /// Refuses a blank course, for the commands that can do nothing with one.
    pub fn with_exercises(self) -> Result<Course> {
        ensure!(
            !self.exercises.is_empty(),
            "{} has no exercise yet. Add one with `patience add NAME`.",
            self.root.join(MANIFEST).display()
        );
        Ok(self)
    }

    /// The exercise that a user means by `typed`: its name in any letter case, or its file.
    pub fn exercise(&self, typed: &str) -> Result<&Exercise> {
        let file_name = typed.rsplit(['/', '\\']).next().unwrap_or(typed);
        let key = |name: &str| name.to_lowercase().replace(['-', '_'], "");
        let wanted = key(file_name.trim_end_matches(".rs"));
        let all = || self.exercises.iter();
        let exact = all().find(|it| it.name == typed);
        let found = exact.or_else(|| all().find(|it| key(&it.name) == wanted));
        found.with_context(|| no_such("exercise", typed, all().map(|it| &it.name)))
    }

    pub fn assignment(&self, typed: &str) -> Result<&Assignment> {
        let all = || self.assignments.iter();
        let found = all().find(|it| it.name.eq_ignore_ascii_case(typed));
        found.with_context(|| no_such("assignment", typed, all().map(|it| &it.name)))
    }

    /// The exercises that are modules of the shared library, or warm-ups beside it.
    pub fn modules(&self) -> impl Iterator<Item = &Exercise> + Clone {
        self.exercises.iter().filter(|it| it.own_crate().is_none())
    }

    #[cfg(feature = "instructor")]
    pub fn has_library(&self) -> bool {
        self.modules().next().is_some()
    }

    /// `exercises` and all that they build on, in the course's order.
    pub fn with_bases(&self, exercises: &[&Exercise]) -> Vec<&Exercise> {
        let mut all: Vec<&Exercise> = self.exercises.iter().collect();
        let needs = |it: &Exercise, name: &String| it.name == *name || it.builds_on.contains(name);
        all.retain(|known| exercises.iter().any(|it| needs(it, &known.name)));
        all
    }

    /// The exercises of one assignment, or all of them, in the course's order and without warm-ups.
    pub fn exercises_of(&self, assignment: Option<&str>) -> Result<Vec<&Exercise>> {
        let assignment = assignment.map(|name| self.assignment(name)).transpose()?;
        let belongs = |it: &&Exercise| assignment.is_none_or(|own| own.contains(&it.name));
        let graded = self.exercises.iter().filter(|it| !it.practice);
        let exercises: Vec<_> = graded.filter(belongs).collect();
        if let Some(assignment @ Assignment { name, .. }) = assignment {
            ensure!(
                self.has_points(assignment),
                "the assignment `{name}` is practice with no points, so there is nothing to hand in or to grade."
            );
        }
        Ok(exercises)
    }

    /// Whether `assignment` has anything to hand in. If not, it is only practice.
    pub fn has_points(&self, assignment: &Assignment) -> bool {
        (self.exercises.iter()).any(|it| !it.practice && assignment.contains(&it.name))
    }

    /// The criteria that count in `assignment`, or all of them if it is `None`. No two have the same name.
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    pub fn criteria_of(&self, assignment: Option<&str>) -> Vec<Criterion> {
        criteria::of_assignment(&self.criteria, assignment)
    }

    pub fn lesson(&self, exercise: &Exercise) -> Result<Option<String>> {
        files::if_present(files::read_text(&self.root.join(exercise.lesson_path())))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Exercise {
    /// In the shared library, this is also the name of its file, without `.rs`.
    pub name: String,
    /// Its main file, relative to a crate's `src`, with `/`.
    pub file: String,
    /// Every exercise that this one needs, directly or not, in the course's order.
    pub builds_on: Vec<String>,
    pub points: Points,
    /// Whether it is a warm-up, which has no points and is never handed in.
    pub practice: bool,
    /// Whether it is a cargo package of its own, and not a module of the shared library.
    pub(super) is_package: bool,
    /// The files of a package's `src` that students get as they are, and cannot change.
    pub given: Option<Vec<String>>,
    /// Files and folders that students get even if none of their code names them. The paths are relative to the
    /// package if the exercise is one, and otherwise to the course.
    pub hand_out: Vec<String>,
    /// A word. If a package has one, only the tests with that word in their names are rules.
    pub tests: Option<String>,
    /// The time limit of each of its tests, in place of the course's.
    pub test_seconds: Option<f64>,
    pub hints: Vec<String>,
    /// Hints for single functions of its file, by the function's name.
    pub function_hints: BTreeMap<String, Vec<String>>,
    pub compare: Option<Comparison>,
    /// The settings of those rules that have any, by the rule's name.
    pub rules: BTreeMap<String, RuleSettings>,
    /// What its tests may do, and what its code may use without holding the mark.
    pub allow: Vec<String>,
}

impl Exercise {
    /// The name of its own crate, or `None` if it is in the shared library.
    pub fn own_crate(&self) -> Option<&str> {
        self.is_package.then_some(&self.name)
    }

    /// Where its lesson, a page of Markdown, is or would be, relative to the course.
    pub fn lesson_path(&self) -> String {
        format!("{}/{}.md", super::LESSONS, self.name)
    }
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub exercises: Vec<String>,
    #[cfg(feature = "instructor")]
    pub deadline: Option<Deadline>,
}

impl Assignment {
    pub fn contains(&self, exercise: &str) -> bool {
        self.exercises.iter().any(|name| name == exercise)
    }
}
