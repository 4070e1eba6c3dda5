//! The `// stub:` lines with which an author says what students get.

use super::{Defaults, Fate, Stays};
use crate::source::comments::{self, Comment};
use crate::source::outline::{Item, Keyword, Outline};

const MARK: &str = "// stub:";

/// The comments of a file, and what those among them that are marks say.
pub struct Marks<'a> {
    outline: &'a Outline<'a>,
    pub comments: Vec<Comment<'a>>,
    /// Whether the file's `mod` line is marked as given.
    is_all_given: bool,
}

impl<'a> Marks<'a> {
    pub fn of(outline: &'a Outline<'a>, is_all_given: bool) -> Marks<'a> {
        Marks {
            outline,
            comments: comments::of(outline),
            is_all_given,
        }
    }

    /// What becomes of `item`: what its marks say, or else what the `defaults` do.
    pub fn fate(&self, item: &Item, defaults: &Defaults) -> Fate {
        let has_body = self.in_body(item).next().is_some();
        let (stays, is_given) = if self.is_replaced(item) {
            (Stays::Never, false)
        } else if self.is_marked_given(item) {
            (Stays::Always, !has_body)
        } else {
            let fate = (defaults.fate)(self.outline, item, has_body);
            (fate.stays, fate.is_given && !has_body)
        };
        Fate { stays, is_given }
    }

    /// Whether `item`, or an item around it, has the mark `given`.
    pub fn is_marked_given(&self, item: &Item) -> bool {
        let mut items = self.outline.around(item).chain([item]);
        self.is_all_given || items.any(|item| self.of_item(item).any(is_given))
    }

    /// Whether a mark replaces or removes `item`. Any mark but `given` does, if it is on the line above the item and
    /// its docs.
    pub fn is_replaced(&self, item: &Item) -> bool {
        let above = self.comment_above(self.start_of(item));
        above.is_some_and(|it| code_of(it).is_some())
    }

    /// The marks that are the body of a function's stub.
    pub fn in_body(&self, item: &Item) -> impl Iterator<Item = &Comment<'a>> {
        self.inside(item).iter().filter(|it| code_of(it).is_some())
    }

    /// The code of all marks.
    pub fn code(&self) -> String {
        let lines = self.comments.iter().filter_map(code_of);
        lines.flat_map(|line| [line, "\n"]).collect()
    }

    /// The first byte of `item` and its docs.
    pub fn start_of(&self, item: &Item) -> usize {
        let first = item.tokens.start;
        let above = self.before(first, first);
        let doc = above.iter().find(|it| it.is_outer_doc());
        doc.map_or(self.outline.bytes(first, first).start, |it| it.bytes.start)
    }

    /// The comment on the line above the byte `at`, if nothing else is on that line.
    pub fn comment_above(&self, at: usize) -> Option<&Comment<'a>> {
        let earlier = self.comments.partition_point(|it| it.bytes.end <= at);
        let comment = &self.comments[earlier.checked_sub(1)?];
        let between = &self.outline.source[comment.bytes.end..at];
        let is_next_line = between.trim_matches([' ', '\t']) == "\n";
        (comment.starts_its_line && is_next_line).then_some(comment)
    }

    /// The comments above `item`, among its attributes, and in its body if it is a function.
    fn of_item(&self, item: &Item) -> impl Iterator<Item = &Comment<'a>> {
        let above = self.before(item.tokens.start, item.head);
        above.iter().chain(self.inside(item))
    }

    fn inside(&self, item: &Item) -> &[Comment<'a>] {
        let brace = item.brace.filter(|_| item.keyword == Keyword::Fn);
        brace.map_or(&[], |brace| self.before(brace + 1, item.tokens.end - 1))
    }

    /// The comments that come right before any token from `first` to `last`.
    fn before(&self, first: usize, last: usize) -> &[Comment<'a>] {
        let start = self.comments.partition_point(|it| it.next_token < first);
        let end = self.comments.partition_point(|it| it.next_token <= last);
        &self.comments[start..end.max(start)]
    }
}

