//! Allowing for changes to the course since the handout that a submission started from.

use super::choice::ExerciseFiles;
use super::findings::Findings;
use super::names::shown;
use super::wanted::Wanted;
use crate::course::editions::StartingStubs;
use crate::grading::model::Concern;
use crate::source::tokens;

/// Adds a concern for work on an exercise that the course no longer has, if an exercise that it may have become has no
/// work.
pub fn note_lost_work(findings: &mut Findings, wanted: &Wanted) {
    let is_unstarted = |name: &&String| {
        let mut own =
            (findings.files.iter()).filter(|it| wanted.exercises[it.exercise].name == **name);
        wanted.graded.contains(&name.as_str()) && !own.any(|it| it.is_work(wanted))
    };
    for location in findings.lost_work.values() {
        if let Some((old, gone)) = wanted.renames.gone(&location.path)
            && let Some(unstarted) = gone.successors.iter().find(is_unstarted)
        {
            findings.concerns.insert(Concern::ExerciseGone {
                path: shown(&location.path),
                old: shown(old),
                unstarted: unstarted.clone(),
            });
        }
    }
}

/// Adds notes and concerns about exercises that were renamed, or whose given code has changed.
pub fn account_for(files: &mut ExerciseFiles, findings: Findings, wanted: &Wanted) {
    if let Some(origin) = &findings.handout {
        replace_earlier_stubs(files, origin, wanted);
    }
    for (old, new) in findings.renamed {
        if files.is_started(&new, wanted) {
            let old = shown(&old);
            let note = format!("{old} is now called {new}, and was graded as that.");
            files.notes.push(note);
            // The student's other modules may call it by its old name.
            if !wanted.course.packages.contains_key(&new) {
                files.concerns.push(Concern::ModuleRenamed { old, new });
            }
        }
    }
    for (name, other) in wanted.renames.reused() {
        if files.is_started(&name, wanted) {
            files.concerns.push(Concern::NameReused { name, other });
        }
    }
    for exercise in files.started(wanted) {
        let has_changed =
            |it: &StartingStubs| it.has_other_code(&exercise, &wanted.current_edition);
        if findings.handout.as_ref().is_some_and(has_changed) {
            files.concerns.push(Concern::StubChanged { exercise });
        }
    }
}

/// Puts today's stubs in place of untouched earlier ones. Scoring recognises the stubs of the handouts that the course
/// has recorded, but one that is known only from the submission's own `origin` would pass for work.
fn replace_earlier_stubs(files: &mut ExerciseFiles, origin: &StartingStubs, wanted: &Wanted) {
    let was_a_stub = |(key, text): (&String, &String)| {
        (wanted.course).is_an_earlier_stub(key, || tokens::fingerprint(text), Some(origin))
    };
    for exercise in &wanted.exercises {
        let own = exercise.part_of(&files.work);
        let is_untouched = |(key, text)| was_a_stub((key, text)) || !wanted.is_written(key, text);
        if own.iter().any(was_a_stub) && own.iter().all(is_untouched) {
            files.work.retain(|key, _| !own.contains_key(key));
            files.work.extend(exercise.part_of(&wanted.course.stubs));
            let hash = tokens::fingerprint(wanted.stub(&exercise.name));
            files.hashes.insert(exercise.name.clone(), hash);
        }
    }
}
