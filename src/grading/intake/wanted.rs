//! Which files are looked for in a submission.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::names::{self, NameMatch, has_archive_ending};
use super::renames::Renames;
use crate::course::editions::StartingStubs;
use crate::course::package::Package;
use crate::course::{CourseFiles, Exercise, Work};
use crate::files::last_part;
use crate::grading::lms;
use crate::source::tokens;
use crate::text;

/// The exercises to look for, and what is needed to recognise their files.
#[derive(Clone)]
pub struct Wanted<'a> {
    pub course: &'a CourseFiles,
    /// The exercises that are graded, and those that they build on.
    pub exercises: Vec<&'a Exercise>,
    /// The names of the exercises that are graded.
    pub graded: Vec<&'a str>,
    /// `exercises`, at the same indices, and then the course's others, whose files must not be taken for those.
    pub whole_course: Vec<&'a Exercise>,
    /// The hashes of the course's present stubs, to compare with those of earlier handouts.
    pub current_edition: StartingStubs,
    pub renames: Renames,
    /// The folder for temporary files.
    pub scratch: PathBuf,
    /// The types and functions that the stubs declare.
    pub items: BTreeSet<&'a str>,
    /// The [`tokens::fingerprint`] of each exercise's main stub, by the exercise's name.
    stub_hashes: BTreeMap<&'a str, String>,
}

