//! Checking `course.toml`, with errors that quote the line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use serde::Deserialize;
use toml::Spanned;

use super::manifest::{AssignmentEntry, ExerciseEntry, Manifest};
use super::rule_settings::RuleSettings;
use super::{
    Assignment, Comparison, Course, Exercise, Limits, Points, criteria, drivers, no_such,
    original_crate,
};
use crate::source::module_files::joined;
use crate::text;

/// Every key is accepted whichever number a file has. `migrate` has what the earlier ones mean.
pub(super) const FORMAT: u32 = 3;
const MAX_EXERCISES: usize = 200;
/// The other columns of `grades.csv`.
pub(super) const RESERVED_NAMES: [&str; 6] = ["student", "name", "total", "max", "status", "late"];

/// What `allow` may list. The sandbox otherwise refuses the first two, and the others hold a mark.
const ALLOWABLE: [&str; 13] = [
    "network",
    "processes",
    "std::fs",
    "std::env",
    "std::process",
    "std::os",
    "unsafe",
    "extern",
    "include!",
    "include_str!",
    "include_bytes!",
    "env!",
    "option_env!",
];

type Result<T> = std::result::Result<T, ManifestError>;

pub(super) struct ManifestError {
    span: Range<usize>,
    message: String,
}

impl ManifestError {
    pub(super) fn new<T>(at: &Spanned<T>, message: String) -> ManifestError {
        let span = at.span();
        ManifestError { span, message }
    }

    fn at_start(message: String) -> ManifestError {
        ManifestError::new(&Spanned::new(0..0, ()), message)
    }

    pub(super) fn in_file(self, path: &Path, source: &str) -> anyhow::Error {
        let line = text::line_at(source, self.span.start);
        let quoted = text::excerpt(source.lines().nth(line - 1).unwrap_or(""), 1);
        let (path, message) = (path.display(), self.message);
        anyhow!("{path}:{line}: {message}\n  {line} | {quoted}")
    }
}

impl From<toml::de::Error> for ManifestError {
    fn from(error: toml::de::Error) -> ManifestError {
        ManifestError {
            span: error.span().unwrap_or(0..0),
            message: format!("{}. Correct this line.", error.message()),
        }
    }
}

/// The course in the folder `root`, whose `course.toml` holds `source`.
pub(super) fn course(source: &str, root: PathBuf) -> Result<Course> {
    check_format(source)?;
    let manifest: Manifest = toml::from_str(source)?;
    if manifest.exercise.len() > MAX_EXERCISES {
        let message =
            format!("a course can have at most {MAX_EXERCISES} [[exercise]] entries. Split it.");
        return Err(ManifestError::at_start(message));
    }
    let mut exercises = Vec::new();
    for entry in &manifest.exercise {
        check_name_and_file(entry, &exercises, &root)?;
        exercises.push(Exercise {
            name: entry.name.to_string(),
            file: entry.file.to_string(),
            builds_on: all_bases(entry, &exercises, &manifest.exercise)?,
            points: points(entry, &exercises)?,
            practice: entry.practice,
            is_package: is_package(entry, &exercises)?,
            given: entry.given.clone().map(Spanned::into_inner),
            hand_out: (entry
                .hand_out
                .iter()
                .map(|it| joined("", &it.replace('\\', "/"))))
            .collect(),
            tests: entry.tests.clone().map(Spanned::into_inner),
            test_seconds: entry.test_seconds.as_ref().map(test_seconds).transpose()?,
            hints: trimmed(&entry.hints),
            function_hints: (entry.function_hints.iter())
                .map(|(function, hints)| (function.clone(), trimmed(hints)))
                .collect(),
            compare: comparison(entry, &root)?,
            rules: rule_settings(entry)?,
            allow: allowed(entry)?,
        });
    }
    let mut assignments = Vec::new();
    for entry in &manifest.assignment {
        assignments.push(assignment(entry, &assignments, &manifest.exercise)?);
    }
    Ok(Course {
        root,
        format: manifest.format,
        title: manifest.title,
        limits: manifest.limits.map_or(Ok(Limits::default()), limits)?,
        criteria: criteria::check(&manifest.criterion, &exercises, &assignments)?,
        exercises,
        assignments,
    })
}

/// This comes first, or a later format's new keys would be reported as typing errors.
fn check_format(source: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Version {
        format: Option<Spanned<u32>>,
    }

    let Some(format) = toml::from_str::<Version>(source)?.format else {
        let message = format!("the version is missing. Start the file with `format = {FORMAT}`.");
        return Err(ManifestError::at_start(message));
    };
    if !(1..=FORMAT).contains(format.get_ref()) {
        let message =
            format!("this program reads formats 1 to {FORMAT}. Install a newer patience.");
        return Err(ManifestError::new(&format, message));
    }
    Ok(())
}

