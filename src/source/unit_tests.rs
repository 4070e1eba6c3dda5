//! Putting a stub's unit tests into a student's crate, whatever the student has done to their own copy of them.

use std::collections::BTreeMap;

use super::module_files::{self, ModuleFile};
use super::outline::{self, Edit, Item, Keyword, Outline};
use super::tokens::{Token, tokenize};
use crate::files::{Tree, last_part};

/// A part of the name of each file of the course's test code that is added to `src`. Such a file is named after the
/// one that it comes from, and keeps its line numbers.
pub const GIVEN_FILE_SIGN: &str = " (given ";

/// The test code of one module of a stub.
#[derive(Default)]
pub struct ModuleTests {
    /// The stub's file that it is in.
    pub file: String,
    /// The test code, with empty lines in place of all other code, so that it keeps its line numbers.
    pub text: String,
    /// The `mod` lines for files of tests. They are kept apart from `text`, as in an included file they would lead to
    /// other paths.
    pub declarations: String,
    /// The keyword and the name of each item.
    items: Vec<(Keyword, String)>,
}

/// The test code of each module of a crate, by the module's path.
pub type UnitTests = BTreeMap<Vec<String>, ModuleTests>;

/// The test code in those files of a crate that `are_wanted`.
pub fn extract(tree: &Tree, root: &str, are_wanted: impl Fn(&str) -> bool) -> UnitTests {
    let mut all = UnitTests::new();
    for file in module_files::of_crate(tree, root) {
        let outline = &file.outline;
        let items = module_level_items(&file).filter(|(_, item)| item.is_for_tests);
        for (modules, item) in items.filter(|_| are_wanted(file.path) && !file.is_for_tests) {
            let tests = all.entry(modules).or_default();
            tests.file = file.path.into();
            tests.items.push((item.keyword, item.name.clone()));
            if item.is_mod_line() {
                let words = item.tokens.clone().map(|at| outline.text(at));
                tests.declarations += &Vec::from_iter(words).join(" ");
                continue;
            }
            let bytes = outline.bytes_of(item);
            let lines = outline.source[..bytes.start].matches('\n').count();
            tests.text += &"\n".repeat(lines.saturating_sub(tests.text.matches('\n').count()));
            tests.text += &outline.source[bytes];
        }
    }
    all
}

/// Puts `tests` in place of those that the crate at `root` has. No line of its code moves.
pub fn insert(tree: &mut Tree, root: &str, tests: &UnitTests) {
    let mut edited = Tree::new();
    let files = module_files::of_crate(tree, root);
    for file in files.iter().filter(|it| !it.is_for_tests) {
        let (outline, source) = (&file.outline, file.outline.source);
        let mut edits = Vec::from_iter(renames_of_shadowing_macros(outline));
        let mut ends = vec![(file.modules.clone(), None)];
        for (mut modules, item) in module_level_items(file) {
            if is_in_the_way(item, tests.get(&modules)) {
                edits.push(outline::in_place(source, outline.bytes_of(item), ""));
            } else if let (Keyword::Mod, Some(body)) = (item.keyword, outline.body_of(item)) {
                modules.push(item.name.clone());
                ends.push((modules, Some(body.end - 1)));
            }
        }
        let mut last_line = String::new();
        for (modules, end) in ends {
            let Some(own) = tests.get(&modules) else {
                continue;
            };
            let inline = modules[file.modules.len()..].iter();
            let inline = String::from_iter(inline.map(|name| format!(" in {name}")));
            let path = format!("{}{GIVEN_FILE_SIGN}tests{inline})", file.path);
            let name = last_part(&path);
            let line = format!("#[cfg(test)] include!({name:?}); {}", own.declarations);
            match end {
                Some(end) => edits.push((end..end, line)),
                None => last_line = line,
            }
            edited.insert(path, own.text.clone());
        }
        let source = outline::apply(source, edits);
        edited.insert(file.path.into(), with_last_line(source, &last_line));
    }
    tree.extend(edited);
}

/// `source` with `line` added at its end. A source that breaks off in the middle of an item is left as it is, or the
/// compiler would blame the added line.
pub fn with_last_line(source: String, line: &str) -> String {
    let ends_an_item = |tokens: Vec<Token>| tokens.last().is_none_or(|it| "};]".contains(&it.text));
    match !line.is_empty() && tokenize(&source).is_some_and(ends_an_item) {
        true => format!("{source}\n{line}\n"),
        false => source,
    }
}

/// Whether a student's `item` must be removed: their tests must, and so must what would clash with the `given` ones.
/// Their other code for tests stays.
fn is_in_the_way(item: &Item, given: Option<&ModuleTests>) -> bool {
    let mut given = given.into_iter().flat_map(|it| &it.items);
    let clashes = given.any(|(keyword, name)| (keyword, name) == (&item.keyword, &item.name));
    match item.keyword {
        Keyword::Mod => item.is_for_tests || clashes,
        _ => item.is_test || (item.is_for_tests && clashes),
    }
}

/// Edits that rename a student's own `assert_eq!` and its like, which would hide the real ones.
fn renames_of_shadowing_macros(outline: &Outline) -> impl Iterator<Item = Edit> {
    (2..outline.tokens.len()).filter_map(|at| {
        let name = outline.text(at);
        let is_a_check = matches!(
            name.trim_start_matches("debug_"),
            "assert" | "assert_eq" | "assert_ne" | "matches" | "panic" | "unreachable"
        );
        let is_defined = outline.text(at - 2) == "macro_rules";
        (is_a_check && is_defined).then(|| (outline.bytes(at, at), format!("{name}_")))
    })
}

/// The items that are directly in a module which is not for tests, each with that module's path.
fn module_level_items<'a>(file: &'a ModuleFile) -> impl Iterator<Item = (Vec<String>, &'a Item)> {
    let outline = &file.outline;
    let items = outline.items.iter();
    let items = items.filter(|item| !outline.around(item).any(|it| it.is_for_tests));
    items.filter_map(|item| Some((file.modules_around(item)?, item)))
}
