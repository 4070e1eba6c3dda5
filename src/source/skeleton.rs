//! The stub of a reference that has no marks: its public items, with a `todo!` for every body.
//!
//! A private item stays only if a signature or a test names it.

use std::collections::BTreeSet;
use std::ops::Range;

use super::module_files::{self, ModuleFile};
use super::structure::{self, Edit, Item, Structure};
use crate::files::Tree;

const TYPES: [&str; 5] = ["struct", "enum", "union", "trait", "type"];
const MARK: &str = "// stub: ";

/// The stub of each file of the crate at `root` that students need, apart from those that `are_given`.
pub fn of_crate(reference: &Tree, root: &str, are_given: impl Fn(&str) -> bool) -> Tree {
    let modules = module_files::of_crate(reference, root);
    let file = |module| File::new(module, &modules, are_given(module.path));
    let mut skeleton = Skeleton {
        files: modules.iter().map(file).collect(),
        named: BTreeSet::new(),
    };
    while skeleton.keep_more() {}
    let files = skeleton.files.iter();
    let files = files.filter(|it| !it.is_whole && skeleton.is_kept(it.module.declared_by));
    files.map(|it| (it.module.path.into(), it.stub())).collect()
}

/// The indices of a file and of an item in it.
type ItemId = (usize, usize);

struct Skeleton<'a> {
    files: Vec<File<'a>>,
    /// The words that the kept code uses.
    named: BTreeSet<&'a str>,
}

struct File<'a> {
    module: &'a ModuleFile<'a>,
    structure: &'a Structure<'a>,
    /// All the files of the crate.
    others: &'a [ModuleFile<'a>],
    /// Whether students get it as it is.
    is_whole: bool,
    kept: Vec<bool>,
}

impl<'a> Skeleton<'a> {
    /// Whether there was more to keep.
    fn keep_more(&mut self) -> bool {
        let counts = Vec::from_iter(self.files.iter().map(|file| file.kept.len()));
        let all = (0..)
            .zip(counts)
            .flat_map(|(file, count)| (0..count).map(move |it| (file, it)));
        let mut has_grown = false;
        for id in all {
            if self.is_kept(Some(id)) || !self.is_needed(id) {
                continue;
            }
            has_grown = true;
            for (file, item) in Vec::from_iter(self.around(id).chain([id])) {
                self.files[file].kept[item] = true;
            }
            self.named.extend(self.files[id.0].words_shown(id.1));
        }
        has_grown
    }

    /// `None` stands for the crate itself.
    fn is_kept(&self, id: Option<ItemId>) -> bool {
        id.is_none_or(|(file, item)| self.files[file].kept[item])
    }

    fn item(&self, (file, item): ItemId) -> (&'a Structure<'a>, &'a Item) {
        let structure = self.files[file].structure;
        (structure, &structure.items[item])
    }

    /// The items around one, from the inside out.
    fn around(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        let parent = |&id: &ItemId| {
            let inline = self.item(id).1.parent.map(|parent| (id.0, parent));
            inline.or(self.files[id.0].module.declared_by)
        };
        std::iter::successors(parent(&id), parent)
    }

    fn is_needed(&self, id: ItemId) -> bool {
        let ((structure, item), parent) = (self.item(id), self.around(id).next());
        let is_named = self.named.contains(item.name.as_str());
        let has = |item: &Item, word| structure.words(header(item)).any(|it| it == word);
        if self.files[id.0].is_whole || structure.is_in_tests(item) {
            return true;
        }
        let is_in_kept = self.is_kept(parent);
        if let Some((_, parent)) = parent.map(|it| self.item(it))
            && parent.keyword != "mod"
        {
            let is_optional = parent.keyword == "impl" && !has(parent, "for");
            return is_in_kept && (!is_optional || item.is_public || is_named);
        }
        let is_offered = item.is_public && self.is_reachable(id);
        match item.keyword.as_str() {
            "impl" => !structure
                .words(header(item))
                .any(|word| self.is_lost_type(id.0, word)),
            "!" | "crate" | ";" => is_in_kept,
            "use" => is_offered || (is_in_kept && self.is_used(structure, item)),
            "macro_rules" => has(item, "macro_export") || is_named,
            "fn" if item.name == "main" && parent.is_none() => true,
            _ => is_named || is_offered,
        }
    }

