//! What `add` and `verify` say of an exercise that is a package.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::listing::listing;
use super::needs::Needs;
use super::stub_check;
use crate::course::package::{has_hidden_name, is_hidden, manifest};
use crate::course::{CourseFiles, Exercise, Tree};
use crate::runner::ExerciseVerdict;
use crate::runner::compile::Tools;
use crate::runner::package_rules::{RuleList, examples};
use crate::source::{module_files, syntax};

/// Refuses case files that would count for nothing, and hidden tests that visible ones need.
pub fn refuse_misplaced_tests(course_files: &CourseFiles, exercise: &Exercise) -> Result<()> {
    let (package, needs) = (
        &course_files.packages[&exercise.name],
        Needs::of(course_files, exercise),
    );
    let (folder, all) = (&package.folder, Vec::from_iter(package.files.keys()));
    for test in manifest::list(&package.manifest, "test") {
        let (root, name) = (
            manifest::test_root(test),
            test.get("name").and_then(|it| it.as_str()),
        );
        if name.is_some_and(has_hidden_name) && !is_hidden(&root) {
            bail!(
                "{folder}/{root} is a hidden test by its name in Cargo.toml, but not by its own. Move it to tests/hidden.rs."
            );
        }
    }
    let mut hidden = all
        .iter()
        .filter(|it| package.is_hidden(it) && !it.ends_with(".rs"));
    if let Some(path) = hidden.find(|it| needs.visible.names(it, &all)) {
        bail!(
            "{folder}/{path} is hidden by its name, but code that students get names it. Rename it, or list it in `hand_out`."
        );
    }
    let tests = Tree::from_iter(
        package
            .test_sources()
            .map(|(path, source)| (path.into(), source.into())),
    );
    for root in tests.keys().filter(|it| !is_hidden(it)) {
        if let Some(module) = module_files::of_crate(&tests, root)
            .iter()
            .find(|it| is_hidden(it.path))
        {
            bail!(
                "{}/{} is hidden, but it is a module of {root}, which students get. Move it to tests/hidden.rs.",
                package.folder,
                module.path
            );
        }
    }
    let stray = package.stray_case_files().into_iter();
    let stray = Vec::from_iter(stray.map(|path| format!("{}/{path}", package.folder)));
    let advice = match package.has_program {
        true => "A case needs its output in NAME.out, or its exit status in NAME.status",
        false => "Cases are for a program, and the crate has none",
    };
    match listing(
        &format!("These files make no rule. {advice}. Mend or remove them:"),
        stray,
    ) {
        Some(refusal) => bail!(refusal),
        None => Ok(()),
    }
}

/// Notes for the author on what looks like a test but earns no points, and on the rules that pass without work.
/// `on_stub` is the verdict on the untouched stub.
pub fn notes(
    tools: &Arc<Tools>,
    exercise: &Exercise,
    on_stub: &ExerciseVerdict,
) -> Result<Vec<String>> {
    let course_files = &tools.course_files;
    let (package, reference) = (
        &course_files.packages[&exercise.name],
        course_files.need_reference("this")?,
    );
    let (rules, folder) = (RuleList::of(tools, exercise)?.rules, &package.folder);
    let is_chosen = |name: &str| {
        exercise
            .tests
            .as_ref()
            .is_none_or(|word| name.contains(word))
    };

    let passing = on_stub.rules.iter().filter(|rule| rule.passed());
    let passing =
        passing.filter_map(|rule| Some(format!("{}: {}", rule.place.as_ref()?, rule.name)));

    let (mut unbuilt, mut inside) = (Vec::new(), Vec::new());
    let code: Tree = package.text_with(exercise, reference);
    for (path, source) in code
        .iter()
        .filter(|(path, source)| path.ends_with(".rs") && source.contains("test"))
    {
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

    let [given, finished] =
        [&course_files.stubs, reference].map(|it| examples(course_files, exercise, it));
    let is_rule = |code: &str| {
        given
            .iter()
            .any(|it| it.code == code && rules.iter().any(|rule| rule.is_of(it)))
    };
    let examples = given
        .iter()
        .chain(&finished)
        .filter(|it| !is_rule(&it.code) && is_chosen(&it.name));
    let mut examples =
        Vec::from_iter(examples.map(|it| format!("{folder}/{}:{}", it.path, it.line)));
    examples.sort();
    examples.dedup();

    let notes = [
        (
            "The stub passes these rules. It earns nothing untouched, but any change to its code earns them:",
            passing.collect(),
        ),
        (
            "These tests are left out, as `cargo test` does not build them. One behind a feature counts once that is in `default`:",
            unbuilt,
        ),
        (
            "These tests are left out, as they are in a given file, or the stub does not have them:",
            inside,
        ),
        (
            "These examples in the docs are left out. One counts if the stub and the reference both have it, and `cargo test` runs it:",
            examples,
        ),
    ];
    Ok(notes
        .into_iter()
        .filter_map(|(what, places)| listing(what, places))
        .chain(stub_check::notes(course_files, &[exercise]))
        .collect())
}
