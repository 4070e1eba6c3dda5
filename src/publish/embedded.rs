//! The course and the source that this program was built from. `build.rs` lists the files.

use anyhow::Result;

use super::staging::stage;
use super::{Files, workspace};
use crate::course::{Course, EXERCISES};
use crate::sources::{Kit, Work};

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// A workspace from which cargo builds this program again.
pub fn program() -> Result<Files> {
    let files = FILES.iter();
    let mut files: Files = files
        .map(|(path, content)| (path.to_string(), content.to_vec()))
        .collect();
    let staged = stage(&files)?;
    let kit = Kit::load(Course::load(staged.path())?)?;
    let mut exercises = kit.crate_with(&Work::new());
    exercises.insert(
        format!("{EXERCISES}/Cargo.toml"),
        workspace::exercises_manifest(&kit)?,
    );
    files.extend(
        exercises
            .into_iter()
            .map(|(path, text)| (path, text.into())),
    );
    Ok(files)
}

/// The whole course, without the program. Its lock file still lists the program's dependencies.
pub fn course() -> Result<Files> {
    let mut files = program()?;
    files.retain(|path, _| path != "build.rs" && !path.starts_with("src/"));
    let own = [
        ("Cargo.toml", workspace::course_manifest()?),
        ("README.md", include_str!("templates/course.md").into()),
        (".gitignore", workspace::GITIGNORE.into()),
    ];
    files.extend(own.map(|(path, text)| (path.to_string(), text.into())));
    Ok(files)
}
