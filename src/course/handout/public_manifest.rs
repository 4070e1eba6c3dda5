//! A handout's `course.toml`: some entries of the course's, with only the public keys.

use anyhow::Result;
use serde::{Serialize, Serializer};
use toml::{Table, Value};

use crate::course::manifest::{FORMAT, Manifest, public_keys};

const HEADING: &str =
    "# From your instructor. The grader has its own copy, so a change here changes no mark.";

/// A `course.toml` whose entries can be chosen and merged. Each value stays as the author wrote it, and the private
/// keys are dropped by [`Self::into_toml`].
pub struct PublicManifest {
    pub assignments: Entries,
    pub exercises: Entries,
    rest: Table,
}

/// The `[[assignment]]` or the `[[exercise]]` tables.
pub struct Entries(Vec<Value>);

impl PublicManifest {
    pub fn read(source: &str) -> Result<PublicManifest> {
        toml::from_str::<Manifest>(source)?;
        let mut rest: Table = source.parse()?;
        let mut take = |key| match rest.remove(key) {
            Some(Value::Array(entries)) => Entries(entries),
            _ => Entries(Vec::new()),
        };
        Ok(PublicManifest {
            assignments: take("assignment"),
            exercises: take("exercise"),
            rest,
        })
    }

    /// Keeps the settings of only the rules that `keep` accepts, as even the name of a hidden rule may tell too much.
    #[cfg(feature = "instructor")]
    pub fn retain_rules(&mut self, keep: impl Fn(&str) -> bool) {
        for exercise in &mut self.exercises.0 {
            if let Some(Value::Table(rules)) = exercise.get_mut("rules") {
                rules.retain(|name, _| keep(name));
            }
        }
    }

    /// Says which files of a package are given, as a handout has no reference to tell by.
    #[cfg(feature = "instructor")]
    pub fn set_given(&mut self, exercise: &str, files: Vec<&str>) {
        let mut entries = self.exercises.0.iter_mut();
        if let Some(Value::Table(entry)) = entries.find(|it| name_of(it) == exercise) {
            entry.insert("given".into(), files.into());
        }
    }

    pub fn into_toml(self) -> Result<String> {
        // Use the oldest format that will do, so that students have to update `patience` only for a reason.
        let has_given = self.exercises.0.iter().any(|it| it.get("given").is_some());
        let format = if has_given { FORMAT } else { 2 };
        let mut all = self.rest;
        all.insert("format".into(), format.into());
        all.insert("assignment".into(), self.assignments.0.into());
        all.insert("exercise".into(), self.exercises.0.into());
        let toml = toml::to_string_pretty(&Public("", &all.into()))?;
        Ok(format!("{HEADING}\n{toml}"))
    }
}

impl Entries {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(name_of)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|entry| keep(name_of(entry)));
    }

    /// Adds the entries that only `older` has, if `keep` accepts their names. Each stays after the one
    /// that it followed.
    pub fn merge(&mut self, mut older: Entries, keep: impl Fn(&str) -> bool) {
        older.retain(|name| self.contains(name) || keep(name));
        let mut merged = self.0.clone();
        let is_older = |entry: &Value| older.contains(name_of(entry));
        let is_newer = |entry: &Value| self.contains(name_of(entry));
        let mut place = 0;
        for run in older.0.chunk_by(|a, b| is_newer(a) == is_newer(b)) {
            let is_in_run = |entry: &Value| run.iter().any(|it| name_of(it) == name_of(entry));
            if let Some(shared) = merged.iter().rposition(is_in_run) {
                place = shared + 1;
                continue;
            }
            // Only `older` has this run, and the newer list may have entries of its own at the same place. Those go
            // first if the place is in the middle of an assignment. They also go first if the run has a warm-up: a
            // handout has every warm-up before its last exercise, so one that the newer lacks comes later.
            let is_amid = (merged[..place].iter()).any(|it| is_newer(it) && !is_warm_up(it));
            if is_amid || run.iter().any(is_warm_up) {
                let rest = merged[place..].iter();
                place += rest.take_while(|it| !is_older(it)).count();
            }
            merged.splice(place..place, run.iter().cloned());
        }
        self.0.clear();
        // An exercise must come after those that it builds on.
        while !merged.is_empty() {
            let is_ready = |entry| !merged.iter().any(|other| builds_on(entry, other));
            let next = merged.iter().position(is_ready).unwrap_or(0);
            self.0.push(merged.remove(next));
        }
    }
}

fn name_of(entry: &Value) -> &str {
    entry.get("name").and_then(Value::as_str).unwrap_or("")
}

fn is_warm_up(entry: &Value) -> bool {
    entry.get("practice").and_then(Value::as_bool) == Some(true)
}

fn builds_on(entry: &Value, other: &Value) -> bool {
    let bases = entry.get("builds_on").and_then(Value::as_array);
    bases.is_some_and(|bases| bases.contains(&name_of(other).into()))
}

/// A key and its value, to be written without the private keys and the empty lists in it.
struct Public<'a>(&'a str, &'a Value);

impl Serialize for Public<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Public(name, value) = *self;
        match value {
            Value::Array(items) => serializer.collect_seq(items.iter().map(|it| Public(name, it))),
            // The author chooses the keys in `function_hints` and `rules`, so those tables are written whole.
            Value::Table(table) if !["function_hints", "rules"].contains(&name) => serializer
                .collect_map(public_keys(name).iter().filter_map(|&key| {
                    let value = table.get(key)?;
                    let is_empty = value.as_array().is_some_and(Vec::is_empty) && key != "given";
                    (!is_empty).then_some((key, Public(key, value)))
                })),
            _ => value.serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    /// A letter for each exercise, and a digit for each warm-up.
    #[rstest]
    #[case::second_assignment("1a2b", "123c", "1a2b3c")]
    #[case::first_assignment_last("123c", "1a2b", "1a2b3c")]
    #[case::no_warm_up_of_its_own("12c", "1a2b", "1a2bc")]
    #[case::one_exercise_each("13c", "1a", "1a3c")]
    #[case::corrected("1a2b3c", "1a42bx", "1a42bx3c")]
    #[case::second_corrected("1a2b3c", "1234c", "1a2b34c")]
    #[case::warm_ups_arrive("abc", "1a2b", "1a2bc")]
    #[case::warm_ups_move_up("ab123c", "1a2b", "1a2b3c")]
    #[case::no_warm_ups("ab", "cd", "abcd")]
    fn merging_keeps_each_warm_up_before_its_exercise(
        #[case] older: &str,
        #[case] newer: &str,
        #[case] expected: &str,
    ) {
        let entry = |name: char| {
            let source = format!("name = '{name}'\npractice = {}", name.is_ascii_digit());
            toml::from_str(&source).unwrap()
        };
        let entries = |names: &str| Entries(names.chars().map(entry).collect());
        let mut merged = entries(newer);
        merged.merge(entries(older), |_| true);
        assert_eq!(merged.names().collect::<String>(), expected);
    }

    #[test]
    fn a_key_that_is_not_listed_as_public_is_left_out() {
        let source = "title = 'T'\nnew = 1\n[[exercise]]\nname = 'one'\ntitle = 'secret'";
        let public = toml::to_string(&Public("", &toml::from_str(source).unwrap())).unwrap();
        assert_eq!(public, "title = \"T\"\n\n[[exercise]]\nname = \"one\"\n");
    }
}
