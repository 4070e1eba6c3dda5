//! Finding the files of a crate, by following its `mod` lines.

use super::outline::{Item, Keyword, Outline};
use super::syntax;
use crate::files::Tree;

pub struct ModuleFile<'a> {
    pub path: &'a str,
    pub outline: Outline<'a>,
    /// Its module's path in the crate.
    pub modules: Vec<String>,
    /// The `mod` line that declares it: the index of its file in the crate, and of its item in that file. The root
    /// has none.
    pub declared_by: Option<(usize, usize)>,
    /// Whether only tests are built with it.
    pub is_for_tests: bool,
    /// Where the files of its own modules are.
    folder: String,
}

/// The files of `tree` that the crate with this `root` is made of. Each comes after its parent.
pub fn of_crate<'a>(tree: &'a Tree, root: &str) -> Vec<ModuleFile<'a>> {
    let root = tree.get_key_value(root).map(|(path, text)| ModuleFile {
        path,
        outline: Outline::of(text),
        modules: Vec::new(),
        declared_by: None,
        is_for_tests: false,
        folder: joined(path, ".."),
    });
    let (mut files, mut next) = (Vec::from_iter(root), 0);
    while let Some(parent) = files.get(next) {
        let count = parent.outline.items.len();
        let children = (0..count).filter_map(|item| parent.child(tree, next, item));
        // A `#[path]` could lead in a circle.
        let new = children.filter(|child| files.iter().all(|it| it.path != child.path));
        files.extend(Vec::from_iter(new));
        next += 1;
    }
    files
}

impl ModuleFile<'_> {
    /// The path in the crate of the module that `item` is in. `None` if it is in anything else.
    pub fn modules_around(&self, item: &Item) -> Option<Vec<String>> {
        let mut modules = self.modules.clone();
        for around in self.outline.around(item) {
            if around.keyword != Keyword::Mod {
                return None;
            }
            modules.insert(self.modules.len(), around.name.clone());
        }
        Some(modules)
    }

    /// The paths at which the file of `item` may be, if it is a `mod` line.
    pub fn places_of(&self, item: &Item) -> Option<Vec<String>> {
        if !item.is_mod_line() {
            return None;
        }
        let outline = &self.outline;
        let inline = self.modules_around(item)?[self.modules.len()..].join("/");
        let usual = joined(&self.folder, &format!("{inline}/{}", item.name));
        let attribute =
            (item.tokens.start..item.head).find(|&at| outline.spells(at, &["path", "="]));
        let path = attribute.and_then(|at| syntax::string_value(outline.text(at + 2)));
        Some(match path {
            Some(path) => vec![joined(self.path, &format!("../{path}"))],
            None => vec![format!("{usual}.rs"), format!("{usual}/mod.rs")],
        })
    }

    /// The file that an item declares, if `tree` has it. `own` is this file's index.
    fn child<'a>(&self, tree: &'a Tree, own: usize, index: usize) -> Option<ModuleFile<'a>> {
        let (outline, item) = (&self.outline, &self.outline.items[index]);
        let (places, mut modules) = (self.places_of(item)?, self.modules_around(item)?);
        modules.push(item.name.clone());
        let (path, text) = places.iter().find_map(|it| tree.get_key_value(it))?;
        Some(ModuleFile {
            path,
            outline: Outline::of(text),
            modules,
            declared_by: Some((own, index)),
            is_for_tests: self.is_for_tests
                || outline.is_in_tests(item)
                || text.lines().any(|line| line == "#![cfg(test)]"),
            // Its own modules are beside the last of the places. That is a `mod.rs`, or a `#[path]`, which rustc
            // treats like one.
            folder: joined(&places[places.len() - 1], ".."),
        })
    }
}

/// The other path that a module's file may have: `a/mod.rs` for `a.rs`, and the other way round. A program in `bin`
/// has `a/main.rs` in place of `a/mod.rs`.
pub fn other_place(path: &str) -> String {
    let is_program = path.contains("/bin/");
    let inner = if is_program { "/main.rs" } else { "/mod.rs" };
    match path.strip_suffix(inner) {
        Some(module) => format!("{module}.rs"),
        None => path.trim_end_matches(".rs").to_string() + inner,
    }
}

/// `path` as seen from `folder`, without `.` and `..`.
pub fn joined(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|it| *it != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
