//! The course's tests, and the rules in them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail};
use syn::{Expr, ExprLit, Item, Lit, Meta};

use super::kit::read_tree;
use super::{Tree, stubs};
use crate::course::Course;
use crate::files;

/// The root of the test crate for a student's code.
pub const TEST_ROOT: &str = "tests/exercises.rs";

#[derive(Clone)]
pub struct Suite {
    /// By paths relative to the course.
    pub files: Tree,
    /// Parsed on demand, as a save needs only one file's.
    rules: BTreeMap<TestFile, OnceLock<Result<Vec<Rule>, String>>>,
}

/// The visible or the hidden tests of one exercise.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TestFile {
    pub exercise: String,
    pub hidden: bool,
}

/// One test function, with all its cases.
#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    /// The first paragraph of its doc comment, or else its name in words.
    pub sentence: String,
}

impl TestFile {
    pub fn folder(&self) -> &'static str {
        if self.hidden { "hidden" } else { "visible" }
    }

    pub fn path(&self) -> String {
        format!("tests/{}/{}.rs", self.folder(), self.exercise)
    }

    /// Its path in the test crate, with which its tests' names start.
    pub fn module(&self) -> String {
        format!("{}::{}", self.folder(), self.exercise)
    }
}

impl Suite {
    pub(super) fn load(course: &Course) -> Result<Suite> {
        let mut files = Tree::from([(
            TEST_ROOT.to_string(),
            files::read_text(&course.root.join(TEST_ROOT))?,
        )]);
        for folder in ["tests/visible", "tests/hidden"] {
            let tree = read_tree(&course.root.join(folder))?.into_iter();
            files.extend(tree.map(|(path, text)| (format!("{folder}/{path}"), text)));
        }
        let mut rules = BTreeMap::new();
        for exercise in &course.exercises {
            for hidden in [false, true] {
                let exercise = exercise.name.clone();
                let file = TestFile { exercise, hidden };
                if files.contains_key(&file.path()) {
                    rules.insert(file, OnceLock::new());
                } else if !hidden {
                    let path = course.root.join(file.path());
                    bail!(
                        "{} is missing. Every exercise needs its tests there.",
                        path.display()
                    );
                }
            }
        }
        Ok(Suite { files, rules })
    }

    /// The test files of an exercise: the visible one, and the hidden one if it is wanted and there.
    pub fn test_files(&self, exercise: &str, with_hidden: bool) -> Vec<TestFile> {
        let wanted = |file: &&TestFile| file.exercise == exercise && (with_hidden || !file.hidden);
        self.rules.keys().filter(wanted).cloned().collect()
    }

    /// The rules in one of [`Suite::test_files`], in the file's order.
    pub fn rules(&self, file: &TestFile) -> Result<&[Rule]> {
        let path = file.path();
        let parse = || parse_rules(&path, &self.files[&path]).map_err(|error| error.to_string());
        let rules = self.rules[file].get_or_init(parse);
        rules.as_deref().map_err(|message| anyhow!("{message}"))
    }

    /// The files of a test crate with just these tests: they, and the shared modules that they name.
    pub fn crate_with(&self, tests: &[TestFile]) -> Tree {
        let mut modules: BTreeSet<String> = tests.iter().map(TestFile::path).collect();
        let mut unread: Vec<String> = modules.iter().cloned().collect();
        while let Some(user) = unread.pop() {
            for (path, name) in self.shared_modules() {
                if names_module(&self.files[&user], name) && modules.insert(path.to_string()) {
                    unread.push(path.to_string());
                }
            }
        }
        let has_hidden = tests.iter().any(|file| file.hidden);
        let is_needed = |path: &String| match module_of(path) {
            Some(_) => modules.contains(path),
            None => has_hidden || !path.starts_with("tests/hidden/"),
        };
        let files = self.files.iter().filter(|(path, _)| is_needed(path));
        let mut tree: Tree = files
            .map(|(path, text)| (path.clone(), text.clone()))
            .collect();
        for folder in ["visible", "hidden"] {
            let inside = modules.iter().filter_map(|path| module_of(path));
            let inside = inside.filter(|(found, _)| *found == folder);
            let list = inside
                .map(|(_, name)| format!("pub mod {name};\n"))
                .collect();
            tree.insert(format!("tests/{folder}/mod.rs"), list);
        }
        tree
    }

    /// The path and the name of each module that holds no exercise's tests.
    pub fn shared_modules(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.keys().filter_map(|path| {
            let (_, name) = module_of(path)?;
            let is_exercise = self.rules.keys().any(|file| file.exercise == name);
            (name != "mod" && !is_exercise).then_some((path.as_str(), name))
        })
    }
}

/// `tests/visible/cards.rs` as `("visible", "cards")`.
fn module_of(path: &str) -> Option<(&str, &str)> {
    let (folder, name) = path
        .strip_prefix("tests/")?
        .strip_suffix(".rs")?
        .split_once('/')?;
    (!name.contains('/')).then_some((folder, name))
}

/// Whether `source` has `name` as a whole word in a `use` or in a path.
fn names_module(source: &str, name: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    source.match_indices(name).any(|(start, _)| {
        let (before, after) = (&source[..start], &source[start + name.len()..]);
        let line = before.rsplit('\n').next().unwrap_or("").trim_start();
        let is_path = after.starts_with("::") || line.starts_with("use ");
        is_path && !before.ends_with(is_word) && !after.starts_with(is_word)
    })
}

fn parse_rules(path: &str, source: &str) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for item in stubs::parse(path, source)?.items {
        let Item::Fn(function) = item else { continue };
        let has = |name: &str| {
            let mut last_names = function
                .attrs
                .iter()
                .filter_map(|a| a.path().segments.last());
            last_names.any(|last| last.ident == name)
        };
        if !has("test") && !has("rstest") {
            continue;
        }
        let name = function.sig.ident.to_string();
        let line = function.sig.ident.span().start().line;
        if has("should_panic") {
            bail!(
                "{path}:{line}: a `todo!()` would pass `#[should_panic]`. Test for an `Err` instead."
            );
        }
        if has("ignore") {
            bail!(
                "{path}:{line}: an ignored test could earn no points. Remove it, or its `#[ignore]`."
            );
        }
        let sentence = first_paragraph(&function.attrs).unwrap_or_else(|| name.replace('_', " "));
        rules.push(Rule { name, sentence });
    }
    if rules.is_empty() {
        bail!("{path} has no test. Add a `#[test]` or `#[rstest]` function at its top level.");
    }
    Ok(rules)
}

fn first_paragraph(attributes: &[syn::Attribute]) -> Option<String> {
    let lines = attributes
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
                Expr::Lit(ExprLit {
                    lit: Lit::Str(line),
                    ..
                }) => Some(line.value().trim().to_string()),
                _ => None,
            },
            _ => None,
        });
    let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    (!lines.is_empty()).then(|| lines.join(" "))
}
