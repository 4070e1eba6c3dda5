//! Hashes of what a failing test saw. They leave out details that differ between students who make the same mistake.

use crate::runner::{CaseVerdict, Cause, Failure, RuleVerdict};
use crate::text;

/// Takes the place of a hash in a signature, for a test that sees something else on each run. It matches any failure.
pub const ANY: &str = "any";

/// One failure's hash, in each of the ways in which a signature may hold it.
#[derive(Clone, PartialEq)]
pub struct Symptom {
    /// Of the value as it was printed. New signatures do not use this form, but a stored one may.
    exact: String,
    /// Of the value without the names of struct fields. For a mismatch, it covers the state before the call too.
    pub without_fields: String,
    /// Of the value's words, sorted. This is for text whose order comes from a `HashMap`.
    pub in_any_order: String,
}

impl Symptom {
    pub fn of(failure: &Failure) -> Symptom {
        let call = failure.call.as_ref().map(|call| call.code.as_str());
        let word = |word: &str| {
            let hash = call.map_or(word.into(), |call| short_hash(&[call, word]));
            Symptom {
                exact: hash.clone(),
                without_fields: hash.clone(),
                in_any_order: hash,
            }
        };
        let (question, seen) = match &failure.cause {
            Cause::Mismatch {
                question, actual, ..
            } => (Some(question.as_str()), actual.clone()),
            // After its first line, the message on an announced call may show values that vary.
            Cause::Assertion { message } if call.is_some() => (None, first_line(message).into()),
            Cause::Assertion { message } => {
                (None, message.replace(|c: char| c.is_ascii_digit(), ""))
            }
            Cause::Panic { .. } => return word("panic"),
            cause if is_endless(cause) => return word("endless"),
            Cause::StackOverflow => return word("recursion"),
            _ => return word("other"),
        };
        let hash = |seen: &[&str]| {
            let parts = call.into_iter().chain(question).chain(seen.iter().copied());
            short_hash(&Vec::from_iter(parts))
        };
        let plain = without_fields(&seen);
        // The state before the call is hashed too, as a wrong answer is no evidence if another mistake had already
        // spoilt that state.
        let state = failure.call.as_ref().filter(|_| question.is_some());
        let state = state.map(|call| without_fields(&call.before));
        Symptom {
            exact: hash(&[&seen]),
            without_fields: hash(&Vec::from_iter(
                state.as_deref().into_iter().chain([&*plain]),
            )),
            in_any_order: hash(&["in any order", &sorted_words(&plain)]),
        }
    }

    /// Whether `stored`, a hash from a signature, describes this failure.
    pub fn is(&self, stored: &str) -> bool {
        [ANY, &self.exact, &self.without_fields, &self.in_any_order].contains(&stored)
    }
}

/// The key of a case in a signature.
pub fn test_key(rule: &RuleVerdict, case: &CaseVerdict) -> String {
    short_hash(&[&rule.name, &case.name])
}

/// Whether `cause` is a limit that an endless loop runs into. They count as one, as it is chance which comes first.
pub fn is_endless(cause: &Cause) -> bool {
    matches!(cause, Cause::TimedOut | Cause::Flood | Cause::OutOfMemory)
}

pub fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or("")
}

pub fn sorted_words(text: &str) -> String {
    let text = text.replace("\\n", " ");
    let words = text.split(|c: char| !c.is_alphanumeric());
    let mut words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    words.sort_unstable();
    words.join(" ")
}

/// `Die { sides: 6 }` as `Die(6)`, since each student names their own fields.
fn without_fields(value: &str) -> String {
    if !value.contains(" { ") {
        return value.into();
    }
    let is_field = |word: &str| {
        let name = word.strip_suffix(':');
        name.is_some_and(|name| name.starts_with(|c: char| c.is_lowercase() || c == '_'))
    };
    let words = Vec::from_iter(value.split(' ').filter(|word| !is_field(word)));
    words.join(" ").replace(" { ", "(").replace(" }", ")")
}

fn short_hash(parts: &[&str]) -> String {
    text::fingerprint(parts)[..8].to_string()
}
