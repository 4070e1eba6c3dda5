//! Finds code that could fool the tests: `unsafe`, files, processes, and macros that can hide them.
//!
//! Every path to `std::fs` has the word `std` in it somewhere. So the search starts from that word,
//! and a variable that is called `fs` or `process` does not matter. A macro can move words about but
//! cannot make new ones, so it is suspect only if the submission has the words that it would need.

use std::collections::BTreeSet;

use derive_more::Display;

use super::token_lookup::{closer_of, text_at};
use crate::source::tokens::{Kind, Token};

/// The modules of `std` that reach outside the program.
const MODULES: [&str; 4] = ["process", "fs", "env", "os"];
/// The macros that read files or the environment, or that hold assembly.
const MACROS: [&str; 8] = [
    "include",
    "include_str",
    "include_bytes",
    "env",
    "option_env",
    "asm",
    "global_asm",
    "naked_asm",
];
/// Macros of `std` that cannot rearrange their arguments into a path.
const PLAIN_MACROS: [&str; 22] = [
    "debug_assert_eq",
    "debug_assert_ne",
    "format_args",
    "thread_local",
    "unimplemented",
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "eprint",
    "eprintln",
    "format",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// Something in the code that could fool the tests. Its words complete the sentence "The file uses …".
#[derive(Display, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// A keyword, module, macro or attribute, spelt as in an exercise's `allow`: `std::fs`, for example.
    #[display("`{_0}`")]
    Named(String),
    #[display("`std::*`, which brings in `std::process` and `std::fs`")]
    AllOfStd,
    #[display("`std` under another name")]
    StdRenamed,
    #[display("a macro that can put together a path into `std`")]
    StdPathByMacro,
    #[display("a macro that can put together `#[path]`")]
    PathAttributeByMacro,
}

/// What kind of code a token stands in.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    is_import: bool,
    /// Directly inside `std::{…}`.
    is_std_list: bool,
    is_attribute: bool,
    is_macro_body: bool,
    /// Inside the call of a macro that may rearrange its arguments.
    is_macro_argument: bool,
}

/// Each risk in `tokens`, with the first line that has it.
pub fn uses(tokens: &[Token], vocabulary: &Vocabulary) -> Vec<(Risk, usize)> {
    let scan = Scan { tokens, vocabulary };
    let mut found: Vec<(Risk, usize)> = Vec::new();
    let mut around = Surroundings::default();
    let mut outer = Vec::new();
    let mut resume_at = 0;
    for (index, token) in tokens.iter().enumerate() {
        if index < resume_at {
            continue;
        }
        match token.text.as_str() {
            // Skip the student's own tests, as the grader never compiles them. Inside a macro they are not skipped,
            // as the macro could drop the `#[cfg(test)]`.
            "{" if scan.opens_test_module(index)
                && !around.is_macro_body
                && !around.is_macro_argument =>
            {
                resume_at = closer_of(tokens, index) + 1;
            }
            "(" | "[" | "{" => {
                outer.push(around);
                around = scan.surroundings_inside(index, around);
            }
            ")" | "]" | "}" => around = outer.pop().unwrap_or_default(),
            "use" => around.is_import = text_at(tokens, index + 1) != "<",
            ";" => around.is_import = false,
            _ => {
                let risk = scan.risk_at(index, around);
                let is_new = |risk: &Risk| found.iter().all(|(known, _)| known != risk);
                if let Some(risk) = risk.filter(is_new) {
                    found.push((risk, token.line));
                }
            }
        }
    }
    found
}

/// The words that matter to the search, from all the files of one crate, as one file can use another's macros.
#[derive(Default)]
pub struct Vocabulary {
    defines_macros: bool,
    /// Whether the crate has the name of one of the [`MODULES`] anywhere.
    names_a_module: bool,
    /// Whether the crate has the word `path` anywhere.
    names_path: bool,
    /// The names that the crate gives to its macros, or to anything that it imports with `as`.
    own_names: BTreeSet<String>,
}

impl Vocabulary {
    pub fn add(&mut self, tokens: &[Token]) {
        for (index, token) in tokens.iter().enumerate() {
            match token.text.as_str() {
                "macro_rules" => {
                    self.defines_macros = true;
                    self.own_names.insert(text_at(tokens, index + 2).into());
                }
                "as" => _ = self.own_names.insert(text_at(tokens, index + 1).into()),
                "path" => self.names_path = true,
                word => self.names_a_module |= MODULES.contains(&word),
            }
        }
    }
}

