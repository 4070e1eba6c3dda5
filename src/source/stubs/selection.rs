//! Which items of a reference students need, and which parts of those are answers.

use std::collections::BTreeSet;
use std::ops::Range;

use super::marks::Marks;
use super::{Defaults, Fate, Stays};
use crate::source::module_files::ModuleFile;
use crate::source::outline::{Item, Keyword, Outline};
use crate::source::tokens::{self, Kind};
use crate::text;

/// The files of a crate, with the items that its stub keeps.
pub struct Selection<'a> {
    pub files: Vec<File<'a>>,
    /// The items of all files, in their order.
    entries: Vec<Entry<'a>>,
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
    /// Where its items are among the entries.
    entries: Range<usize>,
    /// The entry of its `mod` line.
    declared_by: Option<usize>,
    /// Whether students get it as it is.
    goes_out_whole: bool,
}

/// An item of the crate, and what becomes of it.
pub struct Entry<'a> {
    file: usize,
    outline: &'a Outline<'a>,
    pub item: &'a Item,
    /// The entry of the item that it is in, or else of its file's `mod` line.
    pub parent: Option<usize>,
    fate: Fate,
    /// Whether it stays as it is, apart from any items inside it.
    pub is_given: bool,
    /// Whether it is in the stub.
    pub is_kept: bool,
}

