//! Putting together the sources of a test program.

use std::collections::BTreeSet;

use anyhow::Result;

use super::unfolding::{self, TABLE};
use crate::course::suite::module_of;
use crate::course::{EXERCISES, Suite, TEST_ROOT, TestFile, Tree};

#[derive(Clone)]
pub struct TestCrate {
    /// By paths relative to the course. The root is [`TEST_ROOT`].
    pub files: Tree,
    pub harness: Harness,
}

/// What runs a crate's tests. Both take the same arguments, and report in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harness {
    /// The probe's `main`, on unfolded tests. It compiles sooner.
    Probe,
    /// Rust's own, with rstest's macros.
    Standard,
}

/// A module that is no part of the course, with a function `serve` that runs as if it were a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Service {
    pub name: &'static str,
    pub source: &'static str,
}

impl Service {
    pub fn path(self) -> String {
        format!("tests/{}.rs", self.name)
    }

    pub fn test_name(self) -> String {
        format!("{}::run", self.name)
    }
}

impl TestCrate {
    /// A crate with just these tests, the shared modules that they name, and `services`.
    pub fn new(suite: &Suite, tests: &[TestFile], services: &[Service]) -> Result<TestCrate> {
        let shared = shared_modules(suite, tests);
        let mut files = TestCrate::sources(suite, tests);
        let unfolded = tests
            .iter()
            .map(|file| Ok(suite.parse(file)?.unfolded.clone()));
        let unfolded = unfolded.collect::<Result<Option<Vec<String>>>>()?;
        let unfolded =
            unfolded.filter(|_| shared.iter().all(|path| unfolding::is_plain(&files[path])));

        let mut root = format!("{}\nmod hidden;\n", suite.files[TEST_ROOT]);
        root.extend(
            services
                .iter()
                .map(|service| format!("mod {};\n", service.name)),
        );
        let (harness, entry) = match unfolded {
            Some(unfolded) => {
                files.extend(tests.iter().map(TestFile::path).zip(unfolded));
                let modules = tests
                    .iter()
                    .map(TestFile::module)
                    .chain(services.iter().map(|it| it.name.into()));
                let tables: String = modules
                    .map(|module| format!("{module}::{TABLE}, "))
                    .collect();
                root += &format!("pub fn main() {{ pretty_assertions::main(&[{tables}]) }}\n");
                (
                    Harness::Probe,
                    unfolding::table(&[("run".into(), "serve()".into())]),
                )
            }
            None => {
                root += "#[macro_use]\nextern crate probe_attribute;\n";
                (
                    Harness::Standard,
                    String::from("#[test]\nfn run() { serve() }\n"),
                )
            }
        };
        files.extend(
            services
                .iter()
                .map(|service| (service.path(), format!("{}{entry}", service.source))),
        );
        files.insert(TEST_ROOT.to_string(), root);
        Ok(TestCrate { files, harness })
    }

    /// The course's own files that these tests need, as they are written.
    pub fn sources(suite: &Suite, tests: &[TestFile]) -> Tree {
        let modules = tests
            .iter()
            .map(TestFile::path)
            .chain(shared_modules(suite, tests));
        with_modules(suite, modules.collect())
    }

    /// A crate with no tests that loads and links all that tests do, to see that the tools work.
    pub fn trial(harness: Harness) -> TestCrate {
        let rest = match harness {
            Harness::Probe => "",
            Harness::Standard => "extern crate probe_attribute; extern crate rstest;",
        };
        let root = format!(
            "extern crate {EXERCISES}; {rest} fn main() {{ pretty_assertions::main(&[]) }}"
        );
        TestCrate {
            files: Tree::from([(TEST_ROOT.to_string(), root)]),
            harness,
        }
    }
}

/// The paths of the shared modules that `tests` name, directly or not.
fn shared_modules(suite: &Suite, tests: &[TestFile]) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut unread: Vec<String> = tests.iter().map(TestFile::path).collect();
    while let Some(user) = unread.pop() {
        for (path, name) in suite.shared_modules() {
            if names_module(&suite.files[&user], name) && found.insert(path.to_string()) {
                unread.push(path.to_string());
            }
        }
    }
    found
}

/// These modules with a list of them for each folder, and the snapshots and data beside them.
fn with_modules(suite: &Suite, modules: BTreeSet<String>) -> Tree {
    let is_hidden = |path: &String| path.starts_with("tests/hidden/");
    let is_needed = |path: &String| match module_of(path) {
        Some(_) => modules.contains(path),
        None => !is_hidden(path) || modules.iter().any(is_hidden),
    };
    let files = suite.files.iter().filter(|(path, _)| is_needed(path));
    let mut tree: Tree = files
        .map(|(path, text)| (path.clone(), text.clone()))
        .collect();
    for folder in ["visible", "hidden"] {
        let inside = modules
            .iter()
            .filter_map(|path| module_of(path))
            .filter(|(found, _)| *found == folder);
        let list = inside
            .map(|(_, name)| format!("pub mod {name};\n"))
            .collect();
        tree.insert(format!("tests/{folder}/mod.rs"), list);
    }
    tree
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
