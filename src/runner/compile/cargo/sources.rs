//! The files of a package as they are built: the student's, with the course's laid over them.

use std::collections::BTreeSet;

use super::plan::{NO_TESTS, Plan};
use crate::course::package::{Package, manifest};
use crate::course::{BinaryTree, CourseFiles, EXERCISES, Exercise, Tree, Work, completed};
use crate::runner::compile::cargo_message::Target;
use crate::runner::compile::diagnostics::Diagnostic;
use crate::runner::compile::isolation::{self, BROKEN};
use crate::source::examples::Example;
use crate::source::module_files;
use crate::source::unit_tests::{self, GIVEN_FILE_SIGN, with_last_line};

/// The name under which the probe is among a package's dependencies.
pub const PROBE_NAME: &str = "patience_probe";
/// The root of the crate that most examples share.
const EXAMPLES: &str = "patience_examples.rs";
/// The source that stands in for a file of code. It compiles as a library, a program or a test.
const EMPTY: &str = "#![allow(warnings)]\nfn main() {}\n";

/// The files of one build of a package. Paths are relative to the package.
pub struct Sources {
    pub files: BinaryTree,
    /// The student's files as they wrote them.
    pub own: Tree,
    added_tests: Vec<Target>,
    /// The package's folder in the course, with its last `/`.
    folder: String,
    keeps_own_tests: bool,
}

impl Sources {
    pub fn new(
        course_files: &CourseFiles,
        exercise: &Exercise,
        work: &Work,
        plan: &Plan,
        targets: &[Target],
    ) -> Sources {
        let package = &course_files.packages[&exercise.name];
        let work = completed(work, &exercise.part_of(&course_files.stubs));
        let mut text = package.text_with(exercise, &work);
        let mut own = text.clone();
        own.retain(|path, _| !package.files.contains_key(path));
        // The probe's name is replaced in the student's files, as code that could call the probe could report for the
        // tests.
        for path in own.keys() {
            text.entry(path.clone())
                .and_modify(|source| *source = source.replace(PROBE_NAME, "patience_own_probe"));
        }
        let stub = package.text_with(exercise, &course_files.stubs);
        let mut roots = manifest::roots(&package.manifest, text.keys());
        for root in roots
            .iter()
            .filter(|it| !plan.keeps_own_tests && plan.roots.contains(it))
        {
            let is_own = |path: &str| !package.files.contains_key(path);
            let [tests, own_tests] =
                [&stub, &text].map(|tree| unit_tests::extract(tree, root, is_own));
            unit_tests::insert(&mut text, root, &tests);
            // What only the student's own tests use is now unused, which `deny(warnings)` would refuse.
            let is_lost = |(module, own): (_, &unit_tests::ModuleTests)| {
                tests.get(module).is_none_or(|given| given.text != own.text)
            };
            if own_tests.iter().any(is_lost)
                && let Some(source) = text.get_mut(root).filter(|it| it.contains("deny(warnings"))
            {
                source.insert_str(0, "#![cfg_attr(test, allow(unused))]");
            }
        }
        let mut added_tests = vec![no_tests()];
        text.insert(NO_TESTS.into(), EMPTY.into());
        let library = targets.iter().find(|it| it.is_library());
        for example in &plan.examples {
            added_tests.extend(add_example(&mut text, example, library));
        }
        roots.extend(plan.roots.iter().filter(|it| *it != NO_TESTS).cloned());
        for root in BTreeSet::from_iter(roots) {
            if let Some(source) = text.remove(&root) {
                text.insert(root, with_last_line(source, &probe_line()));
            }
        }
        let mut files = package.files.clone();
        files.extend(text.into_iter().map(|(path, text)| (path, text.into())));
        Sources {
            files,
            own,
            added_tests,
            folder: exercise.crate_in(EXERCISES) + "/",
            keeps_own_tests: plan.keeps_own_tests,
        }
    }

    /// The crates of tests that the package's manifest does not have.
    pub fn added_tests(&self) -> &[Target] {
        &self.added_tests
    }

    /// The path and the text of each file of tests.
    pub fn test_code(&self, package: &Package) -> impl Iterator<Item = (&str, &str)> {
        let files = self
            .files
            .iter()
            .filter(|(path, _)| path.contains(GIVEN_FILE_SIGN) || package.is_test_code(path));
        files.filter_map(|(path, bytes)| Some((path.as_str(), str::from_utf8(bytes).ok()?)))
    }

