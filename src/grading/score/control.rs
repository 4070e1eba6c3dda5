//! The control run: the reference goes through the same compiler, sandbox and limits as the class.
//! If it loses a point, the fault lies with the course or the machine, and nobody may be marked.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};

use super::review;
use super::scorer::Scorer;
use crate::course::{EXERCISES, Exercise, MANIFEST, SOLUTIONS, TestFile, Work, with_paths_in};
use crate::runner::links::Links;
use crate::runner::{Cause, CompileFailure, Culprit, ExerciseVerdict, Scope};
use crate::ui::explain;
use crate::{files, parallel, text};

/// The ways in which a submission can be built.
enum Build<'a> {
    /// All the exercises together, as for a student who has written everything.
    Whole,
    /// The stubs, which fill in for whatever a student has not written.
    Stubs,
    /// One exercise with only the files that it needs, as in a retry or beside a broken file.
    Alone(&'a Exercise),
    Package(&'a Exercise),
}

/// Fails unless the reference earns every point, however it is built.
///
/// The whole reference is run every time, as the machine may have changed. The other builds test
/// only the course, so their success is cached.
pub fn run(scorer: &Scorer, threads: usize, force: bool) -> Result<()> {
    // A package is always built alone, and its stub need not compile.
    let (packages, modules): (Vec<&Exercise>, Vec<_>) =
        scorer.exercises.iter().partition(|it| it.is_package);
    let mut builds = vec![Build::Whole];
    builds.extend(packages.into_iter().map(Build::Package));
    let mut unproven = Vec::new();
    for &exercise in &modules {
        let passed = record_of_success(scorer, exercise);
        if force {
            files::remove_file(&passed)?;
        }
        unproven.extend((!passed.exists()).then_some(exercise));
    }
    builds.extend((!unproven.is_empty()).then_some(Build::Stubs));
    builds.extend(unproven.iter().copied().map(Build::Alone));
    let in_solutions = |error| anyhow!(with_paths_in(SOLUTIONS, &format!("{error:#}")));
    let outcomes = parallel::map(&builds, threads, |(): &mut (), build| match build {
        Build::Whole => check_reference(scorer, scorer.reference, &modules).map_err(in_solutions),
        Build::Package(exercise) => check_alone(scorer, exercise).map_err(in_solutions),
        Build::Stubs => check_stubs(scorer, &modules),
        Build::Alone(exercise) => check_alone(scorer, exercise).map_err(|error| {
            anyhow!(
                "{}\nThis happens only when the other exercises are left out. If the tests of \
                     {} use another exercise, add that to its `builds_on` in {MANIFEST}.",
                in_solutions(error),
                exercise.name
            )
        }),
    });
    if let Some(error) = outcomes.into_iter().find_map(Result::err) {
        bail!(
            "the control run failed, so no mark was written or replaced.\n{error:#}\n\
             Mend the cause, and run the same command again."
        );
    }
    let mut records = unproven.iter().map(|it| record_of_success(scorer, it));
    records.try_for_each(|path| files::write_if_changed(&path, ""))
}

/// The file that is there once `exercise`, as it is now, has passed alone and with the stubs.
fn record_of_success(scorer: &Scorer, exercise: &Exercise) -> PathBuf {
    let toolchain = &scorer.runner.toolchain().unwrap_or_default();
    let key = text::fingerprint([&scorer.fingerprints[&exercise.name], toolchain]);
    scorer.runner.cache().join("controls").join(key)
}

/// The reference stands in for a missing file only if `builds_on` names it, so nothing else may count.
fn check_alone(scorer: &Scorer, exercise: &Exercise) -> Result<()> {
    let mut work = scorer.reference.clone();
    work.retain(|name, _| *name == exercise.name || exercise.builds_on.contains(name));
    check_reference(scorer, &work, &[exercise])
}

fn check_reference(scorer: &Scorer, work: &Work, exercises: &[&Exercise]) -> Result<()> {
    let links = Links::find(scorer.course_files, work);
    let verdicts = scorer.verdicts(&links, exercises)?;
    let mut verdicts = exercises.iter().zip(&verdicts);
    let Some((exercise, verdict)) = verdicts.find(|(_, verdict)| !verdict.passed()) else {
        return Ok(());
    };
    let why = match &verdict.compile_failure {
        Some(failure) => compile_errors(scorer, &links, exercise, failure)?,
        None => failed_rule(scorer, exercise, verdict),
    };
    bail!("The reference loses points in {}.\n{why}", exercise.name)
}

fn check_stubs(scorer: &Scorer, exercises: &[&Exercise]) -> Result<()> {
    let links = Links::find(scorer.course_files, &Work::new());
    let verdicts = scorer
        .runner
        .run(&links, exercises, Scope::All { explain: false })?;
    for (exercise, verdict) in exercises.iter().zip(&verdicts) {
        if let Some(failure) = &verdict.compile_failure {
            let path = failure.place.as_ref().map(|place| place.path.clone());
            let path = path.unwrap_or(exercise.work_path());
            bail!(
                "The tests of {} do not compile with the stubs, so unfinished work would lose \
                 points. Mend {} and its `// stub:` lines, or the test.\n{}",
                exercise.name,
                path.replacen(EXERCISES, SOLUTIONS, 1),
                compile_errors(scorer, &links, exercise, failure)?
            );
        }
    }
    Ok(())
}

fn compile_errors(
    scorer: &Scorer,
    links: &Links,
    exercise: &Exercise,
    failure: &CompileFailure,
) -> Result<String> {
    let errors = scorer.runner.errors_in_full(links, exercise, failure)?;
    let mut errors = text::excerpt(errors.trim_end(), 40);
    if failure.culprit == Culprit::Unknown {
        errors += &format!(
            "\nThe compiler names no line. Check this machine's compiler and linker, and \
             `compile_seconds` and `compile_memory_mb` in {MANIFEST}."
        );
    }
    Ok(errors)
}

/// The first rule that failed, with its file and line.
fn failed_rule(scorer: &Scorer, exercise: &Exercise, verdict: &ExerciseVerdict) -> String {
    let Some(rule) = verdict.rules.iter().find(|rule| !rule.passed()) else {
        return String::new();
    };
    let file = TestFile {
        exercise: exercise.name.clone(),
        hidden: rule.hidden,
    };
    let path = file.path();
    let source = scorer.course_files.suite.files.get(&path);
    let line =
        source.and_then(|it| Some(text::line_at(it, it.find(&format!("fn {}(", rule.name))?)));
    // A comparison with the reference is in no test file.
    let mut place = line.map_or(String::new(), |line| format!("{path}:{line}: "));
    if exercise.is_package
        && let Some(in_package) = scorer.runner.place_in_package(exercise, &rule.name)
    {
        place = format!("{in_package}: ");
    }
    let Some((case, failure)) = rule.first_failure() else {
        return format!("{place}the test `{}` did not run.", rule.name);
    };
    let advice = match (review::limit_met(&failure.cause), &failure.cause) {
        (Some(limit), _) => format!(
            "It went past the limit on {limit}. If the code is right, raise the `[limits]` in \
             {MANIFEST}, or grade on a machine that is faster or less busy."
        ),
        (None, Cause::Crashed { .. } | Cause::Exited { .. }) => {
            "If `cargo test` passes, this machine or the sandbox stopped the test.".into()
        }
        _ => "If `cargo test` passes, the test needs something that the sandbox forbids.".into(),
    };
    let details = explain::failure(&case.name, failure);
    format!("{place}the test `{}` fails.\n{details}{advice}", rule.name)
}
