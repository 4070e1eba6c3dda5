//! Checks the known mistakes in `tests/mistakes`, and records their diagnoses.

use std::collections::BTreeSet;
use std::iter::{repeat_n, zip};

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use serde::Deserialize;

use super::merging::{self, Bodies};
use super::verifier::{Problems, Verdicts, Verifier};
use crate::course::{Exercise, Work};
use crate::explain::diagnosis::{self, MistakenFunctions, Signature, Signatures};
use crate::runner::compile::FIRST_SEED;
use crate::runner::{Scenario, Scope, TestedCode, variants};
use crate::{files, parallel, text};

const FOLDER: &str = "tests/mistakes";
/// How often code with a hash table is run, as the table's order is a matter of chance. Two entries come in the same
/// order in all these runs only once in 500,000 times.
const RUNS_BY_CHANCE: usize = 20;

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
    /// How a message names it: by its file and its name.
    label: String,
    says: String,
    exercise: &'a Exercise,
    /// The exercise's reference, with the mistake made in it.
    work: Work,
    /// Its main file, if the mistake changes nothing but the bodies of functions there.
    bodies: Option<Bodies>,
    changed: MistakenFunctions,
    /// How often it is tested.
    runs: usize,
}

impl Mistake<'_> {
    /// The visible tests of its exercise, on `work`.
    fn scenario(&self, verifier: &Verifier, work: &Work) -> Scenario<'_> {
        let code = TestedCode::AmongTheReference(work);
        Scenario::new(
            verifier.course_files,
            &[self.exercise],
            code,
            Scope::Visible,
        )
    }
}

