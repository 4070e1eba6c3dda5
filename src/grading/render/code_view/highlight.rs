//! Rust source as lines of highlighted HTML.
//!
//! The text is only ever cut into tokens, in one pass, so any text will do and none of it is lost. `source::tokens`
//! would drop the comments, and gives up at an open quote or bracket.

use crate::grading::render::html::push_escaped;
use crate::text::is_in_word;

/// A longer line gets no colours, as a browser is slow to lay out so many elements.
pub const LONG_LINE_BYTES: usize = 2000;

#[rustfmt::skip]
const KEYWORDS: [&str; 38] = [
    "Self", "as", "async", "await", "break", "const", "continue", "crate", "dyn", "else", "enum",
    "extern", "false", "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut",
    "pub", "ref", "return", "self", "static", "struct", "super", "trait", "true", "type", "unsafe",
    "use", "where", "while",
];
#[rustfmt::skip]
const PRIMITIVES: [&str; 17] = [
    "bool", "char", "f32", "f64", "i128", "i16", "i32", "i64", "i8", "isize", "str", "u128", "u16",
    "u32", "u64", "u8", "usize",
];

/// A style's value is its class in `code.css`. The names are short, as they make up much of a page.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Style {
    Plain,
    Keyword = b'k',
    Comment = b'c',
    Quoted = b'q',
    Number = b'n',
    Type = b't',
    Macro = b'm',
    Lifetime = b'l',
    /// The name after `fn`.
    Function = b'f',
}

