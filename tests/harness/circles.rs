//! In no folder of `src` do the files and folders import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

use crate::layout::sources;

/// The names in a path, such as `["course", "points"]`.
type Names = Vec<String>;

/// The paths in one file, as they are written.
#[derive(Default)]
struct Paths {
    /// From `pub use` lines. To pass a name on is not to use it.
    passed_on: Vec<Names>,
    imported: Vec<Names>,
    in_code: Vec<Names>,
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        match item.vis {
            Visibility::Inherited => self.imported.extend(flatten(&item.tree)),
            _ => self.passed_on.extend(flatten(&item.tree)),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|it| it.ident.to_string());
        self.in_code.push(names.collect());
        visit::visit_path(self, path);
    }

    /// `pub(super)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}

    /// A module inside a file holds its tests.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}

fn flatten(tree: &UseTree) -> Vec<Names> {
    match tree {
        UseTree::Path(path) => {
            let with_start = |rest: Names| [vec![path.ident.to_string()], rest].concat();
            flatten(&path.tree).into_iter().map(with_start).collect()
        }
        UseTree::Group(group) => group.items.iter().flat_map(flatten).collect(),
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(name) => vec![vec![name.ident.to_string()]],
        UseTree::Glob(_) => vec![Vec::new()],
    }
}

struct Modules(BTreeMap<Names, Paths>);

impl Modules {
    fn read() -> Modules {
        let mut modules = BTreeMap::new();
        for (file, source) in sources("") {
            let file = file.with_extension("");
            let mut module: Names = file.iter().map(|it| it.display().to_string()).collect();
            module.pop_if(|last| last == "mod" || last == "lib");
            if !module.iter().any(|it| it == "tests") {
                let mut paths = Paths::default();
                paths.visit_file(&syn::parse_file(&source).unwrap());
                modules.insert(module, paths);
            }
        }
        Modules(modules)
    }

    /// The module that defines what `path` means in `user`. `None` if it is another crate's.
    fn home_of(&self, user: &[String], path: &[String]) -> Option<Names> {
        let (first, rest) = path.split_first()?;
        let child = [user, &path[..1]].concat();
        let inside = |module: &[String]| self.home_of(module, rest).or(Some(module.to_vec()));
        match first.as_str() {
            "crate" => inside(&[]),
            "super" => inside(&user[..user.len() - 1]),
            "self" => inside(user),
            _ if self.0.contains_key(&child) => inside(&child),
            _ => {
                let own = self.0.get(user)?;
                let mut uses = own.passed_on.iter().chain(&own.imported);
                self.home_of(
                    user,
                    uses.find(|it| it.first() != Some(first) && it.last() == Some(first))?,
                )
            }
        }
    }
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_circle() {
    let modules = Modules::read();
    // An import counts between the two entries of the innermost folder that has both ends.
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (user, paths) in &modules.0 {
        let paths = paths.imported.iter().chain(&paths.in_code);
        for home in paths.filter_map(|path| modules.home_of(user, path)) {
            let depth = std::iter::zip(user, &home)
                .take_while(|(one, other)| one == other)
                .count();
            let entry = |module: &Names| match module.get(..=depth) {
                Some(names) => names.join("/"),
                None => module.join("/") + "/mod.rs",
            };
            if *user != home {
                imports.entry(entry(user)).or_default().insert(entry(&home));
            }
        }
    }
    assert!(imports["student"].contains("runner"));
    // What imports nothing that is left, or is imported by nothing, is in no circle.
    loop {
        let before = imports.clone();
        imports.retain(|entry, imported| {
            imported.iter().any(|it| before.contains_key(it))
                && before.values().any(|it| it.contains(entry))
        });
        if imports.len() == before.len() {
            break;
        }
    }
    assert!(
        imports.is_empty(),
        "a circle is among {:#?}",
        imports.keys()
    );
}
