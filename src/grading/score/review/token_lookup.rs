//! Looking around in a flat list of tokens.

use crate::source::tokens::Token;

/// The text of the token at `index`, or `""` if there is none.
pub fn text_at(tokens: &[Token], index: usize) -> &str {
    tokens.get(index).map_or("", |token| &token.text)
}

/// The index of the bracket that closes the one at `opener`, or of the last token if none does.
pub fn closer_of(tokens: &[Token], opener: usize) -> usize {
    let mut depth = 0;
    let length = tokens[opener..].iter().position(|token| {
        match token.text.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    length.map_or(tokens.len() - 1, |length| opener + length)
}
