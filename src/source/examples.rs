//! Turning the blocks of Rust in a lesson or in doc comments into tests.
//!
//! rustdoc does not run them, as it would take them from the student's own comments, and judge them by their exit
//! status alone.

use std::collections::BTreeMap;

use super::comments::{self, Comment};
use super::markdown::{self, Code};
use super::outline::Outline;
use super::{module_files, syntax, tokens};
use crate::files::Tree;
use crate::text;

/// The starts of the lines that stay outside the `main` that an example is wrapped in.
const CRATE_LEVEL: [&str; 3] = ["#![", "#[macro_use]", "extern crate "];

#[derive(Clone, Debug)]
pub struct Example {
    /// A name for its module, which no other example has.
    pub name: String,
    pub path: String,
    /// The line of its opening fence.
    pub line: usize,
    pub code: String,
    /// The words after its opening fence, such as `should_panic`.
    pub tags: Vec<String>,
}

impl Example {
    pub fn has(&self, tag: &str) -> bool {
        self.tags.iter().any(|it| it == tag)
    }

    pub fn edition(&self) -> Option<&str> {
        self.tags.iter().find_map(|it| it.strip_prefix("edition"))
    }

    /// Whether it must be the root of a crate, and cannot share one with other examples.
    pub fn needs_own_crate(&self) -> bool {
        self.has("compile_fail")
            || self.edition().is_some()
            || CRATE_LEVEL.iter().any(|it| self.code.contains(it))
    }

    /// The source of a module that tests the example: one test that runs it, or else the example's own tests. Each
    /// line keeps the number that it has in the example's file.
    pub fn source(&self) -> String {
        let lines = self.code.split_inclusive('\n');
        let is_outside = |line: &&str| CRATE_LEVEL.iter().any(|it| line.trim().starts_with(it));
        let (head, body) = (self.code).split_at(lines.take_while(is_outside).map(str::len).sum());
        let has = |words: &[&str]| tokens::count(body, words) > 0;
        let run = match self.has("no_run") {
            true => "let _ = main;",
            false => {
                "assert!(::std::process::Termination::report(main()) == ::std::process::ExitCode::SUCCESS, \"the example gave an error\");"
            }
        };
        let expectation = match self.has("should_panic") {
            true => "#[should_panic]",
            false => "",
        };
        let test = format!("#[test] {expectation} fn example() {{ {run} }}");
        let body = if has(&["fn", "main", "("]) {
            format!("{body}{test}")
        } else if has(&["[", "test", "]"]) || has(&["[", "rstest", "]"]) {
            body.into()
        } else if body.trim_end().ends_with("(())") {
            format!("fn main() -> Result<(), impl ::std::fmt::Debug> {{ {body} }} {test}")
        } else {
            format!("fn main() {{ {body} }} {test}")
        };
        let lines_before = "\n".repeat(self.line);
        format!("#![allow(warnings)]{lines_before}{head}{body}\n")
    }
}

/// The examples in `markdown`, which starts after `lines_before` lines of the file at `path`.
/// `name_at` names one by its line.
pub fn in_markdown(
    path: &str,
    markdown: &str,
    lines_before: usize,
    name_at: impl Fn(usize) -> String,
) -> Vec<Example> {
    let mut blocks = markdown::code_blocks(markdown);
    // A block with both `ignore` and `compile_fail` is a test that is switched off for now, so it is kept. Any other
    // `ignore` marks a mere sketch.
    blocks.retain(|code| code.is_rust() && (code.has("compile_fail") || !code.has("ignore")));
    let example = |code: Code| Example {
        name: name_at(lines_before + code.line),
        path: path.into(),
        line: lines_before + code.line,
        code: code.lines().map(|(line, _)| line + "\n").collect(),
        tags: code.tags,
    };
    blocks.into_iter().map(example).collect()
}

/// The examples in the docs of the crate at `root`. `tree` also has the pages that they include.
pub fn in_docs(tree: &Tree, root: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    let signs = ["```", "~~~", "///     ", "//!     ", "doc = include_str"];
    let may_have_examples = |text: &String| signs.iter().any(|it| text.contains(it));
    if !tree.values().any(may_have_examples) {
        return examples;
    }
    let files = module_files::of_crate(tree, root);
    for file in files.iter().filter(|it| !it.is_for_tests) {
        let outline = &file.outline;
        let mut comments = comments::of(outline);
        comments.retain(|it| it.is_doc() && it.text.starts_with("//"));
        for docs in comments.chunk_by(|one, next| {
            one.next_token == next.next_token && one.text[..3] == next.text[..3]
        }) {
            let lines_before = text::line_at(outline.source, docs[0].bytes.start) - 1;
            let markdown = as_markdown(outline.source, docs);
            let name = |line| name_at(outline, line);
            examples.extend(in_markdown(file.path, &markdown, lines_before, name));
        }
        for at in 0..outline.tokens.len() {
            if outline.spells(at, &["doc", "=", "include_str"])
                && let Some(page) = syntax::string_value(outline.text(at + 5))
                && let Some((path, page)) =
                    tree.get_key_value(&module_files::joined(file.path, &format!("../{page}")))
            {
                examples.extend(in_markdown(path, page, 0, |_| "intro".into()));
            }
        }
    }
    let mut counts = BTreeMap::new();
    for Example { name, .. } in &mut examples {
        let count = counts.entry(name.clone()).or_insert(0);
        *count += 1;
        if *count > 1 {
            *name += &format!("_{count}");
        }
    }
    examples
}

/// A name for the example at `line`: that of the item whose docs it is in, or else `intro`.
fn name_at(outline: &Outline, line: usize) -> String {
    let text = outline.source.lines().nth(line - 1).unwrap_or("");
    let next_item = outline.items.iter().find(|item| item.line > line);
    let item = next_item.filter(|_| text.trim_start().starts_with("///"));
    let name = item.map(|it| it.name.trim_start_matches('_').to_lowercase());
    let name = name.filter(|it| it.starts_with(char::is_alphabetic));
    name.unwrap_or("intro".into())
}

/// The text of an item's `docs`, without the indent that its lines share. No line is added or dropped.
fn as_markdown(source: &str, docs: &[Comment]) -> String {
    let lines = source[docs[0].bytes.start..docs[docs.len() - 1].bytes.end].lines();
    let signs = &docs[0].text[..3];
    let lines = lines.map(|line| line.trim_start().strip_prefix(signs).unwrap_or(""));
    let written = lines.clone().filter(|it| !it.trim().is_empty());
    let indents = written.map(|it| it.len() - it.trim_start_matches(' ').len());
    let indent = indents.min().unwrap_or(0);
    let unindented = lines.map(|line| line.get(indent..).unwrap_or(""));
    unindented.flat_map(|line| [line, "\n"]).collect()
}
