//! Which files are looked for in a submission.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::names::{has_archive_ending, last_part};
use super::renames::Renames;
use crate::course::editions::Origin;
use crate::course::package::Package;
use crate::course::{CourseFiles, Exercise, Work};
use crate::grading::lms;
use crate::source::tokens;
use crate::text;

/// The exercises to look for, and what is needed to recognise their files.
pub struct Wanted<'a> {
    /// The exercises that are graded, and those that they build on.
    pub exercises: Vec<&'a Exercise>,
    /// The names of the exercises that are graded.
    pub graded: Vec<&'a str>,
    /// The course's other exercises, whose files must not be taken for these.
    pub ungraded: Vec<&'a Exercise>,
    pub stubs: &'a Work,
    /// The package of each exercise that is a crate, by the exercise's name.
    pub packages: BTreeMap<&'a str, &'a Package>,
    /// The course, for its earlier stubs and names. It is `None` only in tests.
    course_files: Option<&'a CourseFiles>,
    /// The hashes of the course's present stubs, to compare with those of earlier handouts.
    pub current_edition: Origin,
    /// The folder for temporary files.
    pub scratch: PathBuf,
    /// The types and functions that the stubs declare.
    pub items: BTreeSet<&'a str>,
    /// The [`tokens::fingerprint`] of each exercise's main stub, by the exercise's name.
    stub_hashes: BTreeMap<&'a str, String>,
}

impl<'a> Wanted<'a> {
    pub fn new(exercises: &[&'a Exercise], stubs: &'a Work, scratch: &Path) -> Wanted<'a> {
        let own_stubs = (exercises.iter()).filter_map(|it| stubs.get_key_value(&it.name));
        let all_stubs = exercises.iter().flat_map(|it| it.files_in(stubs));
        let hash = |(name, stub): (&'a String, &String)| (name.as_str(), tokens::fingerprint(stub));
        Wanted {
            exercises: exercises.to_vec(),
            graded: exercises.iter().map(|it| it.name.as_str()).collect(),
            ungraded: Vec::new(),
            stubs,
            packages: BTreeMap::new(),
            course_files: None,
            current_edition: Origin::default(),
            scratch: scratch.into(),
            items: all_stubs
                .flat_map(|(_, stub)| declared_items(stub))
                .collect(),
            stub_hashes: own_stubs.map(hash).collect(),
        }
    }

    /// What is needed to grade these exercises of a course.
    pub fn in_course(
        files: &'a CourseFiles,
        graded: &[&'a Exercise],
        scratch: &Path,
    ) -> Wanted<'a> {
        let exercises = files.course.with_bases(graded);
        let is_wanted = |other: &Exercise| exercises.iter().any(|it| it.name == other.name);
        let packages = files.packages.iter();
        Wanted {
            graded: graded.iter().map(|it| it.name.as_str()).collect(),
            ungraded: (files.course.exercises.iter().filter(|it| !is_wanted(it))).collect(),
            packages: packages
                .map(|(name, package)| (name.as_str(), package))
                .collect(),
            course_files: Some(files),
            current_edition: Origin::of(&files.course.exercises, &files.stubs),
            ..Wanted::new(&exercises, &files.stubs, scratch)
        }
    }

    /// The wanted exercises, and then the ungraded ones. A wanted one has the same index here as in `exercises`.
    pub fn whole_course(&self) -> Vec<&'a Exercise> {
        [&self.exercises[..], &self.ungraded].concat()
    }

    /// What to look for instead, if a submission may be for another assignment: the exercises that have points, but are
    /// not being graded.
    pub fn others(&self) -> Wanted<'a> {
        let all = self.whole_course().into_iter();
        let is_other = |it: &&Exercise| !it.practice && !self.graded.contains(&it.name.as_str());
        let (others, ungraded): (Vec<_>, _) = all.partition(is_other);
        Wanted {
            ungraded,
            packages: self.packages.clone(),
            course_files: self.course_files,
            current_edition: self.current_edition.clone(),
            ..Wanted::new(&others, self.stubs, &self.scratch)
        }
    }

    /// The renames that apply to a submission, given the handout that it says it is from, if any.
    pub fn renames(&self, origin: Option<&Origin>) -> Renames {
        let all = self.whole_course();
        let of =
            |files: &CourseFiles| Renames::of(&all, &self.current_edition, &files.editions, origin);
        self.course_files.map(of).unwrap_or_default()
    }

    /// Whether code with this `hash` was once the stub of the file `key`, in `origin` or in any known handout.
    pub fn was_a_stub(&self, key: &str, hash: &str, origin: Option<&Origin>) -> bool {
        (self.course_files).is_some_and(|it| it.is_an_earlier_stub(key, || hash.into(), origin))
    }

    pub fn stub(&self, exercise: &Exercise) -> &'a str {
        self.stubs.get(&exercise.name).map_or("", String::as_str)
    }

    /// The keys of the starters' files that a file of this `name` may be meant for, though it is named
    /// otherwise: `ops.txt`, `ops.rs.bak` or `ops_final.rs` for a crate's `ops.rs`.
    pub fn files_like(&self, name: &str) -> impl Iterator<Item = String> {
        let name = lms::students_own_name(name).to_lowercase();
        let crates = self.exercises.iter().filter(|it| it.own_crate().is_some());
        let files = crates.flat_map(|exercise| {
            exercise
                .files_in(self.stubs)
                .map(move |(file, _)| (exercise, file))
        });
        files.filter_map(move |(exercise, file)| {
            let rest = name.strip_prefix(last_part(file).strip_suffix(".rs")?)?;
            let is_like = !has_archive_ending(&name)
                && rest != ".rs"
                && rest.contains('.')
                && !rest.starts_with(char::is_alphabetic);
            let mut given = self.packages.get(&*exercise.name)?.files.keys();
            (is_like && !given.any(|it| last_part(it) == name)).then(|| exercise.key_of(file))
        })
    }

    /// A hash of the work on one exercise, which ignores comments and layout. It covers the `main` file, and each of
    /// the `others` that is neither empty nor its stub.
    pub fn hash(&self, main: &str, others: &Work) -> String {
        let mut parts = vec![tokens::fingerprint(main)];
        for (key, text) in others
            .iter()
            .filter(|(key, text)| self.is_written(key, text))
        {
            parts.extend([key.clone(), tokens::fingerprint(text)]);
        }
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            text::fingerprint(parts)
        }
    }

    /// Whether the file with this key of [`Work`] is neither empty nor its stub.
    pub fn is_written(&self, key: &str, text: &str) -> bool {
        let stub = self.stubs.get(key).map_or("", String::as_str);
        let hash = LazyCell::new(|| tokens::fingerprint(text));
        text != stub
            && ![tokens::fingerprint(stub), tokens::fingerprint("")].contains(&hash)
            && !self.was_a_stub(key, &hash, None)
    }

    /// Whether code with this [`Self::hash`] is empty, or still the stub.
    pub fn is_untouched(&self, exercise: &str, hash: &str) -> bool {
        self.stub_hashes.get(exercise).is_some_and(|it| it == hash)
            || hash == tokens::fingerprint("")
            || self.was_a_stub(exercise, hash, None)
    }
}

/// The name of the public struct, enum or trait that `line` declares. This reads text and uses no parser, as a
/// student's file need not parse.
pub fn declared_type(line: &str) -> Option<&str> {
    name_after(
        line.trim_start(),
        &["pub struct ", "pub enum ", "pub trait "],
    )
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