/// The HTML of each line of `source`. Every tag is closed on its own line.
pub fn lines(source: &str) -> Vec<String> {
    let mut is_long = source.split('\n').map(|it| it.len() > LONG_LINE_BYTES);
    let (mut lines, mut line, mut is_plain) = (Vec::new(), String::new(), is_long.next());
    let (mut rest, mut previous) = (source, "");
    while !rest.is_empty() {
        let (style, length) = next_token(rest, previous);
        let token;
        (token, rest) = rest.split_at(length);
        if !token.trim_start().is_empty() {
            previous = token;
        }
        for (index, part) in token.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
                is_plain = is_long.next();
            }
            if style == Style::Plain || is_plain != Some(false) || part.is_empty() {
                push_escaped(&mut line, part);
            } else {
                line.push_str("<i class=");
                line.extend([char::from(style as u8), '>']);
                push_escaped(&mut line, part);
                line.push_str("</i>");
            }
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

/// The style and the length of the token that `rest` starts with. The length is never 0. `previous` is the last token
/// that was not blank.
fn next_token(rest: &str, previous: &str) -> (Style, usize) {
    let word = &rest[..length_while(rest, is_in_word)];
    let after = &rest[word.len()..];
    if let Some(length) = quoted_length(word, after) {
        return (Style::Quoted, word.len() + length);
    }
    let style = match word.chars().next() {
        None => return punctuation(rest),
        Some('0'..='9') => Style::Number,
        _ if KEYWORDS.contains(&word) => Style::Keyword,
        _ if previous == "fn" => Style::Function,
        _ if after.starts_with('!') && !after.starts_with("!=") => {
            return (Style::Macro, word.len() + 1);
        }
        Some(first) if first.is_uppercase() || PRIMITIVES.contains(&word) => Style::Type,
        Some(_) => Style::Plain,
    };
    (style, word.len())
}

/// Like [`next_token`], for text that starts with neither a word nor a literal.
fn punctuation(rest: &str) -> (Style, usize) {
    if rest.starts_with("//") {
        (Style::Comment, length_while(rest, |it| it != '\n'))
    } else if rest.starts_with("/*") {
        (Style::Comment, block_comment_length(rest))
    } else if let Some(name) = rest.strip_prefix('\'') {
        (Style::Lifetime, 1 + length_while(name, is_in_word))
    } else {
        let goes_on = |it: char| !is_in_word(it) && !matches!(it, '/' | '\'' | '"');
        (Style::Plain, length_while(rest, goes_on).max(1))
    }
}

/// The length of the string or character at the start of `text`, which follows `prefix`. A string
/// that is never closed goes to the end, as it does for the compiler.
fn quoted_length(prefix: &str, text: &str) -> Option<usize> {
    match prefix {
        "r" | "br" | "cr" => {
            let hashes = length_while(text, |it| it == '#');
            let inside = text[hashes..].strip_prefix('"')?;
            let closer = format!("\"{}", &text[..hashes]);
            let end = inside.find(&closer);
            Some(end.map_or(text.len(), |at| at + 2 * closer.len()))
        }
        "" | "b" | "c" if text.starts_with('"') => {
            Some(length_to_quote(text, b'"').unwrap_or(text.len()))
        }
        "" | "b" if text.starts_with("'\\") => {
            let longest = text.floor_char_boundary(r"'\u{10ffff}'".len());
            length_to_quote(&text[..longest], b'\'')
        }
        "" | "b" => {
            let character = text.strip_prefix('\'')?.chars().next()?;
            let end = 1 + character.len_utf8();
            text[end..].starts_with('\'').then_some(end + 1)
        }
        _ => None,
    }
}

/// The length of `text` up to the `quote` that closes its first byte.
fn length_to_quote(text: &str, quote: u8) -> Option<usize> {
    let mut at = 1;
    loop {
        match *text.as_bytes().get(at)? {
            b'\\' => at += 2,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

fn block_comment_length(text: &str) -> usize {
    let (mut at, mut depth) = (2, 1_usize);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2) {
            Some(b"/*") => (at, depth) = (at + 2, depth + 1),
            Some(b"*/") => (at, depth) = (at + 2, depth - 1),
            Some(_) => at += 1,
            None => return text.len(),
        }
    }
    at
}

fn length_while(text: &str, goes_on: impl Fn(char) -> bool) -> usize {
    text.find(|it| !goes_on(it)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grading::render::html::escaped;
    use pretty_assertions::assert_eq;
    use proptest::prelude::*;
    use rstest::rstest;

    fn without_styles(html: &str) -> String {
        let mut parts = html.split("<i class=");
        let first = parts.next().unwrap().to_string();
        parts.fold(first, |all, part| {
            assert_eq!(part.matches("</i>").count(), 1);
            all + &part[2..].replace("</i>", "")
        })
    }

    fn assert_keeps(source: &str) {
        let shown = Vec::from_iter(lines(source).iter().map(|it| without_styles(it)));
        assert!(shown == Vec::from_iter(source.split_terminator('\n').map(escaped)));
    }

    #[rstest]
    #[case::words(
        "pub fn top(n: u8) -> Vec",
        "k[pub] k[fn] f[top](n: t[u8]) -&gt; t[Vec]"
    )]
    #[case::macro_or_not_equal("a!=b; todo!(1_u8)", "a!=b; m[todo!](n[1_u8])")]
    #[case::lifetime_or_character(r"&'a 'a' b'\'' '李'", r"&amp;l['a] q['a'] q[b'\''] q['李']")]
    #[case::quote_as_character("'\"' x", "q['\"'] x")]
    #[case::escapes(r#""\"//" "\\" x"#, r#"q["\"//"] q["\\"] x"#)]
    #[case::raw(r###"r#"a"b\"# x"###, r###"q[r#"a"b\"#] x"###)]
    #[case::nested_comment("/* /* */\n*/ x // \"\ny", "c[/* /* */]\nc[*/] x c[// \"]\ny")]
    #[case::open_string("x \"a\n\nfn", "x q[\"a]\n\nq[fn]")]
    #[case::open_comment("/*/ é", "c[/*/ é]")]
    #[case::markup("</script>", "&lt;/script&gt;")]
    #[case::unseen(
        "\u{202e}\0\r\t",
        "<mark>\\u{202e}</mark><mark>\\u{0}</mark><mark>\\u{d}</mark>\t"
    )]
    fn tokens_get_their_style(#[case] source: &str, #[case] expected: &str) {
        let html = lines(source).join("\n").replace("</i>", "]");
        let parts = html.split("<i class=").enumerate();
        let parts = parts.map(|(at, it)| it.replacen('>', "[", at.min(1)));
        assert_eq!(String::from_iter(parts), expected);
    }

    #[test]
    fn huge_and_deep_text_is_kept() {
        for token in ["(", "/*", "r#", "'\\", "\"", "a ", "#", "\n"] {
            assert_keeps(&token.repeat(100_000));
        }
    }

    proptest! {
        #[test]
        fn no_character_is_lost(source in r##"(fn|[rbc#"'\\/*\n\r é李<&!=1aA\u{202e}]){0,40}"##) {
            assert_keeps(&source);
        }
    }
}
