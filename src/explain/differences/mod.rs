//! Observations: how one wrong value differs from the right one, for a failure that no known mistake
//! explains. They never guess at the cause, and leave out what the two values show at a glance.
//!
//! The functions in this folder return a clause such as "only `2` is missing", or `None` if they have
//! nothing to say. A clause must start with a small ASCII letter, which [`observe`] makes a capital.

mod boards;
mod lists;
mod parts;
#[cfg(test)]
mod tests;
mod texts;

use super::notation::{read_call, read_list, read_variant};
use crate::runner::{Call, Cause, Failure};
use crate::source::syntax;
use lists::Noun;

/// One sentence on how the two values of a failed `assert_eq!` differ, if there is something useful to say.
pub fn observe(failure: &Failure) -> Option<String> {
    let Cause::Mismatch {
        question,
        expected,
        actual,
        skipped_lines: 0,
    } = &failure.cause
    else {
        return None;
    };
    // Nothing can be said of the part of a value that was cut off.
    if expected.contains('…') || actual.contains('…') {
        return None;
    }
    let unannounced = Call {
        code: question.clone(),
        ..Call::default()
    };
    let clause = match &failure.call {
        _ if expected == actual => "the two print alike, but `==` finds them different".into(),
        Some(call) => compare(call, question, &failure.output, expected, actual)?,
        None => compare(&unannounced, "", &failure.output, expected, actual)?,
    };
    Some(format!("{}{}.", clause[..1].to_uppercase(), &clause[1..]))
}

/// Picks the comparison that suits the form of the values. `question` is empty if they are the call's own answer, and
/// not a state after it. `printed` is the code's output.
fn compare(
    call: &Call,
    question: &str,
    printed: &str,
    expected: &str,
    actual: &str,
) -> Option<String> {
    let (mut expected, mut actual) = (expected, actual);
    let arguments = read_call(&call.code).map_or(Vec::new(), |it| it.arguments);
    while let (Some((one @ ("Ok" | "Some" | "Err"), wanted)), Some((other, given))) =
        (read_variant(expected), read_variant(actual))
        && one == other
    {
        if one == "Err" {
            return parts::of_errors(&arguments, wanted, given);
        }
        (expected, actual) = (wanted, given);
    }
    let strings = match expected.contains('\n') || actual.contains('\n') {
        true => Some((expected.into(), actual.into())),
        false => syntax::string_value(expected).zip(syntax::string_value(actual)),
    };
    if let Some((wanted, given)) = &strings {
        (expected, actual) = (wanted, given);
    }
    let of_values = || match (read_list(expected), read_list(actual)) {
        (Some(wanted), Some(given)) => boards::of_nested_lists(&wanted, &given)
            .or_else(|| lists::compare(Noun::Item, &wanted, &given)),
        _ if strings.is_some() || (!expected.contains(['(', '{']) && expected.contains(' ')) => {
            texts::only_printed(&call.code, printed, expected, actual)
                .or_else(|| texts::compare(expected, actual))
        }
        _ => parts::of_numbers(expected, actual).or_else(|| parts::of_order(expected, actual)),
    };
    if question.is_empty() {
        let state = call.before.find('[').map(|start| &call.before[start..]);
        let mut lists = state.into_iter().chain(arguments);
        of_values().or_else(|| lists.find_map(|list| lists::of_ends(list, expected, actual)))
    } else {
        boards::of_change(call, question, expected, actual).or_else(of_values)
    }
}
