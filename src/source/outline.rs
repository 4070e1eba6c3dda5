//! The items of a source file, found from its tokens alone.
//!
//! This works on a student's file, and on a stub that is not valid Rust yet.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

pub use super::keyword::Keyword;
use super::tokens::{Kind, Token, tokenize};

/// How deeply items may be nested. Anything deeper counts as a part of the item around it.
const MAX_DEPTH: usize = 16;
const QUALIFIERS: [&str; 4] = ["unsafe", "async", "default", "extern"];

pub struct Outline<'a> {
    pub source: &'a str,
    pub tokens: Vec<Token>,
    /// Where each token starts in `source`.
    starts: Vec<usize>,
    /// See [`Self::closer_of`].
    closers: Vec<usize>,
    /// All items in their order. Each is followed by the items inside it.
    pub items: Vec<Item>,
}

/// An item of a module, an `impl`, a trait, or a macro call with braces.
#[derive(Clone)]
pub struct Item {
    pub keyword: Keyword,
    pub name: String,
    /// The line of its keyword.
    pub line: usize,
    /// The index of the item that it is in.
    pub parent: Option<usize>,
    /// Whether it has a plain `pub`.
    pub is_public: bool,
    /// Whether it has no `pub` of any kind.
    pub is_private: bool,
    /// Whether its own attributes make it a test, or code for tests only.
    pub is_for_tests: bool,
    /// Whether its own attributes make it a test.
    pub is_test: bool,
    /// Its tokens, with its attributes.
    pub tokens: Range<usize>,
    /// The index of its keyword.
    pub head: usize,
    /// The index of the `{` that opens its body, if it has one.
    pub brace: Option<usize>,
}

impl Item {
    /// Its tokens before its braces.
    pub fn header(&self) -> Range<usize> {
        self.tokens.start..self.brace.unwrap_or(self.tokens.end)
    }

    /// The tokens that do its work: the body of a function, and all of a constant, a macro or a macro call.
    pub fn code(&self) -> Option<Range<usize>> {
        let start = match self.keyword {
            Keyword::Fn => self.brace?,
            Keyword::Const | Keyword::Static | Keyword::MacroRules | Keyword::Call => self.head,
            _ => return None,
        };
        Some(start..self.tokens.end)
    }

    /// Whether it declares a module that has a file of its own.
    pub fn is_mod_line(&self) -> bool {
        self.keyword == Keyword::Mod && self.brace.is_none()
    }
}

/// The type and the trait of an `impl`. Either name is empty if there is none.
#[derive(Clone, Default, PartialEq)]
pub struct Owner {
    pub type_name: String,
    pub trait_name: String,
}

/// New text for a range of bytes.
pub type Edit = (Range<usize>, String);

impl<'a> Outline<'a> {
    /// The outline of `source`. It has no tokens and no items if a bracket or a quote is left open.
    pub fn of(source: &'a str) -> Outline<'a> {
        let tokens = tokenize(source).unwrap_or_default();
        let mut outline = Outline {
            source,
            starts: starts_of(source, &tokens),
            closers: closers_of(&tokens),
            tokens,
            items: Vec::new(),
        };
        outline.read_items(0..outline.tokens.len(), None, 0);
        outline
    }

    /// The text of a token, or nothing past the end.
    pub fn text(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &token.text)
    }

    /// Whether the tokens from `index` on are `texts`.
    pub fn spells(&self, index: usize, texts: &[&str]) -> bool {
        (index..)
            .zip(texts)
            .all(|(at, text)| self.text(at) == *text)
    }

    /// The names and keywords among `tokens`.
    pub fn words(&self, tokens: Range<usize>) -> impl Iterator<Item = &str> {
        let words = self.tokens[tokens].iter();
        words.filter_map(|it| (it.kind == Kind::Word).then_some(it.text.as_str()))
    }

    /// Where the tokens from `first` to `last` are in the source.
    pub fn bytes(&self, first: usize, last: usize) -> Range<usize> {
        let start = self.starts[last];
        let raw = self.tokens[last].kind == Kind::Word && self.source[start..].starts_with("r#");
        self.starts[first]..start + self.text(last).len() + if raw { 2 } else { 0 }
    }

