//! Choosing which copy of each exercise file to grade, and saying where a person should check.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::course_folders::{self, WrittenBy, is_in_course_folder, is_under_exercises};
use super::findings::{Findings, FoundFile, FoundSource};
use super::names::{self, NameMatch, shown, some_of};
use super::wanted::{Wanted, declared_items};
use crate::course::{Exercise, Work};
use crate::files::MAX_TEXT_BYTES;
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
}

/// A copy of an exercise file that could be graded.
struct Candidate<'a> {
    file: &'a FoundFile,
    text: &'a str,
    written_by: WrittenBy,
}

/// Picks one copy of each exercise file. If none has any work to read, the error says why.
pub fn choose(findings: &Findings, wanted: &Wanted) -> Contents {
    let exercises = &wanted.exercises;
    let stub = |index: usize| wanted.stub(exercises[index]);
    let roots = &findings.course_roots;
    let mut candidates = Vec::new();
    for file in &findings.files {
        let (exercise, stub) = (exercises[file.exercise], stub(file.exercise));
        if let FoundSource::Text(text) = &file.source
            && (file.name_match > NameMatch::Loose || course_folders::resembles(text, stub))
        {
            let whole = String::from_iter(
                [text]
                    .into_iter()
                    .chain(file.others.values())
                    .map(String::as_str),
            );
            let stubs = String::from_iter(exercise.files_in(wanted.stubs).map(|(_, stub)| stub));
            let written_by =
                course_folders::written_by(&file.location, &whole, exercise, &stubs, roots);
            candidates.push(Candidate {
                file,
                text,
                written_by,
            });
        }
    }
    let best_writer = match candidates
        .iter()
        .any(|copy| copy.written_by == WrittenBy::Student)
    {
        true => WrittenBy::Student,
        false => WrittenBy::ProbablyCourse,
    };
    candidates.retain(|copy| copy.written_by == best_writer);
    if is_a_whole_class(&candidates) {
        let cause = "This is a course system's download with several students in it, not one submission. Grade it as a class of its own.".into();
        return Err(Reading::Unreadable { cause });
    }

    // The concerns are a set, so that the order of an archive's entries changes no message.
    let (mut work, mut concerns, mut notes) = (Work::new(), findings.concerns.clone(), Vec::new());
    let mut hashes = BTreeMap::new();
    for (index, exercise) in exercises.iter().enumerate() {
        let copies = candidates.iter().filter(|it| it.file.exercise == index);
        let choice = ChosenCopy::among(&copies.collect::<Vec<_>>(), exercise, wanted);
        for file in findings.files.iter().filter(|it| it.exercise == index) {
            let may_be_meant = !is_in_course_folder(&file.location, roots)
                && choice.as_ref().is_none_or(|it| it.is_challenged_by(file));
            let path = shown(&file.location.path);
            let cause = match &file.source {
                _ if !may_be_meant => continue,
                FoundSource::TooLarge => {
                    let limit = format!("{} MiB for a source file", MAX_TEXT_BYTES >> 20);
                    let cause = format!("{path} is over the limit of {limit}.");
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
        if let Some(choice) = &choice {
            work.insert(exercise.name.clone(), choice.copy.text.to_string());
            work.extend(choice.copy.file.others.clone());
            concerns.extend(choice.copy.file.concerns.clone());
        }
        // With no exercise file at all, stray files get no concern: the cause that is given below lists them.
        if !candidates.is_empty() {
            concerns.extend(stray_work(findings, wanted, exercise, &work));
        }
        match choice {
            Some(choice) => {
                concerns.extend(choice.concern(name));
                notes.extend(choice.note(name));
                hashes.insert(exercise.name.clone(), choice.hash);
            }
            None => notes.push(format!(
                "{name} was not handed in, so it counts as its stub."
            )),
        }
    }

    let unopened: BTreeSet<String> = (findings.unopened.iter())
        .filter(|(location, _)| !is_in_course_folder(location, roots))
        .map(|(location, cause)| format!("{} {cause}.", shown(&location.path)))
        .collect();
    if work.values().all(|text| text.trim().is_empty()) {
        let in_words = concerns.iter().map(Concern::to_string).collect();
        return Err(
            match [unopened, in_words].into_iter().find(|it| !it.is_empty()) {
                Some(causes) => Reading::Unreadable {
                    cause: some_of(&causes, " "),
                },
                None if !work.is_empty() => Reading::NoCode {
                    cause: "Every exercise file is empty.".into(),
                },
                None => Reading::NoCode {
                    cause: what_came_instead(findings, exercises),
                },
            },
        );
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
        let mut stubs = exercise
            .files_in(wanted.stubs)
            .filter(|(_, stub)| declared_items(stub).any(|it| it == item));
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
        let mut files = exercise.files_in(wanted.stubs).map(|(file, _)| file);
        if let Some(file) = files.find(|file| exercise.key_of(file) == *key)
            && is_unwritten(key.clone())
            && !is_in_course_folder(location, &findings.course_roots)
            && findings
                .files
                .iter()
                .all(|it| it.location.path != location.path)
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
    /// The [`Wanted::hash`] of the chosen copy.
    hash: String,
    /// Whether the chosen copy is empty, or still the stub.
    is_untouched: bool,
    /// Whether the same code is under `exercises/`, where the handout has it.
    is_in_place: bool,
    edited_others: Vec<&'a FoundFile>,
    untouched_others: Vec<&'a FoundFile>,
}

impl<'a> ChosenCopy<'a> {
    /// Picks the best of `copies`, and sorts the rest by how they differ from it.
    fn among(copies: &[&'a Candidate], exercise: &Exercise, wanted: &Wanted) -> Option<Self> {
        let is_untouched = |hash: &String| wanted.is_untouched(&exercise.name, hash);
        let copies: Vec<_> = copies
            .iter()
            .map(|&copy| (copy, wanted.hash(copy.text, &copy.file.others)))
            .collect();

        let handout_path = format!("/{}", exercise.work_path());
        // A tie goes to the last copy, which is the one that unpacking a tar would leave.
        let (best, best_hash) = copies.iter().max_by_key(|(copy, hash)| {
            let (at, name_match) = (&copy.file.location, copy.file.name_match);
            let is_work = (!is_untouched(hash), name_match > NameMatch::Loose);
            let is_placed = (is_under_exercises(at), at.path.ends_with(&handout_path));
            let nearness = Reverse((at.nesting, at.path.len(), &at.path));
            (is_work, at.upload, is_placed, name_match, nearness)
        })?;
        let mut chosen = ChosenCopy {
            copy: best,
            hash: best_hash.clone(),
            is_untouched: is_untouched(best_hash),
            is_in_place: false,
            edited_others: Vec::new(),
            untouched_others: Vec::new(),
        };
        for (copy, hash) in &copies {
            if hash == best_hash {
                chosen.is_in_place |= is_in_place(copy.file);
            } else if is_untouched(hash) {
                chosen.untouched_others.push(copy.file);
            } else {
                chosen.edited_others.push(copy.file);
            }
        }
        Some(chosen)
    }

    /// Whether the student might have meant `other` instead.
    fn is_challenged_by(&self, other: &FoundFile) -> bool {
        let is_later = other.location.upload > self.copy.file.location.upload;
        let is_source = other.name_match > NameMatch::NotSource;
        self.is_untouched || (is_source && (!self.is_in_place || is_later || is_in_place(other)))
    }

    /// Why a person should check the choice, if they should.
    fn concern(&self, name: &str) -> Option<Concern> {
        let chosen = &self.copy.file.location;
        let mut rivals = BTreeSet::new();
        for other in (self.edited_others.iter()).filter(|it| self.is_challenged_by(it)) {
            let path = shown(&other.location.path);
            rivals.insert(if other.location.upload < chosen.upload {
                format!("{path} (uploaded earlier)")
            } else if other.location.path == chosen.path {
                "an earlier entry with the same path".into()
            } else {
                path
            });
        }
        if !self.is_in_place && !self.is_untouched {
            let others = self.untouched_others.iter();
            rivals.extend(others.map(|it| format!("{} (untouched)", shown(&it.location.path))));
        }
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
        if self.copy.text.trim().is_empty() && self.is_untouched {
            return Some(format!("{path} is empty."));
        }
        let note = format!("Of the different copies of {name}, {path} was graded.");
        (!self.edited_others.is_empty()).then_some(note)
    }
}

/// Whether the file is under `exercises/`, with the exercise's name or a harmless variant of it.
fn is_in_place(file: &FoundFile) -> bool {
    is_under_exercises(&file.location) && file.name_match > NameMatch::Loose
}

/// Whether the paths inside this submission name several students of a course system.
fn is_a_whole_class(candidates: &[Candidate]) -> bool {
    let ids = candidates.iter().filter_map(|copy| {
        let mut inner_parts = copy.file.location.path.split('/').skip(1);
        inner_parts.find_map(lms::read_name).map(|name| name.id)
    });
    ids.collect::<BTreeSet<_>>().len() > 1
}

/// Tells a student whose submission has no exercise file what was found in it.
fn what_came_instead(findings: &Findings, exercises: &[&Exercise]) -> String {
    let example = exercises
        .first()
        .map(|it| it.shown_file())
        .unwrap_or_default();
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
