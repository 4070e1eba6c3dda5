//! Turns clippy's findings into tips. A finding is left out if its fix uses something that has not been taught yet,
//! or would change code that a hint told the student to write.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use super::compiler::without_libraries;
use super::notation::in_backticks;
use crate::course::{Course, Exercise, Tree};
use crate::runner::compile::Diagnostic;
use crate::source::{markdown, outline};
use crate::ui::{Lines, Tone};

/// Code in a hint is protected only if it has this many tokens, as a shorter run is found in any code.
const FEWEST_TOKENS_OF_A_HINT: usize = 5;

/// Matches each thing that a student must have met to read some code: the name of a function, macro or type, or
/// syntax such as `if let`, `?` and a closure.
static IDEA: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\bif|\bwhile|&&) let\b|\b[A-Z]\w*|\b[a-z_]\w*(\(|!|::)|\(\||:#?\?|\?|\.\.=")
        .expect("it is valid")
});
/// Matches a word or a single sign. A word keeps the `.` before it, and the `(` or `!` after it.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\.?\w+[(!]?|\S").expect("it is valid"));

/// The tips to show for clippy's `findings`. Only those about `files`, which are the exercise's own, count.
pub fn choose(
    findings: &[Diagnostic],
    files: &Tree,
    course: &Course,
    exercise: &Exercise,
) -> Result<Vec<Lines>> {
    let source_of = |finding: &Diagnostic| files.get(&finding.place.as_ref()?.path);
    let mut own = Vec::from_iter(findings.iter().filter_map(|it| Some((it, source_of(it)?))));
    if own.is_empty() {
        return Ok(Vec::new());
    }
    let mut lessons = Vec::new();
    let all = course.exercises.iter();
    for earlier in all.take_while(|it| it.name != exercise.name) {
        lessons.extend(course.lesson(earlier)?);
    }
    lessons.extend(course.lesson(exercise)?);
    let function_hints = exercise.function_hints.values().flatten();
    let teaching = Teaching::new(&lessons, exercise.hints.iter().chain(function_hints));
    own.retain(|(finding, source)| teaching.allows(finding, source));
    Ok(own.iter().map(|(finding, _)| tip(&finding.text)).collect())
}

/// What the course has shown a student, up to and including one exercise.
struct Teaching {
    /// All the code of the lessons so far, and of the hints. `None` if the course has no lessons.
    taught: Option<String>,
    /// The [`shape`] of each piece of code that the hints tell the student to write.
    dictated: Vec<Vec<String>>,
}

impl Teaching {
    fn new<'a>(lessons: &[String], hints: impl Iterator<Item = &'a String>) -> Teaching {
        let in_hint = |hint: &'a String| {
            let indented = hint.lines().filter(|it| it.starts_with("    "));
            in_backticks(hint).chain(indented)
        };
        let in_hints = Vec::from_iter(hints.flat_map(in_hint));
        let in_lessons = Vec::from_iter(lessons.iter().flat_map(|it| markdown::code_in(it)));
        let pieces = in_hints.iter().flat_map(|it| it.split("...")).map(shape);
        let dictated = Vec::from_iter(pieces.filter(|it| it.len() >= FEWEST_TOKENS_OF_A_HINT));
        let all_code = in_lessons.join("\n") + "\n" + &in_hints.join("\n");
        let taught = (!lessons.is_empty()).then_some(all_code);
        Teaching { taught, dictated }
    }

    /// Whether the fix that `finding` proposes for `source` uses only ideas that are taught or already in `source`,
    /// and removes no code that a hint dictates.
    fn allows(&self, finding: &Diagnostic, source: &str) -> bool {
        let mut fix = finding.fix.clone();
        fix.retain(|(bytes, _)| source.get(bytes.clone()).is_some());
        let mut proposed = Vec::from_iter(fix.iter().map(|(_, code)| code.as_str()));
        if proposed.is_empty() {
            let help = finding.notes.lines().filter(|it| !it.contains("#["));
            proposed.extend(help.flat_map(in_backticks));
        }
        let is_new = self.taught.as_ref().is_some_and(|taught| {
            let is_code = |line: &&str| !line.trim_start().starts_with("//");
            let code = source.lines().filter(is_code).chain([taught.as_str()]);
            let known = BTreeSet::from_iter(code.flat_map(ideas));
            let mut used = proposed.into_iter().flat_map(ideas);
            used.any(|idea| !known.contains(idea))
        });
        let [before, after] = [source, &outline::apply(source, fix)].map(shape);
        let count = |code: &[String], piece: &[String]| {
            code.windows(piece.len()).filter(|it| *it == piece).count()
        };
        let is_kept = |piece: &Vec<String>| count(&after, piece) >= count(&before, piece);
        !is_new && self.dictated.iter().all(is_kept)
    }
}