    /// The source of `tokens`, as it is written.
    pub fn written(&self, tokens: Range<usize>) -> &'a str {
        &self.source[self.bytes(tokens.start, tokens.end - 1)]
    }

    /// Where `item` is, with the comments above it.
    pub fn bytes_of(&self, item: &Item) -> Range<usize> {
        let Range { mut start, end } = self.bytes(item.tokens.start, item.tokens.end - 1);
        let before = item.tokens.start.checked_sub(1);
        let gap = before.map_or(0, |it| self.bytes(it, it).end);
        let (mut at, mut first_comment) = (gap, None);
        for (index, line) in self.source[at..start].split_inclusive('\n').enumerate() {
            let comment = line.trim_start();
            if comment.starts_with("//!") {
                first_comment = None;
            } else if comment.starts_with("///")
                || comment.starts_with("/**")
                || (comment.starts_with("//") && (index > 0 || before.is_none()))
            {
                first_comment.get_or_insert(at + line.len() - comment.len());
            }
            at += line.len();
        }
        // A line that starts with `//` may lie inside a `/* */`.
        if let Some(first) = first_comment.filter(|&it| !self.source[gap..it].contains("/*")) {
            start = first;
        }
        start..end
    }

    /// Where the braces of `item` are, with all between them.
    pub fn body_of(&self, item: &Item) -> Option<Range<usize>> {
        Some(self.bytes(item.brace?, item.tokens.end - 1))
    }

    /// The lines of `item`, from that of its keyword to its last.
    pub fn lines_of(&self, item: &Item) -> RangeInclusive<usize> {
        item.line..=self.tokens[item.tokens.end - 1].line
    }

    /// The functions and methods. A function that is defined inside another counts as a part of the outer one.
    pub fn functions(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|it| it.keyword == Keyword::Fn)
    }

    /// The innermost item that has a part of `line`.
    pub fn item_at(&self, line: usize) -> Option<&Item> {
        let mut items = self.items.iter();
        items.rfind(|it| self.lines_of(it).contains(&line))
    }

    pub fn defines(&self, keyword: Keyword, name: &str) -> bool {
        let mut items = self.items.iter();
        items.any(|it| it.keyword == keyword && it.name == name)
    }

    /// The names of its items, and of those that are local to a function.
    pub fn defined_names(&self) -> BTreeSet<&str> {
        let name_after = |at: usize| match self.text(at) {
            "fn" | "const" | "static" | "struct" | "enum" | "trait" | "type" => {
                Some(self.text(at + 1))
            }
            "macro_rules" => Some(self.text(at + 2)),
            _ => None,
        };
        (0..self.tokens.len()).filter_map(name_after).collect()
    }

    /// Whether `item` has a `todo!` or an `unimplemented!` in it.
    pub fn is_unwritten(&self, item: &Item) -> bool {
        let mut tokens = item.tokens.clone();
        tokens.any(|at| self.spells(at, &["todo", "!"]) || self.spells(at, &["unimplemented", "!"]))
    }

    /// The type and the trait that `item` names, if it is an `impl` or a trait.
    pub fn owner_in(&self, item: &Item) -> Owner {
        let (mut owner, mut angles) = (Owner::default(), 0);
        if item.keyword == Keyword::Trait {
            owner.trait_name = item.name.clone();
        } else if item.keyword == Keyword::Impl {
            let header = self.tokens[item.head + 1..item.header().end].iter();
            for token in header.take_while(|it| it.text != "where") {
                match token.text.as_str() {
                    "<" => angles += 1,
                    ">" => angles -= 1,
                    _ if angles > 0 || token.kind != Kind::Word => {}
                    "for" => owner.trait_name = std::mem::take(&mut owner.type_name),
                    name => owner.type_name = name.into(),
                }
            }
        }
        owner
    }

    /// The items around `item`, from the inside out.
    pub fn around(&self, item: &Item) -> impl Iterator<Item = &Item> {
        let parent = |item: &Item| item.parent.map(|index| &self.items[index]);
        std::iter::successors(parent(item), move |item| parent(item))
    }

    /// Whether `item`, or an item around it, is for tests only.
    pub fn is_in_tests(&self, item: &Item) -> bool {
        item.is_for_tests || self.around(item).any(|it| it.is_for_tests)
    }

    /// The index of the bracket that closes the one at `opener`. For any other token, its own.
    pub fn closer_of(&self, opener: usize) -> usize {
        self.closers.get(opener).copied().unwrap_or(opener)
    }

    /// The indices of the `tokens` that are not inside brackets. Of each pair of brackets, only the opening one is
    /// given.
    pub fn outermost(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| Some(self.closer_of(at) + 1);
        std::iter::successors(Some(tokens.start), next).take_while(move |&at| at < tokens.end)
    }

    /// The tokens between the commas in the brackets that start at `opener`.
    pub fn arguments(&self, opener: usize) -> Vec<Range<usize>> {
        let (mut start, closer) = (opener + 1, self.closer_of(opener));
        let commas = self
            .outermost(start..closer)
            .filter(|&at| self.text(at) == ",");
        let parts = commas
            .chain([closer])
            .map(|end| std::mem::replace(&mut start, end + 1)..end);
        parts.filter(|it| !it.is_empty()).collect()
    }

    fn read_items(&mut self, mut rest: Range<usize>, parent: Option<usize>, depth: usize) {
        while !rest.is_empty() {
            if self.spells(rest.start, &["#", "!"]) {
                rest.start = self.closer_of(rest.start + 2) + 1;
                continue;
            }
            let item = self.read_item(rest.clone(), parent);
            rest.start = item.tokens.end;
            let is_read = item.keyword.has_items() && depth < MAX_DEPTH;
            let brace = item.brace.filter(|_| is_read);
            self.items.push(item);
            if let Some(brace) = brace {
                let parent = Some(self.items.len() - 1);
                self.read_items(brace + 1..rest.start - 1, parent, depth + 1);
            }
        }
    }

    fn read_item(&self, within: Range<usize>, parent: Option<usize>) -> Item {
        let (mut at, mut is_test, mut is_for_tests) = (within.start, false, false);
        while self.spells(at, &["#", "["]) {
            let end = self.closer_of(at + 1);
            let words: Vec<&str> = self.words(at..end).take(4).collect();
            is_test |= matches!(words[..], ["test" | "rstest" | "test_case", ..])
                || (self.text(at + 3) == ":" && words.get(1) == Some(&"test"));
            is_for_tests |=
                is_test || matches!(words[..], ["cfg", "test"] | ["cfg", "all", "test", ..]);
            at = end + 1;
        }
        let is_public = self.text(at) == "pub" && self.text(at + 1) != "(";
        let is_private = self.text(at) != "pub";
        if is_public {
            at += 1;
        } else if !is_private {
            at = self.closer_of(at + 1) + 1;
        }
        let is_qualifier = |at: usize| {
            let next = self.text(at + 1);
            QUALIFIERS.contains(&self.text(at))
                || self.text(at).starts_with('"')
                || (self.text(at) == "const" && (next == "fn" || QUALIFIERS.contains(&next)))
        };
        while at < within.end && is_qualifier(at) {
            at += 1;
        }
        let head = at.min(within.end - 1);
        let is_in_path = |&at: &usize| self.text(at) == ":" || self.text(at + 1) == ":";
        let last = (head..within.end).find(|at| !is_in_path(at));
        let called = last.filter(|at| self.text(at + 1) == "!" && self.text(*at) != "impl");
        let (keyword, name) = match (Keyword::of(self.text(head)), called) {
            (Keyword::MacroRules, _) => (Keyword::MacroRules, head + 2),
            (_, Some(last)) => (Keyword::Call, last),
            (Keyword::Static, _) if self.text(head + 1) == "mut" => (Keyword::Static, head + 2),
            (keyword, _) => (keyword, head + 1),
        };
        let needs_semicolon =
            keyword.is_constant() || [Keyword::Use, Keyword::Type].contains(&keyword);
        let mut brace = None;
        at = head;
        while at < within.end && self.text(at) != ";" && brace.is_none() {
            // The braces in a generic argument, as in `Grid<{ N + 1 }>`, are not the item's body.
            let is_argument = self.text(self.closer_of(at) + 1) == ">";
            brace = (self.text(at) == "{" && !needs_semicolon && !is_argument).then_some(at);
            at = self.closer_of(at) + usize::from(brace.is_none());
        }
        Item {
            keyword,
            name: self.text(name).into(),
            line: self.tokens[head].line,
            parent,
            is_public,
            is_private,
            is_for_tests,
            is_test,
            tokens: within.start..(at + 1).min(within.end),
            head,
            brace,
        }
    }
}

