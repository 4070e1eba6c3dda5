//! `patience handout`

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use flate2::read::GzDecoder;
use pretty_assertions::assert_eq;
use rstest::rstest;

use crate::fixture::{
    REAL_FILES, Run, TempCourse, assert_has, assert_lacks, cargo_test, command_in, contents,
    reference, write,
};

fn lines<'a>(texts: impl IntoIterator<Item = &'a String>) -> BTreeSet<&'a str> {
    let lines = texts.into_iter().flat_map(|text| text.lines());
    lines.map(str::trim).collect()
}

/// The lines that follow a `// stub:` mark in a body, and those of private functions.
fn answer_lines(source: &str) -> Vec<&str> {
    let (mut answers, mut body_indent) = (Vec::new(), None);
    for line in source.lines().filter(|line| !line.trim().is_empty()) {
        let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
        body_indent = body_indent.filter(|&body| indent >= body);
        if code.starts_with("// stub:") && indent > 4 {
            body_indent = Some(indent);
        } else if body_indent.is_some() {
            answers.push(code);
        } else if code.starts_with("fn ") && code.ends_with('{') {
            body_indent = Some(indent + 4);
        }
    }
    answers
}

#[test]
fn a_handout_has_no_answer_no_hidden_test_and_no_secret() {
    let course = TempCourse::real().solved();
    course.edit("course.toml", "seed = 170", "seed = 987654321");
    let deadline = "[assignment.deadline]\ndue = 2027-03-01T23:59:00-05:00\n\
                    [assignment.deadline.extensions]\nsample = '2027-03-08T23:59:00-05:00'\n";
    let second = "[[assignment]]\nname = \"clear-cell\"";
    course.edit(
        "course.toml",
        second,
        &format!("{deadline}# A note.\n{second}"),
    );
    let folder = course.hand_out("handout", None);
    let handout = contents(&folder);

    // Short lines such as `Ok(())` are no secret, nor are those in given code, visible tests or the
    // part of a driver that is compiled with a student's code.
    let whole = contents(&course.root);
    let public = whole.iter().filter(|(path, _)| {
        let is_given = !REAL_FILES.iter().any(|file| path.ends_with(file));
        path.starts_with("tests/visible")
            || path.ends_with("/answer.rs")
            || (path.starts_with("solutions/src") && is_given)
    });
    let public = lines(public.map(|(_, text)| text));
    let references = REAL_FILES.map(reference);
    let hidden = whole.iter().filter(|it| it.0.starts_with("tests/hidden"));
    let mut secrets = lines(hidden.map(|(_, text)| text));
    secrets.extend(references.iter().flat_map(|it| answer_lines(it)));
    secrets.retain(|line| line.len() > 12 && !public.contains(line));
    // A signature is no answer, and nor is the body of the deck's given `default`.
    secrets.retain(|line| {
        !line.starts_with("fn next_animation_step") && *line != "DeckOfCards::new()"
    });
    assert!(secrets.len() > 500, "{}", secrets.len());
    let out = lines(handout.values());
    assert_eq!(&secrets & &out, BTreeSet::new());

    for word in ["solutions/", "hidden/", "mistakes/", "fixtures/"] {
        assert!(!handout.keys().any(|path| path.contains(word)), "{word}");
    }
    for word in ["compare =", "987654321", "extensions", "sample", "A note."] {
        assert!(!handout["course.toml"].contains(word), "{word}");
    }
    assert!(handout["course.toml"].contains("due = 2027-03-01T23:59:00-05:00"));
    let list = Run::of(&mut command_in(&folder, &["list"]));
    list.expect_status(0).expect_text("0 of 100 points");
}

#[rstest]
#[case::klondike("klondike", "visible::solitaire::", "clear_cell")]
#[case::clear_cell("Clear-Cell", "visible::game_model::", "klondike")]
fn one_game_goes_out_without_the_other_and_plain_cargo_runs_its_tests(
    #[case] assignment: &str,
    #[case] test: &str,
    #[case] other_game: &str,
) {
    let course = TempCourse::real();
    let folder = course.hand_out("handout", Some(assignment));
    for (path, text) in contents(&folder) {
        assert!(!(path.clone() + &text).contains(other_game), "{path}");
    }
    run_tests_of_stubs(&folder).expect_text(test);
}

#[test]
fn plain_cargo_runs_the_tests_of_a_whole_course() {
    let course = TempCourse::new();
    run_tests_of_stubs(&course.hand_out("handout", None))
        .expect_text("visible::coin::")
        .expect_text("visible::word::");
}

