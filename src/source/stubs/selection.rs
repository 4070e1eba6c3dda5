//! Which items of a reference students need, and which parts of those are answers.

use std::collections::BTreeSet;
use std::ops::Range;

use super::marks::Marks;
use super::{Defaults, Fate, Stays};
use crate::source::module_files::ModuleFile;
use crate::source::outline::{Item, Outline};
use crate::source::tokens::{self, Kind};
use crate::text;

const TYPES: [&str; 5] = ["struct", "enum", "union", "trait", "type"];

/// An item of the crate: the index of its file, and its own index in that file's outline.
#[derive(Clone, Copy)]
struct ItemId {
    file: usize,
    item: usize,
}

/// The files of a crate, with the items that its stub keeps.
pub struct Selection<'a> {
    files: Vec<File<'a>>,
    pub defaults: &'a Defaults,
    /// The words in the types and the signatures that are kept.
    in_types: BTreeSet<&'a str>,
    /// The words in the other code that is kept: imports, tests, marks and what is given.
    in_code: BTreeSet<String>,
}

pub struct File<'a> {
    pub path: &'a str,
    pub outline: &'a Outline<'a>,
    pub marks: Marks<'a>,
    /// The fate of each item, by its index in the outline.
    pub fates: Vec<Fate>,
    /// Whether each item is in the stub, by its index in the outline.
    pub kept: Vec<bool>,
    declared_by: Option<ItemId>,
    /// Whether students get it as it is.
    goes_out_whole: bool,
}

impl File<'_> {
    /// Whether an item stays as it is, apart from any items inside it.
    pub fn is_given(&self, index: usize) -> bool {
        let is_test = || self.outline.is_in_tests(&self.outline.items[index]);
        self.goes_out_whole || self.fates[index].is_given || is_test()
    }
}