struct Scan<'a> {
    tokens: &'a [Token],
    vocabulary: &'a Vocabulary,
}

impl<'a> Scan<'a> {
    /// Whether `opener` is the brace of `#[cfg(test)] mod name {`.
    fn opens_test_module(&self, opener: usize) -> bool {
        let head = ["#", "[", "cfg", "(", "test", ")", "]", "mod"];
        self.follows(opener.saturating_sub(1), &head)
    }

    /// The text of the token that is `offset` places away from `index`.
    fn text_near(&self, index: usize, offset: isize) -> &'a str {
        text_at(self.tokens, index.wrapping_add_signed(offset))
    }

    /// Whether the tokens right before `index` are those in `before`.
    fn follows(&self, index: usize, before: &[&str]) -> bool {
        let mut backwards = (1..).zip(before.iter().rev());
        backwards.all(|(distance, text)| self.text_near(index, -distance) == *text)
    }

    /// The surroundings inside the bracket at `opener`, given those `around` it.
    fn surroundings_inside(&self, opener: usize, around: Surroundings) -> Surroundings {
        let is_listed = around.is_std_list && matches!(self.text_near(opener, -1), "{" | ",");
        let callee = self.text_near(opener, -2);
        let is_call = self.text_near(opener, -1) == "!"
            && opener >= 2
            && self.tokens[opener - 2].kind == Kind::Word
            // After these, `!` means "not".
            && !matches!(callee, "if" | "while" | "return" | "match");
        let is_plain = !self.vocabulary.defines_macros
            || (PLAIN_MACROS.contains(&callee)
                && !self.vocabulary.own_names.contains(callee)
                && self.text_near(opener, -3) != "$");
        Surroundings {
            is_import: around.is_import,
            is_std_list: is_listed || self.follows(opener, &["std", ":", ":"]),
            is_attribute: around.is_attribute
                || self.follows(opener, &["#"])
                || self.follows(opener, &["#", "!"]),
            is_macro_body: around.is_macro_body || self.text_near(opener, -3) == "macro_rules",
            is_macro_argument: around.is_macro_argument || (is_call && !is_plain),
        }
    }

    fn risk_at(&self, index: usize, around: Surroundings) -> Option<Risk> {
        let word = self.text_near(index, 0);
        let (before, after) = (self.text_near(index, -1), self.text_near(index, 1));
        let is_from_std = self.follows(index, &["std", ":", ":"])
            || (around.is_std_list && matches!(before, "{" | ","));
        let is_in_macro = around.is_macro_body || around.is_macro_argument;
        let is_called = after == "!" && matches!(self.text_near(index, 2), "(" | "[" | "{");
        let is_renamed = around.is_import && after == "as";
        let risk = match word {
            // `extern crate rand;` is merely old-fashioned.
            "extern" if after == "crate" && self.text_near(index, 3) == ";" => return None,
            "unsafe" | "extern" => Risk::Named(word.into()),
            _ if is_from_std && !is_called && MODULES.contains(&word) => {
                Risk::Named(format!("std::{word}"))
            }
            "*" | "self" | "std" if !self.vocabulary.names_a_module => return None,
            "*" if is_from_std => Risk::AllOfStd,
            "$" if is_from_std && self.vocabulary.names_a_module => Risk::StdPathByMacro,
            "self" if is_from_std && is_renamed => Risk::StdRenamed,
            "std" if is_renamed => Risk::StdRenamed,
            "std" if around.is_macro_argument => Risk::StdPathByMacro,
            "std" if around.is_macro_body && (after, self.text_near(index, 2)) != (":", ":") => {
                Risk::StdPathByMacro
            }
            "path" if after == "=" && (around.is_attribute || around.is_macro_argument) => {
                Risk::Named("#[path]".into())
            }
            "$" if (around.is_attribute || before == "#") && self.vocabulary.names_path => {
                Risk::PathAttributeByMacro
            }
            _ if MACROS.contains(&word)
                && before != "$"
                && (is_called || is_renamed || is_in_macro) =>
            {
                Risk::Named(format!("{word}!"))
            }
            _ => return None,
        };
        Some(risk)
    }
}
