//! The course's tests, and the rules in them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail, ensure};

use super::layout::read_folder;
use super::{BinaryTree, Course, Tree, package};
use crate::files;
use crate::source::modules::is_used_on;
use crate::source::syntax::{self, Rule};

/// The root of the test crate for a student's code.
pub const TEST_ROOT: &str = "tests/exercises.rs";
/// The file that lists the modules of the visible tests.
#[cfg(feature = "instructor")]
pub const VISIBLE_MODULES: &str = "tests/visible/mod.rs";
const FOLDERS: [&str; 2] = ["tests/visible", "tests/hidden"];

/// The tests of the exercises that are not packages.
#[derive(Clone)]
pub struct Suite {
    /// The source files and the snapshots, by their paths in the course.
    pub files: Tree,
    /// The files beside the tests that are neither code nor snapshots.
    pub data: BinaryTree,
    /// The text of each bug hunt's file in `tests/bugs`, by the exercise's name. A hunt has no other tests.
    pub bugs: BTreeMap<String, String>,
    /// The rules in each test file. A file is parsed on first use, as checking one exercise needs only its own rules.
    rules: BTreeMap<TestFile, OnceLock<Result<Vec<Rule>, String>>>,
}

/// The visible or the hidden tests of one exercise.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TestFile {
    pub exercise: String,
    pub hidden: bool,
}

impl TestFile {
    pub fn folder(&self) -> &'static str {
        if self.hidden { "hidden" } else { "visible" }
    }

    pub fn path(&self) -> String {
        format!("tests/{}/{}.rs", self.folder(), self.exercise)
    }

    /// Its module in the test crate. The full names of its tests start with this.
    pub fn module(&self) -> String {
        format!("{}::{}", self.folder(), self.exercise)
    }
}

impl Suite {
    pub(super) fn load(course: &Course) -> Result<Suite> {
        let root = files::read_text(&course.root.join(TEST_ROOT))?;
        let mut files = Tree::from([(TEST_ROOT.to_string(), root)]);
        let mut data = BinaryTree::new();
        for folder in FOLDERS.iter().filter(|it| course.root.join(it).is_dir()) {
            files.extend(read_folder(&course.root, folder)?);
            let is_data = |path: &str| {
                let is_dotted = path.split('/').any(|name| name.starts_with('.'));
                !path.ends_with(".rs") && !path.ends_with(".snap") && !is_dotted
            };
            let found = package::read_files(&course.root.join(folder), is_data)?.into_iter();
            data.extend(found.map(|(path, bytes)| (format!("{folder}/{path}"), bytes)));
        }
        files.retain(|path, _| !data.contains_key(path));
        let (mut rules, mut bugs) = (BTreeMap::new(), BTreeMap::new());
        for exercise in course.modules() {
            let bugs_path = course.root.join(exercise.bugs_path());
            if exercise.stands_alone() && bugs_path.exists() {
                bugs.insert(exercise.name.clone(), files::read_text(&bugs_path)?);
                continue;
            }
            for hidden in [false, true] {
                let exercise = exercise.name.clone();
                let file = TestFile { exercise, hidden };
                if files.contains_key(&file.path()) {
                    rules.insert(file, OnceLock::new());
                } else if !hidden {
                    let path = course.root.join(file.path()).display().to_string();
                    bail!("{path} is missing. Every exercise needs its tests there.");
                }
            }
        }
        Ok(Suite {
            files,
            data,
            bugs,
            rules,
        })
    }

    pub fn all_test_files(&self) -> impl Iterator<Item = &TestFile> {
        self.rules.keys()
    }

    /// The test files of an exercise: the visible one, and the hidden one if it is wanted and there.
    pub fn test_files(&self, exercise: &str, with_hidden: bool) -> Vec<TestFile> {
        let wanted = |file: &&TestFile| file.exercise == exercise && (with_hidden || !file.hidden);
        self.all_test_files().filter(wanted).cloned().collect()
    }

