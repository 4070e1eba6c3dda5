//! Reading and checking `course.toml`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use serde::{Deserialize, Serialize};
use toml::Spanned;

#[cfg(feature = "instructor")]
use super::deadline::{Deadline, DeadlineEntry};
use super::{Course, EXERCISES, Points, pristine_crate};
use crate::text;

const FORMAT: u32 = 1;
const MAX_EXERCISES: usize = 200;
/// The other columns of `grades.csv`.
const RESERVED_NAMES: [&str; 6] = ["student", "name", "total", "max", "status", "late"];

#[derive(Clone, Debug)]
pub struct Exercise {
    /// Its file's name without `.rs`.
    pub name: String,
    /// Relative to a crate's `src`, with `/`.
    pub file: String,
    /// Every exercise that this one needs, directly or not, in the course's order.
    pub builds_on: Vec<String>,
    pub points: Points,
    pub hints: Vec<String>,
    pub compare: Option<Comparison>,
}

impl Exercise {
    /// The student's file, relative to the course.
    pub fn work_path(&self) -> String {
        format!("{EXERCISES}/src/{}", self.file)
    }
}

/// A hidden rule: on random games, the student's code must print what the reference prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    pub game: Game,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Game {
    Klondike,
    ClearCell,
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub exercises: Vec<String>,
    #[cfg(feature = "instructor")]
    pub deadline: Option<Deadline>,
}

/// What one test, or one run of the compiler, may use.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub test_seconds: f64,
    pub test_memory_mb: u64,
    pub test_output_kb: u64,
    pub compile_seconds: f64,
    pub compile_memory_mb: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            test_seconds: 2.0,
            test_memory_mb: 256,
            test_output_kb: 16 * 1024,
            compile_seconds: 30.0,
            compile_memory_mb: 2048,
        }
    }
}

#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    title: String,
    limits: Option<Spanned<Limits>>,
    #[serde(default)]
    assignment: Vec<AssignmentEntry>,
    #[serde(default)]
    exercise: Vec<ExerciseEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExerciseEntry {
    name: Spanned<String>,
    file: Spanned<String>,
    #[serde(default)]
    builds_on: Vec<Spanned<String>>,
    points: Points,
    #[serde(default)]
    hints: Vec<String>,
    compare: Option<Comparison>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AssignmentEntry {
    name: Spanned<String>,
    exercises: Vec<Spanned<String>>,
    #[cfg(feature = "instructor")]
    deadline: Option<DeadlineEntry>,
    /// Only grading needs it, and reading it takes the time zone database.
    #[cfg(not(feature = "instructor"))]
    #[serde(rename = "deadline")]
    _deadline: Option<serde::de::IgnoredAny>,
}

/// What is wrong with a manifest, and where.
pub(super) struct Fault {
    span: Range<usize>,
    message: String,
}

impl Fault {
    pub(super) fn new<T>(at: &Spanned<T>, message: String) -> Fault {
        let span = at.span();
        Fault { span, message }
    }

    pub(super) fn at(self, path: &Path, source: &str) -> anyhow::Error {
        let line = text::line_at(source, self.span.start);
        let quoted = text::excerpt(source.lines().nth(line - 1).unwrap_or(""), 1);
        let (path, message) = (path.display(), self.message);
        anyhow!("{path}:{line}: {message}\n  {line} | {quoted}")
    }
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Fault {
        Fault {
            span: error.span().unwrap_or(0..0),
            message: format!("{}. Correct this line.", error.message()),
        }
    }
}

pub(super) fn read(source: &str, root: PathBuf) -> Result<Course, Fault> {
    check_version(source)?;
    let manifest: Manifest = toml::from_str(source)?;
    if !(1..=MAX_EXERCISES).contains(&manifest.exercise.len()) {
        return Err(Fault {
            span: 0..0,
            message: format!("a course needs from 1 to {MAX_EXERCISES} [[exercise]] entries."),
        });
    }
    let mut exercises = Vec::new();
    for entry in &manifest.exercise {
        check_name_and_file(entry, &exercises, &root)?;
        exercises.push(Exercise {
            name: entry.name.get_ref().clone(),
            file: entry.file.get_ref().clone(),
            builds_on: foundations(entry, &exercises, &manifest.exercise)?,
            points: entry.points,
            hints: entry.hints.iter().map(|hint| hint.trim().into()).collect(),
            compare: entry.compare,
        });
    }
    let mut assignments = Vec::new();
    for entry in &manifest.assignment {
        assignments.push(assignment(entry, &assignments, &manifest.exercise)?);
    }
    Ok(Course {
        root,
        title: manifest.title,
        limits: manifest.limits.map_or(Ok(Limits::default()), limits)?,
        exercises,
        assignments,
    })
}

/// Comes first, as a later format's new keys would otherwise read as typing errors.
fn check_version(source: &str) -> Result<(), Fault> {
    match toml::from_str::<Version>(source)?.format {
        Some(format) if *format.get_ref() == FORMAT => Ok(()),
        Some(format) => Err(Fault::new(
            &format,
            format!("this program reads format {FORMAT} only. Install a newer patience."),
        )),
        None => Err(Fault {
            span: 0..0,
            message: format!("the version is missing. Start the file with `format = {FORMAT}`."),
        }),
    }
}

fn limits(entry: Spanned<Limits>) -> Result<Limits, Fault> {
    let limits = *entry.get_ref();
    let ranges = [
        ("test_seconds", limits.test_seconds, 0.1, 600.0),
        (
            "test_memory_mb",
            limits.test_memory_mb as f64,
            32.0,
            65536.0,
        ),
        (
            "test_output_kb",
            limits.test_output_kb as f64,
            16.0,
            262_144.0,
        ),
        ("compile_seconds", limits.compile_seconds, 5.0, 3600.0),
        (
            "compile_memory_mb",
            limits.compile_memory_mb as f64,
            512.0,
            65536.0,
        ),
    ];
    for (key, value, least, most) in ranges {
        if !(least..=most).contains(&value) {
            let message = format!("`{key}` must be from {least} to {most}, not {value}.");
            return Err(Fault::new(&entry, message));
        }
    }
    Ok(limits)
}

fn is_module_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

fn check_name_and_file(
    entry: &ExerciseEntry,
    earlier: &[Exercise],
    root: &Path,
) -> Result<(), Fault> {
    let (name, file) = (entry.name.get_ref(), entry.file.get_ref());
    let bad_name = |why: &str| Err(Fault::new(&entry.name, format!("`{name}` {why}")));
    if !is_module_name(name) || ["lib", "mod"].contains(&name.as_str()) {
        return bad_name("cannot name a module. Use lower-case letters, digits and `_`.");
    }
    if RESERVED_NAMES.contains(&name.as_str()) {
        return bad_name("is a column of grades.csv. Give the exercise another name.");
    }
    if earlier.iter().any(|exercise| exercise.name == *name) {
        return bad_name("names two exercises. Rename or remove one.");
    }
    let path = pristine_crate(root).join("src").join(file);
    let mut folders: Vec<&str> = file.split('/').collect();
    let file_name = folders.pop();
    let message = if !folders.into_iter().all(is_module_name) {
        format!("`{file}` is no path inside `src`. Write it like `klondike/card.rs`.")
    } else if !path.is_file() {
        let path = path.strip_prefix(root).unwrap_or(&path).display();
        format!("the file {path} is missing. Create it, or correct `file`.")
    } else if file_name != Some(&format!("{name}.rs")) {
        format!("an exercise is named after its file. Call this one's `{name}.rs`.")
    } else {
        return Ok(());
    };
    Err(Fault::new(&entry.file, message))
}

fn known<'a>(name: &Spanned<String>, all: &'a [ExerciseEntry]) -> Result<&'a ExerciseEntry, Fault> {
    all.iter().find(|entry| entry.name == *name).ok_or_else(|| {
        let names = all.iter().map(|entry| entry.name.get_ref().as_str());
        let advice = text::did_you_mean(name.get_ref(), names);
        Fault::new(name, format!("there is no exercise `{name}`. {advice}"))
    })
}

