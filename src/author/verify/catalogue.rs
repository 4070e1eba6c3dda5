//! The catalogue of known mistakes, and the diagnoses that come of it.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;

use super::{Faults, Verifier};
use crate::course::Exercise;
use crate::runner::diagnosis::{self, Signature, Signatures};
use crate::runner::{ExerciseVerdict, Scope};
use crate::{files, parallel, text};

const FOLDER: &str = "tests/mistakes";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    mistake: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    says: String,
    edit: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    find: String,
    replace: String,
}

struct Mistake<'a> {
    /// Its file and its name.
    label: String,
    says: String,
    exercise: &'a Exercise,
    /// The exercise's reference, with the mistake made in it.
    source: String,
}

pub fn check(verifier: &Verifier) -> Result<Faults> {
    let mut faults = Faults::new();
    let mistakes = load(verifier, &mut faults)?;
    let verdicts = parallel::map(&mistakes, parallel::all_cores(), |runner, mistake| {
        let work = verifier.reference_with(mistake.exercise, &mistake.source);
        verifier.run(runner, &work, mistake.exercise, Scope::Visible)
    });
    let verdicts: Vec<ExerciseVerdict> = verdicts.into_iter().collect::<Result<_>>()?;
    let signatures = mistakes
        .iter()
        .zip(&verdicts)
        .map(|(mistake, verdict)| Signature::of(verdict, &mistake.says));
    let signatures = Signatures::of(signatures.collect());

    for ((mistake, verdict), own) in mistakes.iter().zip(&verdicts).zip(&signatures.mistakes) {
        let label = &mistake.label;
        if let Some(failure) = &verdict.compile_failure {
            faults.push(format!(
                "{label} does not compile. Mend its edits.\n{}",
                failure.errors
            ));
        } else if !own.is_caught() {
            faults.push(format!(
                "{label} passes the visible tests. Add a case that catches it."
            ));
        } else if signatures.diagnose(verdict) != [mistake.says.clone()] {
            let others = mistakes
                .iter()
                .zip(&signatures.mistakes)
                .filter(|(other, _)| other.says != mistake.says);
            let twins: Vec<&str> = others
                .filter(|(_, other)| other.looks_like(own))
                .map(|(it, _)| it.label.as_str())
                .collect();
            let twins = if twins.is_empty() {
                "another mistake".into()
            } else {
                twins.join(" and ")
            };
            faults.push(format!("{label} fails just as {twins} does. Add a case that tells them apart, or give them one `says`."));
        }
    }
    if !faults.is_empty() {
        return Ok(faults);
    }
    let root = &verifier.course_files.course.root;
    if verifier.records_diagnoses {
        files::write_if_changed(&root.join(diagnosis::FILE), signatures.to_json()?)?;
    } else if !Signatures::load(root).is_ok_and(|stored| stored.mistakes == signatures.mistakes) {
        faults.push(format!(
            "{} is out of date. Run `patience verify --record-diagnoses`.",
            diagnosis::FILE
        ));
    }
    Ok(faults)
}

fn load<'a>(verifier: &'a Verifier, faults: &mut Faults) -> Result<Vec<Mistake<'a>>> {
    let course = &verifier.course_files.course;
    let (mut mistakes, mut names) = (Vec::new(), BTreeSet::new());
    for file in files::list(&course.root.join(FOLDER))? {
        let Some(stem) = file.strip_suffix(".toml") else {
            continue;
        };
        let path = format!("{FOLDER}/{file}");
        let Some(exercise) = course
            .exercises
            .iter()
            .find(|exercise| exercise.name == stem)
        else {
            faults.push(format!(
                "{path} is named after no exercise. Rename or delete it."
            ));
            continue;
        };
        let source = files::read_text(&course.root.join(&path))?;
        let entries = toml::from_str::<File>(&source).map_err(|error| {
            let line = text::line_at(&source, error.span().map_or(0, |span| span.start));
            anyhow!("{path}:{line}: {}. Correct this line.", error.message())
        })?;
        for entry in entries.mistake {
            let label = format!("{path}: `{}`", entry.name);
            if !names.insert(entry.name) {
                faults.push(format!("{label} is the name of two mistakes. Rename one."));
            }
            match apply(&verifier.reference[stem], &entry.edit) {
                Ok(source) => mistakes.push(Mistake {
                    label,
                    says: entry.says,
                    exercise,
                    source,
                }),
                Err(error) => faults.push(format!("{label}: {error}")),
            }
        }
    }
    Ok(mistakes)
}

fn apply(reference: &str, edits: &[Edit]) -> Result<String> {
    edits.iter().try_fold(
        reference.to_string(),
        |source, Edit { find, replace }| match source.matches(find).count() {
            1 => Ok(source.replace(find, replace)),
            count => bail!(
                "`find` must stand once in the reference, but stands {}. Mend it:\n{find}",
                text::count(count, "time")
            ),
        },
    )
}
