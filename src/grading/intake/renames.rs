//! Work on an exercise whose name has changed since it was handed out.

use std::collections::BTreeMap;

use super::names;
use crate::course::CourseFiles;
use crate::course::editions::StartingStubs;
use crate::files::last_part;

/// The exercises' names that a submission may use in an earlier meaning, each with what has become of it.
#[derive(Clone, PartialEq)]
pub struct Renames(BTreeMap<String, NameChange>);

#[derive(Clone, PartialEq)]
enum NameChange {
    Renamed(NewName),
    Gone(Gone),
    /// The name is still in use, but in some handout it meant the exercise that now has this name.
    Reused(String),
}

#[derive(Clone, PartialEq)]
struct NewName {
    name: String,
    is_crate: bool,
    /// Whether the exercise's main file is named after the exercise.
    names_its_file: bool,
}

/// An exercise whose name and stub are both no longer in the course.
#[derive(Clone, PartialEq)]
pub struct Gone {
    /// The exercises that it may have become.
    pub successors: Vec<String>,
    /// The hashes of its stubs.
    pub stubs: Vec<String>,
}

impl Renames {
    /// Compares the course as it is `now` with each of its earlier handouts. `own` is the handout that the submission
    /// says it comes from, and it overrides the others.
    pub fn of(course: &CourseFiles, now: &StartingStubs, own: Option<&StartingStubs>) -> Renames {
        let mut changes = BTreeMap::new();
        let earlier = (course.editions.handouts.iter()).map(|it| (&it.origin, false));
        for (origin, is_own) in earlier.chain(own.map(|it| (it, true))) {
            let is_new = |name: &&String| !origin.stubs.contains_key(*name);
            for (name, stubs) in &origin.stubs {
                let is_in_use = now.stubs.contains_key(name);
                let new = origin.new_name(name, now);
                let change = match new.and_then(|it| course.course.exercise(it).ok()) {
                    Some(other) if is_in_use && !is_own => NameChange::Reused(other.name.clone()),
                    Some(new) => NameChange::Renamed(NewName {
                        name: new.name.clone(),
                        is_crate: new.own_crate().is_some(),
                        names_its_file: is_named(&new.file, &new.name),
                    }),
                    None if is_in_use => {
                        if is_own {
                            changes.remove(name);
                        }
                        continue;
                    }
                    None => NameChange::Gone(Gone {
                        successors: now.stubs.keys().filter(is_new).cloned().collect(),
                        stubs: stubs.values().cloned().collect(),
                    }),
                };
                changes.insert(name.clone(), change);
            }
        }
        Renames(changes)
    }

    /// If `path` has the old name of an exercise in it, returns the path with the new name, and then the old and the
    /// new name.
    pub fn apply(&self, path: &str) -> Option<(String, &str, &str)> {
        self.0.iter().find_map(|(old, change)| {
            let NameChange::Renamed(new) = change else {
                return None;
            };
            let (folder, file) = (names::folder_of(path), last_part(path));
            let (mut new_folder, mut new_file) = (folder.to_string(), file.to_string());
            let mut inside = ["src/", "Cargo.toml"].into_iter().filter(|_| new.is_crate);
            if let Some(at) = inside.find_map(|it| path.rfind(&format!("/{old}/{it}"))) {
                new_folder.replace_range(at + 1..at + 1 + old.len(), &new.name);
            }
            // In a `src` folder, a file with the old name is renamed only if the main file is named after the exercise.
            // Otherwise it is one of the student's modules.
            if is_named(file, old) && (new.names_its_file || !folder.contains("/src/")) {
                let at = file.to_ascii_lowercase().rfind(old.as_str())?;
                new_file.replace_range(at..at + old.len(), &new.name);
            }
            let new_path = new_folder + &new_file;
            (new_path != path).then_some((new_path, old.as_str(), new.name.as_str()))
        })
    }

    /// If the Rust file at `path` belongs to an exercise that is gone, that exercise's name and what is known of it.
    pub fn gone(&self, path: &str) -> Option<(&String, &Gone)> {
        self.0.iter().find_map(|(old, change)| {
            let NameChange::Gone(gone) = change else {
                return None;
            };
            let is_of_exercise = path.contains(&format!("/exercises/{old}/src/"))
                || (is_named(path, old) && !path.contains("/tests/"));
            (is_of_exercise && !path.contains("/stubs/")).then_some((old, gone))
        })
    }

    /// Each exercise whose name once meant another exercise, with that other's present name.
    pub fn reused(&self) -> impl Iterator<Item = (String, String)> {
        self.0.iter().filter_map(|(name, change)| match change {
            NameChange::Reused(other) => Some((name.clone(), other.clone())),
            _ => None,
        })
    }
}

fn is_named(path: &str, exercise: &str) -> bool {
    names::original_name(path).eq_ignore_ascii_case(&format!("{exercise}.rs"))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::folder(false, "ada/exercises/old/src/lib.rs", "ada/exercises/new/src/lib.rs")]
    #[case::own_module(false, "ada/old/src/old.rs", "ada/new/src/old.rs")]
    #[case::named_root(true, "ada/old/src/old.rs", "ada/new/src/new.rs")]
    #[case::loose_upload(false, "sample_501_9001_Old-1.rs", "sample_501_9001_new-1.rs")]
    #[case::student_of_that_name(false, "old/src/lib.rs", "old/src/lib.rs")]
    fn a_crate_is_found_under_its_old_name(
        #[case] names_its_file: bool,
        #[case] path: &str,
        #[case] expected: &str,
    ) {
        let change = NameChange::Renamed(NewName {
            name: "new".into(),
            is_crate: true,
            names_its_file,
        });
        let renames = Renames([("old".into(), change)].into());
        assert_eq!(renames.apply(path).map_or(path.into(), |it| it.0), expected);
    }
}
