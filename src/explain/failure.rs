//! Why a test failed, in a beginner's words.

use super::values::{self, Room};
use super::{look_alikes, panics, places};
use crate::runner::{Cause, Failure, Quoted};
use crate::ui::{Lines, Tone};

/// A failure, and what is known of its cause.
pub struct Explanation<'a> {
    /// The name of the case, or an empty text to show none.
    pub case: &'a str,
    pub failure: &'a Failure,
    pub diagnosis: Option<&'a str>,
    pub observations: &'a [String],
}

/// What went wrong in the test named `case`, where to look, and what the code printed.
pub fn describe(case: &str, failure: &Failure) -> Lines {
    let explanation = Explanation {
        case,
        failure,
        diagnosis: None,
        observations: &[],
    };
    explanation.lines(Room::Page)
}

impl Explanation<'_> {
    /// The whole explanation. The call, both values, the cause and the place come first, so that they fit on one
    /// screen. The parts that may be long follow: the state before the call, the test, and the output.
    pub fn lines(&self, room: Room) -> Lines {
        let (failure, mut lines) = (self.failure, Lines::default());
        let call = failure.call.as_ref();
        let mut before = call
            .filter(|_| !failure.is_unwritten())
            .map_or("", |it| &it.before);
        if !self.case.is_empty() && !failure.is_unwritten() {
            lines.faint(format!("Case: {}", readable_case_name(self.case)));
        }
        if !before.is_empty() && !before.contains('\n') {
            lines.plain(format!("Before: {}", std::mem::take(&mut before)));
        }
        if let Some(call) = call {
            lines.plain(format!("Call: {}", call.code));
        }
        lines.append(self.result(&mut before, room));
        lines.append(self.cause_and_place());
        if !before.is_empty() {
            lines.plain("Before the call:");
            lines.append(values::state(before));
        }
        lines.append(places::test(&failure.trace.test));
        if !failure.output.is_empty() {
            lines.gap().faint("Your code printed:");
            lines.add_indented(Tone::Plain, "  ", &failure.output);
        }
        lines
    }

    /// What came of the call: both values, or a message. If these lines include the state `before` the call, `before`
    /// is emptied, so that the caller does not show it again.
    fn result(&self, before: &mut &str, room: Room) -> Lines {
        let mut lines = Lines::default();
        let message = match &self.failure.cause {
            Cause::Mismatch {
                question,
                expected,
                actual,
                skipped_lines,
            } => {
                match self.failure.call {
                    Some(_) if !question.is_empty() => lines.plain(capitalised(question) + ":"),
                    _ => lines.plain(question),
                }
                if expected.contains('\n')
                    && !before.is_empty()
                    && !question.is_empty()
                    && let Some(table) = values::beside_the_state(before, expected, actual, room)
                {
                    lines.append(table);
                    *before = "";
                } else {
                    lines.append(values::both(expected, actual, *skipped_lines, room));
                }
                return lines;
            }
            Cause::Differs {
                script,
                expected,
                actual,
            } => {
                lines.plain("Your game goes wrong on this script. Run it with `patience replay`:");
                lines.add_indented(Tone::Advice, "  ", script);
                lines.gap().append(values::both(expected, actual, 0, room));
                return lines;
            }
            Cause::NotWritten { task } if task.is_empty() => {
                return Lines::new(Tone::Advice, "Not written yet.");
            }
            Cause::NotWritten { task } => {
                return Lines::new(Tone::Advice, format!("Not written yet: {task}"));
            }
            Cause::Assertion { message } => message.clone(),
            Cause::Panic { message } => format!("Your code panicked: {message}"),
            Cause::TimedOut => "Your code ran out of time.".into(),
            Cause::OutOfMemory => "Your code ran out of memory.".into(),
            Cause::StackOverflow => "Your code overflowed the stack.".into(),
            Cause::Flood => "Your code printed too much.".into(),
            Cause::Exited { status } => {
                format!("Your code exited the program (status {status}) before the test had ended.")
            }
            Cause::Crashed { how } => format!("Your code crashed the program ({how})."),
        };
        lines.bad(&message);
        let note = look_alikes::note_on_message(&message);
        lines.add_indented(Tone::Advice, "  ", note.unwrap_or_default());
        lines
    }

    fn cause_and_place(&self) -> Lines {
        let (trace, mut lines) = (&self.failure.trace, Lines::default());
        // An exact line helps more than any advice, so it comes first. A place that only names a function comes after
        // the advice.
        if !trace.line.is_empty() {
            lines.append(places::first(self.failure));
        }
        if let Some(given) = &trace.given {
            lines.faint(format!("The panic is in given code: {given}"));
        }
        lines.plain(advice(self.failure));
        if let Some(diagnosis) = self.diagnosis {
            lines.advice(format!("Likely mistake: {diagnosis}"));
        }
        for observation in self.observations {
            lines.advice(format!("Observed: {observation}"));
        }
        if trace.line.is_empty() {
            lines.append(places::first(self.failure));
        }
        lines.append(places::others(self.failure));
        lines
    }
}

/// `phrase` with a leading "the" as "The". Any other first word is left alone, as it may be a name in the code.
fn capitalised(phrase: &str) -> String {
    let rest = phrase.strip_prefix("the ");
    rest.map_or(phrase.into(), |rest| format!("The {rest}"))
}

/// `case_03_wrong_way_round` as `wrong way round`.
fn readable_case_name(case: &str) -> String {
    let numbered = case.strip_prefix("case_").and_then(|it| it.split_once('_'));
    numbered.map_or(case, |(_, name)| name).replace('_', " ")
}

/// Advice on a panic, an exit or a limit that was exceeded. It is empty if there is none.
pub fn advice(failure: &Failure) -> String {
    let line = &failure.trace.line;
    let has_input = failure.trace.test.iter().any(|it| it.of == Quoted::Input);
    let advice = match &failure.cause {
        Cause::Panic { message } => return panics::advice(message, line),
        Cause::StackOverflow => return panics::on_recursion(&failure.trace),
        Cause::TimedOut | Cause::OutOfMemory | Cause::Flood if has_input => {
            "Look for a loop that never ends. At the end of the input, `read_line` gives `Ok(0)` each time, and no error."
        }
        Cause::TimedOut | Cause::OutOfMemory | Cause::Flood if !line.is_empty() => {
            "This is the only `while` or `loop` on the way. Does it always end?"
        }
        Cause::TimedOut => "Look for a loop that never ends, or for something that it waits for.",
        Cause::OutOfMemory => "Look for a loop that keeps adding to a Vec or a String.",
        Cause::Flood => "Look for a `println!` in a loop that never ends.",
        Cause::Exited { .. } => {
            "Return a value or an error in place of calling `std::process::exit`."
        }
        _ => "",
    };
    advice.into()
}
