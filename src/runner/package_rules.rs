//! The rules of a package: the tests that its reference's test programs list, and its case files.
//!
//! They never come from a student's build, in which a test may be missing.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::compile::{BRACKETS, Builder, CompileErrors, Owner, Tools};
use super::{RuleVerdict, execute};
use crate::course::package::cargo::Target;
use crate::course::package::{Package, RULES, is_hidden};
use crate::course::rust::{inlining, syntax};
use crate::course::{Exercise, Location, Rule, SOLUTIONS, with_paths_in};
use crate::{files, text};

const FORMAT: u32 = 1;

/// A stored format: a field may be added with a default, but none renamed or removed.
#[derive(Clone, Serialize, Deserialize)]
pub struct RuleList {
    format: u32,
    /// Those of one file are together, and visible ones come first.
    pub rules: Vec<ListedRule>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ListedRule {
    pub name: String,
    pub sentence: String,
    /// The root of its test crate, or its case file, relative to the package.
    pub file: String,
    /// Its function's path in that crate.
    pub function: String,
    /// The full name of each case. A case file has none.
    pub tests: Vec<String>,
    /// Where it is written, if that is known, relative to the package.
    pub place: Location,
}

impl ListedRule {
    pub fn blank(&self) -> RuleVerdict {
        RuleVerdict {
            hidden: is_hidden(&self.file),
            ..RuleVerdict::new(&self.name, &self.sentence, Vec::new())
        }
    }
}

impl RuleList {
    /// From the handout, or from the cache, or else by building the reference.
    pub fn of(tools: &Arc<Tools>, exercise: &Exercise) -> Result<RuleList> {
        let (course_files, name) = (&tools.course_files, &exercise.name);
        let package = &course_files.packages[name];
        let Some(reference) = course_files.reference.as_ref().map(|all| &all[name]) else {
            let json = package.files.get(RULES).map_or(&[][..], Vec::as_slice);
            return RuleList::read(json).with_context(|| {
                let folder = &package.folder;
                format!("{folder}/{RULES} is damaged, or for a newer patience. Run `patience update` with your handout")
            });
        };
        let versions = format!("{} {}", crate::BUILD, tools.toolchain.version);
        let parts = [&package.fingerprint(), reference, &versions, name];
        let file = tools.cache.join("rules").join(text::fingerprint(parts));
        if let Some(list) = files::read(&file).ok().and_then(|it| RuleList::read(&it)) {
            return Ok(list);
        }
        let list = RuleList::list(&Builder::new(tools, Owner::Course)?, exercise, reference)?;
        files::write_atomically(&file, list.to_json()?)?;
        Ok(list)
    }

