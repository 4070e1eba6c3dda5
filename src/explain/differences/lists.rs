//! How a wrong list differs from the right one. The items may be lines, words or characters too.

use std::cmp::Ordering;
use std::fmt;

use super::parts;
use crate::explain::notation::read_list;
use crate::text;

/// In lists of up to this many items, a reader sees what is missing or extra without being told.
const SHORT_LIST: usize = 3;
/// The most bytes of items that a sentence quotes.
const LONGEST_QUOTE: usize = 50;

/// What the items of a list are, and so what a sentence calls them.
#[derive(Clone, Copy, PartialEq)]
pub enum Noun {
    Item,
    Line,
    Row,
    Character,
}

impl fmt::Display for Noun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Noun::Item => "item",
            Noun::Line => "line",
            Noun::Row => "row",
            Noun::Character => "character",
        })
    }
}

/// Compares two texts by their lines, or else by their items, words or characters.
pub fn of_texts(expected: &str, actual: &str) -> Option<String> {
    let has = |part| expected.contains(part) || actual.contains(part);
    let (noun, items): (_, fn(&str) -> Vec<&str>) = if has("\n") {
        (Noun::Line, |text| text.lines().collect())
    } else if has(", ") {
        (Noun::Item, |text| text.split(", ").collect())
    } else if has(" ") {
        (Noun::Item, |text| text.split_whitespace().collect())
    } else {
        (Noun::Character, |text| {
            text.split_inclusive(|_| true).collect()
        })
    };
    compare(noun, &items(expected), &items(actual))
}

/// Says how two lists differ: in their order, or in items that are missing, extra or replaced.
pub fn compare(noun: Noun, expected: &[&str], actual: &[&str]) -> Option<String> {
    let (missing, extra) = (without(expected, actual), without(actual, expected));
    let is_short =
        |items: &[&str]| items.len() <= SHORT_LIST && items.concat().len() <= 8 * SHORT_LIST;
    let is_short = is_short(expected) && is_short(actual);
    let is_doubled = extra.len() == expected.len() && without(&extra, expected).is_empty();
    let clause = match (&missing[..], &extra[..]) {
        _ if expected == actual || expected.is_empty() || actual.is_empty() => return None,
        ([], []) => {
            let order = describe_order(expected, actual);
            Some(format!("the {noun}s are the right ones, but {order}"))
        }
        ([], [_, _, ..]) if is_doubled => Some(format!("every {noun} is there twice")),
        ([], &[one]) if actual.ends_with(&[one, one]) && actual.starts_with(expected) => Some(
            format!("the last {noun} comes once more, and the rest is right"),
        ),
        (_, []) if !is_short => of_surplus(noun, "missing", expected, actual),
        ([], _) if !is_short => of_surplus(noun, "extra", actual, expected),
        _ if expected.len() == actual.len() => of_replaced(noun, expected, actual),
        _ => None,
    };
    let instead = || {
        let (missing, extra) = (quoted(&missing)?, quoted(&extra)?);
        (noun == Noun::Item && !is_short)
            .then(|| format!("yours lacks {missing}, and has {extra} instead"))
    };
    let wrong_length = || {
        let (count, way) = match actual.len().cmp(&expected.len()) {
            Ordering::Greater => (actual.len() - expected.len(), "many"),
            Ordering::Less => (expected.len() - actual.len(), "few"),
            Ordering::Equal => return None,
        };
        let count = text::count(count, &noun.to_string());
        (noun != Noun::Character && expected.len() > 2 * SHORT_LIST)
            .then(|| format!("yours has {count} too {way}"))
    };
    clause.or_else(instead).or_else(wrong_length)
}

/// Says so if the answer is the first item of `list` where the last is expected, or the other way round.
pub fn of_ends(list: &str, expected: &str, actual: &str) -> Option<String> {
    let [yours, wanted] = match read_list(list)?[..] {
        [first, .., last] if [first, last] == [actual, expected] => ["first", "last"],
        [first, .., last] if [first, last] == [expected, actual] => ["last", "first"],
        _ => return None,
    };
    Some(format!(
        "yours is the {yours} item of the list, and the {wanted} is expected"
    ))
}

