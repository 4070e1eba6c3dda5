//! Checking the `[[exercise]]` entries of `course.toml`.
//!
//! In each function, `earlier` has the exercises that come before `entry`, and `all` has every entry.

use std::collections::BTreeMap;
use std::path::Path;

use toml::Spanned;

use crate::course::layout::DRIVERS;
use crate::course::manifest::{ExerciseEntry, RuleSettings};
use crate::course::manifest_error::{ManifestError, Result, bad_name, check_range};
use crate::course::names::{is_module_name, name_problem, no_such};
use crate::course::{Comparison, Exercise, Points, drivers, original_crate};
use crate::source::module_files::joined;
use crate::text;

/// What `allow` may list. Unless they are allowed, the sandbox refuses the first two, and code that uses one of the
/// others has its mark held for review.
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

pub(super) fn check(all: &[ExerciseEntry], root: &Path) -> Result<Vec<Exercise>> {
    let mut exercises = Vec::new();
    for entry in all {
        exercises.push(exercise(entry, &exercises, all, root)?);
    }
    Ok(exercises)
}

fn exercise(
    entry: &ExerciseEntry,
    earlier: &[Exercise],
    all: &[ExerciseEntry],
    root: &Path,
) -> Result<Exercise> {
    check_name_and_file(entry, earlier, root)?;
    let builds_on = all_bases(entry, earlier, all)?;
    refuse_building_on_warm_ups(entry, earlier)?;
    let points = points(entry)?;
    check_package_keys(entry, earlier)?;
    let normalised = |path: &String| joined("", &path.replace('\\', "/"));
    Ok(Exercise {
        name: entry.name.to_string(),
        file: entry.file.to_string(),
        builds_on,
        points,
        practice: entry.practice,
        is_package: entry.package,
        given: entry.given.clone().map(Spanned::into_inner),
        hand_out: entry.hand_out.iter().map(normalised).collect(),
        tests: entry.tests.clone().map(Spanned::into_inner),
        test_seconds: entry.test_seconds.as_ref().map(test_seconds).transpose()?,
        hints: trimmed(&entry.hints),
        function_hints: (entry.function_hints.iter())
            .map(|(function, hints)| (function.clone(), trimmed(hints)))
            .collect(),
        compare: comparison(entry, root)?,
        rules: rule_settings(entry)?,
        allow: allowed(entry)?,
    })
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

/// Refuses a package on either side of `builds_on`, a package with `compare`, and a package's keys on any other
/// exercise.
fn check_package_keys(entry: &ExerciseEntry, earlier: &[Exercise]) -> Result<()> {
    for base in &entry.builds_on {
        let is_this_package = |it: &Exercise| it.is_package && it.name == *base.get_ref();
        if entry.package || earlier.iter().any(is_this_package) {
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
        return Err(ManifestError::at_span(span, message));
    }
    match &entry.compare {
        Some(compare) if entry.package => {
            let message = "a package has no driver to compare by. Remove `compare`.".into();
            Err(ManifestError::new(compare, message))
        }
        _ => Ok(()),
    }
}

fn trimmed(hints: &[String]) -> Vec<String> {
    hints.iter().map(|hint| hint.trim().into()).collect()
}

/// Only a warm-up may build on a warm-up, and none may build on one that stands alone.
fn refuse_building_on_warm_ups(entry: &ExerciseEntry, earlier: &[Exercise]) -> Result<()> {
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
    Ok(())
}

fn points(entry: &ExerciseEntry) -> Result<Points> {
    match entry.points {
        _ if entry.practice => Ok(Points::ZERO),
        Some(points) => Ok(points),
        None => bad_name(
            &entry.name,
            "has no `points`. Add them, or `practice = true`.",
        ),
    }
}

fn check_name_and_file(entry: &ExerciseEntry, earlier: &[Exercise], root: &Path) -> Result<()> {
    let (name, file) = (entry.name.get_ref(), entry.file.get_ref());
    let refuse = |why| bad_name(&entry.name, why);
    if let Some(why) = name_problem(name, entry.package) {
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

pub(super) fn find_entry<'a>(
    name: &Spanned<String>,
    all: &'a [ExerciseEntry],
) -> Result<&'a ExerciseEntry> {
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

/// The chain of `builds_on` from `entry` to the exercise `goal`, written as `a → b → c`, if there is one.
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

fn comparison(entry: &ExerciseEntry, root: &Path) -> Result<Option<Comparison>> {
    let Some(compare) = &entry.compare else {
        return Ok(None);
    };
    let (game, known) = (&compare.get_ref().game, drivers::names(root));
    if !known.contains(game) {
        let advice = text::did_you_mean(game, known.iter().map(String::as_str));
        let message = format!("there is no driver `{game}` in {DRIVERS}. {advice}");
        return Err(ManifestError::new(compare, message));
    }
    Ok(Some(compare.get_ref().clone()))
}