pub fn check(verifier: &Verifier) -> Result<Problems> {
    let course = verifier.course;
    let chosen = verifier.options.only_mistakes.iter().flatten();
    let chosen: Vec<&Exercise> = chosen.map(|it| course.exercise(it)).try_collect()?;
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|it| it.name == name);
    let mut problems = Problems::new();
    let mistakes = load(verifier, &is_chosen, &mut problems)?;
    let runs = run_all(verifier, &mistakes)?;
    let signatures =
        zip(&mistakes, &runs).map(|(it, runs)| Signature::of(runs, &it.says, &it.changed));
    let mut signatures = Signatures::of(signatures.collect());

    for ((mistake, runs), own) in zip(&mistakes, &runs).zip(&signatures.mistakes) {
        let is_named = |verdict| signatures.diagnose(verdict).all() == [mistake.says.as_str()];
        let problem = if let Some(failure) = &runs[0].compile_failure {
            format!("does not compile. Mend its edits.\n{}", failure.errors)
        } else if !own.is_caught() {
            "passes the visible tests. Add a case that catches it.".into()
        } else if !runs.iter().any(is_named) {
            let alike: Vec<&str> = zip(&mistakes, &signatures.mistakes)
                .filter(|(_, other)| other.exercise == own.exercise && other.says != own.says)
                .filter(|(_, other)| runs.iter().any(|verdict| other.describes(verdict)))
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
    let stored = Signatures::load(&course.root);
    if verifier.options.records_diagnoses {
        if !chosen.is_empty() {
            let (all, others) = (&mut signatures.mistakes, stored?.mistakes.into_iter());
            all.extend(others.filter(|it| !is_chosen(&it.exercise)));
            all.sort_by(|a, b| a.exercise.cmp(&b.exercise));
        }
        files::write_if_changed(&course.root.join(diagnosis::FILE), signatures.to_json()?)?;
        return Ok(problems);
    }
    // The file is fresh if it still describes every mistake. It need not equal what this release would record.
    let is_fresh = |mut stored: Signatures| {
        stored.mistakes.retain(|it| is_chosen(&it.exercise));
        stored.mistakes.len() == mistakes.len()
            && zip(&stored.mistakes, zip(&mistakes, &runs)).all(|(stored, (mistake, runs))| {
                (&stored.exercise, &stored.says) == (&mistake.exercise.name, &mistake.says)
                    && runs.iter().any(|verdict| stored.describes(verdict))
            })
    };
    if !stored.is_ok_and(is_fresh) {
        problems.push(format!(
            "{} is out of date. Run `patience verify --record-diagnoses`.",
            diagnosis::FILE
        ));
    }
    Ok(problems)
}

/// The verdicts of each mistake. Those of one exercise share a build where they can.
fn run_all(verifier: &Verifier, mistakes: &[Mistake]) -> Result<Vec<Verdicts>> {
    let groups = Vec::from_iter(mistakes.chunk_by(|a, b| a.exercise.name == b.exercise.name));
    let merged = parallel::map(&groups, parallel::all_cores(), |(): &mut (), group| {
        run_merged(verifier, group)
    });
    let mut runs = merged.into_iter().collect::<Result<Vec<_>>>()?.concat();
    let rest = zip(mistakes, &mut runs).filter(|(_, runs)| runs.is_empty());
    let rest = Vec::from_iter(rest);
    let scenarios = rest.iter().flat_map(|(it, _)| {
        let seeds = (FIRST_SEED..).take(it.runs);
        seeds.map(move |seed| Scenario {
            seed,
            ..it.scenario(verifier, &it.work)
        })
    });
    let mut verdicts = verifier.run(scenarios)?.into_iter();
    for (mistake, runs) in rest {
        runs.extend(verdicts.by_ref().take(mistake.runs));
    }
    Ok(runs)
}

/// The verdicts of each mistake of one exercise, and none for one that needs a build of its own.
fn run_merged(verifier: &Verifier, mistakes: &[Mistake]) -> Result<Vec<Verdicts>> {
    let mut runs = vec![Vec::new(); mistakes.len()];
    let exercise = mistakes[0].exercise;
    let reference = Bodies::of(&verifier.reference[&exercise.name]);
    let Some(reference) = reference.filter(|_| exercise.own_crate().is_none()) else {
        return Ok(runs);
    };
    let (mut bodies, mut numbers) = (Vec::new(), Vec::new());
    for (number, mistake) in mistakes.iter().enumerate() {
        bodies.push(mistake.bodies.as_ref().unwrap_or(&reference));
        if mistake.bodies.is_some() {
            numbers.extend(repeat_n(number, mistake.runs));
        }
    }
    if !numbers.is_empty() {
        let work = Work::from([(exercise.name.clone(), reference.merged_with(&bodies))]);
        let links = mistakes[0].scenario(verifier, &work).links;
        let verdicts = variants::run(&mut verifier.builder()?, &links, exercise, &numbers)?;
        for (number, verdict) in zip(numbers, verdicts.into_iter().flatten()) {
            runs[number].push(verdict);
        }
    }
    Ok(runs)
}

fn load<'a>(
    verifier: &Verifier<'a>,
    is_chosen: &dyn Fn(&str) -> bool,
    problems: &mut Problems,
) -> Result<Vec<Mistake<'a>>> {
    let course = verifier.course;
    let (mut mistakes, mut names) = (Vec::new(), BTreeSet::new());
    for file in files::list(&course.root.join(FOLDER))? {
        let Some(stem) = file.strip_suffix(".toml").filter(|it| is_chosen(it)) else {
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
            let work = match apply(exercise.part_of(verifier.reference), &entry.edit) {
                Ok(work) => work,
                Err(error) => {
                    problems.push(format!("{label}: {error}"));
                    continue;
                }
            };
            let (bodies, changed) =
                merging::variant(&verifier.reference[stem], &work[stem]).unzip();
            mistakes.push(Mistake {
                label,
                says: entry.says,
                exercise,
                bodies,
                changed: changed.unwrap_or_default(),
                runs: runs_needed(verifier, exercise, &work),
                work,
            });
        }
    }
    Ok(mistakes)
}

fn runs_needed(verifier: &Verifier, exercise: &Exercise, work: &Work) -> usize {
    let bases = exercise.builds_on.iter().map(|it| &verifier.reference[it]);
    let has_hash_table = |code: &String| code.contains("HashMap") || code.contains("HashSet");
    // A package's table may be in its given code or its tests.
    let package = verifier.course_files.packages.get(&exercise.name);
    let mut given = package.iter().flat_map(|it| &it.files);
    let is_by_chance = bases.chain(work.values()).any(has_hash_table)
        || given.any(|(path, bytes)| path.ends_with(".rs") && has_hash_table(&text::decode(bytes)));
    if is_by_chance { RUNS_BY_CHANCE } else { 1 }
}

fn apply(mut work: Work, edits: &[Edit]) -> Result<Work> {
    for Edit { find, replace } in edits {
        let count = work.values().flat_map(|it| it.matches(find)).count();
        ensure!(
            count == 1,
            "`find` must stand once in the reference, but stands {}. Mend it:\n{find}",
            text::count(count, "time")
        );
        work.values_mut()
            .for_each(|source| *source = source.replace(find, replace));
    }
    Ok(work)
}