fn check_range<T>(at: &Spanned<T>, key: &str, value: f64, least: f64, most: f64) -> Result<()> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    let message = format!("`{key}` must be from {least} to {most}, not {value}.");
    Err(ManifestError::new(at, message))
}

fn limits(entry: Spanned<Limits>) -> Result<Limits> {
    let check = |key, value, least, most| check_range(&entry, key, value, least, most);
    let it = *entry.get_ref();
    check("test_seconds", it.test_seconds, 0.1, 600.0)?;
    check("test_memory_mb", it.test_memory_mb as f64, 32.0, 65536.0)?;
    check("test_output_kb", it.test_output_kb as f64, 16.0, 262_144.0)?;
    check("compile_seconds", it.compile_seconds, 5.0, 3600.0)?;
    check(
        "compile_memory_mb",
        it.compile_memory_mb as f64,
        512.0,
        65536.0,
    )?;
    Ok(it)
}

fn rule_settings(entry: &ExerciseEntry) -> Result<BTreeMap<String, RuleSettings>> {
    let mut all = BTreeMap::new();
    for (name, settings) in &entry.rules {
        let RuleSettings {
            weight,
            test_seconds,
        } = *settings.get_ref();
        check_range(settings, "weight", weight.unwrap_or(1) as f64, 1.0, 1000.0)?;
        check_range(
            settings,
            "test_seconds",
            test_seconds.unwrap_or(1.0),
            0.1,
            600.0,
        )?;
        all.insert(name.clone(), *settings.get_ref());
    }
    Ok(all)
}

fn allowed(entry: &ExerciseEntry) -> Result<Vec<String>> {
    let check = |name: &Spanned<String>| match ALLOWABLE.contains(&name.get_ref().as_str()) {
        true => Ok(name.to_string()),
        false => bad_name(
            name,
            &format!("cannot be allowed. These can: {}.", ALLOWABLE.join(", ")),
        ),
    };
    entry.allow.iter().map(check).collect()
}

fn test_seconds(entry: &Spanned<f64>) -> Result<f64> {
    check_range(entry, "test_seconds", *entry.get_ref(), 0.1, 600.0).map(|()| *entry.get_ref())
}

fn is_package(entry: &ExerciseEntry, earlier: &[Exercise]) -> Result<bool> {
    for base in &entry.builds_on {
        let is_it = |it: &Exercise| it.is_package && it.name == *base.get_ref();
        if entry.package || earlier.iter().any(is_it) {
            let why = "cannot be built on here, as a package stands alone. Remove `builds_on`.";
            return bad_name(base, why);
        }
    }
    let keys = [
        entry.given.as_ref().map(Spanned::span),
        entry.tests.as_ref().map(Spanned::span),
    ];
    if let Some(span) = keys.into_iter().flatten().find(|_| !entry.package) {
        let message = "this key is for an exercise with `package = true`. Remove it.".into();
        return Err(ManifestError { span, message });
    }
    match &entry.compare {
        Some(compare) if entry.package => {
            let message = "a package has no driver to compare by. Remove `compare`.".into();
            Err(ManifestError::new(compare, message))
        }
        _ => Ok(entry.package),
    }
}

fn trimmed(hints: &[String]) -> Vec<String> {
    hints.iter().map(|hint| hint.trim().into()).collect()
}

fn points(entry: &ExerciseEntry, earlier: &[Exercise]) -> Result<Points> {
    for base in &entry.builds_on {
        let Some(exercise) = earlier.iter().find(|it| it.name == *base.get_ref()) else {
            continue;
        };
        if exercise.stands_alone() || (exercise.practice && !entry.practice) {
            return bad_name(
                base,
                "is a warm-up, which may be skipped. Do not build on it.",
            );
        }
    }
    match entry.points {
        _ if entry.practice => Ok(Points::ZERO),
        Some(points) => Ok(points),
        None => bad_name(
            &entry.name,
            "has no `points`. Add them, or `practice = true`.",
        ),
    }
}

fn is_module_name(name: &str) -> bool {
    let is_allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '_');
    name.starts_with(|first: char| first.is_ascii_lowercase()) && name.chars().all(is_allowed)
}

/// Why an exercise cannot have this name, if it cannot.
pub fn why_no_name(name: &str, is_package: bool) -> Option<&'static str> {
    if !is_module_name(name) || ["lib", "mod"].contains(&name) {
        Some("cannot name a module. Use lower-case letters, digits and `_`.")
    } else if RESERVED_NAMES.contains(&name) {
        Some("is a column of grades.csv. Give the exercise another name.")
    } else if is_package && ["src", "tests", "target", "main"].contains(&name) {
        Some("has a meaning to cargo. Give the exercise another name.")
    } else if is_package && [super::EXERCISES, super::SOLUTIONS, super::STUBS].contains(&name) {
        Some("is a folder of every course. Give the exercise another name.")
    } else {
        None
    }
}

fn bad_name<T>(name: &Spanned<String>, why: &str) -> Result<T> {
    Err(ManifestError::new(name, format!("`{name}` {why}")))
}

