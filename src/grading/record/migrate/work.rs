//! Migrating the class's work and results. Format 1 had one file for each student or team, which held the result and
//! all else that was known about them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::format1::{self, Folder, Freshness, OldResult, OldStatus};
use crate::grading::lms;
use crate::grading::model::versions::Version;
use crate::grading::model::{
    Added, Concern, CourseSystem, Deadline, HandIn, Member, Reading, Scheme, SourceFile, Sources,
    SubmissionResult, Terms, Uploader,
};
use crate::grading::record::json;
use crate::grading::record::state::{self, SOURCES, State, UnkeptWork};

/// Stored in place of the name of a build of Patience, so that the next `grade` runs every test again.
pub(super) const GRADER: &str = "format 1";

/// Maps each hash of format 1 to the fingerprint of the same code. The old hash also covered the messages about finding
/// the code.
#[derive(Default)]
pub struct Works(BTreeMap<String, String>);

impl Works {
    /// Copies the code that was kept in `from`, under its new names.
    pub fn copy(&mut self, from: &Path, to: &Path) -> Result<()> {
        for path in state::json_files(&from.join(SOURCES))? {
            // Damaged code is as if it had not been kept.
            if let (Ok(Some(sources)), Some(old)) = (json::read(&path, ""), path.file_stem()) {
                let new = keep(&sources, to)?;
                self.0.insert(old.to_string_lossy().into(), new);
            }
        }
        Ok(())
    }

    /// The fingerprint of a result's code. It is empty if there is none.
    pub fn of(&self, result: &OldResult) -> String {
        match result.status {
            OldStatus::Unreadable => String::new(),
            _ => self.renamed(&result.fingerprints.submission),
        }
    }

    /// The fingerprint for an `old` hash. If the code was not kept, the old hash stays in use until a download has that
    /// code again.
    pub fn renamed(&self, old: &str) -> String {
        self.0.get(old).map_or(old, String::as_str).into()
    }
}

/// Fills in the facts of `state` from the `old` folder. Any code is written into the folder `to`.
pub fn convert(old: &Folder, works: &Works, to: &Path, state: &mut State) -> Result<()> {
    let results = latest(old);
    let rank = |it: &&&OldResult| (it.has_marks(), !it.is_stale(), it.is_of_second_release());
    let Some(&newest) = results.iter().max_by_key(rank) else {
        return Ok(());
    };
    let facts = &mut state.facts;
    facts.scheme = scheme(newest, &results, works);
    facts.parts = results.iter().filter_map(|result| result.shard).collect();
    facts.download.ignored.clone_from(&old.ignored);
    let in_results = results.iter().flat_map(|result| &result.student.team);
    let in_results = in_results.filter(|_| old.teams.is_empty());
    for team in old.teams.iter().chain(in_results) {
        facts.teams.extend(team.members.iter().map(|member| Member {
            id: member.id.clone(),
            name: member.name.clone(),
            team: team.name.clone(),
        }));
    }
    let stubs = read(to, &facts.scheme.stubs)?.unwrap_or_default();
    for added in &old.added {
        let added = addition(added, &stubs, works, to)?;
        facts.added.insert(added.id().into(), added);
    }

    for result in results {
        let work = works.of(result);
        let added = (old.added.iter()).find(|it| it.student.own.id == *result.id());
        let mut ids = Vec::new();
        if let Some(added) = added.and_then(|it| facts.added.get_mut(&it.uploader().id)) {
            if added.hand_in.work() == work {
                added.hand_in.concerns = concerns(result);
            }
            ids.push(added.id().to_string());
        } else {
            let code = read(to, &work)?;
            for uploader in uploaders(result) {
                let id = uploader.id.clone();
                let mut hand_in = HandIn::new(uploader, reading_of(result, &work, &code, &stubs));
                (hand_in.concerns, hand_in.notes) = (concerns(result), result.notes.clone());
                if hand_in.has_code() && code.is_none() {
                    let unkept = UnkeptWork {
                        hash: work.clone(),
                        reasons: result.reasons.clone(),
                        notes: result.notes.clone(),
                    };
                    state.memory.unkept.insert(id.clone(), unkept);
                }
                (facts.versions).extend(code.is_some().then(|| Version::of(&hand_in)));
                facts.download.hand_ins.insert(id.clone(), hand_in);
                ids.push(id);
            }
        }
        for id in ids {
            if result.has_marks() {
                let verdicts = verdicts(&id, &work, result, newest);
                facts.results.insert(id, verdicts);
            } else if result.status == OldStatus::Error && result.freshness != Freshness::NotReached
            {
                facts.failures.insert(id, result.reasons.join(" "));
            }
        }
    }
    Ok(())
}

/// One result for each student. If a killed run was about to replace a result, for other work or tests, the entry that
/// was waiting is taken instead.
fn latest(old: &Folder) -> Vec<&OldResult> {
    let mut latest: BTreeMap<_, _> = old.results.iter().map(|it| (it.id(), it)).collect();
    for waiting in &old.waiting {
        let result = latest.entry(waiting.id()).or_insert(waiting);
        let (own, wanted) = (&result.fingerprints, &waiting.fingerprints);
        if own.submission != wanted.submission || own.tests != wanted.tests {
            *result = waiting;
        }
    }
    latest.into_values().collect()
}