    /// Takes the test code that `errors` are in out of `target`. Returns whether that may have helped.
    pub fn isolate(&mut self, target: &Target, errors: &[Diagnostic]) -> bool {
        let text = self.files.iter().filter_map(|(path, bytes)| {
            Some((path.clone(), str::from_utf8(bytes).ok()?.into()))
                .filter(|_| path.ends_with(".rs") || path.contains(GIVEN_FILE_SIGN))
        });
        let mut text: Tree = text.collect();
        let modules = module_files::of_crate(&text, &target.root);
        let is_test = |file: &&module_files::ModuleFile| file.is_for_tests || target.is("test");
        let tests = Vec::from_iter(modules.iter().filter(is_test).map(|it| it.path.to_string()));
        let paths = Vec::from_iter(modules.iter().map(|it| it.path.to_string()));
        text.retain(|path, _| {
            paths.iter().any(|module| {
                path == module || path.starts_with(&format!("{module}{GIVEN_FILE_SIGN}tests"))
            })
        });
        let spans = errors.iter().flat_map(|error| &error.spans);
        let spans =
            spans.filter_map(|(path, bytes)| Some((path.strip_prefix(&self.folder)?, bytes)));
        let is_test =
            |path: &str| path.contains(GIVEN_FILE_SIGN) || tests.iter().any(|it| it == path);
        let is_one_test = target.root.contains(GIVEN_FILE_SIGN);
        let has_helped =
            !self.keeps_own_tests && !is_one_test && isolation::isolate(&mut text, spans, is_test);
        if has_helped {
            self.files
                .extend(text.into_iter().map(|(path, text)| (path, text.into())));
        }
        has_helped
    }

    /// Replaces the program at `root` with one that fails any test. Returns `false` if that was done before.
    pub fn replace_program(&mut self, root: &str) -> bool {
        let failing = format!(
            "#![allow(warnings)]\nfn main() {{ unimplemented!({BROKEN:?}) }}\n{}",
            probe_line()
        );
        self.files.insert(root.into(), failing.clone().into()) != Some(failing.into())
    }
}

/// The line that adds the two tests of `probe/bracket.rs` to a crate.
fn probe_line() -> String {
    format!("{PROBE_NAME}::brackets! {{}}")
}

/// The crate whose root is [`NO_TESTS`].
pub fn no_tests() -> Target {
    test_at(NO_TESTS, "patience_no_tests")
}

fn test_at(root: &str, name: &str) -> Target {
    Target {
        name: name.into(),
        kind: vec!["test".into()],
        root: root.into(),
        ..Target::default()
    }
}

/// The root of the crate that an example is built in, and the name of its test there.
pub fn crate_and_test_of(example: &Example) -> (String, String) {
    match example.needs_own_crate() {
        true => (file_of(example), "example".into()),
        false => (EXAMPLES.into(), format!("doc_{}::example", example.name)),
    }
}

fn file_of(example: &Example) -> String {
    format!("{}{GIVEN_FILE_SIGN}example {})", example.path, example.name)
}

/// Adds the files of `example` to `text`. Returns the example's crate, if that is a new one.
fn add_example(text: &mut Tree, example: &Example, library: Option<&Target>) -> Option<Target> {
    let ((root, _), file) = (crate_and_test_of(example), file_of(example));
    let is_new = !text.contains_key(&root);
    text.insert(file.clone(), example.source());
    let source = text
        .entry(root.clone())
        .or_insert("#![allow(warnings)]\n".into());
    if root != file {
        *source += &format!("#[path = {file:?}] mod doc_{};\n", example.name);
    }
    // The 2015 edition needs an `extern crate` line for the library.
    let import = library.map(|it| format!("extern crate {};\n", it.name.replace('-', "_")));
    source.extend(import.filter(|it| !source.contains(it.trim_end())));
    is_new.then(|| Target {
        edition: example.edition().map(String::from),
        ..test_at(&root, &format!("patience_example_{}", example.name))
    })
}

/// The files of the stub and of the reference, with no code in them.
pub fn empty_work(course_files: &CourseFiles, exercise: &Exercise) -> Work {
    let all = course_files.reference.iter().chain([&course_files.stubs]);
    let files = all.flat_map(|work| exercise.part_of(work));
    let empty = |(key, text): (String, _)| match key.contains('.') && !key.ends_with(".rs") {
        true => (key, text),
        false => (key, EMPTY.into()),
    };
    files.map(empty).collect()
}

/// The package with no code of its own but the build script, and without the tests' data.
pub fn empty_package(course_files: &CourseFiles, exercise: &Exercise) -> BinaryTree {
    let package = &course_files.packages[&exercise.name];
    let mut files = package.files.clone();
    let stub = exercise
        .files_in(&course_files.stubs)
        .map(|(file, text)| (format!("src/{file}"), text.into()));
    files.extend(stub);
    let reference = course_files
        .reference
        .iter()
        .flat_map(|it| exercise.files_in(it));
    files.extend(
        reference
            .filter(|(file, _)| file.ends_with(".rs"))
            .map(|(file, _)| (format!("src/{file}"), Vec::new())),
    );
    files.retain(|path, _| path.ends_with(".rs") || !path.starts_with("tests/"));
    for (path, content) in &mut files {
        let is_own = ["src/", "benches/", "examples/"]
            .iter()
            .any(|it| path.starts_with(it));
        if path.ends_with(".rs") && (is_own || package.is_test_code(path)) {
            *content = EMPTY.into();
        }
    }
    files
}
