//! Checks, with the compiler, that a student who has only the handout can earn every point.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::author::package_check::listed;
use crate::course::package::is_hidden;
use crate::course::{CourseFiles, Exercise, SOLUTIONS, Work, with_paths_in};
use crate::runner::compile::{Builder, Crate, Owner, Plan, Toolchain, Tools};
use crate::runner::package_rules::RuleList;
use crate::runner::{Code, ExerciseVerdict, Scenario, Scope};
use crate::source::comments;
use crate::source::structure::Structure;
use crate::source::stubs::Remark;
use crate::text;
use crate::ui::explain_course::lost_point;

pub type Progress = Arc<dyn Fn(&str) + Send + Sync>;

pub fn tools(course_files: CourseFiles, progress: &Progress) -> Result<Arc<Tools>> {
    let (toolchain, progress) = (
        Toolchain::find(&course_files.course.root)?,
        Arc::clone(progress),
    );
    Tools::new(Arc::new(course_files), toolchain, move |it| progress(it))
}

fn run(
    tools: &Arc<Tools>,
    exercise: &Exercise,
    code: Code,
    scope: Scope,
) -> Result<ExerciseVerdict> {
    let scenario = Scenario::new(&tools.course_files, &[exercise], code, scope);
    Ok(scenario
        .run(&mut Builder::new(tools, Owner::Course)?)?
        .remove(0))
}

/// Runs the visible tests on the reference without the files that are `kept_back`, as a test may put a
/// file's name together. Paths are relative to the course.
pub fn refuse_missing_files(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    kept_back: &[String],
    progress: &Progress,
) -> Result<()> {
    let mut without = course_files.clone();
    let mut lacking = Vec::new();
    without
        .suite
        .data
        .retain(|path, _| !kept_back.contains(path));
    for exercise in exercises {
        let own = match without.packages.get_mut(&exercise.name) {
            Some(package) => {
                let reference = course_files.reference_of(exercise);
                let reference = String::from_iter(reference.map(|it| it.1));
                let folder = package.folder.clone();
                let is_data = |path: &String| {
                    // What the reference is compiled with is a part of it.
                    let name = path.rsplit('/').next().unwrap_or(path);
                    let is_included = reference
                        .lines()
                        .any(|it| it.contains("include") && it.contains(name));
                    let is_code = path.ends_with(".rs") || path.ends_with("Cargo.toml");
                    kept_back.contains(&format!("{folder}/{path}")) && !is_code && !is_included
                };
                let gone = package.files.extract_if(.., |path, _| is_data(path));
                Vec::from_iter(gone.map(|(path, _)| format!("{folder}/{path}")))
            }
            None if exercise.practice => Vec::new(),
            None => Vec::from_iter(
                course_files
                    .suite
                    .data
                    .keys()
                    .filter(|it| kept_back.contains(it))
                    .cloned(),
            ),
        };
        lacking.extend((!own.is_empty()).then_some((exercise, own)));
    }
    if lacking.is_empty() {
        return Ok(());
    }
    let tools = tools(without, progress)?;
    for (exercise, files) in lacking {
        let why = match run(&tools, exercise, Code::ReferenceAlone, Scope::Visible) {
            Ok(verdict) => lost_point(&verdict, SOLUTIONS),
            Err(error) => Some(format!("{error:#}")),
        };
        if let Some(why) = why {
            let what = format!(
                "No handout was written, as the reference of {} fails a visible test without these \
                 files. List those that students need in its `hand_out`, in course.toml:",
                exercise.name
            );
            bail!("{}\n{why}", listed(&what, files).unwrap_or(what));
        }
    }
    Ok(())
}

/// Refuses a module's stub that its tests do not compile with. Only `// stub:` lines that replace an
/// item, or a macro call that is left out, can cause that.
pub fn refuse_changed_modules(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    progress: &Progress,
) -> Result<()> {
    let may_differ = |exercise: &&&Exercise| {
        let mut remarks = course_files
            .derived
            .get(&exercise.name)
            .into_iter()
            .flat_map(|it| &it.remarks);
        let differs =
            remarks.any(|it| [Remark::ItemReplaced, Remark::MacroCallLeftOut].contains(&it.0));
        differs && exercise.own_crate().is_none() && !exercise.practice
    };
    for exercise in exercises.iter().filter(may_differ) {
        let verdict = run(
            &tools(course_files.clone(), progress)?,
            exercise,
            Code::Stubs,
            Scope::Trial,
        )?;
        if verdict.compile_failure.is_some() {
            bail!(
                "No handout was written, as the tests of {} do not compile with its stub, so right work \
                 would lose them. Put what they need into the stub.\n{}",
                exercise.name,
                text::excerpt(&verdict.errors_in_full, 20)
            );
        }
    }
    Ok(())
}

/// Refuses a package's hidden tests that need something of which students are told nothing, such as a
/// `derive`. The stub may lack what the visible tests, its comments or its lesson ask for.
pub fn refuse_untold_needs(tools: &Arc<Tools>, exercise: &Exercise) -> Result<()> {
    let course_files = &tools.course_files;
    let rules = RuleList::of(tools, exercise)?.rules;
    let roots = rules
        .iter()
        .map(|it| it.root())
        .filter(|it| course_files.packages[&exercise.name].is_test_code(it));
    let roots = Vec::from_iter(BTreeSet::from_iter(roots.map(String::from)));
    if !roots.iter().any(|it| is_hidden(it)) {
        return Ok(());
    }
    let (builder, plan) = (
        Builder::new(tools, Owner::Course)?,
        Plan {
            roots,
            ..Plan::default()
        },
    );
    let build = builder.build_package(exercise, &Work::new(), &plan)?;
    // If the stub's own code does not compile, the compiler never looks at the tests.
    let errors_in = |hidden| {
        let failed = build
            .errors
            .iter()
            .filter(move |(root, _)| is_hidden(root) == hidden);
        failed
            .filter(|it| it.1.failed_crate == Crate::Tests)
            .flat_map(|it| &it.1.errors)
    };
    let mut told = String::from_iter(errors_in(false).map(|it| it.text.as_str()));
    told.extend(course_files.course.lesson(exercise)?);
    let mut declared = BTreeSet::new();
    for (_, stub) in exercise.files_in(&course_files.stubs) {
        let structure = Structure::of(stub);
        told.extend(
            comments::of(&structure)
                .iter()
                .map(|it| format!("{}\n", it.text)),
        );
        declared.extend(structure.items.iter().map(|it| it.name.clone()));
    }
    let is_told = |message: &str| {
        let names = message.split('`').skip(1).step_by(2);
        let names = names.filter_map(|it| {
            it.rsplit(|c| !text::is_in_word(c))
                .find(|it| !it.is_empty())
        });
        let new = Vec::from_iter(names.filter(|it| !declared.contains(*it)));
        let is_mentioned = |name: &&str| {
            text::after_word(&told.to_lowercase(), &name.to_lowercase())
                .next()
                .is_some()
        };
        told.contains(message) || (!new.is_empty() && new.iter().all(is_mentioned))
    };
    if let Some(error) = errors_in(true).find(|it| !is_told(&it.message)) {
        bail!(
            "A hidden test of {} needs something that the stub lacks, so right work would lose it. Put \
             that into the stub, or name it in a comment there.\n{}",
            exercise.name,
            with_paths_in(SOLUTIONS, text::excerpt(&error.text, 8).trim_end())
        );
    }
    Ok(())
}