    /// The file and the line of a rule in the reference.
    #[cfg(feature = "instructor")]
    pub fn place_of(&self, exercise: &Exercise, rule: &str) -> String {
        let place = self.rules.iter().find(|it| it.name == rule);
        let place = place.map_or(String::new(), |it| it.place.to_string());
        format!("{SOLUTIONS}/{}/{place}", exercise.name)
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    fn read(json: &[u8]) -> Option<RuleList> {
        let list = serde_json::from_slice::<RuleList>(json).ok();
        list.filter(|it| it.format == FORMAT && !it.rules.is_empty())
    }

    fn list(builder: &Builder, exercise: &Exercise, reference: &str) -> Result<RuleList> {
        let package = &builder.tools.course_files.packages[&exercise.name];
        let broken = |failed: &CompileErrors| {
            let errors = String::from_iter(failed.errors.iter().map(|it| it.text.as_str()));
            let errors = with_paths_in(SOLUTIONS, &text::excerpt(errors.trim_end(), 40));
            let name = &exercise.name;
            anyhow!(
                "the reference of {name} does not compile with its tests. Correct this:\n{errors}"
            )
        };
        let build = builder.build_package(exercise, reference)?;
        let build = build.map_err(|failed| broken(&failed))?;
        if let Some(failed) = &build.program_errors {
            return Err(broken(failed));
        }
        let mut rules = Vec::new();
        for target in package.test_targets() {
            let built = build.tests(target)?;
            match (built.errors, built.program) {
                (Some(failed), _) => return Err(broken(&failed)),
                (None, None) => bail!("{} could not be built. Try again.", target.path),
                (None, Some(it)) => rules.extend(group(package, target, execute::list_tests(&it)?)),
            }
        }
        for file in package.case_files() {
            package.case(file)?;
            let stem = file.rsplit_once('.').map_or("", |(stem, _)| stem);
            let name = stem.rsplit('/').next().unwrap_or(stem);
            rules.push(rule(name, file, None));
        }
        ensure!(
            rules.iter().any(|it| !is_hidden(&it.file)),
            "{} has no visible test. Give it a `#[test]` in tests/, or case files for its program.",
            package.folder
        );
        rules.sort_by_key(|it| is_hidden(&it.file));
        // No namesake keeps the bare name, or its weight could pass to a rule that is added later.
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

/// The test functions that can be seen in the source of a package, each with its file.
pub fn written_tests(package: &Package) -> Vec<(String, Rule)> {
    let own = package.unit_tests.values();
    let own = own.map(|source| (package.root.as_str(), source.as_str()));
    let in_file = |(path, source): (&str, &str)| {
        let rules = syntax::rules(path, source).unwrap_or_default();
        Vec::from_iter(rules.into_iter().map(|rule| (path.to_string(), rule)))
    };
    own.chain(package.test_sources())
        .flat_map(in_file)
        .collect()
}

/// The cases that a macro made of one function are one rule. Any other test is a rule of its own.
fn group(package: &Package, target: &Target, mut tests: Vec<String>) -> Vec<ListedRule> {
    let is_own = target.path == package.root;
    // The tests of a given module are of the instructor's code.
    let is_given = |test: &str| {
        let files = inlining::files_of(&format!("src/{}", test.split("::").next().unwrap_or("")));
        is_own && files.iter().any(|it| package.files.contains_key(it))
    };
    tests.retain(|test| !BRACKETS.contains(&test.as_str()) && !is_given(test));
    let mut written = written_tests(package);
    let is_root = |path: &str| package.test_targets().iter().any(|it| it.path == path);
    written.retain(|(path, _)| *path == target.path || !(is_own || is_root(path)));
    let mut rules: Vec<ListedRule> = Vec::new();
    for test in tests {
        let mut paths = test.match_indices("::").map(|(end, _)| &test[..end]);
        let find = |path: &str| {
            let is_it = |(_, it): &&(String, Rule)| {
                let may_have_cases = it
                    .attributes
                    .iter()
                    .any(|it| it == "rstest" || it == "test_case");
                (path == test || may_have_cases)
                    && (path == it.name || path.ends_with(&format!("::{}", it.name)))
            };
            written
                .iter()
                .filter(is_it)
                .max_by_key(|it| it.1.name.len())
        };
        let function = paths.find(|path| find(path).is_some()).unwrap_or(&test);
        let index = rules.iter().position(|it| it.function == function);
        let index = index.unwrap_or_else(|| {
            rules.push(rule(function, &target.path, find(function)));
            rules.len() - 1
        });
        rules[index].tests.push(test);
    }
    rules.sort_by_key(|it| {
        (
            it.place.path != it.file,
            it.place.path.clone(),
            it.place.line,
        )
    });
    rules
}

fn rule(function: &str, file: &str, written: Option<&(String, Rule)>) -> ListedRule {
    let in_words = || syntax::in_words(function);
    ListedRule {
        name: function.into(),
        sentence: written.map_or_else(in_words, |(_, it)| it.sentence.clone()),
        file: file.into(),
        function: function.into(),
        tests: Vec::new(),
        place: Location {
            path: written.map_or(file, |(path, _)| path).into(),
            line: written.map_or(1, |(_, it)| it.line),
        },
    }
}
