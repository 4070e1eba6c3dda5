//! Putting together the sources of a test program.

use anyhow::Result;

use super::unfolding::{self, TABLE};
use crate::course::{
    BinaryTree, Driver, DriverFunction, EXERCISES, Suite, TEST_ROOT, TestFile, Tree,
};

/// Adds the two tests of `probe/bracket.rs` to a crate.
pub const BRACKETS_LINE: &str = "\n::pretty_assertions::brackets! {}\n";

#[derive(Clone)]
pub struct TestCrate {
    /// The source files, by paths relative to the course. The root is [`TEST_ROOT`].
    pub files: Tree,
    /// The files that the tests read when they run.
    pub data: BinaryTree,
    pub harness: Harness,
}

/// What runs a crate's tests. Both take the same arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harness {
    /// The probe's `main`, on unfolded tests. It compiles faster.
    Probe,
    /// Rust's own, with rstest's macros.
    Standard,
}

impl TestCrate {
    /// A crate with just these tests, the shared modules that they use, and `drivers`.
    pub fn new(suite: &Suite, tests: &[TestFile], drivers: &[Driver]) -> Result<TestCrate> {
        let mut files = suite.files_for(tests);
        let mut root = format!("{}\nmod hidden;\n", suite.files[TEST_ROOT]);
        let harness = match unfolded(suite, tests, &files)? {
            Some(unfolded) => {
                files = unfolded;
                let modules = tests.iter().map(TestFile::module);
                let modules = modules.chain(drivers.iter().map(driver_module));
                let tables: String = modules
                    .map(|module| format!("{module}::{TABLE}, "))
                    .collect();
                root += &format!("pub fn main() {{ pretty_assertions::main(&[{tables}]) }}\n");
                Harness::Probe
            }
            None => {
                root += BRACKETS_LINE;
                Harness::Standard
            }
        };
        for driver in drivers {
            files.extend(driver.files.clone());
            root += &driver_source(driver, harness);
        }
        files.insert(TEST_ROOT.to_string(), root);
        let data = suite.data_for(tests);
        Ok(TestCrate {
            files,
            data,
            harness,
        })
    }

    /// A crate with no tests that links everything that tests link, to see whether the tools work.
    pub fn empty(harness: Harness) -> TestCrate {
        let rest = match harness {
            Harness::Probe => "",
            Harness::Standard => "extern crate rstest;",
        };
        let root = format!(
            "extern crate {EXERCISES}; {rest} fn main() {{ pretty_assertions::main(&[]) }}"
        );
        let files = Tree::from([(TEST_ROOT.to_string(), root)]);
        let data = BinaryTree::new();
        TestCrate {
            files,
            data,
            harness,
        }
    }
}

/// A driver's function is started like a test. This is that test's name.
pub fn driver_test(driver: &Driver, function: DriverFunction) -> String {
    format!("{}::{}", driver_module(driver), function.name())
}

/// `files` with `tests` unfolded, or `None` if any of them or of the shared modules is not plain.
fn unfolded(suite: &Suite, tests: &[TestFile], files: &Tree) -> Result<Option<Tree>> {
    let mut files = files.clone();
    for (path, source) in &mut files {
        if let Some(test) = tests.iter().find(|test| test.path() == *path) {
            match unfolding::unfold(source, suite.rules(test)?) {
                Some(unfolded) => *source = unfolded,
                None => return Ok(None),
            }
        } else if path.ends_with(".rs") && path != TEST_ROOT && !unfolding::is_plain(source) {
            return Ok(None);
        }
    }
    Ok(Some(files))
}

fn driver_module(driver: &Driver) -> String {
    format!("driver_{}", driver.name.replace('-', "_"))
}

/// A module with the driver's files in it, and a test for each that hands it to the probe.
fn driver_source(driver: &Driver, harness: Harness) -> String {
    let (mut items, mut tests) = (String::new(), Vec::new());
    for function in DriverFunction::ALL.into_iter().filter(|&it| driver.has(it)) {
        let call = match function {
            DriverFunction::Answer => &format!(
                "serve_answer({:?}, answer::start, answer::answer)",
                driver.name
            ),
            DriverFunction::Check => "serve_check(check::COMMANDS, check::check)",
            DriverFunction::Generate => "serve_generate(generate::generate)",
            DriverFunction::Simplify => {
                "reply_with_scripts(simplify::simplify(&::pretty_assertions::read_script()))"
            }
        };
        let (name, call) = (function.name(), format!("::pretty_assertions::{call}"));
        items += &format!("mod {name};\n");
        match harness {
            Harness::Probe => tests.push((name.to_string(), call)),
            Harness::Standard => {
                let begin = format!("::pretty_assertions::begin(module_path!(), {name:?})");
                items += &format!("#[test]\nfn {name}() {{ let _test = {begin}; {call} }}\n");
            }
        }
    }
    let (name, module, table) = (
        &driver.name,
        driver_module(driver),
        unfolding::table(&tests),
    );
    format!("#[path = \"drivers/{name}\"]\nmod {module} {{\n{items}{table}}}\n")
}
