//! The rules of `docs/architecture.md` about which part of `src` may know what.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rstest::rstest;
use walkdir::WalkDir;

use crate::fixture::PROJECT;

/// Each may import only those before it.
const GRADING: [&str; 11] = [
    "model",
    "sheet",
    "lms",
    "intake",
    "record",
    "score",
    "settle",
    "render",
    "run",
    "serve",
    "gradescope",
];

/// The Rust files below `folder`, each with its path from `src`, and its text.
pub fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let src = Path::new(PROJECT).join("src");
    let files = WalkDir::new(src.join(folder))
        .into_iter()
        .map(|it| it.unwrap().into_path());
    let files = files.filter(|path| path.extension() == Some("rs".as_ref()));
    let read = |path: PathBuf| {
        (
            path.strip_prefix(&src).unwrap().into(),
            fs::read_to_string(&path).unwrap(),
        )
    };
    let all: Vec<_> = files.map(read).collect();
    assert!(!all.is_empty(), "{folder}");
    all
}

/// The Rust files of `src`, outside the folders in `except`, that have one of `words`.
fn files_with(words: &[&str], except: &[&str]) -> Vec<PathBuf> {
    let mut files = sources("");
    files.retain(|(path, _)| !except.iter().any(|it| path.starts_with(it)));
    files.retain(|(_, source)| {
        words
            .iter()
            .any(|word| source.to_lowercase().contains(word))
    });
    files.into_iter().map(|(path, _)| path).collect()
}

/// The names that follow `prefix` in the code above any tests: `a`, `b` and `c` for `x::a::y` and
/// `x::{b, c::z}`.
fn names_after<'a>(prefix: &str, source: &'a str) -> BTreeSet<&'a str> {
    let code = source.split("#[cfg(test)]").next().unwrap();
    let first_name = |path: &'a str| {
        path.trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .unwrap()
    };
    let paths = code
        .split(prefix)
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split(';').next().unwrap().split(',').collect(),
            None => vec![rest],
        });
    paths
        .map(first_name)
        .filter(|name| !name.is_empty())
        .collect()
}

#[rstest]
#[case::student(&["crate::student"], &["student", "cli"])]
#[case::author(&["crate::author"], &["author", "cli"])]
#[case::grading(&["crate::grading"], &["grading", "cli"])]
#[case::games(&["crate::games"], &["games", "cli/play.rs"])]
#[case::names_of_games(&["klondike", "clear cell", "clear-cell", "clear_cell", "solitaire"], &["games", "cli"])]
#[case::explain(&["crate::explain"], &["explain", "student", "author", "grading", "games", "cli"])]
#[case::markdown(&["pulldown_cmark"], &["source/markdown.rs"])]
#[case::syn(&["syn::"], &["source/syntax.rs"])]
fn only_these_parts_know_it(#[case] words: &[&str], #[case] parts: &[&str]) {
    assert!(!files_with(words, &[]).is_empty());
    assert_eq!(files_with(words, parts), Vec::<PathBuf>::new());
}

#[test]
fn a_part_of_grading_imports_only_those_before_it() {
    let declared = fs::read_to_string(Path::new(PROJECT).join("src/grading/mod.rs")).unwrap();
    assert_eq!(names_after("mod ", &declared), BTreeSet::from(GRADING));
    for (at, part) in GRADING.iter().enumerate() {
        for (path, source) in sources(&format!("grading/{part}")) {
            for other in names_after("grading::", &source) {
                assert!(GRADING[..=at].contains(&other), "{path:?} imports {other}");
            }
            // Either would be a way round the order.
            let is_top = path.ends_with(format!("{part}/mod.rs"));
            assert!(!source.contains("super::super"), "{path:?}");
            assert!(
                !is_top || names_after("super::", &source).is_empty(),
                "{path:?}"
            );
        }
    }
}

#[rstest]
fn settling_marks_has_no_input_or_output(#[values("settle", "model")] part: &str) {
    for (path, source) in sources(&format!("grading/{part}")) {
        let only = |prefix: &str, allowed: &[&str]| {
            let mut modules = names_after(prefix, &source);
            modules.retain(|name| name.starts_with(char::is_lowercase) && !allowed.contains(name));
            assert!(modules.is_empty(), "{path:?} uses {prefix}{modules:?}");
        };
        only(
            "std::",
            &["collections", "fmt", "mem", "path", "str", "sync"],
        );
        only(
            "crate::",
            &["course", "grading", "runner", "sandbox", "text"],
        );
        only("grading::", &["model", "lms"]);
        for word in [
            "print!",
            "println!",
            "::now(",
            "::load(",
            ".exists(",
            ".is_file(",
            ".is_dir(",
            "anyhow",
        ] {
            assert!(!source.contains(word), "{path:?} has {word}");
        }
    }
}
