//! How a wrong list differs from the right one. The items may be lines, words or characters too.

use super::parts;
use crate::explain::notation::read_list;
use crate::text;

/// In lists of up to this many items, a reader sees what is missing or extra.
const SHORT_LIST: usize = 3;
/// More characters than this are not quoted in a sentence.
const LONGEST_QUOTE: usize = 50;

/// Compares two texts by their lines, or else by their items, words or characters.
pub fn of_texts(expected: &str, actual: &str) -> Option<String> {
    let has = |part| expected.contains(part) || actual.contains(part);
    let (noun, items): (_, fn(&str) -> Vec<&str>) = if has("\n") {
        ("line", |text| text.lines().collect())
    } else if has(", ") {
        ("item", |text| text.split(", ").collect())
    } else if has(" ") {
        ("item", |text| text.split_whitespace().collect())
    } else {
        ("character", |text| text.split_inclusive(|_| true).collect())
    };
    compare(noun, &items(expected), &items(actual))
}

/// `noun` is what an item is called.
pub fn compare(noun: &str, expected: &[&str], actual: &[&str]) -> Option<String> {
    let (missing, extra) = (without(expected, actual), without(actual, expected));
    let is_short =
        |items: &[&str]| items.len() <= SHORT_LIST && items.concat().len() <= 8 * SHORT_LIST;
    let is_short = is_short(expected) && is_short(actual);
    let clause = match (&missing[..], &extra[..]) {
        _ if expected == actual || expected.is_empty() || actual.is_empty() => return None,
        ([], []) => Some(format!(
            "the {noun}s are the right ones, but {}",
            order(expected, actual)
        )),
        ([], _)
            if expected.len() > 1
                && extra.len() == expected.len()
                && without(&extra, expected).is_empty() =>
        {
            Some(format!("every {noun} is there twice"))
        }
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
        (noun == "item" && !is_short)
            .then(|| format!("yours lacks {missing}, and has {extra} instead"))
    };
    let too_long = || {
        let way = if actual.len() > expected.len() {
            "many"
        } else {
            "few"
        };
        let count = actual.len().abs_diff(expected.len());
        let is_news = count > 0 && noun != "character" && expected.len() > 2 * SHORT_LIST;
        is_news.then(|| format!("yours has {} too {way}", text::count(count, noun)))
    };
    clause.or_else(instead).or_else(too_long)
}

/// For an answer that is taken from the wrong end of `list`.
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
    let can_be_quoted = items
        .iter()
        .all(|it| !it.is_empty() && !it.contains(['\n', '`']));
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

fn places_that_differ(expected: &[&str], actual: &[&str]) -> Vec<usize> {
    (0..expected.len())
        .filter(|&at| expected[at] != actual[at])
        .collect()
}

/// The lists have the same items.
fn order(expected: &[&str], actual: &[&str]) -> String {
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

/// `longer` has all the items of `shorter`, and more.
fn of_surplus(noun: &str, fault: &str, longer: &[&str], shorter: &[&str]) -> Option<String> {
    let surplus = without(longer, shorter);
    let (count, verb) = match surplus.len() {
        1 => (noun.to_string(), "is"),
        more => (text::count(more, noun), "are"),
    };
    let mut rest = longer.iter();
    let is_in_order = shorter.iter().all(|wanted| rest.any(|it| it == wanted));
    let names = quoted(&surplus).filter(|_| is_in_order);
    // In a few items, which one it is tells more than where it stands.
    let is_named = names.is_some() && longer.len() <= 2 * SHORT_LIST && noun == "item";
    let end = match (longer.starts_with(shorter), longer.ends_with(shorter)) {
        (true, _) if !is_named => "last",
        (_, true) if !is_named => "first",
        _ => return Some(format!("only {} {verb} {fault}", names?)),
    };
    Some(format!(
        "the {end} {count} {verb} {fault}, and the rest is right"
    ))
}

/// The lists are equally long.
fn of_replaced(noun: &str, expected: &[&str], actual: &[&str]) -> Option<String> {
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
            "line" => {
                let how = parts::of_order(wanted, given).or_else(|| of_texts(wanted, given))?;
                Some(format!("only line {number} differs: {how}"))
            }
            _ => {
                (count > 2 * SHORT_LIST).then(|| format!("only {noun} {number} of {count} differs"))
            }
        }
    } else {
        parts::of_numbers(&expected.join(" "), &actual.join(" ")).filter(|_| noun == "item")
    }
}
