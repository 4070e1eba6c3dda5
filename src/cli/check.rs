//! `patience check`

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::{CourseOption, Exit, setup};
use crate::course::{Exercise, Points};
use crate::runner::compare::Oracle;
use crate::runner::{CompileFailure, RuleVerdict, Scope};
use crate::student::{self, Check, Checker, Progress, Stage, State, words};
use crate::ui::{Lines, console};

const JSON_FORMAT: u32 = 1;

/// Test the first unfinished exercise, a named one, or all
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:
  patience check
  patience check game_model
  patience check --all --json

Exit status: 0 if the tests pass, 1 if they fail, 2 if they could not be run.")]
pub struct Arguments {
    /// An exercise's name or file
    exercise: Option<String>,
    /// Test every exercise
    #[arg(long, conflicts_with = "exercise")]
    all: bool,
    /// Run the hidden tests too, if this copy of the course has them
    #[arg(long)]
    hidden: bool,
    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let course = course_option.course()?;
    let named = arguments
        .exercise
        .as_deref()
        .map(|name| course.exercise(name).cloned())
        .transpose()?;
    let (course_files, tools) = setup::files_and_tools(course)?;
    if arguments.hidden {
        course_files.need_reference("--hidden")?;
    }
    let mut checker = Checker::new(Arc::clone(&course_files), Arc::clone(&tools))?;
    let work = course_files.read_work()?;
    let one = match named {
        None if !arguments.all => checker.first_unfinished(&work)?,
        named => named,
    };
    // With nothing unfinished, all are tested.
    let exercises: Vec<&Exercise> = match &one {
        Some(one) => vec![one],
        None => course_files.course.exercises.iter().collect(),
    };
    let oracle = Oracle::new(Arc::clone(&course_files), tools);
    let scope = match one {
        _ if arguments.hidden => Scope::All {
            oracle: &oracle,
            explain: true,
        },
        Some(_) if !arguments.json => Scope::Quick,
        _ => Scope::Visible,
    };
    let checks = checker.check(&work, &exercises, scope)?;
    let warnings = student::unseen_by_grader(&course_files, &work, &exercises)?;
    if let Some(one) = &one {
        // Only so that `hint` knows which exercise is meant, which a read-only folder can do without.
        let _ = State::update(&course_files.course, |state| {
            state.current = Some(one.name.clone())
        });
    }

    let passed = checks.iter().all(|check| check.verdict.passed());
    if arguments.json {
        console::print(
            &(serde_json::to_string_pretty(&Json::new(&checks, passed, &warnings))? + "\n"),
        )?;
    } else {
        console::show(&in_words(&checks))?;
        warnings.iter().for_each(|warning| console::warn(warning));
    }
    Ok(if passed { Exit::Success } else { Exit::Failure })
}

fn in_words(checks: &[Check]) -> Lines {
    let mut lines = Lines::default();
    if checks.len() > 1 {
        lines = words::progress(&Progress(
            checks.iter().map(|check| check.standing.clone()).collect(),
        ));
        lines.gap();
    }
    match (checks.iter().find(|check| !check.verdict.passed()), checks) {
        (Some(failing), _) => {
            lines.append(words::check(failing));
            lines.gap();
            lines.faint(format!(
                "Stuck? Try `patience hint {}`.",
                failing.verdict.name
            ));
        }
        (None, [only]) => lines.append(words::check(only)),
        (None, _) => lines.good(
            "Every exercise passes. Now `patience play` your game, and `patience submit` it.",
        ),
    }
    lines
}

/// What `--json` prints. A field may be added, but none renamed or removed.
#[derive(Serialize)]
struct Json<'a> {
    format: u32,
    passed: bool,
    exercises: Vec<JsonExercise<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct JsonExercise<'a> {
    name: &'a str,
    passed: bool,
    stage: Stage,
    earned: Points,
    points: Points,
    unfinished_base: &'a Option<String>,
    diagnoses: &'a [String],
    compile_failure: &'a Option<CompileFailure>,
    rules: Vec<JsonRule<'a>>,
}

#[derive(Serialize)]
struct JsonRule<'a> {
    passed: bool,
    #[serde(flatten)]
    rule: &'a RuleVerdict,
}

impl<'a> Json<'a> {
    fn new(checks: &'a [Check], passed: bool, warnings: &'a [String]) -> Json<'a> {
        let exercises = checks.iter().map(|check| JsonExercise {
            name: &check.verdict.name,
            passed: check.verdict.passed(),
            stage: check.standing.stage,
            earned: check.standing.earned,
            points: check.standing.points,
            unfinished_base: &check.unfinished_base,
            diagnoses: &check.diagnoses,
            compile_failure: &check.verdict.compile_failure,
            rules: check
                .verdict
                .rules
                .iter()
                .map(|rule| JsonRule {
                    passed: rule.passed(),
                    rule,
                })
                .collect(),
        });
        Json {
            format: JSON_FORMAT,
            passed,
            exercises: exercises.collect(),
            warnings,
        }
    }
}
