//! Spelling out two characters that a reader would take for the same.

use crate::text;

/// Groups of characters that are easily taken for each other.
const ALIKE: [&str; 3] = ["0Oo", "1lI|", "'`"];

#[rustfmt::skip]
const NAMES: [(char, &str); 27] = [
    (' ', "a space"), ('\t', "a tab"), ('\r', "a carriage return"), ('\u{a0}', "a no-break space"),
    ('\u{200b}', "a space of no width"), ('\u{feff}', "a byte order mark"), ('-', "a hyphen"),
    ('–', "an en dash"), ('—', "an em dash"), ('−', "a minus sign"), ('\'', "a straight apostrophe"),
    ('’', "a curly apostrophe"), ('‘', "a curly apostrophe"), ('`', "a backtick"),
    ('"', "a straight quotation mark"), ('“', "a curly quotation mark"), ('”', "a curly quotation mark"),
    ('0', "the digit zero"), ('O', "the capital letter O"), ('o', "the small letter o"),
    ('1', "the digit one"), ('l', "the small letter L"), ('I', "the capital letter i"), ('|', "a bar"),
    ('x', "the letter x"), ('×', "a multiplication sign"), ('\u{301}', "an accent by itself"),
];

/// A sentence on the first difference, if it is hard to see.
pub fn note(expected: &str, actual: &str) -> Option<String> {
    let [wanted, given] = first_pair(expected, actual)?;
    Some(format!(
        "At the first difference, {wanted} is expected, and yours has {given}."
    ))
}

/// Like [`note`], for the `message` of a standard `assert_eq!`, which has a left and a right value and does not say
/// which is expected.
pub fn note_on_message(message: &str) -> Option<String> {
    let (_, values) = message.rsplit_once("\n  left: ")?;
    let (left, right) = values.split_once("\n right: ")?;
    let [left, right] = first_pair(left, right)?;
    Some(format!(
        "At the first difference, the left has {left}, and the right has {right}."
    ))
}

/// The names of the first two characters that differ, if that difference is hard to see.
fn first_pair(expected: &str, actual: &str) -> Option<[String; 2]> {
    let same = text::common_start(expected, actual);
    let [wanted, given] = [expected, actual].map(|it| it[same.len()..].chars().next());
    // A `…` does not count, as it may only mark where a long value was cut.
    let is_unusual = |c: char| c != '…' && c != '\n' && (!c.is_ascii() || c.is_control());
    let is_pair = |one: char, other: char| {
        let rests = [expected, actual].map(|it| it[same.len()..].chars().nth(1));
        let has_both = |group: &&str| group.contains(one) && group.contains(other);
        rests[0] == rests[1] && ALIKE.iter().any(has_both)
    };
    let is_hard = wanted.into_iter().chain(given).any(is_unusual) || is_pair(wanted?, given?);
    is_hard.then(|| [wanted, given].map(spelled_out))
}

fn spelled_out(character: Option<char>) -> String {
    let Some(character) = character.filter(|&it| it != '\n') else {
        return "the end of the line".into();
    };
    let name = NAMES.iter().find(|(known, _)| *known == character);
    let name = name.map_or(format!("`{character}`"), |(_, name)| name.to_string());
    match character.is_ascii() {
        true => name,
        false => format!("{name} (U+{:04X})", u32::from(character)),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[test]
    fn values_in_rusts_own_message_are_spelled_out_too() {
        let note = super::note_on_message("failed\n  left: \"I’m\"\n right: \"I'm\"").unwrap();
        assert!(note.ends_with(
            "the left has a curly apostrophe (U+2019), and the right has a straight apostrophe."
        ));
    }

    #[rstest]
    #[case::dash(
        "1-2",
        "1–2",
        "a hyphen is expected, and yours has an en dash (U+2013)."
    )]
    #[case::tab("a\n b", "a\n\tb", "a space is expected, and yours has a tab.")]
    #[case::cyrillic("cat", "cаt", "`a` is expected, and yours has `а` (U+0430).")]
    #[case::digit(
        "10S",
        "1OS",
        "the digit zero is expected, and yours has the capital letter O."
    )]
    #[case::at_the_end(
        "a",
        "a\u{200b}",
        "the end of the line is expected, and yours has a space of no width (U+200B)."
    )]
    #[case::plain_to_see("Some(1)", "None", "")]
    #[case::other_words("one", "Other", "")]
    #[case::same("é", "é", "")]
    fn only_what_is_hard_to_see_is_spelled_out(
        #[case] expected: &str,
        #[case] actual: &str,
        #[case] note: &str,
    ) {
        let said = super::note(expected, actual).unwrap_or_default();
        assert_eq!(said.trim_start_matches("At the first difference, "), note);
    }
}
