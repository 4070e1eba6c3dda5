//! The comments of a source file, which lie between its tokens.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::outline::Outline;

pub struct Comment<'a> {
    /// With its `//`, or its `/*` and `*/`.
    pub text: &'a str,
    pub bytes: Range<usize>,
    /// The index of the token that follows it.
    pub next_token: usize,
    /// Whether only white space comes before it on its line.
    pub starts_its_line: bool,
}

impl Comment<'_> {
    /// Whether it documents the item that follows it.
    pub fn is_outer_doc(&self) -> bool {
        let starts_with = |start| self.text.starts_with(start);
        (starts_with("///") && !starts_with("////"))
            || (starts_with("/**") && !starts_with("/***") && !starts_with("/**/"))
    }

    pub fn is_doc(&self) -> bool {
        self.is_outer_doc() || self.text.starts_with("//!") || self.text.starts_with("/*!")
    }

    /// Its lines, without the signs that make them a comment.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.text.trim_end_matches("*/").lines();
        lines.map(|line| {
            line.trim_start_matches(['/', '*', '!', ' ', '\t'])
                .trim_end()
        })
    }
}

/// All comments of the file in their order, with the doc comments among them.
pub fn of<'a>(outline: &Outline<'a>) -> Vec<Comment<'a>> {
    let (source, count) = (outline.source, outline.tokens.len());
    let (mut comments, mut at) = (Vec::new(), 0);
    for next_token in 0..=count {
        let token = match next_token < count {
            true => outline.bytes(next_token, next_token),
            false => source.len()..source.len(),
        };
        while let Some(start) = source.get(at..token.start).and_then(|gap| gap.find('/')) {
            let start = at + start;
            at = start + length_of_comment(&source[start..token.start]);
            comments.push(Comment {
                text: &source[start..at],
                bytes: start..at,
                next_token,
                starts_its_line: indent_before(source, start).is_some(),
            });
        }
        at = token.end;
    }
    comments
}

/// The white space before the byte `at`, if nothing else comes before it on its line.
pub fn indent_before(source: &str, at: usize) -> Option<&str> {
    let line = source[..at].rsplit('\n').next().unwrap_or("");
    line.trim().is_empty().then_some(line)
}

fn length_of_comment(text: &str) -> usize {
    if !text.starts_with("/*") {
        return text.find('\n').unwrap_or(text.len());
    }
    let (mut depth, mut at) = (0, 0);
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return at + 2,
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
}

/// Whether a paragraph is plainly words. In doubt it is taken for code.
pub fn is_prose<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    fn pattern(source: &str) -> Regex {
        Regex::new(source).expect("it is valid")
    }
    // What looks like code but is common in prose: web addresses, calls with no arguments such as `len()`, and the
    // dashes of a list.
    static HARMLESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"https?://\S+|`\w+!?\(\)`|^- "));
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"[{}\[\]=|&<>*+%^]|::|[\w!]\(|\w\.\.\w|\bself\.| [-/] |^(let|return|use|pub) .*;$|(?i)^(solution|answer)\b",
        )
    });
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[^\d\s]{2} [^\d\s]{2}|^[A-Z][a-z]+[.:]?$"));
    let lines = Vec::from_iter(lines.map(|line| HARMLESS.replace_all(line, "word")));
    lines.iter().any(|line| WORDS.is_match(line)) && !lines.iter().any(|line| CODE.is_match(line))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn comments_nest_and_strings_have_none() {
        let source = "//! a\nfn f() { \"// b\"; 1 / 2 /* c /* d */ */ } // e";
        let texts = Vec::from_iter(of(&Outline::of(source)).iter().map(|it| it.text));
        assert_eq!(texts, ["//! a", "/* c /* d */ */", "// e"]);
    }

    #[rstest]
    #[case("Keep these in order (the oldest first).", true)]
    #[case(
        "Licensed under the Sample Licence (the \"Licence\");\nhttps://example.org/a?b=c",
        true
    )]
    #[case("Use `len()` here:\n- not before the first push", true)]
    #[case("The old way:\nn > 1", false)]
    #[case("It was `items.iter().max()` once.", false)]
    #[case("return the_answer;", false)]
    #[case("or else n - 1", false)]
    #[case("SOLUTION: sort them first", false)]
    #[case("42", false)]
    fn only_plain_words_are_prose(#[case] text: &str, #[case] expected: bool) {
        assert_eq!(is_prose(text.lines()), expected);
    }
}
