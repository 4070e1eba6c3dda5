//! Choosing which copy of each exercise file to grade, and saying where a person should check.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::course_folders::{self, WrittenBy, is_in_course_folder, is_under_exercises};
use super::findings::{Findings, FoundFile, FoundSource};
use super::limits;
use super::names::{self, NameMatch, shown, some_of};
use super::wanted::{Wanted, declared_items};
use crate::course::{Exercise, Work};
use crate::grading::lms;
use crate::grading::model::{Concern, Reading};

/// A submission's exercise files, or else why it has none.
pub type Contents = Result<ExerciseFiles, Reading>;

pub struct ExerciseFiles {
    pub work: Work,
    /// The [`Wanted::hash`] of each exercise, by its name.
    pub hashes: BTreeMap<String, String>,
    /// Why a person should look, such as a choice between two copies of a file.
    pub concerns: Vec<Concern>,
    /// What else the student should know, such as a missing file.
    pub notes: Vec<String>,
}

impl ExerciseFiles {
    /// Whether there is work on this exercise: files that are neither empty nor the stub.
    pub fn is_started(&self, exercise: &str, wanted: &Wanted) -> bool {
        let hash = self.hashes.get(exercise);
        hash.is_some_and(|hash| !wanted.is_untouched(exercise, hash))
    }

    /// The graded exercises that have work.
    pub fn started(&self, wanted: &Wanted) -> Vec<String> {
        let names = wanted.graded.iter().map(|name| name.to_string());
        names.filter(|it| self.is_started(it, wanted)).collect()
    }
}

/// A copy of an exercise file that could be graded.
struct Candidate<'a> {
    file: &'a FoundFile,
    text: &'a str,
    written_by: WrittenBy,
    /// Its [`Wanted::hash`].
    hash: String,
    /// Whether it is empty, or still the stub.
    is_untouched: bool,
}

/// The copies that a student seems to have written, or else those that lie among the course's files.
fn candidates<'a>(findings: &'a Findings, wanted: &Wanted) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for file in &findings.files {
        let name = &wanted.exercises[file.exercise].name;
        if let Some(text) = file.text()
            && (file.name_match > NameMatch::Loose
                || course_folders::resembles(text, wanted.stub(name)))
            && let Some(written_by) =
                course_folders::written_by(file, wanted, &findings.course_roots)
        {
            let hash = wanted.hash(text, &file.others);
            candidates.push(Candidate {
                file,
                text,
                written_by,
                is_untouched: wanted.is_untouched(name, &hash),
                hash,
            });
        }
    }
    candidates.into_iter().min_set_by_key(|it| it.written_by)
}