    /// Whether `name` is that of a type which is not kept. One of `file` hides those of other files.
    fn is_lost_type(&self, file: usize, name: &str) -> bool {
        let is_lost_in = |file: &File| {
            let mut items = file.structure.items.iter().zip(&file.kept);
            let found = items.find(|(it, _)| it.name == name && TYPES.contains(&&*it.keyword));
            found.map(|(_, kept)| !kept)
        };
        let mut files = [&self.files[file]].into_iter().chain(&self.files);
        files.find_map(is_lost_in).unwrap_or(false)
    }

    /// Whether the modules around an item are public, up to the root or to one that is exported.
    fn is_reachable(&self, id: ItemId) -> bool {
        let is_exported = |&(structure, module): &(&Structure, &Item)| {
            let is_named = self.named.contains(module.name.as_str());
            let imports = structure.items.iter().filter(|it| it.keyword == "use");
            let mut tokens = imports.flat_map(|it| it.tokens.clone());
            let is_glob = |at: usize| {
                let mut names = at + 3..=structure.closer_of(at + 3);
                structure.text(at) == module.name && names.any(|at| structure.text(at) == "*")
            };
            is_named && (module.is_public || tokens.any(is_glob))
        };
        let mut around = self.around(id).map(|it| self.item(it));
        (around.find(|it| !it.1.is_public || is_exported(it))).is_none_or(|it| is_exported(&it))
    }

    fn is_used(&self, structure: &Structure, import: &Item) -> bool {
        let is_wanted = |index: usize| match structure.text(index) {
            "*" | "self" => true,
            word => self.named.contains(word) && structure.text(index + 1) != ":",
        };
        // Tests may need a trait that they do not name.
        (import.head + 1..import.tokens.end).any(is_wanted)
            || structure.items.iter().any(|it| it.is_for_tests)
    }
}

