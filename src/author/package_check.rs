//! What `add` and `verify` say of an exercise that is a package.

use std::collections::BTreeSet;
use std::iter::chain;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::listing::{listing, refuse_any};
use super::needs::Needs;
use super::stub_check;
use crate::course::package::{has_hidden_name, is_hidden, manifest};
use crate::course::{CourseFiles, Exercise, SOLUTIONS, Tree, Work, with_paths_in};
use crate::runner::ExerciseVerdict;
use crate::runner::compile::{Builder, Crate, Owner, Plan, Tools};
use crate::runner::package_rules::{RuleList, examples};
use crate::source::module_files::{self, ModuleFile};
use crate::source::outline::Outline;
use crate::source::{comments, syntax};
use crate::text;

/// Refuses case files that would count for nothing, and hidden tests that visible ones need.
pub fn refuse_misplaced_tests(course_files: &CourseFiles, exercise: &Exercise) -> Result<()> {
    let package = &course_files.packages[&exercise.name];
    let (folder, all) = (&package.folder, Vec::from_iter(package.files.keys()));
    for test in manifest::list(&package.manifest, "test") {
        let root = manifest::test_root(test);
        let name = test.get("name").and_then(|it| it.as_str());
        ensure!(
            is_hidden(&root) || !name.is_some_and(has_hidden_name),
            "{folder}/{root} is a hidden test by its name in Cargo.toml, but not by its own. Move it to tests/hidden.rs."
        );
    }
    let visible = Needs::of(course_files, exercise).visible;
    for path in &all {
        ensure!(
            !package.is_hidden(path) || path.ends_with(".rs") || !visible.names(path, &all),
            "{folder}/{path} is hidden by its name, but code that students get names it. Rename it, or list it in `hand_out`."
        );
    }
    let tests = package.test_sources();
    let tests = Tree::from_iter(tests.map(|(path, source)| (path.into(), source.into())));
    for root in tests.keys().filter(|it| !is_hidden(it)) {
        for ModuleFile { path, .. } in module_files::of_crate(&tests, root) {
            ensure!(
                !is_hidden(path),
                "{folder}/{path} is hidden, but it is a module of {root}, which students get. Move it to tests/hidden.rs."
            );
        }
    }
    let advice = match package.has_program {
        true => "A case needs its output in NAME.out, or its exit status in NAME.status",
        false => "Cases are for a program, and the crate has none",
    };
    let what = format!("These files make no rule. {advice}. Mend or remove them:");
    let stray = package.stray_case_files().into_iter();
    refuse_any(&what, stray.map(|path| format!("{folder}/{path}")))
}

/// Refuses hidden tests that need something of which students are told nothing, such as a `derive`. The stub may lack
/// what the visible tests, its comments or its lesson ask for.
pub fn refuse_untold_needs(tools: &Arc<Tools>, exercise: &Exercise) -> Result<()> {
    let course_files = &tools.course_files;
    let rules = RuleList::of(tools, exercise)?.rules;
    let mut roots = BTreeSet::from_iter(rules.iter().map(|it| it.root()));
    roots.retain(|it| course_files.packages[&exercise.name].is_test_code(it));
    if !roots.iter().any(|it| is_hidden(it)) {
        return Ok(());
    }
    let plan = Plan {
        roots: roots.into_iter().map(String::from).collect(),
        ..Plan::default()
    };
    let builder = Builder::new(tools, Owner::Course)?;
    let build = builder.build_package(exercise, &Work::new(), &plan)?;
    let (mut told, mut in_hidden) = (String::new(), Vec::new());
    for (root, failure) in &build.errors {
        // If the stub's own code does not compile, the compiler never looks at the tests.
        match failure.failed_crate {
            Crate::Tests if is_hidden(root) => in_hidden.extend(&failure.errors),
            Crate::Tests => told.extend(failure.errors.iter().map(|it| it.text.as_str())),
            _ => {}
        }
    }
    told.extend(course_files.course.lesson(exercise)?);
    let mut declared = BTreeSet::new();
    for (_, stub) in exercise.files_in(&course_files.stubs) {
        let outline = Outline::of(stub);
        told.extend(comments::of(&outline).iter().flat_map(|it| [it.text, "\n"]));
        declared.extend(outline.items.into_iter().map(|it| it.name));
    }
    let in_lower_case = told.to_lowercase();
    let is_mentioned =
        |name: &&str| text::after_word(&in_lower_case, &name.to_lowercase()).count() > 0;
    let is_told = |message: &str| {
        let quoted = message.split('`').skip(1).step_by(2);
        let names = quoted.filter_map(|it| {
            it.rsplit(|c| !text::is_in_word(c))
                .find(|it| !it.is_empty())
        });
        let new = Vec::from_iter(names.filter(|it| !declared.contains(*it)));
        told.contains(message) || (!new.is_empty() && new.iter().all(is_mentioned))
    };
    if let Some(error) = in_hidden.iter().find(|it| !is_told(&it.message)) {
        bail!(
            "A hidden test of {} needs something that the stub lacks, so right work would lose it. Put \
             that into the stub, or name it in a comment there.\n{}",
            exercise.name,
            with_paths_in(SOLUTIONS, text::excerpt(&error.text, 8).trim_end())
        );
    }
    Ok(())
}

