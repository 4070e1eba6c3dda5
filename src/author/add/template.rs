//! The small crate that `add` starts from when it is given none.

use anyhow::Result;
use tempfile::TempDir;

use crate::course::Tree;
use crate::files;

pub const MANIFEST: &str = "[package]\nname = \"NAME\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";

const REFERENCE: &str = r#"//! Counting letters.

/// How many of the letters in `text` are vowels: a, e, i, o or u, in either case.
pub fn count_vowels(text: &str) -> usize {
    // stub: todo!("count the vowels in {text:?}")
    text.chars().filter(|&letter| is_vowel(letter)).count()
}

fn is_vowel(letter: char) -> bool {
    "aeiou".contains(letter.to_ascii_lowercase())
}
"#;

const VISIBLE: &str = r#"use NAME::count_vowels;

/// `count_vowels` counts each vowel, however often it comes.
#[test]
fn every_vowel_counts() {
    assert_eq!(count_vowels("banana"), 3);
    assert_eq!(count_vowels("sky"), 0);
}

/// `count_vowels` counts capitals too.
#[test]
fn capitals_count() {
    assert_eq!(count_vowels("Otto"), 2);
}
"#;

const HIDDEN: &str = r#"//! No handout has a file that has `hidden` in its name.

use NAME::count_vowels;

/// `count_vowels` knows all five vowels, in a text of several words.
#[test]
fn all_five_count() {
    assert_eq!(count_vowels("A quick dive home"), 7);
}
"#;

/// Rust's keywords, and the crates that every test uses.
const TAKEN_NAMES: &str = "abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield core std test";

/// Whether the tests could call a crate by `name`.
pub fn can_be_named(name: &str) -> bool {
    !TAKEN_NAMES.split(' ').any(|it| it == name)
}

pub fn write(name: &str) -> Result<TempDir> {
    let files = [
        ("Cargo.toml", MANIFEST),
        ("src/lib.rs", REFERENCE),
        ("tests/visible.rs", VISIBLE),
        ("tests/hidden.rs", HIDDEN),
    ];
    let named = files.map(|(path, text)| (path.into(), text.replace("NAME", name)));
    files::write_to_temp_folder(&Tree::from(named))
}
