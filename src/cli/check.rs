//! `patience check`

use std::process::ExitCode;

use anyhow::Result;

use super::setup::{self, CourseOption};
use crate::course::CourseFiles;
use crate::explain::{self, Room};
use crate::runner::Scope;
use crate::student::check::{self, CheckReport};
use crate::student::{Checker, goal_of, messages};
use crate::ui::{Lines, Tone, console};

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
    /// Test every exercise that has points
    #[arg(long, conflicts_with = "exercise")]
    all: bool,
    /// Run the hidden tests too, if this copy of the course has them
    #[arg(long)]
    hidden: bool,
    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(course_option: &CourseOption, arguments: Arguments) -> Result<ExitCode> {
    let tools = setup::tools(course_option.course()?)?;
    let scope = if arguments.hidden {
        tools.course_files.need_reference("--hidden")?;
        Scope::All { explain: true }
    } else if arguments.all || arguments.json {
        Scope::Visible
    } else {
        Scope::Quick
    };
    let work = tools.course_files.read_work()?;
    let checker = Checker::new(&tools, scope, work)?;
    let report = check::run(checker, arguments.exercise, arguments.all)?;
    let failing = report.first_failure();
    if arguments.json {
        console::print(&report.to_json()?)?;
    } else {
        let lines = describe(&report, &tools.course_files)?;
        console::show(&lines)?;
        if let Some(failure) = failing.and_then(|it| it.verdict.compile_failure.as_ref()) {
            console::keep_in_view(&explain::compiler::advice(failure), &lines)?;
        }
        report.warnings.iter().for_each(|it| console::warn(it));
        if let Some(advice) = &report.correction {
            console::remark(&Lines::new(Tone::Advice, advice));
        }
    }
    Ok(failing.map_or(ExitCode::SUCCESS, |_| ExitCode::FAILURE))
}

fn describe(report: &CheckReport, course_files: &CourseFiles) -> Result<Lines> {
    let course = &course_files.course;
    let mut lines = Lines::default();
    if report.exercises.len() > 1 {
        lines = messages::progress(&report.progress());
        lines.gap();
    }
    if let Some(failing) = report.first_failure() {
        let name = &failing.verdict.name;
        let exercise = course.exercise(name)?;
        let mut first_steps = Lines::default();
        let mut help = Vec::new();
        if !exercise.hints.is_empty() || failing.failing_function.is_some() {
            help.push(format!("`patience hint {name}`"));
        }
        if messages::has_lesson(course, exercise) {
            first_steps.advice(format!("Read the lesson first: `patience lesson {name}`."));
            help.push(format!("`patience lesson {name}`"));
        }
        if let missed @ [first, ..] = &failing.missed_warm_ups[..] {
            let passed_over = messages::passed_over(missed, usize::MAX);
            first_steps.advice(format!("{passed_over} `patience check {first}` goes back."));
        }
        if let Some(goal) = goal_of(course, exercise).filter(|_| exercise.practice) {
            first_steps.advice(format!(
                "This is a warm-up, with no points. `patience check {goal}` goes past it."
            ));
        }
        lines.append(messages::verdict(failing, first_steps, Room::USUAL));
        messages::add_own_output(&mut lines, failing, report.own_tests.as_ref());
        if !help.is_empty() {
            let commands = help.join(" or ");
            lines.gap().faint(format!("Stuck? Try {commands}."));
        }
    } else if let [only] = report.exercises.as_slice() {
        lines.append(messages::verdict(only, Lines::default(), Room::USUAL));
        messages::add_own_output(&mut lines, only, report.own_tests.as_ref());
    } else {
        lines.good(match messages::has_game(course_files) {
            true => {
                "Every exercise passes. Now `patience play` your game, and `patience submit` it."
            }
            false => "Every exercise passes. Now `patience submit` your work.",
        });
        if course.exercises.iter().any(|it| course.is_extra(it)) {
            lines.plain("There is more practice, for no points: see `patience list`.");
        }
    }
    Ok(lines)
}
