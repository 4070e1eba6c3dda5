//! The blocks of Rust in a lesson or in doc comments, as tests.
//!
//! rustdoc would take them from the student's own comments, and judge them by their exit status alone.

use super::module_files::{self, ModuleFile};
use super::{syntax, tokens};
use crate::files::Tree;

/// What may stand after a block's opening fence, if the block is Rust.
const TAGS: [&str; 8] = [
    "rust",
    "rs",
    "ignore",
    "no_run",
    "should_panic",
    "compile_fail",
    "test_harness",
    "standalone_crate",
];
/// Lines that start so stay outside the `main` that an example is wrapped in.
const CRATE_LEVEL: [&str; 3] = ["#![", "#[macro_use]", "extern crate "];

#[derive(Clone, Debug)]
pub struct Example {
    /// A name for its module, which no other example has.
    pub name: String,
    pub path: String,
    /// That of its opening fence.
    pub line: usize,
    pub code: String,
    pub tags: Vec<String>,
}

impl Example {
    pub fn has(&self, tag: &str) -> bool {
        self.tags.iter().any(|it| it == tag)
    }

    /// Whether it must be the root of a crate, and cannot share one with other examples.
    pub fn stands_alone(&self) -> bool {
        self.has("compile_fail") || CRATE_LEVEL.iter().any(|it| self.code.contains(it))
    }

    /// A module with a test that runs it, or with its own tests. Each line keeps its number.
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
        let expectation = if self.has("should_panic") {
            "#[should_panic]"
        } else {
            ""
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
        format!(
            "#![allow(warnings)]{}{head}{body}\n",
            "\n".repeat(self.line)
        )
    }
}

/// The examples in Markdown, given as its lines with their numbers. `name_at` names one by its line.
pub fn in_markdown<'a>(
    path: &str,
    mut lines: impl Iterator<Item = (usize, &'a str)>,
    name_at: impl Fn(usize) -> String,
) -> Vec<Example> {
    let mut examples = Vec::new();
    while let Some((line, text)) = lines.next() {
        let Some(info) = text.trim_start().strip_prefix("```") else {
            continue;
        };
        let inside = lines.by_ref().map(|(_, text)| text);
        let inside = inside.take_while(|text| !text.trim_start().starts_with("```"));
        let tags = info.split([',', ' ', '`']).filter(|it| !it.is_empty());
        let example = Example {
            name: name_at(line),
            path: path.into(),
            line,
            code: inside
                .flat_map(|text| [without_hiding(text), "\n"])
                .collect(),
            tags: tags.map(str::to_lowercase).collect(),
        };
        let is_known = |tag: &String| {
            let is_error_code = tag.starts_with("e0");
            TAGS.contains(&tag.as_str()) || tag.starts_with("edition") || is_error_code
        };
        let is_rust = example.has("rust") || example.tags.iter().all(is_known);
        // An `ignore` beside `compile_fail` keeps a test for later. Any other marks a mere sketch.
        if is_rust && (example.has("compile_fail") || !example.has("ignore")) {
            examples.push(example);
        }
    }
    examples
}

/// The examples in the docs of the crate at `root`. `tree` also has the pages that they include.
pub fn in_docs(tree: &Tree, root: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    if !tree.values().any(|text| text.contains("```")) {
        return examples;
    }
    let files = module_files::of_crate(tree, root);
    for file in files.iter().filter(|it| !it.is_for_tests) {
        let structure = &file.structure;
        let comments = (1..)
            .zip(structure.source.lines())
            .filter_map(|(number, line)| {
                Some((
                    number,
                    line.trim_start()
                        .strip_prefix("//")?
                        .strip_prefix(['/', '!'])?,
                ))
            });
        examples.extend(in_markdown(file.path, comments, |line| name_at(file, line)));
        for at in 0..structure.tokens.len() {
            if [0, 1, 2].map(|offset| structure.text(at + offset)) == ["doc", "=", "include_str"]
                && let Some(page) = syntax::string_value(structure.text(at + 5))
                && let Some((path, page)) =
                    tree.get_key_value(&module_files::joined(file.path, &format!("../{page}")))
            {
                examples.extend(in_markdown(path, (1..).zip(page.lines()), |_| {
                    "intro".into()
                }));
            }
        }
    }
    for index in (0..examples.len()).rev() {
        let namesakes = examples[..index]
            .iter()
            .filter(|it| it.name == examples[index].name);
        if let count @ 1.. = namesakes.count() {
            examples[index].name += &format!("_{}", count + 1);
        }
    }
    examples
}

/// The name of the item whose docs have this line.
fn name_at(file: &ModuleFile, line: usize) -> String {
    let structure = &file.structure;
    let text = structure.source.lines().nth(line - 1).unwrap_or("");
    let mut items = structure
        .items
        .iter()
        .filter(|_| text.trim_start().starts_with("///"));
    let item = items.find(|item| structure.tokens[item.head].line > line);
    let name = item.map(|it| it.name.trim_start_matches('_').to_lowercase());
    let name = name.filter(|it| it.starts_with(char::is_alphabetic));
    name.unwrap_or("intro".into())
}

/// A line that docs hide starts with `# `.
fn without_hiding(line: &str) -> &str {
    match line.trim_start().strip_prefix('#') {
        Some(rest) if rest.is_empty() || rest.starts_with([' ', '#']) => rest,
        _ => line,
    }
}
