//! The control run: the reference goes through the same compiler, sandbox and limits as the class.
//! If it loses a point, the fault lies with the course or the machine, and nobody may be marked.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::crates::by_crate;
use super::scorer::Scorer;
use crate::course::{Exercise, MANIFEST, SOLUTIONS};
use crate::explain::course::lost_point;
use crate::runner::{Scenario, Scope, TestedCode};
use crate::{files, parallel, text};

/// Fails unless the reference earns every point, both as a whole and with each exercise built alone, and the tests
/// compile with the stubs.
///
/// The whole reference is run every time, as the machine may have changed. The other builds test only the course, so
/// their success is cached.
pub fn run(scorer: &Scorer, threads: usize, force: bool) -> Result<()> {
    let crates = by_crate(scorer.exercises).into_iter();
    let mut builds = Vec::from_iter(crates.map(|exercises| (TestedCode::Reference, exercises)));
    // The shared library needs two more kinds of build, as a student's may have stubs in it, and may be built without
    // some of its files.
    let mut library = scorer.exercises.to_vec();
    library.retain(|exercise| exercise.own_crate().is_none());
    let mut unproven = Vec::new();
    for &exercise in &library {
        let path = success_file(scorer, exercise);
        if force {
            files::remove_file(&path)?;
        }
        unproven.extend((!path.exists()).then_some(exercise));
    }
    builds.extend((!unproven.is_empty()).then_some((TestedCode::Stubs, library)));
    builds.extend(
        unproven
            .iter()
            .map(|&it| (TestedCode::ReferenceAlone, vec![it])),
    );
    let outcomes = parallel::map(&builds, threads, |(): &mut (), (code, exercises)| {
        check(scorer, *code, exercises)
    });
    if let Some(error) = outcomes.into_iter().find_map(Result::err) {
        bail!(
            "the control run failed, so no mark was written or replaced.\n{error:#}\n\
             Mend the cause, and run the same command again."
        );
    }
    let mut paths = unproven.iter().map(|it| success_file(scorer, it));
    paths.try_for_each(|path| files::write_if_changed(&path, ""))
}

/// The path of an empty file in the cache. It exists once this version of `exercise` has passed alone, and has
/// compiled with the stubs.
fn success_file(scorer: &Scorer, exercise: &Exercise) -> PathBuf {
    let toolchain = &scorer.runner.toolchain().unwrap_or_default();
    let key = text::fingerprint([&scorer.fingerprints[&exercise.name], toolchain]);
    scorer.runner.cache().join("controls").join(key)
}

/// Runs one build of the control run, and fails with advice for the instructor if it shows a fault.
fn check(scorer: &Scorer, code: TestedCode, exercises: &[&Exercise]) -> Result<()> {
    let scenario = Scenario::new(
        scorer.course_files,
        exercises,
        code,
        Scope::All { explain: false },
    );
    let verdicts = match code {
        TestedCode::Stubs => scorer.runner.run_scenario(&scenario)?,
        // As for a student, a file that is the same as its stub earns nothing.
        _ => scorer.first_attempt(&scenario.links, exercises)?,
    };
    for verdict in verdicts {
        let (name, why) = (&verdict.name, lost_point(&verdict, SOLUTIONS));
        match (code, why) {
            (_, None) => {}
            (TestedCode::Stubs, _) if verdict.compile_failure.is_none() => {}
            (TestedCode::Stubs, Some(why)) => bail!(
                "The tests of {name} do not compile with the stubs, so unfinished work would lose \
                 points. Mend the reference and its `// stub:` lines, or the test.\n{why}"
            ),
            (TestedCode::ReferenceAlone, Some(why)) => bail!(
                "The reference loses points in {name}.\n{why}\nThis happens only when the other \
                 exercises are left out. If the tests of {name} use another exercise, add that to \
                 its `builds_on` in {MANIFEST}."
            ),
            (_, Some(why)) => bail!("The reference loses points in {name}.\n{why}"),
        }
    }
    Ok(())
}
