//! A marker's comments, split into general comments and those on a line of code.

use crate::grading::model::{Piece, Sources};
use crate::grading::record::Record;
use crate::text;

/// From a line such as `stack.rs:40 Too long.`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineComment {
    pub exercise: String,
    /// From 1. The graded file has this line.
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

/// A line of the cell that starts like `stack.rs:40`.
struct Reference<'a> {
    /// Without its folders or `.rs`, in lower case.
    exercise: String,
    line: usize,
    text: &'a str,
}

impl<'a> Reference<'a> {
    /// It may have a bullet, folders, and a column or a last line: `- src/stack.rs:40-45: Too long.`
    fn read(typed: &'a str) -> Option<Reference<'a>> {
        let (file, rest) = typed.split_once(':')?;
        let file = file.trim_start_matches(['\'', '-', '*', '•', ' ']).trim();
        let file = Some(file).filter(|it| !it.contains(' '))?.to_lowercase();
        let exercise = file.rsplit(['/', '\\']).next()?.strip_suffix(".rs")?;
        let (line, mut rest) = split_digits(rest.trim_start())?;
        if let Some((_, after)) = rest.strip_prefix([':', '-', '–']).and_then(split_digits) {
            rest = after;
        }
        Some(Reference {
            exercise: exercise.into(),
            line: line.parse().unwrap_or(usize::MAX),
            text: rest.strip_prefix([':', ',']).unwrap_or(rest).trim(),
        })
    }

    /// The comment at its line of `sources`, if there is such a line.
    fn place(&self, sources: &Sources) -> Option<LineComment> {
        let mut lines = sources.file(&self.exercise)?.text.lines();
        Some(LineComment {
            exercise: self.exercise.clone(),
            line: self.line,
            code: lines.nth(self.line.checked_sub(1)?)?.into(),
            text: self.text.into(),
        })
    }
}

fn split_digits(text: &str) -> Option<(&str, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| text.split_at(digits))
}

impl Comments {
    /// A comment whose line cannot be found is a general one.
    pub fn on(piece: &Piece, record: &Record) -> Comments {
        let sources = |work: &str| record.sources(work).ok().flatten().unwrap_or_default();
        let (mut comments, mut present) = (Comments::default(), None);
        for comment in &piece.marking.comments {
            let reference = Reference::read(&comment.text);
            match reference.and_then(|it| it.place(&sources(&comment.work))) {
                Some(placed) => comments.add(
                    placed,
                    present.get_or_insert_with(|| sources(piece.hand_in.work())),
                ),
                None => comments.general.push(comment.text.clone()),
            }
        }
        comments
    }

    /// Adds a comment that was placed in the code as its marker read it. If `now` has something
    /// else at that line, it becomes a general one that quotes the old line.
    fn add(&mut self, comment: LineComment, now: &Sources) {
        let position = |exercise: &str| now.files.iter().position(|it| it.exercise == exercise);
        let file = position(&comment.exercise).map(|at| &now.files[at]);
        if file.and_then(|it| it.text.lines().nth(comment.line - 1)) == Some(&comment.code) {
            self.on_lines.push(comment);
            (self.on_lines).sort_by_key(|it| (position(&it.exercise), it.line));
        } else {
            let code = text::excerpt(comment.code.trim(), 1);
            self.general.push(format!(
                "On {}.rs:{} of an earlier submission, `{}`: {}",
                comment.exercise,
                comment.line,
                code.trim_end(),
                comment.text
            ));
        }
    }
}