/// What follows `// stub:`, if `comment` is a mark.
pub fn text_of<'a>(comment: &Comment<'a>) -> Option<&'a str> {
    let rest = comment.text.strip_prefix(MARK)?;
    let text = rest.strip_prefix(' ').unwrap_or(rest);
    comment.starts_its_line.then_some(text)
}

/// What follows `// stub:`, if `comment` is a mark other than `given`.
pub fn code_of<'a>(comment: &Comment<'a>) -> Option<&'a str> {
    text_of(comment).filter(|_| !is_given(comment))
}

fn is_given(comment: &Comment) -> bool {
    text_of(comment).is_some_and(|text| text.trim() == "given")
}

fn is_mark(line: &str) -> bool {
    line.trim_start().starts_with(MARK)
}

/// Whether `source` has a mark other than `given`, and so leaves something for students to write.
#[cfg(feature = "instructor")]
pub fn has_marks(source: &str) -> bool {
    let mut lines = source.lines();
    lines.any(|line| is_mark(line) && !line.trim_end().ends_with("stub: given"))
}

/// The reference without its `// stub:` lines, as a student might have written it.
pub fn without_marks(reference: &str) -> String {
    let lines = reference.split_inclusive('\n');
    lines.filter(|line| !is_mark(line)).collect()
}

/// The line of each comment that is probably meant as a mark and would not work, with what to do.
#[cfg(feature = "instructor")]
pub fn slips(source: &str) -> Vec<(usize, &'static str)> {
    let outline = Outline::of(source);
    let marks = Marks::of(&outline, false);
    let owner = |mark: &Comment| {
        let has_it = |item: &&Item| marks.of_item(item).any(|it| it.bytes == mark.bytes);
        let next_line = source[mark.bytes.end..].lines().nth(1).unwrap_or("").trim();
        let is_apart = next_line.is_empty() || next_line.starts_with("//!");
        let item = outline.items.iter().rfind(has_it);
        item.filter(|it| !is_apart || mark.next_token > it.head)
    };
    let advice = |comment: &Comment| match text_of(comment) {
        None => looks_like_a_mark(comment).then_some(
            "this is almost a mark. Start it with `// stub:` on a line of its own, or reword it.",
        ),
        Some(text) if !is_given(comment) => {
            looks_like_given(text).then_some("this is almost a mark. Write `// stub: given`.")
        }
        Some(_) => match owner(comment) {
            None => Some("`// stub: given` is for a whole item. Put it right above one."),
            Some(item) => (marks.is_replaced(item) || marks.in_body(item).next().is_some())
                .then_some("this item is given, and has other `// stub:` lines too. Choose one."),
        },
    };
    let line = |comment: &Comment| crate::text::line_at(source, comment.bytes.start);
    let slip = |comment| advice(comment).map(|advice| (line(comment), advice));
    marks.comments.iter().filter_map(slip).collect()
}

#[cfg(feature = "instructor")]
fn looks_like_a_mark(comment: &Comment) -> bool {
    let (word, rest) = first_word(comment.lines().next().unwrap_or(""));
    let rest = rest.trim_start();
    let text = rest.trim_start_matches([':', ';', '-', '=', ' ']);
    let has_stub_code = text.starts_with("todo!") || text.starts_with("unimplemented!");
    match strsim::osa_distance(&word, "stub") {
        // `sub` is a word of its own to anyone who writes arithmetic.
        0 | 1 if word != "sub" && rest.starts_with([':', ';']) => true,
        0..=2 => has_stub_code || text == "given",
        _ => false,
    }
}

#[cfg(feature = "instructor")]
fn looks_like_given(text: &str) -> bool {
    let (word, rest) = first_word(text.trim_start());
    strsim::osa_distance(&word, "given") <= 1 && !rest.contains(['(', '=', '['])
}

/// The letters at the start of `text` in lower case, and the rest.
#[cfg(feature = "instructor")]
fn first_word(text: &str) -> (String, &str) {
    let rest = text.trim_start_matches(char::is_alphabetic);
    (text[..text.len() - rest.len()].to_lowercase(), rest)
}
