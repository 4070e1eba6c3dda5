//! A marker's comments, split into general comments and those on a line of code.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::grading::model::{Comment, Line, Piece, SourceFile, Sources};
use crate::grading::record::Record;
use crate::text;

/// A comment on one line of code. In a sheet, it is typed as `stack.rs:40 Too long.`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineComment {
    /// The [`SourceFile::name`].
    pub file: String,
    /// The line's number, from 1. The graded file has this line.
    pub line: usize,
    /// That line of the student's code.
    pub code: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comments {
    pub general: Vec<String>,
    /// In the order of the files, and then of the lines.
    pub on_lines: Vec<LineComment>,
}

/// A typed comment that starts with a place, such as `stack.rs:40`. The place may not exist.
struct TypedComment<'a> {
    file: &'a str,
    line: usize,
    text: &'a str,
}

impl<'a> TypedComment<'a> {
    /// Splits `typed` into its place and its text. The place may have a bullet, folders, and a column or a last line:
    /// `- src/stack.rs:40-45: Too long.`
    fn read(typed: &'a str) -> Option<TypedComment<'a>> {
        let (file, rest) = typed.split_once(':')?;
        let file = file.trim_start_matches(['\'', '-', '*', '•', ' ']).trim();
        if file.contains(' ') || !file.to_lowercase().ends_with(".rs") {
            return None;
        }
        let (line, mut rest) = split_digits(rest.trim_start())?;
        if let Some((_, after)) = rest.strip_prefix([':', '-', '–']).and_then(split_digits) {
            rest = after;
        }
        Some(TypedComment {
            file,
            line: line.parse().unwrap_or(usize::MAX),
            text: rest.strip_prefix([':', ',']).unwrap_or(rest).trim(),
        })
    }

    /// The comment at its line of `sources`, if there is such a line.
    fn place(&self, sources: &Sources) -> Option<LineComment> {
        let file = file_with_line(self.file, self.line, sources)?;
        LineComment::at(file, self.line, self.text)
    }
}

impl LineComment {
    fn at(file: &SourceFile, line: usize, text: &str) -> Option<LineComment> {
        Some(LineComment {
            file: file.name(),
            line,
            code: file.text.lines().nth(line.checked_sub(1)?)?.into(),
            text: text.into(),
        })
    }
}

/// The file that a message or a marker means by `path`, if there is exactly one such file and it has this `line`.
pub fn file_with_line<'a>(path: &str, line: usize, sources: &'a Sources) -> Option<&'a SourceFile> {
    let path = path.to_lowercase();
    let in_common = |name: String| {
        let parts = name.rsplit('/').zip(path.rsplit(['/', '\\']));
        let same = parts.take_while(|(own, typed)| own.to_lowercase() == *typed);
        same.count()
    };
    // The file whose path ends in the most of the typed parts is meant. `EXERCISE.rs` also stands for an exercise's
    // main file, but fits less well than a file that really has that name.
    let fit = |file: &&SourceFile| {
        let short = (!file.is_secondary).then(|| format!("{}.rs", file.exercise));
        (2 * in_common(file.name())).max(short.map_or(0, in_common))
    };
    let fitting = sources.files.iter().filter(|it| fit(it) > 0);
    let file = fitting.max_set_by_key(fit).into_iter().exactly_one().ok()?;
    (1..=file.text.lines().count())
        .contains(&line)
        .then_some(file)
}

/// A comment's text with what it costs, as in `Too long. (style: −2)`.
pub fn with_cost(Comment { text, costs, .. }: &Comment) -> String {
    match costs {
        Some((criterion, points)) => format!("{text} ({criterion}: −{points})"),
        None => text.clone(),
    }
}

fn split_digits(text: &str) -> Option<(&str, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| text.split_at(digits))
}

impl Comments {
    /// Places each comment on `piece` in the code that it was written for. One whose line cannot be found becomes a
    /// general one.
    pub fn on(piece: &Piece, record: &Record) -> Comments {
        let all = &piece.marking.comments;
        let works = all.iter().flat_map(|it| [&*it.work, piece.hand_in.work()]);
        let read = |work| record.sources(work).ok().flatten().unwrap_or_default();
        let sources = BTreeMap::from_iter(works.unique().map(|work| (work, read(work))));
        let mut comments = Comments::default();
        for comment in all {
            let (text, then) = (with_cost(comment), &sources[&*comment.work]);
            let placed = match &comment.line {
                Some(Line { file, number }) => {
                    (then.file_named(file)).and_then(|it| LineComment::at(it, *number, &text))
                }
                None => TypedComment::read(&text).and_then(|it| it.place(then)),
            };
            match placed {
                Some(placed) => comments.add(placed, &sources[piece.hand_in.work()]),
                None => comments.general.push(text),
            }
        }
        comments
    }

    /// Adds a comment that was placed in the code as its marker read it. If `now` has something
    /// else at that line, it becomes a general one that quotes the old line.
    fn add(&mut self, comment: LineComment, now: &Sources) {
        let position = |name: &str| now.files.iter().position(|it| it.name() == name);
        let file = now.file_named(&comment.file);
        if file.and_then(|it| it.text.lines().nth(comment.line - 1)) == Some(&comment.code) {
            self.on_lines.push(comment);
            (self.on_lines).sort_by_key(|it| (position(&it.file), it.line));
        } else {
            let code = text::excerpt(comment.code.trim(), 1);
            let (file, line, code) = (comment.file, comment.line, code.trim_end());
            let place = format!("On {file}:{line} of an earlier submission, `{code}`");
            self.general.push(format!("{place}: {}", comment.text));
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("store.rs:1", Some("kvs/src/store.rs"))]
    #[case("exercises\\kvs\\src\\Lib.rs:1", Some("kvs/src/lib.rs"))]
    #[case("bin/kvs.rs:1", Some("kvs/src/bin/kvs.rs"))]
    #[case("calc.rs:1", Some("calc/src/lib.rs"))]
    #[case::of_two_exercises("lib.rs:1", None)]
    #[case::no_such_file("other.rs:1", None)]
    fn a_comment_names_any_file_of_a_crate(#[case] typed: &str, #[case] expected: Option<&str>) {
        let files = [
            ("kvs", "lib.rs"),
            ("kvs", "store.rs"),
            ("kvs", "bin/kvs.rs"),
            ("calc", "lib.rs"),
        ];
        let files = files.map(|(exercise, path)| SourceFile {
            exercise: exercise.into(),
            path: path.into(),
            text: "code".into(),
            is_secondary: path != "lib.rs",
        });
        let placed = TypedComment::read(typed).and_then(|it| {
            it.place(&Sources {
                files: files.into(),
            })
        });
        assert_eq!(placed.map(|it| it.file).as_deref(), expected);
    }
}