/// All that `entry` builds on, directly or not.
fn foundations(
    entry: &ExerciseEntry,
    earlier: &[Exercise],
    all: &[ExerciseEntry],
) -> Result<Vec<String>, Fault> {
    let name = entry.name.get_ref();
    let mut needed = Vec::new();
    for base in &entry.builds_on {
        let base_entry = known(base, all)?;
        let Some(exercise) = earlier.iter().find(|known| known.name == *base.get_ref()) else {
            let message = match chain(base_entry, name, all, &mut Vec::new()) {
                Some(chain) => {
                    format!("`builds_on` makes a cycle: {name} → {chain}. Remove a link.")
                }
                None => {
                    format!("`{name}` builds on `{base}`, which comes later. Move `{base}` up.")
                }
            };
            return Err(Fault::new(base, message));
        };
        needed.push(&exercise.name);
        needed.extend(&exercise.builds_on);
    }
    let names = earlier.iter().map(|exercise| &exercise.name);
    Ok(names
        .filter(|name| needed.contains(name))
        .cloned()
        .collect())
}

/// The way from `entry` to the exercise `goal` along `builds_on`, if there is one.
fn chain(
    entry: &ExerciseEntry,
    goal: &str,
    all: &[ExerciseEntry],
    seen: &mut Vec<String>,
) -> Option<String> {
    let name = entry.name.get_ref();
    if name == goal {
        return Some(name.clone());
    }
    if seen.contains(name) {
        return None;
    }
    seen.push(name.clone());
    let mut bases = entry
        .builds_on
        .iter()
        .filter_map(|base| known(base, all).ok());
    let rest = bases.find_map(|base| chain(base, goal, all, seen))?;
    Some(format!("{name} → {rest}"))
}

fn assignment(
    entry: &AssignmentEntry,
    earlier: &[Assignment],
    all: &[ExerciseEntry],
) -> Result<Assignment, Fault> {
    let name = entry.name.get_ref();
    let bad_name = |why: &str| Err(Fault::new(&entry.name, format!("`{name}` {why}")));
    if name.is_empty()
        || !name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_".contains(c))
    {
        return bad_name("cannot name an assignment. Use letters, digits, `-` and `_`.");
    }
    if earlier
        .iter()
        .any(|other| other.name.eq_ignore_ascii_case(name))
    {
        return bad_name("names two assignments. Rename or remove one.");
    }
    if entry.exercises.is_empty() {
        return bad_name("has no exercises. List at least one.");
    }
    let exercises = entry.exercises.iter();
    let exercises = exercises.map(|name| Ok(known(name, all)?.name.get_ref().clone()));
    Ok(Assignment {
        name: name.clone(),
        exercises: exercises.collect::<Result<_, Fault>>()?,
        #[cfg(feature = "instructor")]
        deadline: entry
            .deadline
            .as_ref()
            .map(DeadlineEntry::check)
            .transpose()?,
    })
}
