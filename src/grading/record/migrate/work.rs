//! Format 1 had one result for each student or team, with all else that was known in it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::format1::{self, Folder, OldResult};
use crate::course::Work;
use crate::grading::lms;
use crate::grading::model::{
    Added, Concern, CourseSystem, Deadline, HandIn, Member, Reading, Scheme, SourceFile, Sources,
    SubmissionResult, Uploader,
};
use crate::grading::record::json;
use crate::grading::record::state::{self, SOURCES, State, UnkeptWork};

/// In place of a build's name, so that every verdict is run again by the next `grade`.
const GRADER: &str = "format 1";

/// By the old hash, which covered English sentences too, the fingerprint of the code alone.
#[derive(Default)]
pub struct Works(BTreeMap<String, String>);

impl Works {
    /// Copies the code that was kept in `from`, under its new names.
    pub fn copy(&mut self, from: &Path, to: &Path) -> Result<()> {
        for path in state::json_files(&from.join(SOURCES)) {
            // Damaged code is as if it had not been kept.
            if let (Ok(Some(sources)), Some(old)) = (json::read(&path, ""), path.file_stem()) {
                self.0
                    .insert(old.to_string_lossy().into(), keep(&sources, to)?);
            }
        }
        Ok(())
    }

    /// The fingerprint of a result's code. It is empty if there is none.
    pub fn of(&self, result: &OldResult) -> String {
        match result.status.as_str() {
            "unreadable" => String::new(),
            _ => self.renamed(&result.fingerprints.submission),
        }
    }

    /// The old hash stands for code that was not kept, until a download has that code again.
    pub fn renamed(&self, old: &str) -> String {
        self.0.get(old).map_or(old, String::as_str).into()
    }
}

pub fn convert(old: &Folder, works: &Works, to: &Path, state: &mut State) -> Result<()> {
    let mut latest: BTreeMap<_, _> = old
        .results
        .iter()
        .map(|it| (&it.student.own.id, it))
        .collect();
    for waiting in &old.waiting {
        let result = latest.entry(&waiting.student.own.id).or_insert(waiting);
        let (own, wanted) = (&result.fingerprints, &waiting.fingerprints);
        if own.submission != wanted.submission || own.tests != wanted.tests {
            *result = waiting;
        }
    }
    let is_second_release = |result: &OldResult| result.fingerprints.tests.starts_with("2-");
    let rank = |it: &&&OldResult| {
        (
            it.has_marks(),
            it.freshness != "stale",
            is_second_release(it),
        )
    };
    let Some(&newest) = latest.values().max_by_key(rank) else {
        return Ok(());
    };
    let facts = &mut state.facts;
    facts.scheme = scheme(newest, latest.values().copied(), works);
    facts.parts = latest.values().filter_map(|result| result.shard).collect();
    facts.download.ignored.clone_from(&old.ignored);
    let teams = latest.values().flat_map(|result| &result.student.team);
    for team in old
        .teams
        .iter()
        .chain(teams.filter(|_| old.teams.is_empty()))
    {
        facts.teams.extend(team.members.iter().map(|member| Member {
            id: member.id.clone(),
            name: member.name.clone(),
            team: team.name.clone(),
        }));
    }
    let stubs = read(to, &facts.scheme.stubs)?;

    for added in &old.added {
        let added = addition(added, &stubs, works, to)?;
        facts.added.insert(added.hand_in.uploader.id.clone(), added);
    }
    for result in latest.into_values() {
        let work = works.of(result);
        let added = old
            .added
            .iter()
            .find(|it| it.student.own.id == result.student.own.id);
        let added = added.and_then(|it| facts.added.get_mut(&uploader_of(it).id));
        let uploaders = match added {
            Some(Added { hand_in, .. }) => {
                if hand_in.work() == work {
                    hand_in.concerns = concerns(result);
                }
                vec![hand_in.uploader.clone()]
            }
            None => {
                let (uploaders, code) = (uploaders(result), read(to, &work)?);
                for uploader in &uploaders {
                    let hand_in = hand_in(result, uploader, &work, code.as_ref(), stubs.as_ref());
                    if hand_in.has_code() && code.is_none() {
                        state.memory.unkept.insert(
                            uploader.id.clone(),
                            UnkeptWork {
                                hash: work.clone(),
                                reasons: result.reasons.clone(),
                                notes: result.notes.clone(),
                            },
                        );
                    }
                    facts.download.hand_ins.insert(uploader.id.clone(), hand_in);
                }
                uploaders
            }
        };
        if result.status == "error" && result.freshness != "not_reached" {
            let ids = uploaders.iter().map(|it| it.id.clone());
            facts
                .failures
                .extend(ids.map(|id| (id, result.reasons.join(" "))));
        }
        // The two releases' hashes cannot be compared, but the second kept only results that fit.
        let is_current = result.freshness != "stale"
            && (result.fingerprints.tests == facts.scheme.tests
                || is_second_release(result) != is_second_release(newest));
        for Uploader { id, .. } in uploaders.into_iter().filter(|_| result.has_marks()) {
            facts.results.insert(
                id.clone(),
                SubmissionResult {
                    id,
                    work: work.clone(),
                    tests: if is_current {
                        facts.scheme.tests.clone()
                    } else {
                        String::new()
                    },
                    grader: GRADER.into(),
                    toolchain: result.fingerprints.toolchain.clone(),
                    confinement: result.confinement,
                    exercises: result.exercises.clone(),
                    concerns: Vec::new(),
                    clippy: result.clippy.clone(),
                },
            );
        }
    }
    Ok(())
}

