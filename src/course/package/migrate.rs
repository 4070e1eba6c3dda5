//! What a package in the layout of formats 1 and 2 means without saying so.

use toml::Table;

use super::{STUB_FILE, is_hidden, manifest};
use crate::course::{BinaryTree, Tree};
use crate::files::last_part;
use crate::source::module_files;
use crate::text;

/// The given files in `src`, which such a package does not list. In a handout, they are all but the main file `root`.
/// In a course, they are the data, the other programs, and the modules that those or the written stub declare.
pub fn given(files: &BinaryTree, manifest: &Table, root: &str, is_handout: bool) -> Vec<String> {
    let in_src = files.iter().filter(|(path, _)| path.starts_with("src/"));
    let mut code = Tree::from_iter(in_src.map(|(path, bytes)| (path.clone(), text::decode(bytes))));
    let stub = files.get(STUB_FILE).map(|it| text::decode(it));
    code.insert(root.into(), stub.unwrap_or_default());
    let roots = manifest::roots(manifest, code.keys()).into_iter();
    let used = roots.flat_map(|root| module_files::of_crate(&code, &root));
    let used = Vec::from_iter(used.map(|file| file.path));
    let is_given =
        |path: &&String| is_handout || !path.ends_with(".rs") || used.contains(&path.as_str());
    let given = code.keys().filter(|it| *it != root).filter(is_given);
    given.map(|path| path["src/".len()..].into()).collect()
}

/// The data that is hidden by its name, but that such a package hands out so that its visible tests pass: a dot file
/// such as `.hidden`, or a file that visible code names. Nothing under a name in `tests` that starts with `hidden` is
/// among it.
pub fn data_of_visible_tests(files: &BinaryTree) -> Vec<String> {
    let is_named = |name: &str| {
        let mut visible = files
            .iter()
            .filter(|(path, _)| path.ends_with(".rs") && !is_hidden(path));
        visible.any(|(_, source)| text::decode(source).contains(&format!("{name}\"")))
    };
    let is_needed = |path: &&String| {
        let name = last_part(path);
        let was_hidden = path.contains("/hidden") && path.starts_with("tests/");
        let is_hidden_data = is_hidden(path) && !name.ends_with(".rs");
        is_hidden_data && !was_hidden && (name.starts_with('.') || is_named(name))
    };
    files.keys().filter(is_needed).cloned().collect()
}

/// Optimises the dependencies, unless `manifest` says how much to. The time limits of such a package were chosen for
/// that.
pub fn optimise_dependencies(manifest: &mut Table) {
    let profile = manifest::table_at(manifest, &["profile", "dev", "package", "*"]);
    profile.entry("opt-level").or_insert(2.into());
}