impl<'a> File<'a> {
    fn new(module: &'a ModuleFile, others: &'a [ModuleFile], is_given: bool) -> File<'a> {
        File {
            module,
            structure: &module.structure,
            others,
            is_whole: is_given || module.is_for_tests,
            kept: vec![false; module.structure.items.len()],
        }
    }

    fn stub(&self) -> String {
        let (structure, reference) = (self.structure, self.structure.source);
        let mut edits = Vec::new();
        for (item, &is_kept) in structure.items.iter().zip(&self.kept) {
            if !is_kept {
                let Range { start, end } = structure.bytes_of(item);
                let rest = reference[end..].lines().next().unwrap_or("");
                let comment = Some(rest).filter(|it| it.trim_start().starts_with("//"));
                let start = reference[..start].trim_end().len();
                edits.push((start..end + comment.map_or(0, str::len), String::new()));
            } else if !structure.is_in_tests(item) {
                edits.extend(self.without_answer(item));
            }
        }
        // Removals meet, and a comment at the end of a line belongs to only one of them.
        for index in 1..edits.len() {
            edits[index].0.start = edits[index].0.start.max(edits[index - 1].0.end);
        }
        edits.retain(|(range, _)| !range.is_empty());
        format!("{}\n", structure::apply(reference, edits).trim())
    }

    /// The words of an item that students will see, without those of the items inside it.
    fn words_shown(&self, index: usize) -> Vec<&'a str> {
        let (structure, item) = (self.structure, &self.structure.items[index]);
        if self.is_whole || structure.is_in_tests(item) {
            return structure.words(item.head..item.tokens.end).collect();
        }
        let shown = match item.keyword.as_str() {
            "mod" => 0..0,
            "macro_rules" if !self.makes_items(item) => 0..0,
            "impl" => item.head..item.brace.unwrap_or(item.head),
            "fn" | "trait" => item.head + 2..item.brace.unwrap_or(item.tokens.end),
            _ => item.tokens.clone(),
        };
        let lost = self.without_answer(item);
        let stays = |&at: &usize| {
            !lost
                .iter()
                .any(|it| it.0.contains(&structure.bytes(at, at).start))
        };
        shown
            .filter(stays)
            .flat_map(|at| structure.words(at..at + 1))
            .collect()
    }

    fn makes_items(&self, definition: &Item) -> bool {
        let mut files = self.others.iter().filter(|it| !it.is_for_tests);
        files.any(|ModuleFile { structure, .. }| {
            let mut calls = structure.items.iter().filter(|it| it.keyword == "!");
            calls.any(|it| it.name == definition.name && !structure.is_in_tests(it))
        })
    }

    fn without_answer(&self, item: &Item) -> Vec<Edit> {
        let structure = self.structure;
        let mut edits = Vec::new();
        if item.keyword == "fn" {
            edits.extend(structure.body_of(item).map(|it| (it, self.new_body(item))));
        } else if item.keyword == "macro_rules" {
            // A macro that writes the crate's items keeps them, and loses the bodies of its functions.
            let (makes_items, mut is_in_function) = (self.makes_items(item), false);
            let mut at = item.head + 4;
            while at < item.tokens.end {
                is_in_function = structure.text(at) == "fn" || is_in_function;
                let is_body = match makes_items {
                    true => is_in_function && structure.text(at) == "{",
                    false => [structure.text(at - 2), structure.text(at - 1)] == ["=", ">"],
                };
                let end = structure.closer_of(at);
                if is_body {
                    edits.push((structure.bytes(at, end), "{ todo!() }".into()));
                }
                is_in_function &= !is_body;
                at = 1 + if is_body || !makes_items { end } else { at };
            }
        }
        edits
    }

    fn new_body(&self, function: &Item) -> String {
        let structure = self.structure;
        let old = structure.body_of(function).unwrap_or_default();
        let marked = structure.source[old].lines();
        let marked = marked.filter_map(|line| line.trim_start().strip_prefix(MARK));
        let mut lines: Vec<String> = marked.map(String::from).collect();
        if lines.is_empty() {
            lines.extend(self.use_of_parameters(function));
            lines.extend(self.unwritten(function));
        }
        let indent = " ".repeat(structure.tokens[function.tokens.start].column);
        let lines = lines.iter().map(|line| format!("{indent}    {line}\n"));
        format!("{{\n{}{indent}}}", lines.collect::<String>())
    }

    /// Without this line the compiler would warn of each.
    fn use_of_parameters(&self, function: &Item) -> Option<String> {
        let text = |at: usize| self.structure.text(at);
        let is_name = |&at: &usize| {
            ["(", ",", "mut"].contains(&text(at - 1))
                && text(at + 1) == ":"
                && text(at + 2) != ":"
                && text(at).starts_with(char::is_lowercase)
                && text(at) != "self"
        };
        let names = (function.head + 2..header(function).end).filter(is_name);
        let names = names.map(|at| &self.structure.source[self.structure.bytes(at, at)]);
        match &Vec::from_iter(names)[..] {
            [] => None,
            [name] => Some(format!("let _ = {name};")),
            names => Some(format!("let _ = (&{});", names.join(", &"))),
        }
    }

    fn unwritten(&self, function: &Item) -> Vec<String> {
        let (structure, name) = (self.structure, &function.name);
        let signature = header(function);
        let is_arrow = |&at: &usize| [structure.text(at), structure.text(at + 1)] == ["-", ">"];
        let is_opaque = |at: &usize| is_arrow(at) && structure.text(at + 2) == "impl";
        let todo = format!("todo!(\"write `{name}`\")");
        if name == "drop" && !function.is_public {
            // A panic here, during another, would end the whole test program.
            return vec!["// Write this too.".into()];
        }
        if structure
            .words(function.tokens.start..function.head)
            .any(|it| it == "const")
        {
            // A `const fn` cannot format a message.
            return vec!["todo!()".into()];
        }
        let Some(arrow) = signature.clone().find(is_opaque) else {
            return vec![todo];
        };
        // A `todo!` alone gives `impl Trait` no type.
        let ends = |&at: &usize| ["+", "where"].contains(&structure.text(at));
        let mut start = arrow + 3;
        while structure.text(start) == "'" {
            start += 3;
        }
        let end = (start..signature.end).find(ends).unwrap_or(signature.end);
        let bound = &structure.source[structure.bytes(start.min(end - 1), end - 1)];
        let stand_in = match bound.split('<').next().unwrap_or("").ends_with("Iterator") {
            true if self.others[0].structure.source.contains("no_std") => {
                "core::iter::empty()".into()
            }
            true => "std::iter::empty()".into(),
            false => format!("None::<Box<dyn {bound}>>.unwrap()"),
        };
        let allow = "#[allow(unreachable_code)]".into();
        vec![format!("{todo};"), allow, stand_in]
    }
}

