//! Finding a course's folder, and reading its `course.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Course, MANIFEST, validate};
use crate::files;

impl Course {
    /// The folder of the course: `folder` if one is given, or else the nearest course at or above the current folder.
    pub fn find_root(folder: Option<&Path>) -> Result<PathBuf> {
        if let Some(folder) = folder {
            ensure!(
                folder.join(MANIFEST).is_file(),
                "{} has no {MANIFEST}. Give --course the folder that holds that file.",
                folder.display()
            );
            return Ok(folder.into());
        }
        let here = std::env::current_dir().context("cannot tell the current folder")?;
        let root = here.ancestors().find(|dir| dir.join(MANIFEST).is_file());
        let advice = if cfg!(feature = "instructor") {
            "Go into a course's folder, name one with --course DIR, or make one with `patience init DIR`."
        } else {
            "Go into the folder that your instructor handed out, or name it with --course DIR."
        };
        root.map(Path::to_path_buf)
            .with_context(|| format!("there is no {MANIFEST} in this folder or above it. {advice}"))
    }

    pub fn load(root: &Path) -> Result<Course> {
        Course::with_manifest(root, &files::read_text(&root.join(MANIFEST))?)
    }

    /// The course that `root` would be, if its `course.toml` held `source`.
    pub fn with_manifest(root: &Path, source: &str) -> Result<Course> {
        validate::course(source, std::path::absolute(root)?)
            .map_err(|error| error.in_file(&root.join(MANIFEST), source))
    }
}