impl<'a> Selection<'a> {
    /// Selects the items of `modules`. `in_code` has the words of any other code that uses them.
    pub fn of(
        modules: &'a [ModuleFile],
        are_given: impl Fn(&str) -> bool,
        defaults: &'a Defaults,
        mut in_code: BTreeSet<String>,
    ) -> Selection<'a> {
        let mut files: Vec<File> = Vec::new();
        for module in modules {
            let (outline, mut marks) = (&module.outline, Marks::of(&module.outline));
            marks.is_all_given = module.declared_by.is_some_and(|(file, item)| {
                files[file]
                    .marks
                    .is_marked_given(&files[file].outline.items[item])
            });
            let fates = outline.items.iter().map(|it| marks.fate(it, defaults));
            files.push(File {
                path: module.path,
                outline,
                fates: fates.collect(),
                marks,
                kept: vec![false; outline.items.len()],
                declared_by: module.declared_by.map(|(file, item)| ItemId { file, item }),
                goes_out_whole: are_given(module.path) || module.is_for_tests,
            });
        }
        let marked = files
            .iter()
            .flat_map(|it| tokens::tokenize(&it.marks.code()));
        let marked = Vec::from_iter(marked.flatten().map(|it| it.text));
        // Most words in a mark are its function's parameters. Count only those that look like the name of an item.
        let is_item = |pair: &&[String]| {
            pair[0].starts_with(char::is_uppercase) || ["(", "!", ":"].contains(&&*pair[1])
        };
        in_code.extend(
            marked
                .windows(2)
                .filter(is_item)
                .map(|pair| pair[0].clone()),
        );
        let mut selection = Selection {
            in_code,
            in_types: BTreeSet::new(),
            files,
            defaults,
        };
        while selection.keep_more() {}
        selection
    }

    /// The files that students get a stub of.
    pub fn stubbed_files(&self) -> impl Iterator<Item = &File<'a>> {
        let files = self.files.iter();
        files.filter(|it| !it.goes_out_whole && self.is_kept(it.declared_by))
    }

    pub fn has_std(&self) -> bool {
        !self.files[0].outline.source.contains("no_std")
    }

    /// The tokens of an item that students must not see: a body, a value, or those in a macro.
    pub fn answers_in(&self, file: &File, index: usize) -> Vec<Range<usize>> {
        let (outline, item) = (file.outline, &file.outline.items[index]);
        match item.keyword.as_str() {
            _ if file.is_given(index) => Vec::new(),
            "fn" => Vec::from_iter(item.brace.map(|brace| brace..item.tokens.end)),
            "const" | "static" => {
                let value = value_in(outline, item.head..item.tokens.end);
                Vec::from_iter(value.filter(|it| !self.is_part_of_a_type(outline, item, it)))
            }
            "macro_rules" => self.answers_in_macro(outline, item),
            _ => Vec::new(),
        }
    }

    /// Whether a constant is a plain number or sum that a type has in it, as the length of an array.
    fn is_part_of_a_type(&self, outline: &Outline, item: &Item, value: &Range<usize>) -> bool {
        let is_simple = |at: usize| !["(", "[", "{"].contains(&outline.text(at));
        item.keyword == "const"
            && self.in_types.contains(item.name.as_str())
            && outline.text(value.start - 2) == "usize"
            && value.clone().all(is_simple)
    }

    /// The answers in a macro's definition. If the macro writes items of the crate, they are those items' bodies and
    /// values. Otherwise the right side of each arm is one.
    fn answers_in_macro(&self, outline: &Outline, definition: &Item) -> Vec<Range<usize>> {
        let (start, end) = (definition.head + 4, definition.tokens.end);
        let group = |at: usize| at..outline.closer_of(at) + 1;
        if !self.makes_items(definition) {
            let is_arm = |&at: &usize| [outline.text(at - 2), outline.text(at - 1)] == ["=", ">"];
            let arms = outline.outermost(start..end).filter(is_arm);
            return arms.map(group).collect();
        }
        let answer = |at: usize| match (outline.text(at), outline.text(at + 1)) {
            ("fn", _) => {
                let is_end = |&at: &usize| ["{", ";", "}"].contains(&outline.text(at));
                let last = outline.outermost(at..end).find(is_end);
                last.filter(|&it| outline.text(it) == "{").map(group)
            }
            ("const" | "static", next) if next != "fn" && outline.text(at - 1) != "'" => {
                value_in(outline, at..end).filter(|_| !self.defaults.keeps_values_in_macros)
            }
            _ => None,
        };
        (start..end).filter_map(answer).collect()
    }

    fn makes_items(&self, definition: &Item) -> bool {
        self.files.iter().any(|file| {
            let mut items = file.outline.items.iter().zip(&file.kept);
            items.any(|(it, &is_kept)| {
                let is_call = it.keyword == "!" && it.name == definition.name;
                is_kept && is_call && !file.outline.is_in_tests(it)
            })
        })
    }

    /// Goes through all items once, and keeps those that are now needed. Returns whether another round may find more.
    fn keep_more(&mut self) -> bool {
        let counts = Vec::from_iter(self.files.iter().map(|file| file.kept.len()));
        let all = (0..)
            .zip(counts)
            .flat_map(|(file, count)| (0..count).map(move |item| ItemId { file, item }));
        let (words, mut has_grown) = (self.in_code.len() + self.in_types.len(), false);
        for id in all {
            if !self.is_kept(Some(id)) && self.is_needed(id) {
                has_grown = true;
                for ItemId { file, item } in Vec::from_iter(self.around(id).chain([id])) {
                    self.files[file].kept[item] = true;
                }
            }
            if self.is_kept(Some(id)) {
                self.note_words(id);
            }
        }
        has_grown || self.in_code.len() + self.in_types.len() > words
    }

    /// Notes the words of an item that students will see, without those of the items inside it.
    fn note_words(&mut self, id: ItemId) {
        let ((outline, item), file) = (self.item(id), &self.files[id.file]);
        let shown = match item.keyword.as_str() {
            "mod" => 0..0,
            "macro_rules" if !file.is_given(id.item) && !self.makes_items(item) => 0..0,
            "impl" => item.head..item.header().end,
            "trait" => item.head + 2..item.header().end,
            "fn" | "const" | "static" => item.head + 2..item.tokens.end,
            _ => item.tokens.clone(),
        };
        let answers = self.answers_in(file, id.item);
        let is_type = !file.is_given(id.item) && item.keyword != "use";
        for at in shown.filter(|at| !answers.iter().any(|it| it.contains(at))) {
            for word in outline.words(at..at + 1) {
                if is_type {
                    self.in_types.insert(word);
                } else if !self.in_code.contains(word) {
                    self.in_code.insert(word.into());
                }
            }
        }
    }

    fn is_named(&self, word: &str) -> bool {
        self.in_code.contains(word) || self.in_types.contains(word)
    }

    /// Whether an item is in the stub. `None` stands for the crate itself, which always is.
    fn is_kept(&self, id: Option<ItemId>) -> bool {
        id.is_none_or(|ItemId { file, item }| self.files[file].kept[item])
    }

    fn item(&self, ItemId { file, item }: ItemId) -> (&'a Outline<'a>, &'a Item) {
        let outline = self.files[file].outline;
        (outline, &outline.items[item])
    }

    /// The items around one, from the inside out.
    fn around(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        let parent = |&id: &ItemId| {
            let (_, item) = self.item(id);
            let inline = item.parent.map(|item| ItemId { item, ..id });
            inline.or(self.files[id.file].declared_by)
        };
        std::iter::successors(parent(&id), parent)
    }

    fn is_needed(&self, id: ItemId) -> bool {
        let ((outline, item), parent) = (self.item(id), self.around(id).next());
        let stays = |ItemId { file, item }: ItemId| self.files[file].fates[item].stays;
        let is_named = match stays(id) {
            Stays::IfCalled => self.in_code.contains(&item.name),
            _ => self.is_named(&item.name),
        };
        let has = |item: &Item, word| outline.words(item.header()).any(|it| it == word);
        if self
            .around(id)
            .chain([id])
            .any(|it| stays(it) == Stays::Never)
        {
            return self.files[id.file].goes_out_whole;
        }
        if stays(id) == Stays::Always
            || self.files[id.file].goes_out_whole
            || outline.is_in_tests(item)
        {
            return true;
        }
        let is_in_kept = self.is_kept(parent);
        let is_public = item.is_public && stays(id) != Stays::IfNamed;
        if let Some((_, parent)) = parent.map(|it| self.item(it))
            && parent.keyword != "mod"
        {
            let is_optional = parent.keyword == "impl" && !has(parent, "for");
            return is_in_kept && (!is_optional || is_public || is_named);
        }
        let is_offered = is_public && self.is_reachable(id);
        match item.keyword.as_str() {
            "impl" => !outline
                .words(item.header())
                .any(|word| self.is_lost_type(id.file, word)),
            "!" | "crate" | ";" => is_in_kept,
            "use" => is_offered || (is_in_kept && self.is_used(&self.files[id.file], item)),
            "macro_rules" => has(item, "macro_export") || is_named,
            "fn" if item.name == "main" && parent.is_none() => true,
            _ => is_named || is_offered,
        }
    }

    /// Whether `name` is that of a type which is not kept. A type in `file` counts before any of that name in other
    /// files.
    fn is_lost_type(&self, file: usize, name: &str) -> bool {
        let is_lost_in = |file: &File| {
            let mut items = file.outline.items.iter().zip(&file.kept);
            let found = items.find(|(it, _)| it.name == name && TYPES.contains(&&*it.keyword));
            found.map(|(_, kept)| !kept)
        };
        let mut files = [&self.files[file]].into_iter().chain(&self.files);
        files.find_map(is_lost_in).unwrap_or(false)
    }

    /// Whether the modules around an item are public, up to the root or to one that is exported.
    fn is_reachable(&self, id: ItemId) -> bool {
        let is_exported = |outline: &Outline, module: &Item| {
            let is_named = self.is_named(&module.name);
            let imports = outline.items.iter().filter(|it| it.keyword == "use");
            let mut tokens = imports.flat_map(|it| it.tokens.clone());
            let is_glob = |at: usize| {
                let mut names = at + 3..=outline.closer_of(at + 3);
                outline.text(at) == module.name && names.any(|at| outline.text(at) == "*")
            };
            is_named && (module.is_public || tokens.any(is_glob))
        };
        let mut around = self.around(id).map(|it| self.item(it));
        let deciding =
            around.find(|&(outline, module)| !module.is_public || is_exported(outline, module));
        deciding.is_none_or(|(outline, module)| is_exported(outline, module))
    }

    fn is_used(&self, file: &File, import: &Item) -> bool {
        let outline = file.outline;
        let mut items = outline.items.iter().enumerate();
        let has_given_body = items.any(|(at, it)| it.keyword == "fn" && file.fates[at].is_given);
        // Code needs a trait for its methods, without naming it.
        let may_be_a_trait = |word| text::after_word(outline.source, word).count() == 1;
        let is_wanted = |index: usize| match outline.text(index) {
            "*" | "self" => true,
            _ if outline.tokens[index].kind != Kind::Word => false,
            _ if outline.text(index + 1) == ":" => false,
            word => self.is_named(word) || (has_given_body && may_be_a_trait(word)),
        };
        let mut kept = outline.items.iter().zip(&file.kept);
        (import.head + 1..import.tokens.end).any(is_wanted)
            || kept.any(|(it, &is_kept)| is_kept && it.is_for_tests)
    }
}

/// The tokens after the `=` of the constant that `tokens` start with, without its `;`.
fn value_in(outline: &Outline, tokens: Range<usize>) -> Option<Range<usize>> {
    let (mut depth, mut start) = (0, None);
    for at in outline.outermost(tokens) {
        match outline.text(at) {
            ";" => return Some(start?..at).filter(|it| !it.is_empty()),
            _ if start.is_some() => {}
            "<" => depth += 1,
            ">" if outline.text(at - 1) != "-" => depth -= 1,
            "=" if depth == 0 => start = Some(at + 1),
            _ => {}
        }
    }
    None
}
