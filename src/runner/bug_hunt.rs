//! A bug hunt: the student's tests must pass on the right code, and fail on each wrong version.
//!
//! Each wrong version is one more module of the same crate, so that a save needs only one build.

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;

use super::compile::Builder;
use super::links::Links;
use super::own_tests::{build, module_of, run_module};
use super::{CaseVerdict, Cause, ExerciseVerdict, Failure, Outcome, RuleVerdict, execute};
use crate::course::{EXERCISES, Exercise, Location, Tree};
use crate::source::outline::{Keyword, Outline};
use crate::text;

/// The rule whose cases are the student's own tests.
pub const RIGHT_CODE_RULE: &str = "passes_on_the_right_code";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BugFile {
    bug: Vec<Bug>,
}

/// An edit of the given code.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bug {
    /// What the student is told while their tests miss it.
    clue: String,
    find: String,
    replace: String,
}

/// Judges the student's tests. The verdict has [`RIGHT_CODE_RULE`] first, and then a rule for each wrong version.
/// `bugs` is the text of the exercise's file in `tests/bugs`.
pub fn run(
    builder: &mut Builder,
    links: &Links,
    exercise: &Exercise,
    bugs: &str,
) -> Result<ExerciseVerdict> {
    let bugs = toml::from_str::<BugFile>(bugs).map_err(|error| {
        let line = text::line_at(bugs, error.span().map_or(0, |span| span.start));
        let (path, message) = (exercise.bugs_path(), error.message());
        anyhow!("{path}:{line}: {message}. Correct this line.")
    })?;
    let mut verdict = ExerciseVerdict::blank(&exercise.name);
    let sentence = "Your tests pass on the right code.";
    (verdict.rules).push(RuleVerdict::new(RIGHT_CODE_RULE, sentence, Vec::new()));
    let mut sources = (builder.tools.course_files).crate_with_only(&links.needed(&[exercise]));
    for (number, bug) in (1..).zip(&bugs.bug) {
        add_wrong_version(&mut sources, exercise, number, bug)?;
        let sentence = format!("Your tests catch wrong version {number} of the code.");
        let name = format!("catches_bug_{number}");
        verdict
            .rules
            .push(RuleVerdict::new(&name, &sentence, Vec::new()));
    }
    let Some(program) = build(builder, links, exercise, sources, &mut verdict)? else {
        return Ok(verdict);
    };

    let tests = execute::list_tests(&program)?;
    let mut cases =
        run_module(&program, &tests, &module_of(exercise)).collect::<Result<Vec<_>>>()?;
    if cases.is_empty() {
        let task = String::from("a function with `#[test]` above it");
        cases.push(failed(links, exercise, Cause::NotWritten { task }));
    }
    verdict.rules[0].cases = cases;
    // A test that fails on the right code would catch anything.
    if !verdict.rules[0].passed() {
        return Ok(verdict);
    }
    for (number, bug) in (1..).zip(&bugs.bug) {
        let module = format!("bug_{number}::{}", exercise.name);
        let mut cases = run_module(&program, &tests, &module);
        let caught =
            cases.find(|case| !matches!(case, Ok(case) if case.outcome == Outcome::Passed));
        let message = format!(
            "All your tests pass on it, so add one.\nClue: {}",
            bug.clue.trim()
        );
        verdict.rules[number].cases.push(match caught.transpose()? {
            Some(_) => CaseVerdict::only(Outcome::Passed),
            None => failed(links, exercise, Cause::Assertion { message }),
        });
    }
    Ok(verdict)
}

/// Adds a copy of the student's tests, with `bug` in the code beside them.
fn add_wrong_version(
    sources: &mut Tree,
    exercise: &Exercise,
    number: usize,
    bug: &Bug,
) -> Result<()> {
    let (name, tests) = (&exercise.name, exercise.work_path());
    let code = format!("{}/code.rs", tests.trim_end_matches(".rs"));
    let right = sources.get(&code).cloned().unwrap_or_default();
    ensure!(
        right.matches(&bug.find).count() == 1,
        "{}: `find` of bug {number} must stand once in {code}. Mend it.",
        exercise.bugs_path()
    );
    let copy = format!("{EXERCISES}/src/bug_{number}/{name}");
    sources.insert(format!("{copy}.rs"), sources[&tests].clone());
    sources.insert(
        format!("{copy}/code.rs"),
        right.replace(&bug.find, &bug.replace),
    );
    let root = sources
        .entry(format!("{EXERCISES}/src/lib.rs"))
        .or_default();
    *root += &format!("mod bug_{number} {{ mod {name}; }}\n");
    Ok(())
}

/// A failure that points at `mod tests`, where the missing test belongs.
fn failed(links: &Links, exercise: &Exercise, cause: Cause) -> CaseVerdict {
    let outline = Outline::of(&links.sources[&exercise.name]);
    let module = outline
        .items
        .iter()
        .find(|item| item.keyword == Keyword::Mod && item.name == "tests");
    let line = module.map_or(1, |item| *outline.lines_of(item).start());
    let path = exercise.work_path();
    let place = Some(Location { path, line });
    CaseVerdict::only(Outcome::Failed(Failure::new(cause, place)))
}
