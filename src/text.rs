//! Turning what people save, type or print into text that is safe to use.

use std::collections::BTreeMap;

/// The text in `bytes`, with `\n` for every kind of line end. It is UTF-8, unless a byte order mark
/// says UTF-16. A byte that does not fit becomes U+FFFD, and harms nothing around it.
pub fn decode(bytes: &[u8]) -> String {
    with_plain_line_ends(&encoding_rs::UTF_8.decode(bytes).0)
}

/// The first line of `bytes` in which [`decode`] has to replace something.
pub fn first_undecodable_line(bytes: &[u8]) -> Option<usize> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    let first = text
        .find(char::REPLACEMENT_CHARACTER)
        .filter(|_| has_errors)?;
    Some(line_at(&text, first))
}

/// `text` with `\n` for every kind of line end.
pub fn with_plain_line_ends(text: &str) -> String {
    if !text.contains('\r') {
        return text.into();
    }
    // `\r\r\n` is what CRLF becomes when it is converted twice.
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    text.replace('\r', "\n")
}

/// `text` with control characters, and those that reverse the writing direction, escaped.
/// Newlines stay, and a tab becomes spaces.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => safe.push('\n'),
            '\t' => safe.push_str("    "),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                safe.extend(character.escape_unicode());
            }
            _ if character.is_control() => safe.extend(character.escape_default()),
            _ => safe.push(character),
        }
    }
    safe
}

/// How many characters of each line [`excerpt`] keeps.
pub const LONGEST_QUOTED_LINE: usize = 200;

/// The start of `text`: at most `max_lines` lines, and a note of how much was cut.
pub fn excerpt(text: &str, max_lines: usize) -> String {
    let mut kept = String::new();
    let mut lines = text.split_inclusive('\n');
    for line in lines.by_ref().take(max_lines) {
        let mut characters = line.trim_end_matches('\n').char_indices();
        match characters.nth(LONGEST_QUOTED_LINE) {
            Some((cut, _)) => kept.extend([&line[..cut], "…\n"]),
            None => kept.push_str(line),
        }
    }
    match lines.count() {
        0 => kept,
        more => format!("{kept}… and {}", count(more, "more line")),
    }
}

/// What two texts have in front of their first difference.
pub fn common_start<'a>(one: &'a str, other: &str) -> &'a str {
    let same = one
        .bytes()
        .zip(other.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    &one[..one.floor_char_boundary(same)]
}

/// The number, from 1, of the line that the byte at `offset` is in.
pub fn line_at(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    1 + before.filter(|&byte| byte == b'\n').count()
}

/// The rest of `text` after each place where `word` stands as a whole word.
pub fn after_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(word).filter_map(|(start, _)| {
        let (before, rest) = (&text[..start], &text[start + word.len()..]);
        (!before.ends_with(is_in_word) && !rest.starts_with(is_in_word)).then_some(rest)
    })
}

/// Whether `character` can be part of a name in code.
pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A number with its noun: `1 rule`, `2 rules`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(items)[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        few => few.concat(),
    }
}

/// What to tell someone who typed an unknown name: the nearest one, or else all of them.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let typed = typed.to_lowercase();
    let nearest = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&typed, name), name))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, name)) if likeness > 0.8 => format!("Did you mean `{name}`?"),
        _ => format!("Choose from: {}.", known.join(", ")),
    }
}

/// A short hash of several texts. `["ab", "c"]` and `["a", "bc"]` hash differently.
pub fn fingerprint<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part.as_ref());
    }
    hasher.finalize().to_hex()[..32].to_string()
}

/// The [`fingerprint`] of each file's name and content.
pub fn fingerprint_of_files(files: &BTreeMap<String, String>) -> String {
    fingerprint(files.iter().flat_map(|(name, text)| [name, text]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;
    use rstest::rstest;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[rstest]
    #[case::clean("// Zoë\nfn\n".into())]
    #[case::bom_and_crlf("\u{feff}// Zoë\r\nfn\r\n".into())]
    #[case::old_mac("// Zoë\rfn\r".into())]
    #[case::converted_twice("// Zoë\r\r\nfn\r\r\n".into())]
    #[case::utf16_with_bom(utf16("\u{feff}// Zoë\r\nfn\r\n", u16::to_le_bytes))]
    #[case::utf16_big_endian(utf16("\u{feff}// Zoë\nfn\n", u16::to_be_bytes))]
    fn every_way_of_saving_gives_the_same_text(#[case] bytes: Vec<u8>) {
        assert_eq!(decode(&bytes), "// Zoë\nfn\n");
    }

    #[test]
    fn a_stray_byte_harms_nothing_else() {
        let bytes = b"// \xe2\x99\xa5\n// caf\xe9\n";
        assert_eq!(decode(bytes), "// ♥\n// caf\u{fffd}\n");
        assert_eq!(first_undecodable_line(bytes), Some(2));
        assert_eq!(first_undecodable_line("\u{fffd}".as_bytes()), None);
    }

    #[test]
    fn escape_codes_are_spelled_out() {
        assert_eq!(printable("\x1b[2J李\r\n"), "\\u{1b}[2J李\\r\n");
    }

    #[test]
    fn an_excerpt_says_what_was_cut() {
        assert_eq!(excerpt("a\nb\n", 2), "a\nb\n");
        assert_eq!(excerpt("a\nb\nc\nd", 2), "a\nb\n… and 2 more lines");
        assert_eq!(excerpt(&"é".repeat(201), 2), "é".repeat(200) + "…\n");
    }
}