fn scheme<'a>(
    newest: &OldResult,
    all: impl Iterator<Item = &'a OldResult>,
    works: &Works,
) -> Scheme {
    let mut extensions = BTreeMap::new();
    for result in all {
        if let Some(format1::Deadline::Applies {
            extension,
            member_extensions,
            ..
        }) = &result.deadline
        {
            extensions.extend(
                extension
                    .clone()
                    .map(|time| (result.student.own.id.clone(), time)),
            );
            extensions.extend(member_extensions.clone());
        }
    }
    let deadline = newest.deadline.clone().map(|deadline| match deadline {
        format1::Deadline::Applies { mut terms, .. } => {
            terms.extensions = extensions;
            Deadline::Applies(terms)
        }
        format1::Deadline::WholeCourse => Deadline::Several,
    });
    Scheme {
        course: newest.course.clone(),
        assignment: newest.assignment.clone(),
        exercises: newest
            .exercises
            .iter()
            .map(|it| (it.name.clone(), it.points))
            .collect(),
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

fn hand_in(
    result: &OldResult,
    uploader: &Uploader,
    work: &str,
    code: Option<&Sources>,
    stubs: Option<&Sources>,
) -> HandIn {
    let cause = result.reasons.join(" ");
    let reading = match code {
        _ if result.status == "unreadable" => Reading::Unreadable {
            cause,
            may_hold_work: false,
        },
        _ if work.is_empty() => Reading::Failed { cause },
        Some(code) => reading(code, stubs),
        None => Reading::Code {
            work: work.into(),
            tokens: work.into(),
            started: result.exercises.iter().map(|it| it.name.clone()).collect(),
        },
    };
    HandIn {
        uploader: uploader.clone(),
        reading,
        concerns: concerns(result),
        notes: result.notes.clone(),
    }
}

fn addition(
    old: &format1::Added,
    stubs: &Option<Sources>,
    works: &Works,
    to: &Path,
) -> Result<Added> {
    let format1::Contents {
        work,
        concerns,
        notes,
        cause,
    } = &old.contents;
    let reading = match cause.clone() {
        Some(cause) => Reading::Unreadable {
            cause,
            may_hold_work: false,
        },
        None => {
            let sources = sources_of(work, stubs.as_ref());
            keep(&sources, to)?;
            reading(&sources, stubs.as_ref())
        }
    };
    Ok(Added {
        hand_in: HandIn {
            uploader: uploader_of(old).clone(),
            reading,
            concerns: concerns.iter().map(recorded).collect(),
            notes: notes.clone(),
        },
        exercises: old.exercises.clone(),
        replaces: old.replaces.iter().map(|it| works.renamed(it)).collect(),
    })
}

fn uploader_of(added: &format1::Added) -> &Uploader {
    added.uploader.as_ref().unwrap_or(&added.student.own)
}

fn reading(code: &Sources, stubs: Option<&Sources>) -> Reading {
    let stub = |file: &SourceFile| Some(&stubs?.file(&file.exercise)?.text);
    let started = code
        .files
        .iter()
        .filter(|file| stub(file) != Some(&file.text));
    Reading::Code {
        work: code.fingerprint(),
        tokens: code.fingerprint(),
        started: started.map(|file| file.exercise.clone()).collect(),
    }
}

fn sources_of(work: &Work, stubs: Option<&Sources>) -> Sources {
    let file = |(name, text): (&String, &String)| SourceFile {
        exercise: name.clone(),
        path: (stubs.and_then(|it| it.file(name)))
            .map_or(format!("{name}.rs"), |it| it.path.clone()),
        text: text.clone(),
    };
    let files = work.iter().map(file).collect();
    Sources { files }
}

fn concerns(result: &OldResult) -> Vec<Concern> {
    let mut concerns: Vec<_> = result.reasons.iter().map(recorded).collect();
    if concerns.is_empty() {
        concerns.push(recorded("No reason was recorded."));
    }
    concerns.retain(|_| result.status == "review");
    concerns
}

pub fn recorded(words: impl Into<String>) -> Concern {
    let words = words.into();
    Concern::Recorded { words }
}

/// Returns the code's fingerprint.
fn keep(sources: &Sources, to: &Path) -> Result<String> {
    let work = sources.fingerprint();
    json::write(&state::sources_path(to, &work), sources).map(|()| work)
}

fn read(folder: &Path, work: &str) -> Result<Option<Sources>> {
    json::read(&state::sources_path(folder, work), "")
}
