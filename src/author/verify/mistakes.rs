//! Checks the known mistakes in `tests/mistakes`, and records their diagnoses.

use std::collections::BTreeSet;
use std::iter::zip;

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;

use super::{Problems, Verifier};
use crate::course::Exercise;
use crate::runner::Scope;
use crate::runner::diagnosis::{self, Signature, Signatures};
use crate::{files, text};

const FOLDER: &str = "tests/mistakes";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MistakeFile {
    #[serde(default)]
    mistake: Vec<MistakeEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MistakeEntry {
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

pub fn check(verifier: &Verifier) -> Result<Problems> {
    let mut problems = Problems::new();
    let mistakes = load(verifier, &mut problems)?;
    let jobs = mistakes.iter();
    let jobs = jobs.map(|it| verifier.job(it.exercise, &it.source));
    let verdicts = verifier.test_each(&jobs.collect::<Vec<_>>(), Scope::Visible)?;
    let signatures =
        zip(&mistakes, &verdicts).map(|(it, verdict)| Signature::of(verdict, &it.says));
    let signatures = Signatures::of(signatures.collect());

    for ((mistake, verdict), own) in zip(&mistakes, &verdicts).zip(&signatures.mistakes) {
        let problem = if let Some(failure) = &verdict.compile_failure {
            format!("does not compile. Mend its edits.\n{}", failure.errors)
        } else if !own.is_caught() {
            "passes the visible tests. Add a case that catches it.".into()
        } else if signatures.diagnose(verdict) != [mistake.says.clone()] {
            let alike: Vec<&str> = zip(&mistakes, &signatures.mistakes)
                .filter(|(_, other)| other.says != own.says && other.looks_like(own))
                .map(|(other, _)| other.label.as_str())
                .collect();
            let alike = match alike.as_slice() {
                [] => "another mistake".into(),
                labels => labels.join(" and "),
            };
            format!(
                "fails just as {alike} does. Add a case that tells them apart, or give them one \
                 `says`."
            )
        } else {
            continue;
        };
        problems.push(format!("{} {problem}", mistake.label));
    }
    if !problems.is_empty() {
        return Ok(problems);
    }
    let root = &verifier.tools.course_files.course.root;
    if verifier.records_diagnoses {
        files::write_if_changed(&root.join(diagnosis::FILE), signatures.to_json()?)?;
    } else if !Signatures::load(root).is_ok_and(|stored| stored.mistakes == signatures.mistakes) {
        problems.push(format!(
            "{} is out of date. Run `patience verify --record-diagnoses`.",
            diagnosis::FILE
        ));
    }
    Ok(problems)
}

fn load<'a>(verifier: &'a Verifier, problems: &mut Problems) -> Result<Vec<Mistake<'a>>> {
    let course = &verifier.tools.course_files.course;
    let (mut mistakes, mut names) = (Vec::new(), BTreeSet::new());
    for file in files::list(&course.root.join(FOLDER))? {
        let Some(stem) = file.strip_suffix(".toml") else {
            continue;
        };
        let path = format!("{FOLDER}/{file}");
        let Some(exercise) = course.exercises.iter().find(|it| it.name == stem) else {
            problems.push(format!(
                "{path} is named after no exercise. Rename or delete it."
            ));
            continue;
        };
        let source = files::read_text(&course.root.join(&path))?;
        let entries = toml::from_str::<MistakeFile>(&source).map_err(|error| {
            let line = text::line_at(&source, error.span().map_or(0, |span| span.start));
            anyhow!("{path}:{line}: {}. Correct this line.", error.message())
        })?;
        for entry in entries.mistake {
            let label = format!("{path}: `{}`", entry.name);
            if !names.insert(entry.name) {
                problems.push(format!("{label} is the name of two mistakes. Rename one."));
            }
            match apply(&verifier.reference[stem], &entry.edit) {
                Ok(source) => mistakes.push(Mistake {
                    label,
                    says: entry.says,
                    exercise,
                    source,
                }),
                Err(error) => problems.push(format!("{label}: {error}")),
            }
        }
    }
    Ok(mistakes)
}

fn apply(reference: &str, edits: &[Edit]) -> Result<String> {
    let mut source = reference.to_string();
    for Edit { find, replace } in edits {
        let count = source.matches(find).count();
        ensure!(
            count == 1,
            "`find` must stand once in the reference, but stands {}. Mend it:\n{find}",
            text::count(count, "time")
        );
        source = source.replace(find, replace);
    }
    Ok(source)
}
