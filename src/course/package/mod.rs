//! An exercise that is an ordinary cargo package, as `patience add` makes one.
//!
//! The package is `solutions/NAME`, and a student's copy is `exercises/NAME`. The student owns `src`,
//! apart from the given files and the files of tests there. The course owns all else.

mod cases;
mod files;
mod load;
pub mod manifest;
mod migrate;

use std::collections::BTreeSet;

use toml::Table;

#[cfg(feature = "instructor")]
pub use super::file_names::is_like_a_backup;
pub use super::file_names::{has_hidden_name, is_hidden};
use super::layout::is_within;
use super::{BinaryTree, Exercise, Tree, Work};
use crate::source::module_files;
use crate::text;
pub use cases::ProgramCase;
#[cfg(feature = "instructor")]
pub use files::list_files;
pub use files::{EMPTY_FOLDER, as_text, read_files, strings_in};

/// The folder beside the reference's `src` in which an author may write the stub. Without one, the stub is derived.
pub const STUB_FOLDER: &str = "stub";
/// The file in which an author may write a stub that is only one file.
pub const STUB_FILE: &str = "stub.rs";
/// The file that lists a package's rules in a handout. Without the reference, they cannot be worked out.
pub const RULES: &str = "rules.json";

/// The part of a package that the course owns. Paths are relative to the package, unless a field says otherwise.
#[derive(Clone)]
pub struct Package {
    /// Where it was read from, relative to the course.
    pub folder: String,
    pub manifest: Table,
    /// Every file that the course owns. The files that students write are not among them.
    pub files: BinaryTree,
    /// The files of `src` that only tests are built with.
    pub test_modules: BTreeSet<String>,
    /// The files of `src` that the author has listed as `given`.
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    pub given: Vec<String>,
    /// The files and folders that students get even if nothing names them: mainly those in the exercise's `hand_out`.
    pub hand_out: Vec<String>,
    pub has_program: bool,
    /// Whether the author wrote the stub, so that it is not derived from the reference.
    pub has_written_stub: bool,
}

impl Package {
    #[cfg(feature = "instructor")]
    pub fn name(&self) -> Option<&str> {
        self.manifest.get("package")?.get("name")?.as_str()
    }

    /// Whether a file of `src` is the course's, and not the student's.
    pub fn gives(&self, file: &str) -> bool {
        self.given_as(file).is_some()
    }

    /// The path of the course's file that replaces a student's `file` in `src`, if there is one. `a/mod.rs` and
    /// `a.rs` count as the same file.
    pub fn given_as(&self, file: &str) -> Option<String> {
        let path = format!("src/{file}");
        let mut places = vec![path.clone()];
        if file.ends_with(".rs") {
            places.push(module_files::other_place(&path));
        }
        places.into_iter().find(|it| self.files.contains_key(it))
    }

    /// The course's text files, with the files of `exercise` in `work` among them.
    pub fn text_with(&self, exercise: &Exercise, work: &Work) -> Tree {
        let in_src = |(file, text): (&str, &str)| (format!("src/{file}"), text.into());
        let own = exercise.files_in(work).map(in_src);
        own.chain(text_files(&self.files)).collect()
    }

    /// A hash of all that the course owns.
    pub fn fingerprint(&self) -> String {
        let files = self.files.iter();
        text::fingerprint(files.flat_map(|(path, bytes)| [path.as_bytes(), bytes]))
    }

    /// Whether a file is hidden by its name. Data is not, if `hand_out` lists it or its folder by a path with
    /// `hidden` in it.
    pub fn is_hidden(&self, path: &str) -> bool {
        let is_listed = |place: &String| has_hidden_name(place) && is_within(path, place);
        is_hidden(path) && (path.ends_with(".rs") || !self.hand_out.iter().any(is_listed))
    }

    /// The files that cargo takes for the roots of crates of tests.
    #[cfg(feature = "instructor")]
    pub fn test_roots(&self) -> Vec<String> {
        let listed = manifest::list(&self.manifest, "test").iter();
        let listed = Vec::from_iter(listed.map(manifest::test_root));
        let is_root = |path: &&String| match path.split('/').collect::<Vec<_>>()[..] {
            ["tests", file] if file.ends_with(".rs") => true,
            ["tests", _, "main.rs"] => true,
            _ => listed.contains(path),
        };
        self.files.keys().filter(is_root).cloned().collect()
    }

    /// Whether `path` is a file of the course's tests.
    pub fn is_test_code(&self, path: &str) -> bool {
        let listed = manifest::list(&self.manifest, "test").iter();
        let mut listed = listed.filter_map(|it| it.get("path")?.as_str());
        path.ends_with(".rs")
            && (path.starts_with("tests/")
                || self.test_modules.contains(path)
                || listed.any(|it| it == path))
    }

    /// The path and the text of each file of the course's tests.
    pub fn test_sources(&self) -> impl Iterator<Item = (&str, &str)> {
        texts_in(&self.files).filter(|(path, _)| self.is_test_code(path))
    }
}

/// The path and the text of each Rust and Markdown file among `files`.
fn texts_in(files: &BinaryTree) -> impl Iterator<Item = (&str, &str)> {
    let is_text = |path: &str| path.ends_with(".rs") || path.ends_with(".md");
    let texts = files.iter().filter(move |(path, _)| is_text(path));
    texts.filter_map(|(path, bytes)| Some((path.as_str(), str::from_utf8(bytes).ok()?)))
}

fn text_files(files: &BinaryTree) -> Tree {
    Tree::from_iter(texts_in(files).map(|(path, text)| (path.into(), text.into())))
}