/// Picks one copy of each exercise file. If none has any work to read, the error says why.
pub fn choose(findings: &Findings, wanted: &Wanted) -> Contents {
    let (candidates, roots) = (candidates(findings, wanted), &findings.course_roots);
    if is_a_whole_class(&candidates) {
        let cause = "This is a course system's download with several students in it, not one submission. Grade it as a class of its own.".into();
        return Err(Reading::Unreadable { cause });
    }

    // The concerns are a set, so that the order of an archive's entries changes no message.
    let (mut work, mut concerns, mut notes) = (Work::new(), findings.concerns.clone(), Vec::new());
    let mut hashes = BTreeMap::new();
    for (index, exercise) in wanted.exercises.iter().enumerate() {
        let copies = candidates.iter().filter(|it| it.file.exercise == index);
        let choice = ChosenCopy::among(copies.collect(), exercise);
        for file in findings.files.iter().filter(|it| it.exercise == index) {
            let may_be_meant = !is_in_course_folder(&file.location, roots)
                && choice.as_ref().is_none_or(|it| it.is_challenged_by(file));
            let path = shown(&file.location.path);
            let cause = match &file.source {
                _ if !may_be_meant => continue,
                FoundSource::TooLarge => {
                    let cause = format!("{path} {}.", limits::too_large_for_source());
                    return Err(Reading::Unreadable { cause });
                }
                FoundSource::NotSource(cause) => cause,
                FoundSource::Text(text) if choice.is_none() && course_folders::is_test(text) => {
                    "holds the tests, not the exercise"
                }
                FoundSource::Text(_) => continue,
            };
            let cause = cause.into();
            concerns.insert(Concern::FileNotGraded { path, cause });
        }
        let name = &exercise.shown_file();
        if let Some(choice @ ChosenCopy { copy, .. }) = &choice {
            work.insert(exercise.name.clone(), copy.text.into());
            work.extend(copy.file.others.clone());
            hashes.insert(exercise.name.clone(), copy.hash.clone());
            concerns.extend(copy.file.concerns.clone());
            concerns.extend(choice.concern(name));
            notes.extend(choice.note(name));
        } else {
            let note = format!("{name} was not handed in, so it counts as its stub.");
            notes.push(note);
        }
        // With no exercise file at all, stray files get no concern: the cause that is given below lists them.
        if !candidates.is_empty() {
            concerns.extend(stray_work(findings, wanted, exercise, &work));
        }
    }

    let unopened: BTreeSet<String> = (findings.unopened.iter())
        .filter(|(location, _)| !is_in_course_folder(location, roots))
        .map(|(location, cause)| format!("{} {cause}.", shown(&location.path)))
        .collect();
    if work.values().all(|text| text.trim().is_empty()) {
        let in_words = concerns.iter().map(Concern::to_string).collect();
        if let Some(causes) = [unopened, in_words].iter().find(|it| !it.is_empty()) {
            let cause = some_of(causes, " ");
            return Err(Reading::Unreadable { cause });
        }
        let cause = match work.is_empty() {
            true => what_came_instead(findings, wanted),
            false => "Every exercise file is empty.".into(),
        };
        return Err(Reading::NoCode { cause });
    }
    if !unopened.is_empty() {
        let what = some_of(&unopened, " ");
        concerns.insert(Concern::Unopened { what });
    }
    Ok(ExerciseFiles {
        work,
        hashes,
        concerns: concerns.into_iter().collect(),
        notes,
    })
}

/// Concerns about files that are not graded, but may hold the work on an unwritten file of `exercise`. Such a file
/// declares an item of the stub, or has almost its name.
fn stray_work(
    findings: &Findings,
    wanted: &Wanted,
    exercise: &Exercise,
    work: &Work,
) -> Vec<Concern> {
    let (mut paths, mut concerns) = (BTreeSet::new(), Vec::new());
    let is_unwritten = |key: String| work.get(&key).is_none_or(|it| !wanted.is_written(&key, it));
    for (item, location) in &findings.stray_items {
        let stubs = wanted.stubs(exercise);
        let mut stubs = stubs.filter(|(_, stub)| declared_items(stub).contains(&item.as_str()));
        if !is_in_course_folder(location, &findings.course_roots)
            && let Some((file, _)) = stubs.find(|(file, _)| is_unwritten(exercise.key_of(file)))
            && paths.insert(&location.path)
        {
            concerns.push(Concern::StrayWork {
                path: shown(&location.path),
                item: item.clone(),
                file: exercise.shown(file),
            });
        }
    }
    for (key, location) in &findings.near_misses {
        let mut files = wanted.stubs(exercise).map(|(file, _)| file);
        if let Some(file) = files.find(|file| exercise.key_of(file) == *key)
            && is_unwritten(key.clone())
            && !is_in_course_folder(location, &findings.course_roots)
            && (findings.files.iter()).all(|it| it.location.path != location.path)
            && paths.insert(&location.path)
        {
            concerns.push(Concern::FileNotGraded {
                path: shown(&location.path),
                cause: format!("is not named {}", exercise.shown(file)),
            });
        }
    }
    concerns
}

/// The copy of one exercise file that is graded, and the copies that differ from it.
struct ChosenCopy<'a> {
    copy: &'a Candidate<'a>,
    /// Whether the same code is under `exercises/`, where the handout has it.
    is_in_place: bool,
    others: Vec<&'a Candidate<'a>>,
}

