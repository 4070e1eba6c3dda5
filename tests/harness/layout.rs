//! The rules of `docs/architecture.md` about which part of `src` may know what.

use std::fs;
use std::path::Path;

use rstest::rstest;
use walkdir::WalkDir;

use crate::fixture::PROJECT;

/// The Rust files of `src`, outside the folders in `except`, that have one of `words`.
fn files_with(words: &[&str], except: &[&str]) -> Vec<String> {
    let src = Path::new(PROJECT).join("src");
    let mut found = Vec::new();
    for file in WalkDir::new(&src).into_iter().map(Result::unwrap) {
        let path = file.path().strip_prefix(&src).unwrap();
        if path.extension() != Some("rs".as_ref()) || except.iter().any(|it| path.starts_with(it)) {
            continue;
        }
        let source = fs::read_to_string(file.path()).unwrap().to_lowercase();
        if words.iter().any(|word| source.contains(word)) {
            found.push(path.display().to_string());
        }
    }
    found
}

#[rstest]
#[case::student(&["crate::student"], &["student", "cli"])]
#[case::author(&["crate::author"], &["author", "cli"])]
#[case::grading(&["crate::grading"], &["grading", "cli"])]
#[case::games(&["crate::games"], &["games", "cli/play.rs"])]
#[case::names_of_games(&["klondike", "clear cell", "clear-cell", "clear_cell", "solitaire"], &["games", "cli"])]
#[case::syn(&["syn::"], &["course/rust/syntax.rs"])]
fn only_these_parts_know_it(#[case] words: &[&str], #[case] parts: &[&str]) {
    assert!(!files_with(words, &[]).is_empty());
    assert_eq!(files_with(words, parts), Vec::<String>::new());
}