fn closers_of(tokens: &[Token]) -> Vec<usize> {
    let (mut closers, mut open) = (Vec::from_iter(0..tokens.len()), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match token.text.as_str() {
            "(" | "[" | "{" => open.push(index),
            ")" | "]" | "}" if let Some(opener) = open.pop() => closers[opener] = index,
            _ => {}
        }
    }
    closers
}

fn starts_of(source: &str, tokens: &[Token]) -> Vec<usize> {
    let mut characters = source.char_indices().peekable();
    let (mut line, mut column) = (1, 0);
    let start = |token: &Token| {
        while let Some((_, character)) =
            characters.next_if(|_| (line, column) < (token.line, token.column))
        {
            (line, column) = match character {
                '\n' => (line + 1, 0),
                _ => (line, column + 1),
            };
        }
        characters.peek().map_or(source.len(), |(start, _)| *start)
    };
    tokens.iter().map(start).collect()
}

/// `source` after `edits`. An edit that lies inside another is dropped.
pub fn apply(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, usize::MAX - range.end));
    let (mut edited, mut done) = (String::new(), 0);
    for (range, text) in edits {
        if range.start >= done || range.end > done {
            edited += &source[done..range.start.max(done)];
            edited += &text;
            done = range.end;
        }
    }
    edited + &source[done..]
}

/// An edit that puts `text` in place of `range`, and moves no later line.
pub fn in_place(source: &str, range: Range<usize>, text: &str) -> Edit {
    let lines = source[range.clone()].matches('\n').count();
    (range, format!("{text}{}", "\n".repeat(lines)))
}