/// The items in backticks, if there are some, and they fit into a sentence.
pub fn quoted(items: &[&str]) -> Option<String> {
    let is_plain = |item: &&str| !item.is_empty() && !item.contains(['\n', '`']);
    let can_be_quoted = items.iter().all(is_plain);
    let all = text::listed(items.iter().map(|it| format!("`{it}`")));
    (can_be_quoted && (1..=4).contains(&items.len()) && all.len() <= LONGEST_QUOTE).then_some(all)
}

/// The items of `all` that are left when each of `taken` is taken away once.
fn without<'a>(all: &[&'a str], taken: &[&str]) -> Vec<&'a str> {
    let mut left = all.to_vec();
    for item in taken {
        if let Some(at) = left.iter().position(|it| it == item) {
            left.remove(at);
        }
    }
    left
}

pub fn places_that_differ(expected: &[&str], actual: &[&str]) -> Vec<usize> {
    Vec::from_iter((0..expected.len()).filter(|&at| expected[at] != actual[at]))
}

/// How the order of `actual` differs from that of `expected`. Both must have the same items.
fn describe_order(expected: &[&str], actual: &[&str]) -> String {
    let count = expected.len();
    let is_turned = |by: &usize| expected[*by..].iter().chain(&expected[..*by]).eq(actual);
    let swapped = match places_that_differ(expected, actual)[..] {
        [one, other] => quoted(&[expected[one], expected[other]]),
        _ => None,
    };
    match ((1..count).find(is_turned), swapped) {
        _ if expected.iter().rev().eq(actual) => "in reverse order".into(),
        (Some(1), _) => "the first has moved to the end".into(),
        (Some(by), _) if by == count - 1 => "the last has moved to the front".into(),
        (Some(by), _) => format!("the first {by} have moved to the end"),
        (None, Some(names)) => format!("{names} have changed places"),
        (None, None) => "in another order".into(),
    }
}

/// Says which items only `longer` has. It must have all the items of `shorter`. `fault` is the word for them in the
/// sentence: "missing" or "extra".
fn of_surplus(noun: Noun, fault: &str, longer: &[&str], shorter: &[&str]) -> Option<String> {
    let surplus = without(longer, shorter);
    let (count, verb) = match surplus.len() {
        1 => (noun.to_string(), "is"),
        more => (text::count(more, &noun.to_string()), "are"),
    };
    let mut rest = longer.iter();
    let is_in_order = shorter.iter().all(|wanted| rest.any(|it| it == wanted));
    let names = quoted(&surplus).filter(|_| is_in_order);
    // In a short list, naming the item helps more than giving its position.
    let is_named = names.is_some() && longer.len() <= 2 * SHORT_LIST && noun == Noun::Item;
    let end = match (longer.starts_with(shorter), longer.ends_with(shorter)) {
        (true, _) if !is_named => "last",
        (_, true) if !is_named => "first",
        _ => return Some(format!("only {} {verb} {fault}", names?)),
    };
    Some(format!(
        "the {end} {count} {verb} {fault}, and the rest is right"
    ))
}

/// Says which items are wrong, or that all have shifted. The lists must be equally long.
fn of_replaced(noun: Noun, expected: &[&str], actual: &[&str]) -> Option<String> {
    let (count, places) = (expected.len(), places_that_differ(expected, actual));
    let may_be_shifted = count > SHORT_LIST && places.len() > 2;
    if count > 2 && places.len() > 1 && actual.iter().all(|it| *it == actual[0]) {
        Some(format!("every {noun} of yours is the same as its first"))
    } else if may_be_shifted && expected[1..] == actual[..count - 1] {
        Some(format!(
            "every {noun} comes one place too early, and the first is lost"
        ))
    } else if may_be_shifted && expected[..count - 1] == actual[1..] {
        Some(format!(
            "every {noun} comes one place too late, and the last is lost"
        ))
    } else if let [at] = places[..] {
        let (wanted, given, number) = (expected[at], actual[at], at + 1);
        match noun {
            Noun::Line => {
                let how = parts::of_order(wanted, given).or_else(|| of_texts(wanted, given))?;
                Some(format!("only line {number} differs: {how}"))
            }
            _ => {
                (count > 2 * SHORT_LIST).then(|| format!("only {noun} {number} of {count} differs"))
            }
        }
    } else {
        parts::of_numbers(&expected.join(" "), &actual.join(" ")).filter(|_| noun == Noun::Item)
    }
}
