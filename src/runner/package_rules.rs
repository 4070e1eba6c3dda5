//! The rules of a package: the tests that its reference's test programs list, and its case files.
//!
//! They never come from a student's build, in which a test may be missing.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::compile::{Builder, NO_TESTS, Owner, Plan, Tools, crate_and_test_of};
use super::{RuleVerdict, execute};
use crate::course::package::{RULES, STUB_FOLDER, is_hidden, manifest};
use crate::course::{CourseFiles, Exercise, Location, Rule, SOLUTIONS, Work, with_paths_in};
use crate::source::examples::{self, Example};
use crate::source::{module_files, syntax, unit_tests};
use crate::{files, text};

const FORMAT: u32 = 1;

/// All the rules of a package. This is a stored format: a field may be added with a default, but none may be renamed or
/// removed.
#[derive(Clone, Serialize, Deserialize)]
pub struct RuleList {
    format: u32,
    /// The rules of one file are together, and visible ones come first.
    pub rules: Vec<ListedRule>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ListedRule {
    pub name: String,
    pub sentence: String,
    /// The root of its test crate, or its case file, relative to the package.
    pub file: String,
    /// The path of the test function in that crate.
    pub function: String,
    /// The full name of each case. A case file has none.
    pub tests: Vec<String>,
    /// Where the rule is written, relative to the package. If that is not known, it is the first line of `file`.
    pub place: Location,
    /// Whether the rule is an example in the docs that passes by not compiling.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub must_not_compile: bool,
}

/// The error for a package that has no visible rule.
#[derive(Debug)]
pub struct NoRules(String);

impl std::fmt::Display for NoRules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl ListedRule {
    /// The root of the crate of tests that this rule needs. A case file needs only the program, so it gives
    /// [`NO_TESTS`].
    pub fn root(&self) -> &str {
        if self.tests.is_empty() {
            NO_TESTS
        } else {
            &self.file
        }
    }

    /// Whether this rule is the one that tests `example`.
    pub fn is_of(&self, example: &Example) -> bool {
        crate_and_test_of(example) == (self.file.clone(), self.function.clone())
    }

