//! A source file as a flat list of tokens.
//!
//! The harness never parses a student's file: a parser recurses, so deep nesting would overflow the
//! stack and end the grading of a whole class. Tokens are enough for what it needs to know.

use proc_macro2::{Delimiter, LineColumn, TokenStream, TokenTree};

use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Literal,
    /// One character of punctuation, or a bracket.
    Punctuation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    /// A raw name such as `r#fs` is given without its `r#`.
    pub text: String,
    pub line: usize,
    /// In characters, from 0.
    pub column: usize,
}

/// The tokens of `source` without its comments and docs, or `None` if a bracket or quote is open.
pub fn tokenize(source: &str) -> Option<Vec<Token>> {
    // This runs on a thread of its own, as proc-macro2 frees a source only when its thread ends.
    std::thread::scope(|scope| scope.spawn(|| flatten(source)).join().ok()?)
}

/// The line at which splitting `source` into tokens fails, if it does.
pub fn first_unreadable_line(source: &str) -> Option<usize> {
    let line = || Some(source.parse::<TokenStream>().err()?.span().start().line);
    std::thread::scope(|scope| scope.spawn(line).join().ok()?)
}

/// Whether the two differ only in comments and layout.
pub fn is_same_code(one: &str, other: &str) -> bool {
    let texts = |tokens: Vec<Token>| Vec::from_iter(tokens.into_iter().map(|it| it.text));
    let code = |source| tokenize(source).map(texts);
    one == other || code(one).is_some_and(|one| Some(one) == code(other))
}

/// A hash of the code that ignores comments and formatting, as they have no effect on points. It is stored, so it
/// must never change between releases.
pub fn fingerprint(source: &str) -> String {
    // Tokens take far more memory than text, and no real exercise file is this long.
    const MAX_TOKENIZED_BYTES: usize = 128 << 10;
    let tokens = (source.len() <= MAX_TOKENIZED_BYTES).then(|| tokenize(source));
    match tokens.flatten() {
        Some(tokens) => text::fingerprint(tokens.iter().map(|token| &token.text)),
        None => text::fingerprint([source]),
    }
}

/// How often the tokens `wanted` follow each other in `source`.
pub fn count(source: &str, wanted: &[&str]) -> usize {
    let tokens = tokenize(source).unwrap_or_default();
    let texts: Vec<&str> = tokens.iter().map(|token| token.text.as_str()).collect();
    let runs = texts.windows(wanted.len());
    runs.filter(|run| *run == wanted).count()
}

fn flatten(source: &str) -> Option<Vec<Token>> {
    let stream: TokenStream = source.parse().ok()?;
    let mut tokens: Vec<Token> = Vec::new();
    let mut open = vec![(stream.into_iter(), None)];
    while let Some((trees, closer)) = open.last_mut() {
        let Some(tree) = trees.next() else {
            tokens.extend(closer.take());
            open.pop();
            continue;
        };
        let at = tree.span().start();
        let token = |kind, text: &str, LineColumn { line, column }| Token {
            kind,
            text: text.to_string(),
            line,
            column,
        };
        match tree {
            TokenTree::Ident(word) => {
                let word = word.to_string();
                tokens.push(token(Kind::Word, word.trim_start_matches("r#"), at));
            }
            TokenTree::Literal(literal) => {
                tokens.push(token(Kind::Literal, &literal.to_string(), at))
            }
            TokenTree::Punct(sign) => tokens.push(token(Kind::Punctuation, &sign.to_string(), at)),
            // A doc comment comes as `#[doc = "…"]`, whose span is the comment. Its `#` is in `tokens` already.
            TokenTree::Group(group) if is_doc_comment(&group, source) => {
                while tokens.pop().is_some_and(|token| token.text != "#") {}
            }
            TokenTree::Group(group) => {
                let (opener, closer) = match group.delimiter() {
                    Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                };
                tokens.push(token(Kind::Punctuation, opener, at));
                let closer = token(Kind::Punctuation, closer, group.span_close().start());
                let inside = group.stream();
                // The group is dropped first, so that its stream is handed over and not copied.
                drop(group);
                open.push((inside.into_iter(), Some(closer)));
            }
        }
    }
    Some(tokens)
}

fn is_doc_comment(group: &proc_macro2::Group, source: &str) -> bool {
    group.delimiter() == Delimiter::Bracket
        && source.as_bytes().get(group.span().byte_range().start) == Some(&b'/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_docs_leave_no_tokens() {
        let tokens =
            tokenize("//! é unsafe\n/// fs\n#[test] fn r#fs() { /* é */ [\"x\"] }").unwrap();
        let texts: Vec<_> = tokens.iter().map(|token| token.text.as_str()).collect();
        assert_eq!(texts.join(" "), "# [ test ] fn fs ( ) { [ \"x\" ] }");
        assert!(tokens.iter().all(|token| token.line == 3));
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let source = "(".repeat(50_000) + &")".repeat(50_000);
        assert_eq!(tokenize(&source).unwrap().len(), 100_000);
        assert_eq!(tokenize(&source[..75_000]), None);
    }
}
