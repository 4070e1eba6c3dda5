//! Measures how much of a submission is copied from the reference.
//!
//! There is often only one way to write a short function, so only longer ones count. Their tokens
//! are compared in runs, with every name that a copier could change blanked out.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::token_lookup::{closer_of, text_at};
use crate::grading::model::Concern;
use crate::source::tokens::{Kind, Token};

/// A function counts if its body has this many tokens, which is about four lines.
const LONG_BODY: usize = 30;
/// The fewest tokens in a row that count as a match.
const RUN: usize = 16;
/// A submission is flagged only if this share of the tokens that could match do match.
const COPIED_PERCENT: usize = 70;
/// A submission is flagged only if this many tokens match. Fewer can match by chance, or by following the hints.
const COPIED_TOKENS: usize = 400;

const KEYWORDS: [&str; 18] = [
    "as", "break", "continue", "else", "false", "fn", "for", "if", "in", "let", "loop", "match",
    "move", "mut", "return", "self", "true", "while",
];

/// The code that the reference adds to one stub, indexed for searching.
pub struct ReferenceIndex {
    /// The functions that the stub declares, which nobody can rename.
    given: BTreeSet<String>,
    /// Where each run of tokens starts, in the reference's long bodies laid end to end.
    runs: HashMap<Vec<String>, Vec<usize>>,
    /// How many tokens the reference's long bodies have in all.
    length: usize,
    /// The long bodies that the stub has already. They count neither as written nor as copied.
    given_bodies: HashSet<Vec<String>>,
}

/// How much one of the student's files has in common with the reference.
pub struct Overlap {
    file: String,
    /// How many tokens of the reference are in the student's file.
    matched: usize,
    /// How many could have matched: what the student wrote, but at most what the reference has.
    possible: usize,
    /// The line at which the first body with a match starts.
    first_line: Option<usize>,
}

/// The tokens of a function's body, with names blanked out.
struct Body {
    words: Vec<String>,
    line: usize,
}

impl ReferenceIndex {
    pub fn new(stub: &[Token], reference: &[Token]) -> ReferenceIndex {
        let mut index = ReferenceIndex {
            given: function_names(stub).map(String::from).collect(),
            runs: HashMap::new(),
            length: 0,
            given_bodies: HashSet::new(),
        };
        index.given_bodies = index.long_bodies(stub).map(|body| body.words).collect();
        for body in index.long_bodies(reference).collect::<Vec<_>>() {
            for (start, run) in (index.length..).zip(body.words.windows(RUN)) {
                index.runs.entry(run.to_vec()).or_default().push(start);
            }
            index.length += body.words.len();
        }
        index
    }

    pub fn overlap(&self, file: String, tokens: &[Token]) -> Overlap {
        // Bounds the time that a huge file takes. No exercise is a tenth as long.
        const MAX_TOKENS: usize = 50_000;
        let mut is_matched = vec![false; self.length];
        let (mut written, mut first_line) = (0, None);
        for body in self.long_bodies(&tokens[..tokens.len().min(MAX_TOKENS)]) {
            written += body.words.len();
            let runs = body.words.windows(RUN).filter_map(|run| self.runs.get(run));
            for &start in runs.flatten() {
                is_matched[start..start + RUN].fill(true);
                first_line.get_or_insert(body.line);
            }
        }
        let possible = written.min(self.length);
        let matched = possible.min(is_matched.into_iter().filter(|&matched| matched).count());
        Overlap {
            file,
            matched,
            possible,
            first_line,
        }
    }

    /// The function bodies in `tokens` that are long enough to count, and are not the stub's.
    fn long_bodies(&self, tokens: &[Token]) -> impl Iterator<Item = Body> {
        let is_own = |name: &&str| !self.given.contains(*name);
        let helpers: BTreeSet<&str> = function_names(tokens).filter(is_own).collect();
        let bodies = bodies(tokens).into_iter().map(move |range| Body {
            line: tokens[range.start].line,
            words: range
                .filter_map(|index| normalised(tokens, index, &helpers))
                .map(String::from)
                .collect(),
        });
        bodies.filter(|body| {
            body.words.len() >= LONG_BODY && !self.given_bodies.contains(&body.words)
        })
    }
}

/// A reason for review, if more of a submission's files matches the reference than chance explains.
pub fn concern(files: &[Overlap]) -> Option<Concern> {
    let matched: usize = files.iter().map(|file| file.matched).sum();
    let percent = (matched * 100).checked_div(files.iter().map(|file| file.possible).sum())?;
    let most = files.iter().max_by_key(|file| file.matched)?;
    let (file, line) = (most.file.clone(), most.first_line?);
    (matched >= COPIED_TOKENS && percent >= COPIED_PERCENT).then_some(Concern::Copied {
        percent,
        file,
        line,
    })
}

fn function_names(tokens: &[Token]) -> impl Iterator<Item = &str> {
    let declarations = tokens.windows(2).filter(|pair| pair[0].text == "fn");
    declarations.map(|pair| pair[1].text.as_str())
}

/// What is between the braces of each function, apart from tests.
fn bodies(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut bodies = Vec::new();
    let (mut index, mut keyword) = (0, "");
    while let Some(token) = tokens.get(index) {
        match token.text.as_str() {
            "fn" | "mod" => keyword = &token.text,
            ";" => keyword = "",
            // Skipped, as the `;` in a type such as `[u8; 4]` does not end the item.
            "(" | "[" => index = closer_of(tokens, index),
            "{" if keyword == "fn"
                || (keyword == "mod" && text_at(tokens, index - 1) == "tests") =>
            {
                let closer = closer_of(tokens, index);
                if keyword == "fn" && closer > index + 1 {
                    bodies.push(index + 1..closer);
                }
                (index, keyword) = (closer, "");
            }
            _ => {}
        }
        index += 1;
    }
    bodies
}

/// The token at `index`, with all removed that renaming, rewording messages or reformatting could change. A name
/// becomes `_`, a string becomes empty, and a separator or a brace gives `None`.
fn normalised<'a>(tokens: &'a [Token], index: usize, helpers: &BTreeSet<&str>) -> Option<&'a str> {
    let Token { kind, text, .. } = &tokens[index];
    let next = text_at(tokens, index + 1);
    let is_type = text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
    let is_called = matches!(next, "(" | "!") && text_at(tokens, index + 2) != "=";
    match kind {
        Kind::Punctuation if matches!(text.as_str(), "," | "{" | "}" | ";") => None,
        Kind::Literal if text.ends_with('"') => Some("\"\""),
        Kind::Word if KEYWORDS.contains(&text.as_str()) || is_type => Some(text),
        Kind::Word if !is_called || helpers.contains(text.as_str()) => Some("_"),
        _ => Some(text),
    }
}