    /// This rule's verdict before it has run, with no cases.
    pub fn blank(&self, exercise: &Exercise) -> RuleVerdict {
        let path = format!("{}/{}", exercise.crate_in(SOLUTIONS), self.place.path);
        RuleVerdict {
            place: Some(Location { path, ..self.place }),
            hidden: is_hidden(&self.file),
            ..RuleVerdict::new(&self.name, &self.sentence, Vec::new())
        }
    }
}

impl RuleList {
    /// The rules of `exercise`. A handout has them in a file. In a course with a reference, they come from the cache,
    /// or else from building the reference.
    pub fn of(tools: &Arc<Tools>, exercise: &Exercise) -> Result<RuleList> {
        let (course_files, name) = (&tools.course_files, &exercise.name);
        let package = &course_files.packages[name];
        let Some(reference) = course_files
            .reference
            .as_ref()
            .map(|all| exercise.part_of(all))
        else {
            let json = package.files.get(RULES).map_or(&[][..], Vec::as_slice);
            return RuleList::read(json).with_context(|| {
                let folder = &package.folder;
                format!("{folder}/{RULES} is damaged, or for a newer patience. Run `patience update` with your handout")
            });
        };
        let versions = format!("{} {}", crate::BUILD, tools.toolchain.version);
        let settings = format!("{versions} {} {:?}", package.fingerprint(), exercise.tests);
        let stub = exercise.part_of(&course_files.stubs);
        let parts = reference
            .iter()
            .chain(&stub)
            .flat_map(|(key, text)| [key, text])
            .chain([&settings]);
        let file = tools.cache.join("rules").join(text::fingerprint(parts));
        if let Some(list) = files::read(&file)
            .ok()
            .and_then(|json| RuleList::read(&json))
        {
            return Ok(list);
        }
        let list =
            RuleList::from_reference(&Builder::new(tools, Owner::Course)?, exercise, &reference)?;
        files::write_atomically(&file, list.to_json()?)?;
        Ok(list)
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    fn read(json: &[u8]) -> Option<RuleList> {
        let list = serde_json::from_slice::<RuleList>(json).ok();
        list.filter(|list| list.format == FORMAT && !list.rules.is_empty())
    }

    /// Builds the reference with all its tests, and makes rules of the tests, the examples and the case files.
    fn from_reference(
        builder: &Builder,
        exercise: &Exercise,
        reference: &Work,
    ) -> Result<RuleList> {
        let course_files = &builder.tools.course_files;
        let (package, targets) = (
            &course_files.packages[&exercise.name],
            builder.targets(exercise)?,
        );
        let mut plan = Plan {
            roots: targets.iter().map(|it| it.root.clone()).collect(),
            ..Plan::default()
        };
        if targets.iter().any(|it| it.doctest) {
            // An example that only the stub has is not known to work.
            let mut finished = examples(course_files, exercise, reference);
            if !finished.is_empty()
                && let Some(listed) = builder.list_doc_tests(exercise, reference)?
            {
                finished.retain(|example| {
                    !example.path.ends_with(".rs") || is_listed(example, &listed)
                });
            }
            plan.examples = examples(course_files, exercise, &course_files.stubs);
            plan.examples
                .retain(|example| finished.iter().any(|known| known.code == example.code));
        }
        let (must_fail, others): (Vec<_>, Vec<_>) =
            plan.examples.iter().partition(|it| it.has("compile_fail"));
        plan.roots.extend(
            others
                .iter()
                .map(|example| crate_and_test_of(example).0)
                .chain([NO_TESTS.into()]),
        );
        let build = builder.build_package(exercise, reference, &plan)?;
        let mut errors = Vec::new();
        for error in build.all_errors().map(|it| it.text.as_str()) {
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
        if !errors.is_empty() {
            let errors = with_paths_in(SOLUTIONS, &text::excerpt(errors.concat().trim_end(), 40));
            let given_tests = Regex::new(r"/src/(\S+) \(given tests\)").expect("it is valid");
            let top = if package.has_written_stub {
                STUB_FOLDER
            } else {
                "src"
            };
            let errors = given_tests.replace_all(&errors, format!("/{top}/$1"));
            bail!(
                "the reference of {} does not compile with its tests. Correct this:\n{errors}",
                exercise.name
            );
        }
        let mut rules = Vec::new();
        for root in targets.iter().map(|it| &it.root) {
            let program = build
                .tests(root)?
                .with_context(|| format!("cargo did not build {root}"))?;
            let written = written_tests(course_files, exercise, root);
            rules.extend(group(&written, root, execute::list_tests(&program)?));
        }
        let mut examples = Vec::from_iter(others.into_iter().chain(must_fail).map(rule_of_example));
        examples.sort_by_key(|it| it.file.clone());
        rules.extend(examples);
        for file in package.case_files() {
            package.case(file)?;
            let stem = file.rsplit_once('.').map_or("", |(stem, _)| stem);
            let name = files::last_part(stem);
            rules.push(new_rule(name, file, None));
        }
        if let Some(word) = &exercise.tests {
            for rule in &mut rules {
                let is_chosen = rule.name.contains(word);
                rule.tests.retain(|test| is_chosen || test.contains(word));
            }
            rules.retain(|rule| rule.name.contains(word) || !rule.tests.is_empty());
        }
        if rules.iter().all(|it| is_hidden(&it.file)) {
            let folder = &package.folder;
            return Err(anyhow!(NoRules(match &exercise.tests {
                Some(word) => format!(
                    "no visible test of {folder} has `{word}` in its name. Choose another word."
                ),
                None => format!(
                    "{folder} has no visible test. Give it a `#[test]` in tests/, or case files for its program."
                ),
            })));
        }
        rules.sort_by_key(|it| is_hidden(&it.file));
        // Rules that share a name all get their file in front of it. If one kept the bare name, its weight could pass
        // to a rule that is added later.
        let names = Vec::from_iter(rules.iter().map(|it| it.name.clone()));
        for rule in &mut rules {
            if names.iter().filter(|it| **it == rule.name).count() > 1 {
                let file = rule.file.trim_start_matches("tests/");
                let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
                rule.name = format!("{stem}::{}", rule.name);
            }
        }
        Ok(RuleList {
            format: FORMAT,
            rules,
        })
    }
}

/// The examples in the docs of the package's library, with the files of `work` in it.
pub fn examples(course_files: &CourseFiles, exercise: &Exercise, work: &Work) -> Vec<Example> {
    let package = &course_files.packages[&exercise.name];
    examples::in_docs(
        &package.text_with(exercise, work),
        &manifest::library_root(&package.manifest),
    )
}

/// Whether rustdoc has `listed` the example. It writes lines such as `src/lib.rs - Stack::pop (line 12): test`.
fn is_listed(example: &Example, listed: &str) -> bool {
    let (start, end) = (
        format!("{} - ", example.path),
        format!("(line {})", example.line),
    );
    listed
        .lines()
        .any(|line| line.replace('\\', "/").starts_with(&start) && line.contains(&end))
}

fn rule_of_example(example: &Example) -> ListedRule {
    let ((root, test), name) = (crate_and_test_of(example), &example.name);
    ListedRule {
        name: format!("doc::{name}"),
        sentence: format!("An example in the docs of {} holds.", example.path),
        file: root,
        tests: vec![test.clone()],
        function: test,
        place: Location {
            path: example.path.clone(),
            line: example.line,
        },
        must_not_compile: example.has("compile_fail"),
    }
}

/// The test functions that can be seen in the source of the stub's crate at `root`, each with its file.
fn written_tests(
    course_files: &CourseFiles,
    exercise: &Exercise,
    root: &str,
) -> Vec<(String, Rule)> {
    let package = &course_files.packages[&exercise.name];
    let stub = package.text_with(exercise, &course_files.stubs);
    // The rest of a stub need not be valid Rust.
    let inside = unit_tests::extract(&stub, root, |path| !package.is_test_code(path));
    let inside = inside
        .iter()
        .map(|(modules, tests)| (modules.clone(), tests.file.as_str(), tests.text.as_str()));
    let files = module_files::of_crate(&stub, root);
    let files = files.iter().filter(|it| package.is_test_code(it.path));
    let in_file = |(modules, path, source): (Vec<String>, &str, &str)| {
        let rules = syntax::rules(path, source).unwrap_or_default().into_iter();
        let prefix = String::from_iter(modules.iter().map(|module| format!("{module}::")));
        Vec::from_iter(rules.map(|rule| {
            (
                path.into(),
                Rule {
                    name: format!("{prefix}{}", rule.name),
                    ..rule
                },
            )
        }))
    };
    inside
        .chain(files.map(|file| (file.modules.clone(), file.path, file.outline.source)))
        .flat_map(in_file)
        .collect()
}

/// Groups the `tests` of the crate at `root` into rules. The cases that a macro made of one function are one rule. Any
/// other test is a rule of its own.
fn group(written: &[(String, Rule)], root: &str, tests: Vec<String>) -> Vec<ListedRule> {
    let mut rules: Vec<ListedRule> = Vec::new();
    for test in tests {
        let mut paths = test.match_indices("::").map(|(end, _)| &test[..end]);
        let find = |path: &str| {
            let may_have_cases = |rule: &Rule| {
                rule.attributes
                    .iter()
                    .any(|name| name == "rstest" || name == "test_case")
            };
            written
                .iter()
                .find(|(_, rule)| rule.name == path && (path == test || may_have_cases(rule)))
        };
        let function = paths.find(|path| find(path).is_some()).unwrap_or(&test);
        let index = rules.iter().position(|it| it.function == function);
        let index = index.unwrap_or_else(|| {
            rules.push(new_rule(function, root, find(function)));
            rules.len() - 1
        });
        rules[index].tests.push(test);
    }
    rules.sort_by_key(|ListedRule { place, file, .. }| {
        (place.path != *file, place.path.clone(), place.line)
    });
    rules
}

/// A rule with no tests yet. `written` is its file and its function, if they were found in the source.
fn new_rule(function: &str, file: &str, written: Option<&(String, Rule)>) -> ListedRule {
    let in_words = || syntax::in_words(function);
    ListedRule {
        name: function.into(),
        sentence: written.map_or_else(in_words, |(_, rule)| rule.sentence.clone()),
        file: file.into(),
        function: function.into(),
        tests: Vec::new(),
        place: Location {
            path: written.map_or(file, |(path, _)| path).into(),
            line: written.map_or(1, |(_, rule)| rule.line),
        },
        must_not_compile: false,
    }
}
