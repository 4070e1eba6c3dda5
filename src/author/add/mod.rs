//! Adding an exercise: an ordinary crate becomes a package of the course.
//!
//! The package is put together and tried in a temporary course, and is moved in only when it works.

mod candidate;
mod code;
mod import;
mod inputs;
mod manifest;
mod support_files;
mod template;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::needs::Needs;
use super::package_check;
use crate::course::workspace::{self, Lock};
use crate::course::{Course, EXERCISES, MANIFEST, SOLUTIONS, has_reference, name_problem};
use crate::runner::compile::ShowWait;
use crate::runner::{Scope, TestedCode};
use crate::ui::Lines;
use crate::{files, text};
use candidate::Candidate;
pub use inputs::Request;

pub fn add(course: &Course, request: &Request, show_wait: ShowWait) -> Result<(Lines, Lock)> {
    let name = &request.name.to_lowercase().replace('-', "_");
    refuse_name(course, name)?;
    ensure!(
        request.from.is_some() || template::can_be_named(name),
        "`{name}` has a meaning to Rust, so it cannot name a new crate. Choose another name."
    );
    let template = template::write(name)?;
    let from = request.from.as_deref().unwrap_or(template.path());
    let mut imported = import::import(name, from, request)?;
    let lock = workspace::trim_lock(&mut imported.files)?;
    let mut notes = std::mem::take(&mut imported.notes);
    let mut candidate = Candidate::new(course, request, imported, show_wait)?;
    let changes = candidate.fit_the_reference();
    let refusal = |error| candidate.imported.refusal(error);
    notes.extend(changes.map_err(refusal)?);
    let tools = candidate.tools()?;
    let exercise = &tools.course_files.course.exercises[0];
    let on_stub = candidate.run(&tools, TestedCode::Stubs, Scope::AllUntilTimeOut)?;
    ensure!(
        !on_stub.passed(),
        "{name} was not added, as its stub passes every test, so they cannot tell work from none. \
         Check --solution and --stub."
    );
    notes.extend(package_check::notes(&tools, exercise, &on_stub)?);
    package_check::refuse_untold_needs(&tools, exercise).map_err(refusal)?;
    let folder = candidate.folder.path();
    let public = Needs::of(&tools.course_files, exercise).public_files_in_course();
    files::write_tree(folder, &public)?;
    files::write_tree(folder, &exercise.tree_in(&tools.course_files.stubs))?;
    move_in(course, folder, name, &candidate.entry())?;

    let mut lines = Lines::default();
    let (rules, points) = (text::count(on_stub.rules.len(), "rule"), request.points);
    lines.good(format!(
        "Added {name}: {rules} for {points} points. The reference passes them."
    ));
    lines.plain(format!(
        "The reference and the tests are in {SOLUTIONS}/{name}. Students write {}.",
        exercise.path_of("").trim_end_matches('/')
    ));
    notes.iter().for_each(|note| lines.advice(note));
    if request.from.is_none() {
        lines.plain(
            "Edit the reference and the tests, then run `patience stubs` and `patience verify`.",
        );
    }
    Ok((lines, lock))
}

fn refuse_name(course: &Course, name: &str) -> Result<()> {
    let root = course.root.display();
    ensure!(
        has_reference(&course.root),
        "{root} is a students' copy of the course. Add exercises to the course itself."
    );
    if let Some(why) = name_problem(name, true) {
        bail!("`{}` {why}", text::excerpt(name, 1));
    }
    if let Ok(other) = course.exercise(name) {
        bail!(
            "the course has an exercise `{}` already. Choose another name.",
            other.name
        );
    }
    for top in [SOLUTIONS, EXERCISES] {
        ensure!(
            !course.root.join(top).join(name).exists(),
            "{top}/{name} is there already. Remove it, or choose another name."
        );
    }
    Ok(())
}

/// Moves the exercise in from the temporary course at `from`. Its `entry` in `course.toml` is written last, so an
/// interrupted move leaves a course that works.
fn move_in(course: &Course, from: &Path, name: &str, entry: &str) -> Result<()> {
    let (root, mut moved) = (&course.root, Vec::new());
    let mut attempt = || -> Result<()> {
        let old = files::read_text(&root.join(MANIFEST))?;
        let manifest = format!("{}\n{entry}", old.trim_end());
        for top in [SOLUTIONS, EXERCISES] {
            let to = root.join(top).join(name);
            files::make_folder(&root.join(top))?;
            fs::rename(from.join(top).join(name), &to)
                .with_context(|| format!("cannot write {}", to.display()))?;
            moved.push(to);
        }
        Course::with_manifest(root, &manifest)?;
        files::write_atomically(&root.join(MANIFEST), manifest)
    };
    let outcome = attempt();
    for folder in moved.iter().filter(|_| outcome.is_err()) {
        files::remove_folder(folder)?;
    }
    outcome.with_context(|| format!("{name} was not added"))
}