/// The tokens of `item` before its braces.
fn header(item: &Item) -> Range<usize> {
    item.tokens.start..item.brace.unwrap_or(item.tokens.end)
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;

    fn of(reference: &str) -> String {
        let tree = Tree::from([("lib.rs".into(), reference.into())]);
        of_crate(&tree, "lib.rs", |_| false)
            .remove("lib.rs")
            .unwrap()
    }

    #[test]
    fn a_private_module_shows_only_what_is_exported_from_it() {
        let reference = "\
mod one { pub struct Named; pub const TABLE: u8 = 7; }
mod two { pub struct Globbed; }
mod three { pub mod open { pub struct Inside; } pub struct Helper; }
pub use {one::Named, three::open, two::*};
";
        let stub = reference
            .replace(" pub const TABLE: u8 = 7;", "")
            .replace(" pub struct Helper;", "");
        assert_eq!(of(reference), stub);
    }

    #[test]
    fn each_file_has_its_own_stub_and_a_private_one_stays_behind() {
        let tree = |files: &[(&str, &str)]| {
            Tree::from_iter(
                files
                    .iter()
                    .map(|(path, text)| (path.to_string(), text.to_string())),
            )
        };
        let reference = tree(&[
            (
                "lib.rs",
                "mod helper;\nmod given;\nmod store;\npub use store::Store;\npub use given::GIVEN;\n",
            ),
            ("given.rs", "pub const GIVEN: u8 = 1;\n"),
            ("helper.rs", "pub fn secret() {}\n"),
            (
                "store/mod.rs",
                "pub struct Store;\nimpl Store {\n    pub fn new() -> Store { Store }\n}\n",
            ),
        ]);
        let stub = tree(&[
            (
                "lib.rs",
                "mod given;\nmod store;\npub use store::Store;\npub use given::GIVEN;\n",
            ),
            (
                "store/mod.rs",
                "pub struct Store;\nimpl Store {\n    pub fn new() -> Store {\n        todo!(\"write `new`\")\n    }\n}\n",
            ),
        ]);
        assert_eq!(
            of_crate(&reference, "lib.rs", |path| path == "given.rs"),
            stub
        );
    }

    #[test]
    fn a_body_fits_a_const_fn_and_a_crate_without_std() {
        let stub = of(
            "#![no_std]\npub const fn one() -> u8 { 1 }\npub fn all() -> impl Iterator<Item = u8> { 0..9 }",
        );
        assert!(
            stub.contains("u8 {\n    todo!()\n}") && stub.contains("core::iter::empty()"),
            "{stub}"
        );
    }

    #[test]
    fn no_body_and_no_private_helper_comes_through() {
        let reference = "\
use std::fmt;
const TABLE: [u8; 1] = [42]; // The answer.
const SIZE: usize = 3;
pub struct Grid([u8; SIZE]);
mod inner {
    use crate::Grid;
    impl Grid {
        pub fn cells<'a>(&'a self) -> impl 'a + Iterator<Item = u8> { helper() }
        fn helper() {}
    }
}
macro_rules! sized { ($t:ty) => { impl Sized2 for $t { fn size() -> u8 { secret() } } } }
sized!(Grid);
fn secret() -> u8 { 1 }
#[macro_export]
macro_rules! twice { ($x:expr) => ($x * 2); }
";
        let stub = "\
const SIZE: usize = 3;
pub struct Grid([u8; SIZE]);
mod inner {
    use crate::Grid;
    impl Grid {
        pub fn cells<'a>(&'a self) -> impl 'a + Iterator<Item = u8> {
            todo!(\"write `cells`\");
            #[allow(unreachable_code)]
            std::iter::empty()
        }
    }
}
macro_rules! sized { ($t:ty) => { impl Sized2 for $t { fn size() -> u8 { todo!() } } } }
sized!(Grid);
#[macro_export]
macro_rules! twice { ($x:expr) => { todo!() }; }
";
        assert_eq!(of(reference), stub);
    }
}
