//! What archivers, file managers and course systems add to a file's name.

use super::names::is_number;

const ARCHIVE_ENDINGS: [&str; 12] = [
    "zip", "tar", "gz", "tgz", "gzip", "rar", "7z", "xz", "txz", "bz2", "tbz2", "zst",
];
/// What file managers add to the name of a copy.
const COPY_WORDS: [&str; 7] = ["copy", "of", "kopie", "copie", "copia", "cópia", "副本"];

/// What follows the last `.` of a file's name, in lower case. It is empty if there is no `.`.
pub fn ending(name: &str) -> String {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    ending.to_lowercase()
}

pub fn without_archive_endings(mut name: &str) -> &str {
    while let Some((stem, ending)) = name.rsplit_once('.') {
        // A second upload of `hw.tar.gz` may be `hw.tar-1.gz` or `hw.tar (1).gz`.
        let ending = ending.to_lowercase();
        let after_tar = ending.strip_prefix("tar").map(words);
        let is_tar = after_tar.is_some_and(|words| words.into_iter().all(is_copy_word));
        if stem.is_empty() || !(is_tar || ARCHIVE_ENDINGS.contains(&ending.as_str())) {
            break;
        }
        name = stem;
    }
    name
}

/// The runs of letters and digits in `text`.
pub fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect()
}

/// Whether a tool may have added this lower-case word to the name of a copy: a number, a part of a UUID, or `copy`.
pub fn is_copy_word(word: &str) -> bool {
    let is_part_of_uuid =
        matches!(word.len(), 4 | 8 | 12) && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_number(word) || is_part_of_uuid || COPY_WORDS.contains(&word)
}
