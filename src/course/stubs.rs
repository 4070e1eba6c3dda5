//! Deriving an exercise's stub from its reference.
//!
//! The reference is edited line by line, so its docs and layout come through as they were written:
//! - A function whose body has `// stub:` lines gets those lines as its body.
//! - Any other item with `// stub:` lines right above it is replaced by them.
//! - Private functions, constants and statics go.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow};
use syn::spanned::Spanned;
use syn::{ImplItem, Item, TraitItem, Visibility};

use crate::course::{EXERCISES, SOLUTIONS};

const MARK: &str = "// stub:";

pub fn derive(path: &str, reference: &str) -> Result<String> {
    let file = parse(path, reference)?;
    let mut editor = Editor {
        lines: reference.lines().map(Some).collect(),
    };
    editor.edit_items(&file.items);
    Ok(rename_crate(&editor.finish()))
}

/// The reference as a student would have written it.
pub fn without_marks(reference: &str) -> String {
    let lines = reference
        .split_inclusive('\n')
        .filter(|line| !is_mark(line));
    rename_crate(&lines.collect::<String>())
}

/// The examples in the docs name the crate that they are in.
pub fn rename_crate(source: &str) -> String {
    source.replace(&format!("use {SOLUTIONS}::"), &format!("use {EXERCISES}::"))
}

/// Parses one of the course's own files. Never a student's: see [`super::tokens`].
pub fn parse(path: &str, source: &str) -> Result<syn::File> {
    syn::parse_file(source).map_err(|error| {
        let line = error.span().start().line;
        anyhow!("{path}:{line}: this is not valid Rust ({error}). `cargo test` says more.")
    })
}

fn is_mark(line: &str) -> bool {
    line.trim_start().starts_with(MARK)
}

struct Editor<'a> {
    /// `None` for a line that has been removed.
    lines: Vec<Option<&'a str>>,
}

impl Editor<'_> {
    fn edit_items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                _ if self.is_marked_above(item) => self.remove(item),
                Item::Fn(function) => self.edit_function(item, &function.block, &function.vis),
                Item::Const(syn::ItemConst { vis, .. })
                | Item::Static(syn::ItemStatic { vis, .. })
                    if is_private(vis) =>
                {
                    self.remove(item);
                }
                Item::Impl(block) => self.edit_impl(block),
                Item::Trait(definition) => {
                    for member in &definition.items {
                        if let TraitItem::Fn(syn::TraitItemFn {
                            default: Some(body),
                            ..
                        }) = member
                        {
                            self.hollow_out(body);
                        }
                    }
                }
                Item::Mod(syn::ItemMod {
                    content: Some((_, items)),
                    vis,
                    ..
                }) if !is_private(vis) => {
                    self.edit_items(items);
                }
                // Private modules, such as unit tests, would give the answer away.
                Item::Mod(_) => self.remove(item),
                _ => {}
            }
        }
    }

    fn edit_impl(&mut self, block: &syn::ItemImpl) {
        let is_for_trait = block.trait_.is_some();
        for member in &block.items {
            match member {
                _ if self.is_marked_above(member) => self.remove(member),
                ImplItem::Fn(function) if is_for_trait => drop(self.hollow_out(&function.block)),
                ImplItem::Fn(function) => {
                    self.edit_function(member, &function.block, &function.vis)
                }
                ImplItem::Const(constant) if !is_for_trait && is_private(&constant.vis) => {
                    self.remove(member);
                }
                _ => {}
            }
        }
    }

    fn edit_function(&mut self, whole: &impl Spanned, body: &syn::Block, visibility: &Visibility) {
        if !self.hollow_out(body) && is_private(visibility) {
            self.remove(whole);
        }
    }

    /// Leaves only the marks in `body`, if it has any.
    fn hollow_out(&mut self, body: &syn::Block) -> bool {
        let braces = body.brace_token.span;
        let (open, close) = (braces.open().start().line, braces.close().start().line);
        let inside = self.lines.get_mut(open..close - 1).unwrap_or_default();
        let is_marked = inside.iter().flatten().any(|line| is_mark(line));
        if is_marked {
            inside
                .iter_mut()
                .for_each(|line| *line = line.filter(|line| is_mark(line)));
        }
        is_marked
    }

    fn is_marked_above(&self, item: &impl Spanned) -> bool {
        let above = indices(item).start().checked_sub(1);
        above
            .and_then(|index| self.lines[index])
            .is_some_and(is_mark)
    }

    /// Removes an item with the plain comments right above it.
    fn remove(&mut self, item: &impl Spanned) {
        let (mut first, last) = indices(item).into_inner();
        let is_comment = |line: &str| line.trim_start().starts_with("// ") && !is_mark(line);
        while first > 0 && self.lines[first - 1].is_some_and(is_comment) {
            first -= 1;
        }
        self.lines[first..=last].fill(None);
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

fn is_private(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Inherited)
}

fn indices(item: &impl Spanned) -> RangeInclusive<usize> {
    let span = item.span();
    span.start().line - 1..=span.end().line - 1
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