impl<'a> ChosenCopy<'a> {
    fn among(copies: Vec<&'a Candidate>, exercise: &Exercise) -> Option<Self> {
        let handout_path = format!("/{}", exercise.work_path());
        // A tie goes to the last copy, which is the one that unpacking a tar would leave.
        let copy = copies.iter().copied().max_by_key(|copy| {
            let (at, name_match) = (&copy.file.location, copy.file.name_match);
            let is_work = (!copy.is_untouched, name_match > NameMatch::Loose);
            let is_placed = (is_under_exercises(at), at.path.ends_with(&handout_path));
            let nearness = Reverse((at.nesting, at.path.len(), &at.path));
            (is_work, at.upload, is_placed, name_match, nearness)
        })?;
        let (same, others): (Vec<_>, _) = copies.into_iter().partition(|it| it.hash == copy.hash);
        Some(ChosenCopy {
            copy,
            is_in_place: same.iter().any(|it| is_in_place(it.file)),
            others,
        })
    }

    /// Whether the student might have meant `other` instead.
    fn is_challenged_by(&self, other: &FoundFile) -> bool {
        let is_later = other.location.upload > self.copy.file.location.upload;
        let is_source = other.name_match > NameMatch::NotSource;
        self.copy.is_untouched
            || (is_source && (!self.is_in_place || is_later || is_in_place(other)))
    }

    /// Why a person should check the choice, if they should.
    fn concern(&self, name: &str) -> Option<Concern> {
        let chosen = &self.copy.file.location;
        let rival = |other: &&Candidate| {
            let (at, path) = (&other.file.location, shown(&other.file.location.path));
            if other.is_untouched {
                let may_be_meant = !self.is_in_place && !self.copy.is_untouched;
                may_be_meant.then(|| format!("{path} (untouched)"))
            } else if !self.is_challenged_by(other.file) {
                None
            } else if at.upload < chosen.upload {
                Some(format!("{path} (uploaded earlier)"))
            } else if at.path == chosen.path {
                Some("an earlier entry with the same path".into())
            } else {
                Some(path)
            }
        };
        let rivals: BTreeSet<String> = self.others.iter().filter_map(rival).collect();
        let (file, path) = (name.into(), shown(&chosen.path));
        Some(if !rivals.is_empty() {
            Concern::DifferentCopies {
                file,
                graded: path,
                others: some_of(&rivals, ", "),
            }
        } else if self.copy.file.name_match == NameMatch::Loose {
            Concern::OtherName { file, path }
        } else if self.copy.written_by == WrittenBy::ProbablyCourse {
            Concern::AmongCourseFiles { path }
        } else {
            return None;
        })
    }

    /// What the student is told about the choice.
    fn note(&self, name: &str) -> Option<String> {
        let path = shown(&self.copy.file.location.path);
        if self.copy.text.trim().is_empty() && self.copy.is_untouched {
            return Some(format!("{path} is empty."));
        }
        let note = format!("Of the different copies of {name}, {path} was graded.");
        (self.others.iter().any(|it| !it.is_untouched)).then_some(note)
    }
}

/// Whether the file is under `exercises/`, with the exercise's name or a harmless variant of it.
fn is_in_place(file: &FoundFile) -> bool {
    is_under_exercises(&file.location) && file.name_match > NameMatch::Loose
}

/// Whether the paths inside this submission name several students of a course system.
fn is_a_whole_class(candidates: &[Candidate]) -> bool {
    let mut ids = candidates.iter().filter_map(|copy| {
        let mut inner_parts = copy.file.location.path.split('/').skip(1);
        inner_parts.find_map(lms::read_name).map(|name| name.id)
    });
    !ids.all_equal()
}

/// Tells a student whose submission has no exercise file what was found in it.
fn what_came_instead(findings: &Findings, wanted: &Wanted) -> String {
    let example = (wanted.exercises.first()).map_or(String::new(), |it| it.shown_file());
    let start = format!("There is no exercise file, such as {example}");
    let unrelated = (findings.unrelated.iter()).map(|path| format!("{path} is not one"));
    let others = findings.documents.iter().cloned().chain(unrelated);
    let others: Vec<String> = others.take(names::EXAMPLES_SHOWN).collect();
    if !others.is_empty() {
        format!("{start}: {}.", others.join("; "))
    } else if findings.count() > 0 {
        format!("{start}, apart from the course's own tests and stubs.")
    } else if findings.has_clutter {
        format!("{start}, outside hidden folders, backups and target/, which are ignored.")
    } else {
        "The submission is empty.".into()
    }
}
