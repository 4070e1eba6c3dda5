//! Finds code that could fool the tests: `unsafe`, files, processes, and macros that can hide them.
//!
//! Every path to `std::fs` has the word `std` in it somewhere. So the search starts from that word,
//! and a variable that is called `fs` or `process` does not matter.

use std::collections::BTreeSet;

use super::text_at;
use crate::course::rust::tokens::{Kind, Token};

const MODULES: [&str; 4] = ["process", "fs", "env", "os"];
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
const PLAIN_MACROS: [&str; 17] = [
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
const STD_RENAMED: &str = "`std` under another name";
const BUILT_BY_MACRO: &str = "a macro that can put together a path into `std`";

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

/// Each risky thing that is used, in words, with the first line that has it.
pub fn uses(tokens: &[Token]) -> Vec<(String, usize)> {
    let scan = Scan::new(tokens);
    let mut found: Vec<(String, usize)> = Vec::new();
    let mut around = Surroundings::default();
    let mut outer = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.text.as_str() {
            "(" | "[" | "{" => {
                outer.push(around);
                around = scan.inside(index, around);
            }
            ")" | "]" | "}" => around = outer.pop().unwrap_or_default(),
            "use" => around.is_import = true,
            ";" => around.is_import = false,
            _ => {
                let what = scan.risk_at(index, around);
                let is_new = |what: &String| found.iter().all(|(known, _)| known != what);
                if let Some(what) = what.filter(is_new) {
                    found.push((what, token.line));
                }
            }
        }
    }
    found
}

struct Scan<'a> {
    tokens: &'a [Token],
    /// The names that this file gives to macros, or to anything that it imports.
    own_names: BTreeSet<&'a str>,
}

impl<'a> Scan<'a> {
    fn new(tokens: &'a [Token]) -> Scan<'a> {
        let name_after = |(index, token): (usize, &Token)| match token.text.as_str() {
            "macro_rules" => Some(text_at(tokens, index + 2)),
            "as" => Some(text_at(tokens, index + 1)),
            _ => None,
        };
        let own_names = tokens.iter().enumerate().filter_map(name_after).collect();
        Scan { tokens, own_names }
    }

    fn near(&self, index: usize, offset: isize) -> &'a str {
        text_at(self.tokens, index.wrapping_add_signed(offset))
    }

    fn follows(&self, index: usize, before: &[&str]) -> bool {
        let mut backwards = (1..).zip(before.iter().rev());
        backwards.all(|(distance, text)| self.near(index, -distance) == *text)
    }

    fn inside(&self, opener: usize, around: Surroundings) -> Surroundings {
        let is_listed = around.is_std_list && matches!(self.near(opener, -1), "{" | ",");
        let callee = self.near(opener, -2);
        let is_call = self.near(opener, -1) == "!"
            && opener >= 2
            && self.tokens[opener - 2].kind == Kind::Word
            // After these, `!` means "not".
            && !matches!(callee, "if" | "while" | "return" | "match");
        let is_plain = PLAIN_MACROS.contains(&callee) && !self.own_names.contains(callee);
        Surroundings {
            is_import: around.is_import,
            is_std_list: is_listed || self.follows(opener, &["std", ":", ":"]),
            is_attribute: around.is_attribute
                || self.follows(opener, &["#"])
                || self.follows(opener, &["#", "!"]),
            is_macro_body: around.is_macro_body || self.near(opener, -3) == "macro_rules",
            is_macro_argument: around.is_macro_argument || (is_call && !is_plain),
        }
    }

    fn risk_at(&self, index: usize, around: Surroundings) -> Option<String> {
        let word = self.near(index, 0);
        let (before, after) = (self.near(index, -1), self.near(index, 1));
        let is_from_std = self.follows(index, &["std", ":", ":"])
            || (around.is_std_list && matches!(before, "{" | ","));
        let is_in_macro = around.is_macro_body || around.is_macro_argument;
        let is_called = after == "!" && matches!(self.near(index, 2), "(" | "[" | "{");
        let is_renamed = around.is_import && after == "as";
        let what = match word {
            "unsafe" | "extern" => return Some(format!("`{word}`")),
            _ if is_from_std && !is_called && MODULES.contains(&word) => {
                return Some(format!("`std::{word}`"));
            }
            "*" if is_from_std => "`std::*`, which brings in `std::process` and `std::fs`",
            "$" if is_from_std => BUILT_BY_MACRO,
            "self" if is_from_std && is_renamed => STD_RENAMED,
            "std" if is_renamed => STD_RENAMED,
            "std" if around.is_macro_argument => BUILT_BY_MACRO,
            "std" if around.is_macro_body && (after, self.near(index, 2)) != (":", ":") => {
                BUILT_BY_MACRO
            }
            "path" if after == "=" && (around.is_attribute || around.is_macro_argument) => {
                "`#[path]`"
            }
            "$" if around.is_attribute || before == "#" => {
                "a macro that can put together `#[path]`"
            }
            _ if MACROS.contains(&word)
                && before != "$"
                && (is_called || is_renamed || is_in_macro) =>
            {
                return Some(format!("`{word}!`"));
            }
            _ => return None,
        };
        Some(what.to_string())
    }
}
