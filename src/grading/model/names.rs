//! Comparing and showing the names and ids of students, teams and columns.

use crate::text;

/// How a team's id starts, so that it is never a student's.
pub const TEAM_PREFIX: &str = "team:";

pub fn team_id(name: &str) -> String {
    format!("{TEAM_PREFIX}{name}")
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether two names differ in no more than letter case and spaces.
pub fn same_name(one: &str, other: &str) -> bool {
    let key = |name: &str| name.split_whitespace().collect::<String>().to_lowercase();
    key(one) == key(other)
}

/// Whether two names have the same letters and digits. Systems drop the rest from a file's name.
pub fn is_spelt_like(one: &str, other: &str) -> bool {
    let letters = letters_of(one);
    !letters.is_empty() && letters == letters_of(other)
}

/// Whether two names of people are spelt alike, with their words in any order.
pub fn is_same_person(one: &str, other: &str) -> bool {
    let words = |name: &str| {
        let mut words: Vec<_> = name.split([' ', ',', '_']).map(letters_of).collect();
        words.retain(|word| !word.is_empty());
        words.sort();
        words
    };
    !one.is_empty() && (is_spelt_like(one, other) || words(one) == words(other))
}

/// The letters and digits of `name`, in lower case.
pub fn letters_of(name: &str) -> String {
    // Moodle writes the `&` of a group's name as HTML.
    let name = name.replace("&amp;", "").to_lowercase();
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// A form of `id` for comparing, which ignores what typing or a spreadsheet does to it. `'007`, `7.0` and `7` all give
/// the same.
pub fn loose_id(id: &str) -> String {
    let id = id.trim_start_matches('\'').replace(";'", ";");
    let id = id.split_whitespace().collect::<String>().to_lowercase();
    let (whole, fraction) = id.split_once(['.', ',']).unwrap_or((&id, ""));
    // `1.000` may be a thousand.
    match is_number(whole) && ["", "0", "00"].contains(&fraction) {
        true => format!("0{}", whole.trim_start_matches('0')),
        false => id,
    }
}

/// How a message names someone: `name (id)`, or only the id if the name adds nothing.
pub fn label(name: &str, id: &str) -> String {
    match name == id || name.is_empty() {
        true => one_line(id),
        false => one_line(&format!("{name} ({id})")),
    }
}

/// Text from anyone, made safe to show on one line.
pub fn one_line(text: &str) -> String {
    text::printable(text).replace('\n', " ")
}

/// The start of what someone typed, to quote in a message.
pub fn first_line(text: &str) -> String {
    one_line(text::excerpt(text, 1).trim_end())
}

/// An id as a file name that is safe on every system. No two ids get the same name, even on a file
/// system that ignores letter case.
pub fn file_stem(id: &str) -> String {
    let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-');
    let lower = id.to_lowercase();
    let safe = lower.chars().map(|c| if is_plain(c) { c } else { '_' });
    let stem: String = safe.take(60).collect();
    if stem == id && !id.is_empty() {
        stem
    } else {
        format!("{stem}.{}", &text::fingerprint([id])[..10])
    }
}
