//! Telling the reference from the starter, and what of the starter is given.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use toml::Table;

use crate::course::package::{self, manifest};
use crate::course::{BinaryTree, Tree};
use crate::files;
use crate::source::module_files::{self, ModuleFile};
use crate::source::{stubs, tokens, unit_tests};

/// One version of a crate's `src`. Its paths start with `src/`.
#[derive(Clone, Default)]
pub struct Version {
    pub code: Tree,
    /// The files that are not Rust.
    pub data: BinaryTree,
}

impl Version {
    pub fn of_folder(folder: &Path) -> Result<Version> {
        let mut version = Version::default();
        let is_wanted = |path: &str| !path.starts_with('.') && !path.contains("/.");
        for (path, bytes) in package::read_files(folder, is_wanted)? {
            let path = format!("src/{path}");
            match path.ends_with(".rs") {
                true => drop(version.code.insert(path, String::from_utf8(bytes)?)),
                false => drop(version.data.insert(path, bytes)),
            }
        }
        Ok(version)
    }

    /// This version with the text of `file` at the path `root`. A module that it declares is read from beside `file`,
    /// if it is there.
    pub fn with_root(mut self, root: &str, file: &Path) -> Result<Version> {
        self.code.insert(root.into(), files::read_text(file)?);
        let (folder, mut seen) = (module_files::joined(root, ".."), BTreeSet::new());
        // Each round finds the modules of those found before.
        loop {
            let mut wanted = Vec::new();
            for module in module_files::of_crate(&self.code, root) {
                let items = module.outline.items.iter();
                wanted.extend(items.filter_map(|it| module.places_of(it)).flatten());
            }
            wanted.retain(|it| seen.insert(it.clone()));
            if wanted.is_empty() {
                return Ok(self);
            }
            for path in wanted {
                let beside = file.with_file_name(path.trim_start_matches(&format!("{folder}/")));
                if beside.is_file() {
                    self.code.remove(&module_files::other_place(&path));
                    self.code.insert(path, files::read_text(&beside)?);
                }
            }
        }
    }

    /// The files that its library and its programs are made of.
    fn modules(&self, manifest: &Table) -> Vec<ModuleFile<'_>> {
        let roots = manifest::roots(manifest, self.code.keys());
        let modules = |root: &String| module_files::of_crate(&self.code, root);
        roots.iter().flat_map(modules).collect()
    }

    /// The paths of the files that its library and its programs are made of.
    pub fn module_paths(&self, manifest: &Table) -> Vec<String> {
        let modules = self.modules(manifest);
        modules.iter().map(|it| it.path.into()).collect()
    }

    /// Drops the files that no `mod` line leads to, unless they are among the `spared`.
    pub fn drop_unused(&mut self, manifest: &Table, spared: &[String]) {
        let kept = [&self.module_paths(manifest), spared].concat();
        self.code.retain(|path, _| kept.contains(path));
    }

    /// Puts a derived stub in place of each file, apart from those that the author wrote: `root`, and the modules
    /// that `are_written`. Returns the paths of the files whose code has changed.
    pub fn derive_others(
        &mut self,
        manifest: &Table,
        root: &str,
        are_written: impl Fn(&str) -> bool,
    ) -> BTreeSet<String> {
        let (reference, mut changed) = (self.code.clone(), BTreeSet::new());
        // The library comes last, so a file that it shares with a program keeps what the library needs.
        for other in manifest::roots(manifest, reference.keys()).iter().rev() {
            let is_given = |path: &str| path == root || are_written(path);
            for (path, stub) in stubs::of_crate(&reference, other, is_given, &stubs::IN_A_CRATE) {
                if !tokens::is_same_code(&stub.text, &reference[&path]) {
                    changed.insert(path.clone());
                }
                self.code.insert(path, stub.text);
            }
        }
        changed
    }
}

/// `source` with `new` in place of `old` in each `extern crate`, and at the start of each path.
pub fn with_library_renamed(source: &str, old: &str, new: &str) -> String {
    let declaration = |name| format!("extern crate {name};");
    let mut source = source.replace(&declaration(old), &declaration(new));
    for start in [" ", "(", "<", "&", "[", "{"] {
        source = source.replace(&format!("{start}{old}::"), &format!("{start}{new}::"));
    }
    source
}

/// A file whose unit tests differ between the two versions, if both have some there.
pub fn changed_unit_tests(stub: &Version, reference: &Version, manifest: &Table) -> Option<String> {
    for root in manifest::roots(manifest, stub.code.keys()) {
        let finished = unit_tests::extract(&reference.code, &root, |_| true);
        for (module, given) in unit_tests::extract(&stub.code, &root, |_| true) {
            let finished = finished.get(&module);
            if finished.is_some_and(|it| !tokens::is_same_code(&given.text, &it.text)) {
                return Some(given.file);
            }
        }
    }
    None
}

/// Takes the files that the course owns out of `stub`, and returns the paths of those that are not tests. Tests and
/// data are moved to `reference`.
///
/// A file is given if the reference has the same, and nothing in it or in its modules is left to write.
pub fn take_given(
    stub: &mut Version,
    reference: &mut Version,
    manifest: &Table,
    root: &str,
) -> Vec<String> {
    let modules = stub.modules(manifest).into_iter();
    let tests =
        Vec::from_iter(modules.filter_map(|it| it.is_for_tests.then(|| it.path.to_string())));
    let tests = Tree::from_iter(stub.code.extract_if(.., |path, _| tests.contains(path)));
    // The starter's tests replace the reference's, unless its test files are only empty placeholders.
    let has_a_test = |source: &String| tokens::count(source, &["test", "]"]) > 0;
    let has_tests = tests.values().any(has_a_test);
    for (path, source) in tests {
        if has_tests || !reference.code.contains_key(&path) {
            reference.code.insert(path, source);
        }
    }
    let is_finished = |path: &String| {
        let is_unwritten = |word| tokens::count(&stub.code[path], &[word, "!"]) > 0;
        path != root
            && reference.code.get(path) == stub.code.get(path)
            && !["todo", "unimplemented"].into_iter().any(is_unwritten)
    };
    let mut given = BTreeSet::from_iter(stub.code.keys().filter(|it| is_finished(it)).cloned());
    for root in manifest::roots(manifest, stub.code.keys()) {
        let modules = module_files::of_crate(&stub.code, &root);
        for module in modules.iter().rev() {
            if let Some((parent, _)) = module.declared_by.filter(|_| !given.contains(module.path)) {
                given.remove(modules[parent].path);
            }
        }
    }
    stub.code.retain(|path, _| !given.contains(path));
    for (path, bytes) in std::mem::take(&mut stub.data) {
        let finished = reference.data.entry(path.clone()).or_insert(bytes.clone());
        match String::from_utf8(bytes) {
            Ok(text) if finished != text.as_bytes() => drop(stub.code.insert(path, text)),
            _ => drop(given.insert(path)),
        }
    }
    given.into_iter().collect()
}
