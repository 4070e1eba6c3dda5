//! Deriving an exercise's stub from its reference.
//!
//! The reference is edited line by line, so its docs and layout come through as they were written:
//! - A function whose body has `// stub:` lines gets those lines as its body.
//! - Any other item with `// stub:` lines right above it is replaced by them.
//! - Private functions, constants, statics and modules are removed, as they would give the answer away.

use anyhow::Result;

use super::{EXERCISES, SOLUTIONS};
use crate::source::syntax;

const MARK: &str = "// stub:";

pub fn derive(path: &str, reference: &str) -> Result<String> {
    // A line that is removed becomes `None`, so that the others keep their numbers.
    let mut lines: Vec<Option<&str>> = reference.lines().map(Some).collect();
    for item in syntax::items(path, reference)? {
        let (mut first, last) = item.lines.into_inner();
        let is_replaced = line_above(&lines, first).is_some_and(is_mark);
        let mut has_stub_body = false;
        for body in item.bodies {
            has_stub_body |= keep_only_marks(lines.get_mut(body).unwrap_or_default());
        }
        if is_replaced || (item.is_helper && !has_stub_body) {
            // The plain comments right above it go too.
            let is_comment = |line: &str| line.trim_start().starts_with("// ") && !is_mark(line);
            while line_above(&lines, first).is_some_and(is_comment) {
                first -= 1;
            }
            lines[first..=last].fill(None);
        }
    }
    Ok(rename_crate(&unmark(lines.into_iter().flatten())))
}

/// The reference as a student would have written it.
pub fn without_marks(reference: &str) -> String {
    let lines = reference
        .split_inclusive('\n')
        .filter(|line| !is_mark(line));
    rename_crate(&lines.collect::<String>())
}

/// Makes the examples in doc comments import the students' crate in place of the reference.
pub fn rename_crate(source: &str) -> String {
    source.replace(&format!("use {SOLUTIONS}::"), &format!("use {EXERCISES}::"))
}

fn is_mark(line: &str) -> bool {
    line.trim_start().starts_with(MARK)
}

fn line_above<'a>(lines: &[Option<&'a str>], index: usize) -> Option<&'a str> {
    lines[index.checked_sub(1)?]
}

/// Removes all but the marks from a function's body, if it has any, and says whether it has.
fn keep_only_marks(body: &mut [Option<&str>]) -> bool {
    let is_marked = body.iter().flatten().any(|line| is_mark(line));
    for line in body.iter_mut().filter(|_| is_marked) {
        *line = line.filter(|line| is_mark(line));
    }
    is_marked
}

/// Joins `lines`, with the code after each mark in the mark's place.
fn unmark<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut kept: Vec<String> = Vec::new();
    for line in lines {
        let line = match line.split_once(MARK).filter(|_| is_mark(line)) {
            Some((_, "")) => continue,
            Some((indent, code)) => format!("{indent}{}", code.strip_prefix(' ').unwrap_or(code)),
            None => line.to_string(),
        };
        // Removed items leave blank lines behind that rustfmt would not.
        let last = kept.last().map_or("", String::as_str);
        if line.is_empty() && (last.is_empty() || last.ends_with('{')) {
            continue;
        }
        if line.trim() == "}" && last.is_empty() {
            kept.pop();
        }
        kept.push(line);
    }
    format!("{}\n", kept.join("\n").trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;

    #[test]
    fn marked_bodies_are_replaced_and_private_helpers_go() {
        let reference = "\
// stub: // You may want a set.
use std::collections::HashSet;

impl Dice {
    /// use solutions::Dice;
    pub fn roll(&self) -> u8 {
        // stub: todo!(\"roll\")
        self.secret()
    }

    pub fn sides(&self) -> u8 {
        6
    }

    // Why it is fair.
    fn secret(&self) -> u8 {
        FAIR
    }
}

/// Chosen by a roll.
const FAIR: u8 = 4;
";
        let stub = "\
// You may want a set.

impl Dice {
    /// use exercises::Dice;
    pub fn roll(&self) -> u8 {
        todo!(\"roll\")
    }

    pub fn sides(&self) -> u8 {
        6
    }
}
";
        assert_eq!(derive("dice.rs", reference).unwrap(), stub);
    }

    #[test]
    fn a_syntax_error_names_the_line() {
        let error = derive("dice.rs", "\nfn 6() {}").unwrap_err().to_string();
        assert!(
            error.starts_with("dice.rs:2: this is not valid Rust"),
            "{error}"
        );
    }
}
