//! What GitHub runs when a student pushes a handout.

use anyhow::Result;
use itertools::Itertools;
use minijinja::context;

use super::readme::install_arguments;
use super::request::Request;
use crate::course::package::{Package, is_hidden, manifest};
use crate::course::{CourseFiles, EXERCISES, Exercise, workspace};

pub fn workflow(request: &Request) -> Result<String> {
    // GitHub's machines have neither the instructor's folders nor an SSH key.
    let is_public = |it: &&str| matches!(it.split_once("://"), Some(("https" | "http" | "git", _)));
    let source = request.install_from.as_deref().filter(is_public);
    let values = context! { source => source.map(install_arguments).transpose()? };
    workspace::render(include_str!("workflow.yml.in"), values)
}

/// The path and the text of the script that tests the crate of `exercise` with cargo alone. Each crate
/// has its own, so that `update` can add an assignment and keep those of the others.
pub fn script(course_files: &CourseFiles, exercise: &Exercise) -> Result<(String, String)> {
    let package = course_files.packages.get(&exercise.name);
    let values = context! {
        folder => exercise.crate_in(EXERCISES),
        word => exercise.tests.as_deref().map(quoted),
        program => package.and_then(|it| program_of(course_files, exercise, it)).map(|it| quoted(&it)),
        cases => package.map_or(Ok(Vec::new()), |it| cases_of(exercise, it))?,
    };
    let path = format!("tests/ci/{}.sh", exercise.own_crate().unwrap_or(EXERCISES));
    Ok((
        path,
        workspace::render(include_str!("tests.sh.in"), values)?,
    ))
}

/// Each visible case as words for the script: its input, its output, its status and its arguments.
fn cases_of(exercise: &Exercise, package: &Package) -> Result<Vec<String>> {
    let mut cases = Vec::new();
    for file in package.case_files() {
        let name = file.rsplit(['/', '.']).nth(1).unwrap_or(file);
        if !is_hidden(file) && exercise.tests.iter().all(|word| name.contains(word)) {
            let case = package.case(file)?;
            let input = package.input_file_of(file).unwrap_or("/dev/null".into());
            let output = if case.output.is_some() { file } else { "" };
            let words = [input, output.into(), case.status.to_string()];
            let words = words.iter().chain(&case.arguments);
            cases.push(words.map(|it| quoted(it)).join(" "));
        }
    }
    Ok(cases)
}

/// The name of the program that case files are for.
fn program_of(files: &CourseFiles, exercise: &Exercise, package: &Package) -> Option<String> {
    let code = package.text_with(exercise, &files.stubs);
    let roots = manifest::program_roots(&package.manifest, code.keys());
    let usual = [format!("src/{}", exercise.file), "src/main.rs".into()];
    let root = usual.iter().chain(&roots).find(|it| roots.contains(it))?;
    let mut listed = manifest::list(&package.manifest, "bin").iter();
    let listed = listed.find(|program| {
        let path = program.get("path").and_then(|it| it.as_str());
        path.is_some_and(|it| it.ends_with(root))
    });
    let name = match root.strip_prefix("src/bin/") {
        _ if listed.is_some() => listed?.get("name")?.as_str(),
        Some(file) => file.split(['/', '.']).next(),
        None => package.name(),
    };
    name.map(String::from)
}

/// `text` in quotes, so that a shell takes it for one word.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