fn check_name_and_file(entry: &ExerciseEntry, earlier: &[Exercise], root: &Path) -> Result<()> {
    let (name, file) = (entry.name.get_ref(), entry.file.get_ref());
    let refuse = |why| bad_name(&entry.name, why);
    if let Some(why) = why_no_name(name, entry.package) {
        return refuse(why);
    }
    if earlier.iter().any(|exercise| exercise.name == *name) {
        return refuse("names two exercises. Rename or remove one.");
    }
    let mut folder = original_crate(root);
    if entry.package {
        folder.push(name);
    }
    let path = folder.join("src").join(file);
    let mut folders: Vec<&str> = file.split('/').collect();
    let file_name = folders.pop();
    let is_folder = |it: &str| is_module_name(&it.replace('-', "_"));
    let message = if !folders.into_iter().all(is_folder) {
        format!("`{file}` is no path inside `src`. Write it like `folder/{name}.rs`.")
    } else if !path.is_file() {
        let path = path.strip_prefix(root).unwrap_or(&path).display();
        format!("the file {path} is missing. Create it, or correct `file`.")
    } else if !entry.package && file_name != Some(&format!("{name}.rs")) {
        format!("an exercise is named after its file. Call this one's `{name}.rs`.")
    } else {
        return Ok(());
    };
    Err(ManifestError::new(&entry.file, message))
}

fn find_entry<'a>(name: &Spanned<String>, all: &'a [ExerciseEntry]) -> Result<&'a ExerciseEntry> {
    all.iter().find(|entry| entry.name == *name).ok_or_else(|| {
        let names = all.iter().map(|entry| entry.name.get_ref());
        ManifestError::new(name, no_such("exercise", name.get_ref(), names))
    })
}

/// All that `entry` builds on, directly or not, in the course's order.
fn all_bases(
    entry: &ExerciseEntry,
    earlier: &[Exercise],
    all: &[ExerciseEntry],
) -> Result<Vec<String>> {
    let name = entry.name.get_ref();
    let mut needed = Vec::new();
    for base in &entry.builds_on {
        let Some(exercise) = earlier.iter().find(|it| it.name == *base.get_ref()) else {
            let message = match path_to(name, find_entry(base, all)?, all, &mut Vec::new()) {
                Some(path) => format!("`builds_on` makes a cycle: {name} → {path}. Remove a link."),
                None => {
                    format!("`{name}` builds on `{base}`, which comes later. Move `{base}` up.")
                }
            };
            return Err(ManifestError::new(base, message));
        };
        needed.push(&exercise.name);
        needed.extend(&exercise.builds_on);
    }
    let names = earlier.iter().map(|exercise| exercise.name.clone());
    Ok(names.filter(|name| needed.contains(&name)).collect())
}

/// The path along `builds_on` from `entry` to the exercise `goal`, if there is one.
fn path_to(
    goal: &str,
    entry: &ExerciseEntry,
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
    let mut bases = entry.builds_on.iter();
    let rest = bases.find_map(|base| path_to(goal, find_entry(base, all).ok()?, all, seen))?;
    Some(format!("{name} → {rest}"))
}

fn assignment(
    entry: &AssignmentEntry,
    earlier: &[Assignment],
    all: &[ExerciseEntry],
) -> Result<Assignment> {
    let name = entry.name.get_ref();
    let refuse = |why| bad_name(&entry.name, why);
    let is_allowed = |c: char| c.is_alphanumeric() || "-_".contains(c);
    if name.is_empty() || !name.chars().all(is_allowed) {
        return refuse("cannot name an assignment. Use letters, digits, `-` and `_`.");
    }
    if earlier.iter().any(|it| it.name.eq_ignore_ascii_case(name)) {
        return refuse("names two assignments. Rename or remove one.");
    }
    if entry.exercises.is_empty() {
        return refuse("has no exercises. List at least one.");
    }
    let exercises = entry.exercises.iter();
    let exercises = exercises.map(|name| Ok(find_entry(name, all)?.name.to_string()));
    Ok(Assignment {
        name: name.clone(),
        exercises: exercises.collect::<Result<_>>()?,
        #[cfg(feature = "instructor")]
        deadline: entry.deadline.as_ref().map(|it| it.check()).transpose()?,
    })
}

fn comparison(entry: &ExerciseEntry, root: &Path) -> Result<Option<Comparison>> {
    let Some(compare) = &entry.compare else {
        return Ok(None);
    };
    let (game, known) = (&compare.get_ref().game, drivers::names(root));
    if !known.contains(game) {
        let advice = text::did_you_mean(game, known.iter().map(String::as_str));
        let message = format!(
            "there is no driver `{game}` in {}. {advice}",
            drivers::FOLDER
        );
        return Err(ManifestError::new(compare, message));
    }
    Ok(Some(compare.get_ref().clone()))
}
