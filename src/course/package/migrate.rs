//! Packages as `add` wrote them in format 2: students wrote the one file `src/NAME.rs`, and
//! `course.toml` did not say which files are given.

use toml::Table;

use super::{STUB_FILE, manifest};
use crate::course::{BinaryTree, Exercise, Tree};
use crate::source::module_files;
use crate::text;

pub fn is_earlier(exercise: &Exercise) -> bool {
    exercise.file == format!("{}.rs", exercise.name)
}

/// The files of `src` that were given: in a handout all others, and in a course the data, the other
/// programs, and the modules that those or the written stub declare.
pub fn given(files: &BinaryTree, manifest: &Table, root: &str, is_handout: bool) -> Vec<String> {
    let in_src = files.iter().filter(|(path, _)| path.starts_with("src/"));
    let mut code: Tree = in_src
        .map(|(path, it)| (path.clone(), text::decode(it)))
        .collect();
    code.insert(
        root.into(),
        files
            .get(STUB_FILE)
            .map_or(String::new(), |it| text::decode(it)),
    );
    let roots = manifest::roots(manifest, code.keys());
    let used = roots
        .iter()
        .flat_map(|root| module_files::of_crate(&code, root));
    let used = Vec::from_iter(used.map(|file| file.path));
    let is_given =
        |path: &&String| is_handout || !path.ends_with(".rs") || used.contains(&path.as_str());
    let given = code.keys().filter(|it| *it != root).filter(is_given);
    given.map(|path| path["src/".len()..].into()).collect()
}

/// Dependencies were optimised, and the limits on time were set by that.
pub fn optimise_dependencies(manifest: &mut Table) {
    let profile = manifest::table_at(manifest, &["profile", "dev", "package", "*"]);
    profile.entry("opt-level").or_insert(2.into());
}