/// Notes for the author on what looks like a test but earns no points, and on the rules that pass without work.
/// `on_stub` is the verdict on the untouched stub.
pub fn notes(
    tools: &Arc<Tools>,
    exercise: &Exercise,
    on_stub: &ExerciseVerdict,
) -> Result<Vec<String>> {
    let course_files = &tools.course_files;
    let package = &course_files.packages[&exercise.name];
    let reference = course_files.need_reference("this")?;
    let (rules, folder) = (RuleList::of(tools, exercise)?.rules, &package.folder);
    let is_chosen = |name: &str| exercise.tests.iter().all(|word| name.contains(word));

    let passing = on_stub.rules.iter().filter(|rule| rule.passed());
    let passing = passing.filter_map(|it| Some(format!("{}: {}", it.place.as_ref()?, it.name)));
    let what = "The stub passes these rules. It earns nothing untouched, but any change to its code earns them:";
    let mut notes = Vec::from_iter(listing(what, passing));

    let (mut unbuilt, mut inside) = (Vec::new(), Vec::new());
    let mut code = package.text_with(exercise, reference);
    code.retain(|path, source| path.ends_with(".rs") && source.contains("test"));
    for (path, source) in &code {
        for test in syntax::rules(path, source).unwrap_or_default() {
            let is_rule = rules.iter().any(|it| {
                it.function.ends_with(&test.name) && is_hidden(&it.file) == is_hidden(path)
            });
            let place = format!("{folder}/{path}:{}: {}", test.line, test.name);
            match package.is_test_code(path) {
                _ if is_rule || !is_chosen(&test.name) => {}
                true => unbuilt.push(place),
                false => inside.push(place),
            }
        }
    }
    let what = "These tests are left out, as `cargo test` does not build them. One behind a feature counts once that is in `default`:";
    notes.extend(listing(what, unbuilt));
    let what =
        "These tests are left out, as they are in a given file, or the stub does not have them:";
    notes.extend(listing(what, inside));

    let given = examples(course_files, exercise, &course_files.stubs);
    let finished = examples(course_files, exercise, reference);
    let is_rule = |example| rules.iter().any(|rule| rule.is_of(example));
    let counts = |code: &str| given.iter().any(|it| it.code == code && is_rule(it));
    let left_out = chain(&given, &finished).filter(|it| !counts(&it.code) && is_chosen(&it.name));
    let places = left_out.map(|it| format!("{folder}/{}:{}", it.path, it.line));
    let what = "These examples in the docs are left out. One counts if the stub and the reference both have it, and `cargo test` runs it:";
    notes.extend(listing(what, BTreeSet::from_iter(places)));

    notes.extend(stub_check::notes(course_files, &[exercise]));
    Ok(notes)
}