fn ideas(code: &str) -> impl Iterator<Item = &str> {
    IDEA.find_iter(code).map(|it| it.as_str())
}

/// The tokens of `code`, with `_` for every variable, as students choose their own names.
fn shape(code: &str) -> Vec<String> {
    const KEYWORDS: [&str; 10] = [
        "else", "for", "if", "in", "let", "match", "mut", "return", "self", "while",
    ];
    let is_variable = |token: &str| {
        token.starts_with(char::is_lowercase)
            && !token.ends_with(['(', '!'])
            && !KEYWORDS.contains(&token)
    };
    let tokens = TOKEN.find_iter(code).map(|it| it.as_str());
    let blanked = tokens.map(|token| if is_variable(token) { "_" } else { token });
    blanked.map(String::from).collect()
}

/// A lint's `text` as a tip, whatever its level, and without links or ways to silence it.
fn tip(text: &str) -> Lines {
    const NOISE: [&str; 7] = [
        "https://",
        "`#[warn(",
        "`#[deny(",
        "`#[allow(",
        "on the command line",
        "lint level is defined",
        "`let _ = ",
    ];
    let is_noise = |line: &str| NOISE.iter().any(|it| line.contains(it));
    let (headline, details) = text.split_once('\n').unwrap_or((text, ""));
    let message = headline.split_once(": ").map_or(headline, |(_, rest)| rest);
    let details = without_libraries(details);
    let details = Vec::from_iter(details.lines());
    let mut lines = Lines::new(Tone::Advice, format!("tip: {message}"));
    for part in details.chunk_by(|_, next| !next.starts_with(char::is_alphabetic)) {
        if part[0].starts_with(char::is_alphabetic) && is_noise(part[0]) {
            continue;
        }
        let mut kept = part.to_vec();
        kept.retain(|line| !(line.trim_start().starts_with('=') && is_noise(line)));
        let is_blank = |line: &mut &str| matches!(line.trim(), "" | "|");
        while kept.pop_if(is_blank).is_some() {}
        lines.plain(kept.join("\n"));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case::taught("x.len() == 0", "x.is_empty()", true)]
    #[case::in_the_students_code("n * n", "n.pow(2)", true)]
    #[case::a_new_method("n >= 1 && n <= 9", "(1..10).contains(&n)", false)]
    #[case::a_closure("twice", "(|n| n)", false)]
    #[case::a_question_mark("twice", "twice?", false)]
    #[case::dictated("for i in 0..7", "for i in x", false)]
    #[case::beside_what_is_dictated("return ", "", true)]
    fn a_tip_keeps_to_the_lessons_and_the_hints(
        #[case] old: &str,
        #[case] new: &str,
        #[case] is_given: bool,
    ) {
        let source = "// y.contains(1)\nx.len() == 0; n * n; 2.pow(n); n >= 1 && n <= 9; twice; for i in 0..7 {} return Ok(x[i]);";
        let lessons = ["It contains(!) `is_empty()` and `{:?}`.".into()];
        let hints = ["So:\n    for index in 0..7 {\nEnd with `Ok(cards[index])`.".to_string()];
        let start = source.find(old).unwrap();
        let finding = Diagnostic {
            fix: vec![(start..start + old.len(), new.into())],
            ..Diagnostic::error("")
        };
        assert_eq!(
            Teaching::new(&lessons, hints.iter()).allows(&finding, source),
            is_given
        );
    }

    #[test]
    fn a_style_tip_keeps_the_code_and_the_advice_only() {
        let lint = "\
error: unused `Result` that must be used
 --> exercises/src/a.rs:3:5
  |
3 |     open(\"https://a\");
  |     ^^^^^^^^^^^^^^^^^
  |
  = note: this `Result` may be an `Err` variant
  = help: for further information visit https://example.org
  = note: `#[deny(unused_must_use)]` on by default
help: use `let _ = ...` to ignore the resulting value
  |
3 |     let _ = open(\"https://a\");
  |     +++++++

";
        let (kept, _) = lint.split_once("  = help").unwrap();
        assert_eq!(tip(lint).to_string(), kept.replace("error:", "tip:"));
    }
}