    /// The rules in one of [`Suite::test_files`], in the file's order.
    pub fn rules(&self, file: &TestFile) -> Result<&[Rule]> {
        let path = file.path();
        let parse = || rules_in(&path, &self.files[&path]).map_err(|error| error.to_string());
        let rules = self.rules[file].get_or_init(parse);
        rules.as_deref().map_err(|message| anyhow!("{message}"))
    }

    /// The files that `tests` need: themselves, the shared modules that they use, the snapshots and
    /// data beside them, and for each folder a `mod.rs` that lists just those modules.
    pub fn files_for(&self, tests: &[TestFile]) -> Tree {
        let mut modules: BTreeSet<String> = tests.iter().map(TestFile::path).collect();
        let mut unread: Vec<String> = modules.iter().cloned().collect();
        let mut unused = Vec::from_iter(self.shared_modules());
        while let Some(user) = unread.pop() {
            let is_used = |module| self.files[&user].lines().any(|it| is_used_on(it, module));
            for (path, _) in unused.extract_if(.., |(_, name)| is_used(*name)) {
                modules.insert(path.clone());
                unread.push(path.clone());
            }
        }
        let is_hidden = |path: &String| path.starts_with("tests/hidden/");
        let is_needed = |path: &String| match module_of(path) {
            Some(_) => modules.contains(path),
            None => !is_hidden(path) || modules.iter().any(is_hidden),
        };
        let mut tree = self.files.clone();
        tree.retain(|path, _| is_needed(path));
        for folder in FOLDERS {
            tree.insert(format!("{folder}/mod.rs"), String::new());
        }
        for (folder, name) in modules.iter().filter_map(|path| module_of(path)) {
            let list = tree.entry(format!("tests/{folder}/mod.rs")).or_default();
            list.push_str(&format!("pub mod {name};\n"));
        }
        tree
    }

    /// What all the tests of `exercise` need, without the snapshots that only other tests name.
    #[cfg(feature = "instructor")]
    pub fn files_of(&self, exercise: &str) -> Tree {
        let own = self.files_for(&self.test_files(exercise, true));
        let is_for_others = |path: &str| {
            let name = files::last_part(path).strip_suffix(".snap");
            let is_named_in = |tree: &Tree| {
                let mut code = tree.iter().filter(|(path, _)| path.ends_with(".rs"));
                name.is_some_and(|name| code.any(|(_, source)| source.contains(name)))
            };
            !is_named_in(&own) && is_named_in(&self.files)
        };
        let mut files = own.clone();
        files.retain(|path, _| !is_for_others(path));
        files
    }

    /// The data that `tests` may read.
    pub fn data_for(&self, tests: &[TestFile]) -> BinaryTree {
        let mut data = self.data.clone();
        data.retain(|path, _| !path.starts_with(FOLDERS[1]) || tests.iter().any(|it| it.hidden));
        data
    }

    /// The path and the name of each module that holds no exercise's tests.
    fn shared_modules(&self) -> impl Iterator<Item = (&String, &str)> {
        let exercises = BTreeSet::from_iter(self.all_test_files().map(|it| &*it.exercise));
        self.files.keys().filter_map(move |path| {
            let (_, name) = module_of(path)?;
            (name != "mod" && !exercises.contains(name)).then_some((path, name))
        })
    }
}

/// `tests/visible/dice.rs` as `("visible", "dice")`.
fn module_of(path: &str) -> Option<(&str, &str)> {
    let inside = path.strip_prefix("tests/")?.strip_suffix(".rs")?;
    let (folder, name) = inside.split_once('/')?;
    (!name.contains('/')).then_some((folder, name))
}

fn rules_in(path: &str, source: &str) -> Result<Vec<Rule>> {
    let rules = syntax::rules(path, source)?;
    ensure!(
        !rules.is_empty(),
        "{path} has no test. Add a `#[test]` or `#[rstest]` function."
    );
    Ok(rules)
}
