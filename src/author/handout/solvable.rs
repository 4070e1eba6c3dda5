//! Checks, with the compiler, that a student who has only the handout can earn every point.

use anyhow::{Result, bail};

use super::account::{self, KeptBack};
use super::request::Request;
use crate::author::listing::listing;
use crate::course::{BinaryTree, Course, CourseFiles, Exercise, SOLUTIONS};
use crate::explain::course::lost_point;
use crate::runner::compile::{Builder, Owner};
use crate::runner::{Scenario, Scope, TestedCode};
use crate::source::stubs::Remark;
use crate::{files, text};

/// Refuses a `handout` in which the reference fails a visible test. A test may put together the name of a file that
/// was `kept_back`, which only running it can show.
pub fn refuse_missing_files(
    request: &Request,
    handout: &BinaryTree,
    kept_back: &KeptBack,
) -> Result<()> {
    if kept_back.is_empty() {
        return Ok(());
    }
    let tools = request.tools(as_a_student_has_it(request.course_files, handout)?)?;
    let code = TestedCode::AmongTheReference(request.course_files.need_reference("`handout`")?);
    for exercise in request.exercises.iter().filter(|it| !it.practice) {
        let folder = match exercise.own_crate() {
            Some(_) => exercise.crate_in(SOLUTIONS) + "/",
            None => "tests/".into(),
        };
        let what = format!(
            "No handout was written, as the reference of {} fails a visible test without these \
             files. List those that students need in its `hand_out`, in course.toml:",
            exercise.name
        );
        let Some(refusal) = listing(&what, account::lines_on(kept_back, &folder)) else {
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
            if lines.contains(files::last_part(path)) {
                package.files.entry(path.clone()).or_insert(bytes.clone());
            }
        }
    }
    Ok(copy)
}

/// Refuses a module's stub that its tests do not compile with. Only `// stub:` lines that replace an
/// item, or a macro call that is left out, can cause that.
pub fn refuse_changed_modules(request: &Request) -> Result<()> {
    let course_files = request.course_files;
    let may_differ = |exercise: &&&Exercise| {
        let stub = course_files.derived.get(&exercise.name);
        let mut remarks = stub.iter().flat_map(|it| &it.remarks);
        let differs =
            remarks.any(|it| matches!(it.0, Remark::ItemReplaced | Remark::MacroCallLeftOut));
        differs && exercise.own_crate().is_none() && !exercise.practice
    };
    for exercise in request.exercises.iter().filter(may_differ) {
        let mut builder = Builder::new(&request.tools(course_files.clone())?, Owner::Course)?;
        let (code, scope) = (TestedCode::Stubs, Scope::AllUntilTimeOut);
        let scenario = Scenario::new(course_files, &[exercise], code, scope);
        let verdict = scenario.run(&mut builder)?.remove(0);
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