impl<'a> Wanted<'a> {
    /// What is needed to grade these exercises of a course.
    pub fn in_course(course: &'a CourseFiles, graded: &[&'a Exercise], scratch: &Path) -> Self {
        let exercises = course.course.with_bases(graded);
        let is_ungraded = |other: &&Exercise| exercises.iter().all(|it| it.name != other.name);
        let ungraded = course.course.exercises.iter().filter(is_ungraded).collect();
        Wanted {
            graded: graded.iter().map(|it| it.name.as_str()).collect(),
            ..Wanted::new(course, exercises, ungraded, scratch)
        }
    }

    /// What to look for instead, if a submission may be for another assignment: the exercises that have points, but are
    /// not being graded.
    pub fn others(&self) -> Self {
        let is_other = |it: &&Exercise| !it.practice && !self.graded.contains(&it.name.as_str());
        let (others, rest) = self.whole_course.iter().copied().partition(is_other);
        Wanted::new(self.course, others, rest, &self.scratch)
    }

    fn new(
        course: &'a CourseFiles,
        exercises: Vec<&'a Exercise>,
        rest: Vec<&'a Exercise>,
        scratch: &Path,
    ) -> Self {
        let whole_course = [&exercises[..], &rest].concat();
        let current_edition = StartingStubs::of(&course.course.exercises, &course.stubs);
        let main_stubs = (exercises.iter()).filter_map(|it| course.stubs.get_key_value(&it.name));
        let hash = |(name, stub): (&'a String, &String)| (name.as_str(), tokens::fingerprint(stub));
        let stubs = exercises.iter().flat_map(|it| it.files_in(&course.stubs));
        Wanted {
            course,
            graded: exercises.iter().map(|it| it.name.as_str()).collect(),
            renames: Renames::of(course, &current_edition, None),
            scratch: scratch.into(),
            items: stubs.flat_map(|(_, stub)| declared_items(stub)).collect(),
            stub_hashes: main_stubs.map(hash).collect(),
            exercises,
            whole_course,
            current_edition,
        }
    }

    /// What to look for in work from the handout `origin`, if the names of files mean something else there.
    pub fn in_handout(&self, origin: &StartingStubs) -> Option<Self> {
        let mut wanted = self.clone();
        wanted.renames = Renames::of(self.course, &self.current_edition, Some(origin));
        (wanted.renames != self.renames).then_some(wanted)
    }

    /// The exercises of the whole course that are crates of their own, each with its index and its package.
    pub fn crates(&self) -> impl Iterator<Item = (usize, &'a Exercise, &'a Package)> {
        let all = self.whole_course.iter().enumerate();
        all.filter_map(|(index, &it)| Some((index, it, self.course.packages.get(&it.name)?)))
    }

    /// Whether any wanted exercise is a crate of its own, and so may need files of any name.
    pub fn has_crates(&self) -> bool {
        self.exercises.iter().any(|it| it.own_crate().is_some())
    }

    /// The index of the wanted exercise that a file is named after. A better match with an ungraded exercise wins, and
    /// gives `None`.
    pub fn exercise_named(&self, name: &str) -> Option<(usize, NameMatch)> {
        let named = names::exercise_named(name, &self.whole_course);
        named.filter(|(index, _)| *index < self.exercises.len())
    }

    /// The stub of the file with this key of [`Work`]. It is empty if there is none.
    pub fn stub(&self, key: &str) -> &'a str {
        self.course.stubs.get(key).map_or("", String::as_str)
    }

    /// The path in `src` and the text of each stub of `exercise`. The main file comes first.
    pub fn stubs(&self, exercise: &'a Exercise) -> impl Iterator<Item = (&'a str, &'a str)> {
        exercise.files_in(&self.course.stubs)
    }

    /// The keys of the starters' files that a file of this `name` may be meant for, though it is named
    /// otherwise: `ops.txt`, `ops.rs.bak` or `ops_final.rs` for a crate's `ops.rs`.
    pub fn files_like(&self, name: &str) -> Vec<String> {
        let name = lms::students_own_name(name).to_lowercase();
        let is_like = |file: &str| {
            let stem = last_part(file).strip_suffix(".rs");
            let rest = stem.and_then(|it| name.strip_prefix(it)).unwrap_or("");
            rest != ".rs" && rest.contains('.') && !rest.starts_with(char::is_alphabetic)
        };
        let mut keys = Vec::new();
        for exercise in &self.exercises {
            if let Some(package) = self.course.packages.get(&exercise.name)
                && !has_archive_ending(&name)
                && !package.files.keys().any(|given| last_part(given) == name)
            {
                let files = self.stubs(exercise).filter(|(file, _)| is_like(file));
                keys.extend(files.map(|(file, _)| exercise.key_of(file)));
            }
        }
        keys
    }

    /// A hash of the work on one exercise, which ignores comments and layout. It covers the `main` file, and each of
    /// the `others` that is neither empty nor its stub.
    pub fn hash(&self, main: &str, others: &Work) -> String {
        let mut parts = vec![tokens::fingerprint(main)];
        for (key, text) in others {
            if self.is_written(key, text) {
                parts.extend([key.clone(), tokens::fingerprint(text)]);
            }
        }
        match parts.len() {
            1 => parts.remove(0),
            _ => text::fingerprint(parts),
        }
    }

    /// Whether the file with this key of [`Work`] is neither empty nor its stub.
    pub fn is_written(&self, key: &str, text: &str) -> bool {
        let stub = self.stub(key);
        let hash = LazyCell::new(|| tokens::fingerprint(text));
        text != stub
            && ![tokens::fingerprint(stub), tokens::fingerprint("")].contains(&hash)
            && !self.course.is_an_earlier_stub(key, || hash.clone(), None)
    }

    /// Whether code with this [`Self::hash`] is empty, or still the stub.
    pub fn is_untouched(&self, exercise: &str, hash: &str) -> bool {
        self.stub_hashes.get(exercise).is_some_and(|it| it == hash)
            || hash == tokens::fingerprint("")
            || (self.course).is_an_earlier_stub(exercise, || hash.into(), None)
    }
}

/// The name of the public struct, enum or trait that `line` declares. This reads text and uses no parser, as a
/// student's file need not parse.
pub fn declared_type(line: &str) -> Option<&str> {
    let starts = ["pub struct ", "pub enum ", "pub trait "];
    name_after(line.trim_start(), &starts)
}

/// The public types of a file, and its functions other than methods and `main`.
pub fn declared_items(source: &str) -> impl Iterator<Item = &str> {
    let item = |line| declared_type(line).or_else(|| name_after(line, &["pub fn ", "fn "]));
    source.lines().filter_map(item).filter(|&it| it != "main")
}

fn name_after<'a>(line: &'a str, starts: &[&str]) -> Option<&'a str> {
    let rest = starts.iter().find_map(|start| line.strip_prefix(start))?;
    rest.split(|c| !text::is_in_word(c)).next()
}
