//! Reading the calls and the values that tests write down, as in `pile.add(3)` and `[1, 2]`.
//!
//! They are only text, perhaps cut short, so whatever is not understood gives `None`.

use crate::runner::Failure;
use crate::source::functions::Receiver;
use crate::text::is_in_word;

/// A call, taken apart.
pub struct CallParts<'a> {
    pub function: &'a str,
    pub arguments: Vec<&'a str>,
}

/// The last call of the first chain of calls in `text`: `beats(2)` in `Die::new(1).beats(2)`.
pub fn read_call(text: &str) -> Option<CallParts<'_>> {
    let (mut open, mut found) = (0, None);
    for (at, character) in outermost(text) {
        match character {
            '(' => open = at,
            ')' if text[..open].ends_with(is_in_word) => found = Some((open, at)),
            ' ' | ',' | ';' | '\n' if found.is_some() => break,
            _ => {}
        }
    }
    let (open, close) = found?;
    Some(CallParts {
        function: last_word(&text[..open]),
        arguments: split_at_commas(text.get(open + 1..close)?),
    })
}

/// A call that a test makes.
#[derive(Clone)]
pub struct TestCall {
    pub receiver: Receiver,
    pub name: String,
    /// The line in the test function where this call, or the call of a helper that makes it, is written. It is 0 if
    /// that is not known.
    pub line: usize,
}

/// Every call in `text`, from left to right.
pub fn calls_in(text: &str) -> impl Iterator<Item = TestCall> {
    text.match_indices('(').filter_map(|(open, _)| {
        let name = Some(last_word(&text[..open])).filter(|it| !it.is_empty())?;
        let before = &text[..open - name.len()];
        let receiver = match before.strip_suffix("::") {
            Some(path) => Receiver::of_path(last_word(path)),
            None if before.ends_with('.') => Receiver::Unknown,
            None => Receiver::Nothing,
        };
        Some(TestCall {
            receiver,
            name: name.into(),
            line: 0,
        })
    })
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_word).len()..]
}

/// The names in backticks in a rule's `sentence`, without paths and arguments: `add` for `Pile::add(card)`.
pub fn functions_named_in(sentence: &str) -> impl Iterator<Item = &str> {
    in_backticks(sentence).filter_map(|quoted| quoted.split('(').next()?.rsplit([':', '.']).next())
}

pub fn in_backticks(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// The function that the test had announced, or else the first that its rule's `sentence` names.
pub fn tested_function<'a>(failure: &'a Failure, sentence: &'a str) -> Option<&'a str> {
    match failure.call.as_ref().and_then(|call| read_call(&call.code)) {
        Some(call) if call.function == "to_string" => Some("fmt"),
        Some(call) => Some(call.function),
        None => functions_named_in(sentence).next(),
    }
}

/// The items of `[1, 2]`, `&[1, 2]`, `vec![1, 2]` or `{1, 2}`.
pub fn read_list(text: &str) -> Option<Vec<&str>> {
    let text = text.trim_start_matches('&').trim_start_matches("vec!");
    let inside = inside(text, '[', ']').or_else(|| inside(text, '{', '}'))?;
    Some(split_at_commas(inside))
}

/// The name and the inside of `Some(1)` or `Point { x: 1 }`. A bare name has nothing inside.
pub fn read_variant(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|it| is_in_word(it) || it == ':');
    let name = &text[..text.len() - rest.len()];
    let inside = match rest.trim_start() {
        "" => "",
        rest => inside(rest, '(', ')').or_else(|| inside(rest, '{', '}'))?,
    };
    let is_name = name.starts_with(char::is_uppercase);
    is_name.then_some((name, inside.trim()))
}

/// What is between the brackets, if they are a pair and stand round all of `text`.
fn inside(text: &str, open: char, close: char) -> Option<&str> {
    let inside = text.strip_prefix(open)?.strip_suffix(close)?;
    (outermost(text).nth(1)?.0 == text.len() - 1).then_some(inside)
}

fn split_at_commas(text: &str) -> Vec<&str> {
    let commas = outermost(text).filter_map(|(at, it)| (it == ',').then_some(at));
    let mut start = 0;
    let items = commas.chain([text.len()]).map(|end| {
        let item = text[start..end].trim();
        start = end + 1;
        item
    });
    items.filter(|item| !item.is_empty()).collect()
}

/// The characters that are not inside brackets or quotes, with the outermost brackets themselves.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    text.char_indices().filter(move |&(at, character)| {
        if let Some(mark) = quote {
            quote = (is_escaped || character != mark).then_some(mark);
            is_escaped = !is_escaped && character == '\\';
            return false;
        }
        match character {
            '"' => quote = Some('"'),
            // After a letter, this is an apostrophe, and starts no quotation.
            '\'' if !text[..at].ends_with(is_in_word) => quote = Some('\''),
            '(' | '[' | '{' => {
                depth += 1;
                return depth == 1;
            }
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

/// The cells of a text whose lines are equally long and have no spaces, as those of a board are.
pub fn read_grid(text: &str) -> Option<Vec<Vec<char>>> {
    let rows = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.chars())));
    let width = rows.first()?.len();
    let is_row = |row: &Vec<char>| row.len() == width && !row.contains(&' ');
    (width > 0 && text.contains('\n') && rows.iter().all(is_row)).then_some(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;
    use rstest::rstest;

    #[rstest]
    #[case::free("f(1, g(2, 3))", "f|1;g(2, 3)")]
    #[case::chain("Die::new(1).beats(\"a, )\", ',');", "beats|\"a, )\";','")]
    #[case::in_words("the die's error in roll() of [1, 2]", "roll|")]
    #[case::no_call("a click on (1, 2)", "")]
    #[case::cut_short("f([1, 2…", "")]
    #[case::closed_too_often("é) f) (", "")]
    fn a_call_is_taken_apart(#[case] text: &str, #[case] parts: &str) {
        let found = read_call(text).map(|it| format!("{}|{}", it.function, it.arguments.join(";")));
        assert_eq!(found.unwrap_or_default(), parts);
    }

    #[test]
    fn only_brackets_round_the_whole_text_make_a_list_or_a_variant() {
        assert_eq!(read_list("[(1, 2), [3]]"), Some(vec!["(1, 2)", "[3]"]));
        assert_eq!(read_list("[1] [2]"), None);
        assert_eq!(
            read_variant("Err(No { n: 1 })"),
            Some(("Err", "No { n: 1 }"))
        );
        assert_eq!(read_variant("Ace of Spades"), None);
    }
}
