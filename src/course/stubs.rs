//! Deriving an exercise's stub from its reference.
//!
//! The reference is edited line by line, so its docs and layout come through as they were written:
//! - A function whose body has `// stub:` lines gets those lines as its body.
//! - Any other item with `// stub:` lines right above it is replaced by them.
//! - Private functions, constants, statics and modules are removed, as they would give the answer away.

use std::ops::Range;

use anyhow::Result;

use super::rust::syntax::{self, Item};
use super::{EXERCISES, SOLUTIONS};

const MARK: &str = "// stub:";

pub fn derive(path: &str, reference: &str) -> Result<String> {
    let mut editor = Editor {
        lines: reference.lines().map(Some).collect(),
    };
    editor.edit(&syntax::items(path, reference)?);
    Ok(rename_crate(&editor.finish()))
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

struct Editor<'a> {
    /// `None` for a line that has been removed.
    lines: Vec<Option<&'a str>>,
}

impl Editor<'_> {
    fn edit(&mut self, items: &[Item]) {
        for item in items {
            let is_replaced = self.line_above(*item.lines.start()).is_some_and(is_mark);
            let mut has_stub_body = false;
            for body in item.bodies.iter().filter(|_| !is_replaced) {
                has_stub_body |= self.keep_only_marks(body.clone());
            }
            if is_replaced || (item.is_helper && !has_stub_body) {
                self.remove(item);
            } else {
                self.edit(&item.members);
            }
        }
    }

    /// Removes all but the marks from a function's body, if it has any, and says whether it has.
    fn keep_only_marks(&mut self, body: Range<usize>) -> bool {
        let lines = self.lines.get_mut(body).unwrap_or_default();
        let is_marked = lines.iter().flatten().any(|line| is_mark(line));
        for line in lines.iter_mut().filter(|_| is_marked) {
            *line = line.filter(|line| is_mark(line));
        }
        is_marked
    }

    /// Removes an item with the plain comments right above it.
    fn remove(&mut self, item: &Item) {
        let (mut first, last) = item.lines.clone().into_inner();
        let is_comment = |line: &str| line.trim_start().starts_with("// ") && !is_mark(line);
        while self.line_above(first).is_some_and(is_comment) {
            first -= 1;
        }
        self.lines[first..=last].fill(None);
    }

    fn line_above(&self, index: usize) -> Option<&str> {
        self.lines[index.checked_sub(1)?]
    }

    fn finish(self) -> String {
        let mut kept: Vec<String> = Vec::new();
        for line in self.lines.into_iter().flatten() {
            let line = match line.split_once(MARK).filter(|_| is_mark(line)) {
                Some((_, "")) => continue,
                Some((indent, code)) => {
                    format!("{indent}{}", code.strip_prefix(' ').unwrap_or(code))
                }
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