impl<'a> Selection<'a> {
    /// Selects the items of `modules`. `in_code` has the words of any other code that uses them.
    pub fn of(
        modules: &'a [ModuleFile],
        are_given: impl Fn(&str) -> bool,
        defaults: &'a Defaults,
        in_code: BTreeSet<String>,
    ) -> Selection<'a> {
        let mut selection = Selection {
            files: Vec::new(),
            entries: Vec::new(),
            defaults,
            in_types: BTreeSet::new(),
            in_code,
        };
        for module in modules {
            selection.add(module, are_given(module.path) || module.is_for_tests);
        }
        let files = selection.files.iter();
        let marked = files.flat_map(|it| tokens::tokenize(&it.marks.code()));
        for pair in Vec::from_iter(marked.flatten().map(|it| it.text)).windows(2) {
            // Most words in a mark are its function's parameters. Count only those that look like the name of an item.
            if pair[0].starts_with(char::is_uppercase) || ["(", "!", ":"].contains(&&*pair[1]) {
                selection.in_code.insert(pair[0].clone());
            }
        }
        while selection.keep_more() {}
        selection
    }

    fn add(&mut self, module: &'a ModuleFile, goes_out_whole: bool) {
        let (outline, first) = (&module.outline, self.entries.len());
        let entry_of = |(file, item): (usize, usize)| self.files[file].entries.start + item;
        let declared_by = module.declared_by.map(entry_of);
        let mod_line = declared_by.map(|it| &self.entries[it]);
        let is_all_given =
            mod_line.is_some_and(|it| self.files[it.file].marks.is_marked_given(it.item));
        let marks = Marks::of(outline, is_all_given);
        for item in &outline.items {
            let fate = marks.fate(item, self.defaults);
            self.entries.push(Entry {
                file: self.files.len(),
                outline,
                item,
                parent: item.parent.map(|it| first + it).or(declared_by),
                fate,
                is_given: goes_out_whole || fate.is_given || outline.is_in_tests(item),
                is_kept: false,
            });
        }
        self.files.push(File {
            path: module.path,
            outline,
            marks,
            entries: first..self.entries.len(),
            declared_by,
            goes_out_whole,
        });
    }

    /// The files that students get a stub of.
    pub fn stubbed_files(&self) -> impl Iterator<Item = &File<'a>> {
        let files = self.files.iter();
        files.filter(|it| !it.goes_out_whole && self.is_kept(it.declared_by))
    }

    pub fn entries_of(&self, file: &File) -> &[Entry<'a>] {
        &self.entries[file.entries.clone()]
    }

    /// Whether an entry is in the stub. `None` stands for the crate itself, which always is.
    pub fn is_kept(&self, entry: Option<usize>) -> bool {
        entry.is_none_or(|it| self.entries[it].is_kept)
    }

    /// The tokens of an item that students must not see: a body, a value, or those in a macro.
    pub fn answers_in(&self, entry: &Entry) -> Vec<Range<usize>> {
        let (outline, item) = (entry.outline, entry.item);
        match item.keyword {
            _ if entry.is_given => Vec::new(),
            Keyword::Fn => Vec::from_iter(item.code()),
            Keyword::Const | Keyword::Static => {
                let value = value_in(outline, item.head..item.tokens.end);
                Vec::from_iter(value.filter(|it| !self.is_part_of_a_type(outline, item, it)))
            }
            Keyword::MacroRules => self.answers_in_macro(outline, item),
            _ => Vec::new(),
        }
    }

    /// Whether a constant is a plain number or sum that a type has in it, as the length of an array.
    fn is_part_of_a_type(&self, outline: &Outline, item: &Item, value: &Range<usize>) -> bool {
        let is_simple = |at: usize| !["(", "[", "{"].contains(&outline.text(at));
        item.keyword == Keyword::Const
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
            let is_arm = |&at: &usize| outline.spells(at - 2, &["=", ">"]);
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
        self.entries.iter().any(|it| {
            let is_call = it.item.keyword == Keyword::Call && it.item.name == definition.name;
            it.is_kept && is_call && !it.outline.is_in_tests(it.item)
        })
    }

    /// Goes through all items once, and keeps those that are now needed. Returns whether another round may find more.
    fn keep_more(&mut self) -> bool {
        let (words, mut has_grown) = (self.in_code.len() + self.in_types.len(), false);
        for index in 0..self.entries.len() {
            if !self.entries[index].is_kept && self.is_needed(&self.entries[index]) {
                has_grown = true;
                let mut next = Some(index);
                while let Some(around) = next {
                    self.entries[around].is_kept = true;
                    next = self.entries[around].parent;
                }
            }
            if self.entries[index].is_kept {
                self.note_words(index);
            }
        }
        has_grown || self.in_code.len() + self.in_types.len() > words
    }

    /// Notes the words of an item that students will see, without those of the items inside it.
    fn note_words(&mut self, index: usize) {
        let entry = &self.entries[index];
        let (outline, item) = (entry.outline, entry.item);
        let shown = match item.keyword {
            Keyword::Mod => 0..0,
            Keyword::MacroRules if !entry.is_given && !self.makes_items(item) => 0..0,
            Keyword::Impl => item.head..item.header().end,
            Keyword::Trait => item.head + 2..item.header().end,
            Keyword::Fn | Keyword::Const | Keyword::Static => item.head + 2..item.tokens.end,
            _ => item.tokens.clone(),
        };
        let answers = self.answers_in(entry);
        let shown = shown.filter(|at| !answers.iter().any(|it| it.contains(at)));
        let words = shown.flat_map(|at| outline.words(at..at + 1));
        match entry.is_given || item.keyword == Keyword::Use {
            true => self.in_code.extend(words.map(String::from)),
            false => self.in_types.extend(words),
        }
    }

    fn is_named(&self, word: &str) -> bool {
        self.in_code.contains(word) || self.in_types.contains(word)
    }

    /// The items around one, from the inside out.
    fn around(&self, entry: &Entry) -> impl Iterator<Item = &Entry<'a>> {
        let parent = |entry: &Entry| entry.parent.map(|it| &self.entries[it]);
        std::iter::successors(parent(entry), move |entry| parent(entry))
    }

    fn is_needed(&self, entry: &Entry) -> bool {
        let (outline, item, stays) = (entry.outline, entry.item, entry.fate.stays);
        let file = &self.files[entry.file];
        if stays == Stays::Never || self.around(entry).any(|it| it.fate.stays == Stays::Never) {
            return file.goes_out_whole;
        }
        if stays == Stays::Always || file.goes_out_whole || outline.is_in_tests(item) {
            return true;
        }
        let is_named = match stays {
            Stays::IfCalled => self.in_code.contains(&item.name),
            _ => self.is_named(&item.name),
        };
        let has = |item: &Item, word| outline.words(item.header()).any(|it| it == word);
        let is_in_kept = self.is_kept(entry.parent);
        let is_public = item.is_public && stays != Stays::IfNamed;
        let parent = self.around(entry).next().map(|it| it.item);
        if let Some(parent) = parent.filter(|it| it.keyword != Keyword::Mod) {
            let is_optional = parent.keyword == Keyword::Impl && !has(parent, "for");
            return is_in_kept && (!is_optional || is_public || is_named);
        }
        let is_offered = is_public && self.is_reachable(entry);
        let is_lost = |word| self.is_lost_type(file, word);
        match item.keyword {
            Keyword::Impl => !outline.words(item.header()).any(is_lost),
            Keyword::Call | Keyword::Crate | Keyword::Semicolon => is_in_kept,
            Keyword::Use => is_offered || (is_in_kept && self.is_used(file, item)),
            Keyword::MacroRules => has(item, "macro_export") || is_named,
            Keyword::Fn if item.name == "main" && parent.is_none() => true,
            _ => is_named || is_offered,
        }
    }

    /// Whether `name` is that of a type which is not kept. A type in `file` counts before any of that name in other
    /// files.
    fn is_lost_type(&self, file: &File, name: &str) -> bool {
        let mut entries = self.entries_of(file).iter().chain(&self.entries);
        let found = entries.find(|it| it.item.name == name && it.item.keyword.is_type());
        found.is_some_and(|it| !it.is_kept)
    }

    /// Whether the modules around an item are public, up to the root or to one that is exported.
    fn is_reachable(&self, entry: &Entry) -> bool {
        let is_exported = |Entry { outline, item, .. }: &Entry| {
            let imports = outline.items.iter().filter(|it| it.keyword == Keyword::Use);
            let mut tokens = imports.flat_map(|it| it.tokens.clone());
            let is_glob = |at: usize| {
                let mut names = at + 3..=outline.closer_of(at + 3);
                outline.text(at) == item.name && names.any(|at| outline.text(at) == "*")
            };
            self.is_named(&item.name) && (item.is_public || tokens.any(is_glob))
        };
        let mut modules = self.around(entry);
        let deciding = modules.find(|module| !module.item.is_public || is_exported(module));
        deciding.is_none_or(is_exported)
    }

    fn is_used(&self, file: &File, import: &Item) -> bool {
        let (outline, entries) = (file.outline, self.entries_of(file));
        let is_given_function = |it: &Entry| it.item.keyword == Keyword::Fn && it.fate.is_given;
        let has_given_body = entries.iter().any(is_given_function);
        // Code needs a trait for its methods, without naming it.
        let may_be_a_trait = |word| text::after_word(outline.source, word).count() == 1;
        let is_wanted = |index: usize| match outline.text(index) {
            "*" | "self" => true,
            _ if outline.tokens[index].kind != Kind::Word => false,
            _ if outline.text(index + 1) == ":" => false,
            word => self.is_named(word) || (has_given_body && may_be_a_trait(word)),
        };
        (import.head + 1..import.tokens.end).any(is_wanted)
            || entries.iter().any(|it| it.is_kept && it.item.is_for_tests)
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
