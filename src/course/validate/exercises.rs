//! Checking the `[[exercise]]` entries of `course.toml`.
//!
//! In each function, `earlier` has the exercises that come before `entry`, and `all` has every entry.

use std::ops::RangeInclusive;
use std::path::Path;

use toml::Spanned;

use crate::course::layout::DRIVERS;
use crate::course::manifest::ExerciseEntry;
use crate::course::manifest_error::{Result, bad_name, check_range, refuse};
use crate::course::names::{is_module_name, name_problem, no_such};
use crate::course::{Exercise, Points, drivers, original_crate};
use crate::source::module_files::joined;
use crate::text;

pub(super) const TEST_SECONDS: RangeInclusive<f64> = 0.1..=600.0;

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

pub(super) fn exercise(
    entry: &ExerciseEntry,
    earlier: &[Exercise],
    all: &[ExerciseEntry],
    root: &Path,
) -> Result<Exercise> {
    check_name_and_file(entry, earlier, root)?;
    let builds_on = all_bases(entry, earlier, all)?;
    let Some(points) = entry.practice.then_some(Points::ZERO).or(entry.points) else {
        let why = "has no `points`. Add them, or `practice = true`.";
        return bad_name(&entry.name, why);
    };
    check_package_keys(entry)?;
    check_settings(entry, root)?;
    let normalised = |path: &String| joined("", &path.replace('\\', "/"));
    let trimmed = |hints: &[String]| Vec::from_iter(hints.iter().map(|it| it.trim().to_string()));
    let (function_hints, rules) = (entry.function_hints.iter(), entry.rules.iter());
    let function_hints = function_hints.map(|(name, hints)| (name.clone(), trimmed(hints)));
    let rules = rules.map(|(name, settings)| (name.clone(), *settings.get_ref()));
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
        test_seconds: entry.test_seconds.clone().map(Spanned::into_inner),
        hints: trimmed(&entry.hints),
        function_hints: function_hints.collect(),
        compare: entry.compare.clone().map(Spanned::into_inner),
        rules: rules.collect(),
        allow: entry.allow.iter().map(Spanned::to_string).collect(),
    })
}

/// Refuses a package with `compare`, and a package's keys on any other exercise.
fn check_package_keys(entry: &ExerciseEntry) -> Result<()> {
    const NO_DRIVER: &str = "a package has no driver to compare by. Remove `compare`.";
    const NO_PACKAGE: &str = "this key is for an exercise with `package = true`. Remove it.";
    match (&entry.compare, &entry.given, &entry.tests) {
        (Some(compare), _, _) if entry.package => refuse(compare, NO_DRIVER),
        (_, Some(given), _) if !entry.package => refuse(given, NO_PACKAGE),
        (_, _, Some(tests)) if !entry.package => refuse(tests, NO_PACKAGE),
        _ => Ok(()),
    }
}

/// Checks the keys that say how the tests run: `test_seconds`, `compare`, `rules` and `allow`.
fn check_settings(entry: &ExerciseEntry, root: &Path) -> Result<()> {
    if let Some(seconds) = &entry.test_seconds {
        check_range(seconds, "test_seconds", *seconds.get_ref(), TEST_SECONDS)?;
    }
    if let Some(compare) = &entry.compare {
        let (game, known) = (&compare.get_ref().game, drivers::names(root));
        if !known.contains(game) {
            let advice = text::did_you_mean(game, known.iter().map(String::as_str));
            let message = format!("there is no driver `{game}` in {DRIVERS}. {advice}");
            return refuse(compare, message);
        }
    }
    for rule in entry.rules.values() {
        let (weight, seconds) = (rule.get_ref().weight, rule.get_ref().test_seconds);
        check_range(rule, "weight", weight.unwrap_or(1), 1..=1000)?;
        check_range(rule, "test_seconds", seconds.unwrap_or(1.0), TEST_SECONDS)?;
    }
    for name in &entry.allow {
        if !ALLOWABLE.contains(&name.get_ref().as_str()) {
            let why = format!("cannot be allowed. These can: {}.", ALLOWABLE.join(", "));
            return bad_name(name, &why);
        }
    }
    Ok(())
}

fn check_name_and_file(entry: &ExerciseEntry, earlier: &[Exercise], root: &Path) -> Result<()> {
    let (name, file) = (entry.name.get_ref(), entry.file.get_ref());
    if let Some(why) = name_problem(name, entry.package) {
        return bad_name(&entry.name, why);
    }
    if earlier.iter().any(|exercise| exercise.name == *name) {
        return bad_name(&entry.name, "names two exercises. Rename or remove one.");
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
    refuse(&entry.file, message)
}

pub(super) fn find_entry<'a>(
    name: &Spanned<String>,
    all: &'a [ExerciseEntry],
) -> Result<&'a ExerciseEntry> {
    let names = all.iter().map(|entry| entry.name.get_ref());
    match all.iter().find(|entry| entry.name == *name) {
        Some(entry) => Ok(entry),
        None => refuse(name, no_such("exercise", name.get_ref(), names)),
    }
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
            return refuse(base, message);
        };
        // Only a warm-up may build on a warm-up, and none may build on one that stands alone.
        if exercise.stands_alone() || (exercise.practice && !entry.practice) {
            let why = "is a warm-up, which may be skipped. Do not build on it.";
            return bad_name(base, why);
        }
        if entry.package || exercise.is_package {
            let why = "cannot be built on here, as a package stands alone. Remove `builds_on`.";
            return bad_name(base, why);
        }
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