/// An old `result` in today's form. It counts as being from the present tests only if it is from those of the `newest`.
fn verdicts(id: &str, work: &str, result: &OldResult, newest: &OldResult) -> SubmissionResult {
    let tests = &newest.fingerprints.tests;
    // The first two releases hashed the tests differently, so their hashes cannot be compared. But the second kept only
    // those results of the first that were still current.
    let is_of_other_release = result.is_of_second_release() != newest.is_of_second_release();
    let is_current =
        !result.is_stale() && (result.fingerprints.tests == *tests || is_of_other_release);
    SubmissionResult {
        id: id.into(),
        work: work.into(),
        tests: if is_current { tests } else { "earlier" }.into(),
        grader: GRADER.into(),
        toolchain: result.fingerprints.toolchain.clone(),
        confinement: result.confinement,
        exercises: result.exercises.clone(),
        concerns: Vec::new(),
        clippy: result.clippy.clone(),
    }
}

fn scheme(newest: &OldResult, all: &[&OldResult], works: &Works) -> Scheme {
    let mut extensions = BTreeMap::new();
    for result in all {
        if let Some(format1::Deadline::Applies(own)) = result.deadline.clone() {
            extensions.extend(own.extension.map(|time| (result.id().clone(), time)));
            extensions.extend(own.member_extensions);
        }
    }
    let deadline = newest.deadline.clone().map(|deadline| match deadline {
        format1::Deadline::Applies(own) => Deadline::Applies(Terms {
            extensions,
            ..own.terms
        }),
        format1::Deadline::WholeCourse => Deadline::Several,
    });
    let exercises = newest.exercises.iter();
    Scheme {
        course: newest.course.clone(),
        assignment: newest.assignment.clone(),
        exercises: exercises.map(|it| (it.name.clone(), it.points)).collect(),
        criteria: newest.criteria.clone(),
        deadline,
        assignments: Vec::new(),
        tests: newest.fingerprints.tests.clone(),
        grader: GRADER.into(),
        stubs: works.renamed(&newest.fingerprints.tests),
    }
}

/// Whom the download named for this result: a student, some members of a team, or the team.
fn uploaders(result: &OldResult) -> Vec<Uploader> {
    let format1::Student { own, team } = &result.student;
    let Some(team) = team else {
        return vec![own.clone()];
    };
    let mut all = team.members.clone();
    all.retain(|member| !member.entries.is_empty());
    if all.iter().all(|member| member.entries != own.entries) {
        all.push(Uploader {
            is_ambiguous: team.members.is_empty(),
            ..own.clone()
        });
    }
    for uploader in &mut all {
        match uploader.entries.first().and_then(|it| lms::read_name(it)) {
            Some(named) if named.system == CourseSystem::Moodle => uploader.id = named.id.into(),
            Some(named) if named.id == uploader.id => uploader.name = named.student.into(),
            _ => {}
        }
    }
    all
}

fn reading_of(result: &OldResult, work: &str, code: &Option<Sources>, stubs: &Sources) -> Reading {
    let cause = result.reasons.join(" ");
    match code {
        _ if result.status == OldStatus::Unreadable => Reading::NoCode { cause },
        _ if work.is_empty() => Reading::Failed { cause },
        Some(code) => code_reading(code, stubs),
        None => Reading::Code {
            work: work.into(),
            tokens: work.into(),
            started: result.exercises.iter().map(|it| it.name.clone()).collect(),
        },
    }
}

fn addition(old: &format1::Added, stubs: &Sources, works: &Works, to: &Path) -> Result<Added> {
    let file = |(name, text): (&String, &String)| SourceFile {
        exercise: name.clone(),
        path: (stubs.file(name)).map_or(format!("{name}.rs"), |stub| stub.path.clone()),
        text: text.clone(),
        is_secondary: false,
    };
    let files = old.contents.work.iter().map(file).collect();
    let sources = Sources { files };
    let reading = match old.contents.cause.clone() {
        Some(cause) => Reading::NoCode { cause },
        None => keep(&sources, to).map(|_| code_reading(&sources, stubs))?,
    };
    let mut hand_in = HandIn::new(old.uploader().clone(), reading);
    hand_in.concerns = old.contents.concerns.iter().map(recorded).collect();
    hand_in.notes.clone_from(&old.contents.notes);
    Ok(Added {
        hand_in,
        exercises: old.exercises.clone(),
        replaces: old.replaces.iter().map(|it| works.renamed(it)).collect(),
    })
}

fn code_reading(code: &Sources, stubs: &Sources) -> Reading {
    let (mut started, stubs) = (code.work(), stubs.work());
    started.retain(|name, text| stubs.get(name) != Some(text));
    Reading::Code {
        work: code.fingerprint(),
        tokens: code.fingerprint(),
        started: started.into_keys().collect(),
    }
}

fn concerns(result: &OldResult) -> Vec<Concern> {
    let mut concerns: Vec<_> = result.reasons.iter().map(recorded).collect();
    if concerns.is_empty() {
        concerns.push(recorded("No reason was recorded."));
    }
    concerns.retain(|_| result.status == OldStatus::Review);
    concerns
}

/// A concern of which format 1 has only the words.
pub fn recorded(words: impl Into<String>) -> Concern {
    let words = words.into();
    Concern::Recorded { words }
}

/// Stores the code in the folder `to`, and returns its fingerprint.
fn keep(sources: &Sources, to: &Path) -> Result<String> {
    let work = sources.fingerprint();
    json::write(&state::sources_path(to, &work), sources).map(|()| work)
}

fn read(folder: &Path, work: &str) -> Result<Option<Sources>> {
    json::read(&state::sources_path(folder, work), "")
}
