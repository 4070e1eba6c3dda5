//! Allowing for changes to the course since the handout that a submission started from.

use super::choice::ExerciseFiles;
use super::findings::{Findings, LostWork};
use super::names::shown;
use super::renames::Renames;
use super::wanted::Wanted;
use crate::grading::model::Concern;
use crate::source::tokens;

/// Adds a concern for work on an exercise that the course no longer has, if an exercise that it may have become has no
/// work.
pub fn note_lost_work(findings: &mut Findings, wanted: &Wanted) {
    let is_unstarted = |name: &&String| {
        let mut own = findings
            .files
            .iter()
            .filter(|it| wanted.exercises[it.exercise].name == **name);
        wanted.graded.contains(&name.as_str()) && !own.any(|it| it.is_work(wanted))
    };
    let concerns = findings
        .lost_work
        .iter()
        .filter_map(|(old, LostWork { path, successors })| {
            Some(Concern::ExerciseGone {
                path: path.clone(),
                old: shown(old),
                unstarted: successors.iter().find(is_unstarted)?.clone(),
            })
        });
    findings.concerns.extend(Vec::from_iter(concerns));
}

/// Puts today's stubs in place of untouched earlier ones. Adds notes and concerns about exercises that were renamed, or
/// whose given code has changed.
pub fn account_for(
    files: &mut ExerciseFiles,
    findings: &Findings,
    renames: &Renames,
    wanted: &Wanted,
) {
    let origin = findings.handout.as_ref();
    for exercise in &wanted.exercises {
        let own = exercise.part_of(&files.work);
        let was_a_stub = |(key, text): (&String, &String)| {
            wanted.was_a_stub(key, &tokens::fingerprint(text), origin)
        };
        let is_untouched = || {
            own.iter()
                .all(|(key, text)| was_a_stub((key, text)) || !wanted.is_written(key, text))
        };
        // Scoring recognises the stubs of the handouts that the course has recorded. A stub that is known only from the
        // submission's own account of its handout would pass for work, so it is replaced here.
        if origin.is_some() && own.iter().any(was_a_stub) && is_untouched() {
            files.work.retain(|key, _| !own.contains_key(key));
            files.work.extend(exercise.part_of(wanted.stubs));
            (files.hashes).insert(
                exercise.name.clone(),
                tokens::fingerprint(wanted.stub(exercise)),
            );
        }
    }
    let is_started = |name: &str| files.is_started(name, wanted);
    let (mut concerns, mut notes) = (Vec::new(), Vec::new());
    for (old, new) in findings.renamed.iter().filter(|(_, new)| is_started(new)) {
        let (old, new) = (shown(old), new.clone());
        notes.push(format!(
            "{old} is now called {new}, and was graded as that."
        ));
        // The student's other modules may call it by its old name.
        concerns.extend(
            (!wanted.packages.contains_key(&*new)).then_some(Concern::ModuleRenamed { old, new }),
        );
    }
    for (name, other) in renames
        .reused(&files.work)
        .filter(|(name, _)| is_started(name))
    {
        let (name, other) = (name.clone(), other.clone());
        concerns.push(Concern::NameReused { name, other });
    }
    for exercise in wanted.graded.iter().filter(|it| is_started(it)) {
        let has_changed =
            origin.is_some_and(|it| it.has_other_code(exercise, &wanted.current_edition));
        let exercise = exercise.to_string();
        concerns.extend(has_changed.then_some(Concern::StubChanged { exercise }));
    }
    files.concerns.extend(concerns);
    files.notes.extend(notes);
}
