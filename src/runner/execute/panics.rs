//! Telling what kind of failure a panic is: a `todo!`, a failed check in a test, or a panic of the code under test.

use super::output::without_thread_ids;
use crate::course::Location;
use crate::runner::Cause;
use crate::runner::compile::Program;
use crate::text;

/// The message of a `todo!` or an `unimplemented!`, if that is what panicked with `message`.
pub fn task_in(message: &str) -> Option<&str> {
    let mut starts = ["not yet implemented", "not implemented"].into_iter();
    let task = starts.find_map(|start| message.strip_prefix(start))?;
    // Without the colon, it is a panic that someone has worded so.
    task.strip_prefix(": ").or(task.is_empty().then_some(""))
}

/// The cause for a panic with `message` at `place`. Any panic in a file of tests is a failed check.
pub fn cause_of_panic(message: &str, place: Option<&Location>) -> Cause {
    let message = text::excerpt(&without_thread_ids(message), 40);
    match task_in(&message) {
        _ if place.is_some_and(Location::is_in_tests) => Cause::Assertion { message },
        Some(task) => Cause::NotWritten { task: task.into() },
        None => Cause::Panic { message },
    }
}

/// The first panic that Rust has reported in `errors`, which is a program's standard error. Its place is given only if
/// that is in the course, and not in a test.
pub fn panic_in(program: &Program, errors: &str) -> Option<(Cause, Option<Location>)> {
    let (place, rest) = errors.split_once(" panicked at ")?.1.split_once(":\n")?;
    let message = rest.split("\nnote: ").next()?.trim_end();
    let mut parts = place.rsplitn(3, ':').skip(1);
    let (line, file) = (parts.next()?.parse().ok()?, parts.next()?);
    let place = Location::seen_from(&program.surroundings.source_folder, file, line);
    Some((
        cause_of_panic(message, place.as_ref()),
        place.filter(|it| !it.is_in_tests()),
    ))
}

#[cfg(test)]
mod tests {
    #[rstest::rstest]
    #[case("not yet implemented", Some(""))]
    #[case("not implemented: add them", Some("add them"))]
    #[case("not implemented for negative numbers", None)]
    fn only_the_macros_own_words_mean_unwritten(#[case] message: &str, #[case] task: Option<&str>) {
        assert_eq!(super::task_in(message), task);
    }
}
