//! Editing one file of a reference into its stub.

use std::ops::Range;

use super::marks::{self, Marks};
use super::selection::{File, Selection};
use super::{Defaults, placeholders};
use crate::source::comments::{self, Comment, indent_before};
use crate::source::outline::{self, Edit, Item, Keyword, Outline};
use crate::source::tokens;
use crate::text;

/// The stub of one file, and what the author should know about it.
#[cfg_attr(not(feature = "instructor"), allow(dead_code))]
#[derive(Clone, Default)]
pub struct Stub {
    pub text: String,
    /// The code that goes out on purpose: the marks' own, and what is given.
    pub given_code: String,
    /// What the author should know, each with its line in the reference.
    pub remarks: Vec<(Remark, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    /// A body, a value or a comment that may be code goes out, although no mark says so.
    GivenWithoutMark,
    ValueLeftOut,
    MacroCallLeftOut,
    CommentLeftOut,
    /// The author has written an item that tests can see in another way, or has taken it out.
    ItemReplaced,
}

pub fn stub(selection: &Selection, file: &File) -> Stub {
    let (outline, marks, defaults) = (file.outline, &file.marks, selection.defaults);
    let source = outline.source;
    let (mut edits, mut remarks, mut settled) = (Vec::new(), Vec::new(), Vec::new());
    let mut given_code = marks.code();
    for entry in selection.entries_of(file) {
        let item = entry.item;
        let mut remark = |what| remarks.push((what, item.line));
        if !entry.is_kept {
            edits.push((bytes_to_remove(file, item, defaults), String::new()));
            let is_replaced = marks.is_replaced(item);
            if item.keyword == Keyword::Call && selection.is_kept(entry.parent) && !is_replaced {
                remark(Remark::MacroCallLeftOut);
            } else if is_replaced && (item.keyword != Keyword::Use || item.is_public) {
                remark(Remark::ItemReplaced);
            }
            continue;
        }
        if entry.is_given && item.code().is_some() {
            let bytes = outline.bytes(item.tokens.start, item.tokens.end - 1);
            // A test stays in the stub, but counts as given code only if it is marked. So an answer in it is still
            // found as a leak.
            if marks.is_marked_given(item) {
                given_code += &source[bytes.clone()];
                settled.push(bytes);
            } else if !outline.is_in_tests(item) {
                given_code += &source[bytes];
                remark(Remark::GivenWithoutMark);
            }
        }
        for answer in selection.answers_in(entry) {
            let text = match item.keyword {
                Keyword::Fn => body(selection, file, item),
                Keyword::MacroRules => "{ todo!() }".into(),
                _ => {
                    remark(Remark::ValueLeftOut);
                    let colon = (item.head..answer.start).find(|&at| outline.text(at) == ":");
                    placeholders::value(outline, colon.unwrap_or(item.head) + 1..answer.start - 1)
                }
            };
            edits.push((outline.bytes(answer.start, answer.end - 1), text));
        }
    }
    // A comment in code that is replaced goes with it, and one in code that is marked as given stays.
    settled.extend(edits.iter().map(|(bytes, _)| bytes.clone()));
    for bytes in commented_out(marks) {
        let line = text::line_at(source, bytes.start);
        if settled.iter().any(|it| it.contains(&bytes.start)) {
            continue;
        } else if defaults.keeps_comments {
            remarks.push((Remark::GivenWithoutMark, line));
        } else {
            remarks.push((Remark::CommentLeftOut, line));
            edits.push((with_its_lines(source, bytes), String::new()));
        }
    }
    edits.extend(marks.comments.iter().filter_map(|it| unmarked(source, it)));
    let text = outline::apply(source, edits);
    let text = match defaults.is_compact {
        true => format!("{}\n", text.trim()),
        false => tidied(&text, outline),
    };
    Stub {
        text,
        given_code,
        remarks,
    }
}

/// The bytes of an item, with the comments that belong to it.
fn bytes_to_remove(file: &File, item: &Item, defaults: &Defaults) -> Range<usize> {
    let (outline, marks, source) = (file.outline, &file.marks, file.outline.source);
    let Range { start, mut end } = outline.bytes_of(item);
    let rest = source[end..].lines().next().unwrap_or("");
    if rest.trim_start().starts_with("//") {
        end += rest.len();
    }
    if defaults.is_compact && !marks.is_replaced(item) {
        return source[..start].trim_end().len()..end;
    }
    let mut start = marks.start_of(item);
    let ends_the_run = |it: &Comment| defaults.keeps_comments && !it.text.starts_with("// ");
    let belongs = |it: &&Comment| is_ordinary(it) && !ends_the_run(it);
    while let Some(above) = marks.comment_above(start).filter(belongs) {
        start = above.bytes.start;
    }
    with_its_lines(source, start..end)
}

fn body(selection: &Selection, file: &File, function: &Item) -> String {
    let outline = file.outline;
    let (source, last) = (outline.source, function.tokens.end - 1);
    let column = " ".repeat(outline.tokens[function.tokens.start].column);
    let marks = Vec::from_iter(file.marks.in_body(function));
    if marks.is_empty() {
        let has_std = !selection.files[0].outline.source.contains("no_std");
        let lines = placeholders::body(outline, function, has_std);
        let lines = lines.iter().map(|line| format!("{column}    {line}\n"));
        return format!("{{\n{}{column}}}", String::from_iter(lines));
    }
    let line = |mark: &Comment| {
        let code = marks::code_of(mark).filter(|it| !it.is_empty())?;
        let indent = indent_before(source, mark.bytes.start)?;
        Some(format!("{indent}{code}\n"))
    };
    let lines = String::from_iter(marks.into_iter().filter_map(line));
    let indent = indent_before(source, outline.bytes(last, last).start).unwrap_or(&column);
    format!("{{\n{lines}{indent}}}")
}

/// The edit that puts a mark's code in its place.
fn unmarked(source: &str, comment: &Comment) -> Option<Edit> {
    marks::text_of(comment)?;
    let bytes = comment.bytes.clone();
    Some(match marks::code_of(comment).filter(|it| !it.is_empty()) {
        Some(code) => (bytes, code.into()),
        None => (with_its_lines(source, bytes), String::new()),
    })
}

/// The bytes of each paragraph of comments that may be code.
fn commented_out(marks: &Marks) -> impl Iterator<Item = Range<usize>> {
    let go_together = |one: &Comment, next: &Comment| {
        let above = marks.comment_above(next.bytes.start);
        is_ordinary(one) && is_ordinary(next) && above.is_some_and(|it| it.bytes == one.bytes)
    };
    let paragraphs = marks.comments.chunk_by(go_together);
    let paragraphs = paragraphs.filter(|all| {
        is_ordinary(&all[0]) && !comments::is_prose(all.iter().flat_map(Comment::lines))
    });
    paragraphs.map(|all| all[0].bytes.start..all[all.len() - 1].bytes.end)
}

/// Whether `comment` is neither a doc comment nor a mark.
fn is_ordinary(comment: &Comment) -> bool {
    !comment.is_doc() && marks::text_of(comment).is_none()
}

/// The range widened for removal: to its whole lines if nothing else is on them, and otherwise by the spaces on one
/// side.
fn with_its_lines(source: &str, Range { start, end }: Range<usize>) -> Range<usize> {
    let rest = source[end..].split_inclusive('\n').next().unwrap_or("");
    let spaces = rest.len() - rest.trim_start().len();
    match indent_before(source, start) {
        Some(indent) if spaces == rest.len() => start - indent.len()..end + spaces,
        None if spaces > 0 || rest.is_empty() => source[..start].trim_end().len()..end,
        _ => start..end + spaces,
    }
}

/// `stub` without the blank lines that removals have left and that rustfmt would drop. Blank lines in a string stay.
fn tidied(stub: &str, reference: &Outline) -> String {
    let has_long_strings = reference.tokens.iter().any(|it| it.text.contains('\n'));
    let tokens = has_long_strings.then(|| tokens::tokenize(stub)).flatten();
    let lines_of = |token: &tokens::Token| token.line..token.line + token.text.lines().count();
    let mut strings = Vec::from_iter(tokens.iter().flatten().map(lines_of));
    strings.retain(|lines| lines.len() > 1);
    let mut kept: Vec<&str> = Vec::new();
    for (number, line) in (1..).zip(stub.lines()) {
        let last = kept.last().copied().unwrap_or("");
        if !strings.iter().any(|it| it.contains(&number)) {
            if line.is_empty() && (last.is_empty() || last.ends_with('{')) {
                continue;
            }
            if line.trim() == "}" && last.is_empty() {
                kept.pop();
            }
        }
        kept.push(line);
    }
    format!("{}\n", kept.join("\n").trim_end())
}
