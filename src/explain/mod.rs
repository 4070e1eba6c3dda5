//! Turns a verdict into words: advice on a compile error, a known mistake, how two values differ, and where to look.
//! Nothing here affects a mark.

mod advice;
pub mod compiler;
#[cfg(feature = "instructor")]
pub mod course;
pub mod diagnosis;
pub mod differences;
pub mod failure;
mod first_failure;
pub mod game;
mod lines_at_fault;
mod look_alikes;
pub mod notation;
mod panics;
mod places;
mod student_code;
pub mod style_tips;
mod test_files;
mod test_reader;
#[cfg(all(test, feature = "instructor"))]
mod tests;
mod trail;
mod values;
mod warnings;

pub use advice::add_tip;
pub use values::Room;

use crate::course::{CourseFiles, Exercise};
use crate::runner::links::Links;
use crate::runner::{ExerciseVerdict, Outcome};
use student_code::StudentCode;
use test_files::TestFiles;

/// Adds to `verdict` what the sources tell of it: a tip on its compile error, each failure's place
/// and trace, and the warnings that may be the cause.
pub fn annotate(
    verdict: &mut ExerciseVerdict,
    exercise: &Exercise,
    course_files: &CourseFiles,
    links: &Links,
) {
    verdict.compile_failure.iter_mut().for_each(add_tip);
    // There is nothing to trace if every failure is a `todo!` whose place is known.
    if (verdict.failures()).all(|(.., failure)| failure.is_unwritten() && failure.place.is_some()) {
        return;
    }
    let code = StudentCode::new(exercise, course_files, links);
    let sources = test_files::sources(exercise, course_files);
    let mut tests = TestFiles::new(exercise, course_files, &sources);
    for rule in &mut verdict.rules {
        let mut cases = std::mem::take(&mut rule.cases);
        for case in &mut cases {
            let Outcome::Failed(failure) = &mut case.outcome else {
                continue;
            };
            let mut test = tests.read(rule, &case.name, failure);
            lines_at_fault::find(failure, &rule.sentence, &code);
            let at_fault = code.function_at_fault(failure);
            if let Some(function) = at_fault.filter(|&it| !code.may_run_unnamed(it)) {
                test.stop_at_last(|call| code.graph.may_reach(&[&call.name]).contains(&function));
            }
            case.relies_on = code.relied_on(failure, &rule.sentence);
            trail::follow(failure, &rule.sentence, &test, &code);
            let excerpts = test.excerpts.into_iter();
            failure.trace.test = excerpts.map(|it| code.renumbered(it)).collect();
        }
        rule.cases = cases;
    }
    if let Some((.., failure)) = verdict.first_failure() {
        verdict.warnings = warnings::on_the_trail(&verdict.diagnostics, failure, &code);
    }
}
