//! Checks, with the compiler, that a student who has only the handout can earn every point.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::account::KeptBack;
use crate::author::listing::listing;
use crate::course::package::is_hidden;
use crate::course::{BinaryTree, Course, CourseFiles, Exercise, SOLUTIONS, Work, with_paths_in};
use crate::explain::course::lost_point;
use crate::runner::compile::{Builder, Crate, Owner, Plan, Toolchain, Tools};
use crate::runner::package_rules::RuleList;
use crate::runner::{Scenario, Scope, TestedCode};
use crate::source::comments;
use crate::source::outline::Outline;
use crate::source::stubs::Remark;
use crate::{files, text};

pub type Progress = Arc<dyn Fn(&str) + Send + Sync>;

pub fn tools(course_files: CourseFiles, progress: &Progress) -> Result<Arc<Tools>> {
    let (toolchain, progress) = (
        Toolchain::find(&course_files.course.root)?,
        Arc::clone(progress),
    );
    Tools::new(Arc::new(course_files), toolchain, move |it| progress(it))
}

/// Refuses a `handout` in which the reference fails a visible test. A test may put together the name of a file that
/// was `kept_back`, which only running it can show.
pub fn refuse_missing_files(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    handout: &BinaryTree,
    kept_back: &[KeptBack],
    progress: &Progress,
) -> Result<()> {
    if kept_back.is_empty() {
        return Ok(());
    }
    let tools = tools(as_a_student_has_it(course_files, handout)?, progress)?;
    let code = TestedCode::AmongTheReference(course_files.need_reference("`handout`")?);
    for exercise in exercises.iter().filter(|it| !it.practice) {
        let folder = exercise
            .own_crate()
            .map_or("tests".into(), |_| exercise.crate_in(SOLUTIONS));
        let files = Vec::from_iter(
            kept_back
                .iter()
                .filter(|it| it.path.starts_with(&format!("{folder}/")))
                .map(KeptBack::to_string),
        );
        let what = format!(
            "No handout was written, as the reference of {} fails a visible test without these \
             files. List those that students need in its `hand_out`, in course.toml:",
            exercise.name
        );
        let Some(refusal) = listing(&what, files) else {
            continue;
        };
        let needed = tools.course_files.course.with_bases(&[exercise]);
        let scenario = Scenario::new(&tools.course_files, &needed, code, Scope::Visible);
        let verdicts = scenario.run(&mut Builder::new(&tools, Owner::Course)?)?;
        if let Some(why) = verdicts.iter().find_map(|it| lost_point(it, SOLUTIONS)) {
            bail!("{refusal}\n{why}");
        }
    }
    Ok(())
}

/// The course in `handout`, with the files added that the reference compiles into itself. Those count as a part of
/// the reference.
fn as_a_student_has_it(course_files: &CourseFiles, handout: &BinaryTree) -> Result<CourseFiles> {
    let folder = files::write_to_temp_folder(handout)?;
    let mut copy = CourseFiles::load(Course::load(folder.path())?)?;
    copy.course.root.clone_from(&course_files.course.root);
    for (file, source) in &course_files.given {
        copy.given.entry(file.clone()).or_insert(source.clone());
    }
    for (name, package) in &mut copy.packages {
        let reference = course_files.reference_of(course_files.course.exercise(name)?);
        let lines = reference.flat_map(|(_, source)| source.lines());
        let lines =
            String::from_iter(lines.filter(|it| it.contains("include") || it.contains("#[path")));
        for (path, bytes) in &course_files.packages[name].files {
            if lines.contains(path.rsplit('/').next().unwrap_or(path)) {
                package.files.entry(path.clone()).or_insert(bytes.clone());
            }
        }
    }
    Ok(copy)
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
        let differs = remarks
            .any(|(remark, _)| [Remark::ItemReplaced, Remark::MacroCallLeftOut].contains(remark));
        differs && exercise.own_crate().is_none() && !exercise.practice
    };
    for exercise in exercises.iter().filter(may_differ) {
        let tools = tools(course_files.clone(), progress)?;
        let scenario = Scenario::new(
            course_files,
            &[exercise],
            TestedCode::Stubs,
            Scope::AllUntilTimeOut,
        );
        let verdict = scenario
            .run(&mut Builder::new(&tools, Owner::Course)?)?
            .remove(0);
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
            .filter(|(_, failure)| failure.failed_crate == Crate::Tests)
            .flat_map(|(_, failure)| &failure.errors)
    };
    let mut told = String::from_iter(errors_in(false).map(|it| it.text.as_str()));
    told.extend(course_files.course.lesson(exercise)?);
    let mut declared = BTreeSet::new();
    for (_, stub) in exercise.files_in(&course_files.stubs) {
        let outline = Outline::of(stub);
        told.extend(
            comments::of(&outline)
                .iter()
                .map(|it| format!("{}\n", it.text)),
        );
        declared.extend(outline.items.iter().map(|it| it.name.clone()));
    }
    let is_told = |message: &str| {
        let names = message.split('`').skip(1).step_by(2);
        let names = names.filter_map(|quoted| {
            quoted
                .rsplit(|c| !text::is_in_word(c))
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
