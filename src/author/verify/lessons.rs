//! Compiles and runs the Rust examples in the lessons, on the reference.

use anyhow::Result;
use itertools::Itertools;

use super::verifier::{Problems, Verifier};
use crate::course::{EXERCISES, Exercise, LESSONS, Tree};
use crate::explain;
use crate::runner::compile::{CompileErrors, Plan, Program, crate_and_test_of};
use crate::runner::{Outcome, execute, own_tests};
use crate::source::examples::{self, Example};
use crate::{files, parallel, text};

pub fn check(verifier: &Verifier) -> Result<Problems> {
    let course = verifier.course;
    let (mut on_library, mut problems) = (Vec::new(), Problems::new());
    for exercise in &course.exercises {
        let lesson = course.lesson(exercise)?.unwrap_or_default();
        let name = |line| format!("lesson_{}_{line}", exercise.name);
        let mut own = examples::in_markdown(&exercise.lesson_path(), &lesson, 0, name);
        own.retain(|it| !it.has("ignore"));
        match exercise.own_crate() {
            Some(_) if !own.is_empty() => {
                problems.extend(check_on_package(verifier, exercise, own)?)
            }
            _ => on_library.extend(own),
        }
    }
    for file in files::list(&course.root.join(LESSONS))? {
        let path = format!("{LESSONS}/{file}");
        if path.ends_with(".md") && course.exercises.iter().all(|it| it.lesson_path() != path) {
            let names = course.exercises.iter().map(|it| it.name.as_str());
            let advice = text::did_you_mean(file.trim_end_matches(".md"), names);
            verifier.notes().push(format!(
                "{path} is named after no exercise, so nobody gets it. {advice}"
            ));
        }
    }
    let (broken, sound): (Vec<_>, Vec<_>) =
        on_library.iter().partition(|it| it.has("compile_fail"));
    let mut batches = Vec::from_iter(broken.chunks(1));
    batches.extend((!sound.is_empty()).then_some(&sound[..]));
    let check = |(): &mut (), batch: &&[&Example]| check_on_library(verifier, batch);
    for found in parallel::map(&batches, parallel::all_cores(), check) {
        problems.extend(found?);
    }
    Ok(problems)
}

/// Checks examples that may use the shared library. All of `batch` share one build.
fn check_on_library(verifier: &Verifier, batch: &[&Example]) -> Result<Problems> {
    let (built, mut problems) = (build(verifier, batch)?, Problems::new());
    // If the build fails, report that only once. The errors name their own places.
    let told = if built.is_ok() { batch } else { &batch[..1] };
    for example in told {
        let in_lesson = |text: String, it: &&Example| text.replace(&path_of(it), &it.path);
        let found = problem(example, built.as_ref(), &example.name)?;
        problems.extend(found.map(|problem| batch.iter().fold(problem, in_lesson)));
    }
    Ok(problems)
}

/// Checks the examples in a package's lesson. They may use the package by its name, and its dependencies.
fn check_on_package(
    verifier: &Verifier,
    exercise: &Exercise,
    examples: Vec<Example>,
) -> Result<Problems> {
    let (builder, mut problems) = (verifier.builder()?, Problems::new());
    for example in examples {
        let (root, _) = crate_and_test_of(&example);
        let plan = Plan {
            roots: vec![root.clone()],
            examples: vec![example],
            ..Plan::default()
        };
        let build = builder.build_package(exercise, verifier.reference, &plan)?;
        let program = build.tests(&root)?;
        let failed = build.errors.get(&root).map(Err);
        if let Some(built) = failed.or(program.as_ref().map(Ok))
            && let Some(problem) = problem(&plan.examples[0], built, "")?
        {
            problems.push(problem.replace(&(exercise.crate_in(EXERCISES) + "/docs/"), "docs/"));
        }
    }
    Ok(problems)
}

/// What is wrong with `example`. Its tests are those of the program whose names start with `module`.
fn problem(
    example: &Example,
    built: Result<&Program, &CompileErrors>,
    module: &str,
) -> Result<Option<String>> {
    let Example { path, line, .. } = example;
    let why = match (built, example.has("compile_fail")) {
        (Err(failed), true) => {
            let first = failed.errors.first();
            let mut promised = example.tags.iter().filter(|tag| tag.starts_with("E0"));
            let missing = promised.find(|code| first.is_none_or(|it| it.code != **code));
            return Ok(missing.map(|code| {
                let first = text::excerpt(first.map_or("", |it| &it.text), 1);
                format!("{path}:{line}: this promises {code}, but the first error is {first}")
            }));
        }
        (Ok(_), true) => {
            return Ok(Some(format!(
                "{path}:{line}: this compiles. Remove its `compile_fail`."
            )));
        }
        (Err(failed), false) => failed.errors.iter().map(|it| it.text.as_str()).collect(),
        (Ok(program), false) => {
            let tests = execute::list_tests(program)?;
            let cases: Vec<_> = own_tests::run_module(program, &tests, module).try_collect()?;
            let mut outcomes = cases.into_iter().map(|it| it.outcome);
            let Some(Outcome::Failed(failure)) = outcomes.find(|it| *it != Outcome::Passed) else {
                return Ok(None);
            };
            if failure.is_unwritten() && example.has("should_panic") {
                return Ok(None);
            }
            let description = explain::failure::describe("", &failure);
            format!("{path}:{line}\n{description}")
        }
    };
    let why = text::excerpt(&why, 30);
    Ok(Some(format!(
        "An example fails. Mend it, or fence it as `rust,ignore`, or as `text` if it is no Rust.\n{why}"
    )))
}

fn path_of(example: &Example) -> String {
    format!("{EXERCISES}/src/{}.rs", example.name)
}

fn build(verifier: &Verifier, examples: &[&Example]) -> Result<Result<Program, CompileErrors>> {
    let course_files = verifier.course_files;
    let mut sources = Tree::new();
    let library = format!("{EXERCISES}::");
    if examples.iter().any(|it| it.code.contains(&library)) {
        sources = course_files.crate_with_only(&course_files.library_part(verifier.reference));
    }
    let mut root = format!("\nextern crate self as {EXERCISES};\n");
    for example in examples {
        root += &format!("mod {};\n", example.name);
        sources.insert(path_of(example), example.source());
    }
    let root_path = format!("{EXERCISES}/src/lib.rs");
    *sources.entry(root_path).or_default() += &root;
    verifier.builder()?.build_unit_tests(sources)
}
