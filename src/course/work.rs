//! A student's code, and which exercise each of its files belongs to.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::layout::is_within;
use super::{EXERCISES, Exercise, Tree, file_names};
use crate::files;
use crate::source::module_files;

/// The text of each file that a student writes. An exercise's main file is under the exercise's name,
/// and any other under `NAME/PATH`, with its path in `src`. A file that is missing counts as its stub.
///
/// Stored decisions are tied to a hash of these keys and texts.
pub type Work = BTreeMap<String, String>;

/// The name of the exercise that a key of [`Work`] belongs to.
pub fn exercise_of(key: &str) -> &str {
    key.split('/').next().unwrap_or(key)
}

impl Exercise {
    /// The folder of its crate, relative to the course. `top` is the folder of the students, the reference or the
    /// stubs.
    pub fn crate_in(&self, top: &str) -> String {
        (self.own_crate()).map_or(top.into(), |name| format!("{top}/{name}"))
    }

    /// The student's main file, relative to the course.
    pub fn work_path(&self) -> String {
        self.path_of(&self.file)
    }

    /// The path in the course of one of the student's files. `file` is relative to `src`.
    pub fn path_of(&self, file: &str) -> String {
        format!("{}/src/{file}", self.crate_in(EXERCISES))
    }

    /// The path in the course of its main file. `top` is the folder of the students, the reference or the stubs.
    #[cfg(feature = "instructor")]
    pub fn path_in(&self, top: &str) -> String {
        format!("{}/src/{}", self.crate_in(top), self.file)
    }

    /// The path in the course of a file of the reference. `file` is relative to `src`.
    #[cfg(feature = "instructor")]
    pub fn reference_path_of(&self, file: &str) -> String {
        format!("{}/src/{file}", self.crate_in(super::SOLUTIONS))
    }

    /// The name of its main file when that is handed in by itself.
    #[cfg(feature = "instructor")]
    pub fn short_file(&self) -> String {
        match self.is_package {
            true => format!("{}.rs", self.name),
            false => files::last_part(&self.file).into(),
        }
    }

    /// How a message names its main file.
    #[cfg(feature = "instructor")]
    pub fn shown_file(&self) -> String {
        self.shown(&self.file)
    }

    /// How a message names one of its files. `file` is relative to `src`.
    #[cfg(feature = "instructor")]
    pub fn shown(&self, file: &str) -> String {
        match self.is_package && file != self.short_file() {
            true => format!("{}/src/{file}", self.name),
            false => self.short_file(),
        }
    }

    /// The paths in `src` of the files that may be the student's, in the course at `root`. For an exercise that is
    /// not a package, that is its main file, even if it is missing.
    pub fn files_on_disk(&self, root: &Path) -> Result<Vec<String>> {
        if !self.is_package {
            return Ok(vec![self.file.clone()]);
        }
        let mut files = files::list(&root.join(self.path_of("")))?;
        files.retain(|path| !path.split('/').any(file_names::is_left_over));
        Ok(files)
    }

    /// Whether its `hand_out` lists this file, or a folder that the file is in. A backup in such a folder does not
    /// count.
    pub fn hands_out(&self, path: &str) -> bool {
        let is_backup = path.split('/').any(file_names::is_like_a_backup);
        let mut listed = self.hand_out.iter();
        listed.any(|it| it == path || (!is_backup && is_within(path, it)))
    }

    /// The key in [`Work`] of one of its files. `file` is relative to `src`.
    pub fn key_of(&self, file: &str) -> String {
        match file == self.file {
            true => self.name.clone(),
            false => format!("{}/{file}", self.name),
        }
    }

    /// The path in `src` and the text of each of its files in `work`. The main file comes first.
    pub fn files_in<'a>(&'a self, work: &'a Work) -> impl Iterator<Item = (&'a str, &'a str)> {
        let own = work.iter().filter(|(key, _)| exercise_of(key) == self.name);
        let file_of = |key: &'a str| key.split_once('/').map_or(&*self.file, |(_, file)| file);
        own.map(move |(key, text)| (file_of(key), text.as_str()))
    }

    /// Its files in `work`, by their paths in the course.
    pub fn tree_in(&self, work: &Work) -> Tree {
        let placed = |(file, text): (&str, &str)| (self.path_of(file), text.to_string());
        self.files_in(work).map(placed).collect()
    }

    /// `work` without the files of other exercises.
    pub fn part_of(&self, work: &Work) -> Work {
        let keyed = |(file, text): (&str, &str)| (self.key_of(file), text.to_string());
        self.files_in(work).map(keyed).collect()
    }
}

/// `work` with the `stubs` of the files that it lacks. A module that was moved, as from `a.rs` to `a/mod.rs`, is not
/// lacking.
pub fn completed(work: &Work, stubs: &Work) -> Work {
    let mut all = stubs.clone();
    all.retain(|key, _| !key.contains('/') || !work.contains_key(&module_files::other_place(key)));
    all.extend(work.clone());
    all
}