/// Runs `cargo test` in a new handout. Its tests must compile without a warning, and all fail.
pub fn run_tests_of_stubs(handout: &Path) -> Run {
    let run = cargo_test(handout, "exercises", &[]);
    run.expect_text("test result: FAILED. 0 passed");
    assert_lacks(&run.stderr, "warning");
    run
}

#[test]
fn one_assignment_has_only_its_own_snapshots_and_diagnoses() {
    let course = TempCourse::new();
    let handout = contents(&course.hand_out("handout", Some("tools")));
    let snapshots = handout.keys().filter_map(|it| it.split_once("snapshots/"));
    let snapshots: Vec<&str> = snapshots.map(|(_, name)| name).collect();
    assert_eq!(snapshots, ["counter_undo.snap"]);
    assert_has(&handout["tests/diagnoses.json"], "\"counter\"");
    assert_lacks(&handout["tests/diagnoses.json"], "\"coin\"");
}

#[test]
fn an_archive_unpacks_to_the_same_handout() {
    let course = TempCourse::new();
    let folder = course.hand_out("handout", None);
    course.hand_out("Lab 1.TAR.GZ", None);
    let archive = File::open(course.hand_out("Lab 1.TAR.GZ", None)).unwrap();
    let mut archive = tar::Archive::new(GzDecoder::new(archive));
    archive.unpack(course.outside.path()).unwrap();
    assert_eq!(
        contents(&course.outside.path().join("Lab 1")),
        contents(&folder)
    );
}

#[rstest]
#[case::git(
    "file:///srv/patience",
    "--no-default-features --git \"file:///srv/patience\" patience"
)]
#[case::folder(
    "/srv/Rust course",
    "--no-default-features --path \"/srv/Rust course\""
)]
fn the_readme_says_what_to_install(#[case] source: &str, #[case] line: &str) {
    let course = TempCourse::new();
    course.write("Cargo.toml", "[workspace.package]\nrust-version = '1.99'");
    let run = course.run(&["handout", "out", "--install-from", source]);
    run.expect_status(0);
    let readme = course.read("out/README.md");
    assert!(
        readme.contains(line) && readme.contains("Rust 1.99"),
        "{readme}"
    );
}

#[rstest]
#[case::full_folder(&["tests"], "is not empty")]
#[case::another_file(&["notes.tar.gz"], "is no handout")]
#[case::zip(&["out.zip"], "Name a .tar.gz")]
#[case::unknown_assignment(&["out", "--assignment", "monye"], "Did you mean `money`?")]
#[case::shell_code(&["out", "--install-from", "$HOME"], "--install-from needs")]
fn a_refusal_writes_nothing(#[case] arguments: &[&str], #[case] message: &str) {
    let course = TempCourse::new();
    course.write("notes.tar.gz", "mine");
    let before = contents(&course.root);
    let run = Run::of(course.command(&["handout"]).args(arguments));
    run.expect_status(2).expect_text(message);
    assert_eq!(contents(&course.root), before);
}

#[test]
fn a_reference_that_would_go_out_whole_is_refused() {
    let course = TempCourse::new();
    let unlisted = course.root.join("solutions/src/money/next_week.rs");
    write(&unlisted, reference("money/coin.rs"));
    course.append("solutions/src/money/mod.rs", "pub mod next_week;\n");
    let run = course.run(&["handout", "out"]);
    run.expect_status(2)
        .expect_text("next_week.rs has `// stub:` lines");

    course.edit("course.toml", "format = 3", "format = 2");
    course.write("solutions/src/tools/word.rs", "pub fn answer() {}");
    let run = course.run(&["handout", "out", "--assignment", "tools"]);
    run.expect_status(2)
        .expect_text("word.rs has no `// stub:` line");
}

#[test]
fn a_module_whose_stub_its_hidden_tests_cannot_use_is_refused() {
    let course = TempCourse::new();
    let item = "// stub: pub struct Extra;\n#[derive(Clone)]\npub struct Extra;\n";
    course.append("solutions/src/tools/word.rs", item);
    let test = "#[test] fn copies() { let _ = subject::tools::word::Extra.clone(); }";
    course.append("tests/hidden/word.rs", test);
    let run = course.run(&["handout", "out"]);
    run.expect_status(2).expect_text("no method named `clone`");
}
