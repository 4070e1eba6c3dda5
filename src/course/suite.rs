//! The course's tests, and the rules in them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail};
use syn::{Expr, ExprLit, Item, Lit, Meta};

use super::course_files::read_tree;
use super::{Tree, stubs};
use crate::course::Course;
use crate::files;
use crate::runner::compile::unfolding;

/// The root of the test crate for a student's code.
pub const TEST_ROOT: &str = "tests/exercises.rs";

#[derive(Clone)]
pub struct Suite {
    /// By paths relative to the course.
    pub files: Tree,
    /// Parsed on demand, as a save needs only one file's.
    parsed: BTreeMap<TestFile, OnceLock<Result<Parsed, String>>>,
}

#[derive(Clone)]
pub struct Parsed {
    rules: Vec<Rule>,
    /// See [`unfolding`].
    pub unfolded: Option<String>,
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
    pub fn load(course: &Course) -> Result<Suite> {
        let mut files = Tree::from([(
            TEST_ROOT.to_string(),
            files::read_text(&course.root.join(TEST_ROOT))?,
        )]);
        for folder in ["tests/visible", "tests/hidden"] {
            let tree = read_tree(&course.root.join(folder))?.into_iter();
            files.extend(tree.map(|(path, text)| (format!("{folder}/{path}"), text)));
        }
        let mut parsed = BTreeMap::new();
        for exercise in &course.exercises {
            for hidden in [false, true] {
                let exercise = exercise.name.clone();
                let file = TestFile { exercise, hidden };
                if files.contains_key(&file.path()) {
                    parsed.insert(file, OnceLock::new());
                } else if !hidden {
                    let path = course.root.join(file.path());
                    bail!(
                        "{} is missing. Every exercise needs its tests there.",
                        path.display()
                    );
                }
            }
        }
        Ok(Suite { files, parsed })
    }

    /// The test files of an exercise: the visible one, and the hidden one if it is wanted and there.
    pub fn test_files(&self, exercise: &str, with_hidden: bool) -> Vec<TestFile> {
        let wanted = |file: &&TestFile| file.exercise == exercise && (with_hidden || !file.hidden);
        self.parsed.keys().filter(wanted).cloned().collect()
    }

    /// The rules in one of [`Suite::test_files`], in the file's order.
    pub fn rules(&self, file: &TestFile) -> Result<&[Rule]> {
        Ok(&self.parse(file)?.rules)
    }

    pub fn parse(&self, file: &TestFile) -> Result<&Parsed> {
        let path = file.path();
        let parse = || -> Result<Parsed> {
            let source = &self.files[&path];
            let syntax = stubs::parse(&path, source)?;
            Ok(Parsed {
                rules: rules_in(&path, &syntax)?,
                unfolded: unfolding::unfold(source, &syntax),
            })
        };
        let parsed = self.parsed[file].get_or_init(|| parse().map_err(|error| error.to_string()));
        parsed.as_ref().map_err(|message| anyhow!("{message}"))
    }

    /// The path and the name of each module that holds no exercise's tests.
    pub fn shared_modules(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.keys().filter_map(|path| {
            let (_, name) = module_of(path)?;
            let is_exercise = self.parsed.keys().any(|file| file.exercise == name);
            (name != "mod" && !is_exercise).then_some((path.as_str(), name))
        })
    }
}

/// `tests/visible/cards.rs` as `("visible", "cards")`.
pub fn module_of(path: &str) -> Option<(&str, &str)> {
    let (folder, name) = path
        .strip_prefix("tests/")?
        .strip_suffix(".rs")?
        .split_once('/')?;
    (!name.contains('/')).then_some((folder, name))
}

fn rules_in(path: &str, file: &syn::File) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for item in &file.items {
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
