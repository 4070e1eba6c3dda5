use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use rstest::rstest;

use super::{ROWS, TABLES, Table, add_tip, compile, find_advice, with_own_notes};
use crate::files;
use crate::runner::compile::{Diagnostic, Toolchain};
use crate::runner::{CompileFailure, Culprit};

/// With `Tip: ` in front, advice of this length fills three rows of the narrowest screen.
const LONGEST_ADVICE: usize = 170;

static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(|| Toolchain::find(Path::new(".")).unwrap());

fn advice_on(error: &Diagnostic) -> Option<String> {
    find_advice(error, false).map(|(_, advice)| advice)
}

fn first_error(source: &str) -> Diagnostic {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("exercises/src/lib.rs");
    files::write_if_changed(&path, source).unwrap();
    let mut rustc = Command::new(&TOOLCHAIN.rustc);
    rustc.args(["--edition=2024", "--crate-type=lib", "--emit=metadata"]);
    rustc.args(["--error-format=json", "-Awarnings"]).arg(path);
    let output = rustc.current_dir(&folder).output().unwrap().stderr;
    let all = Diagnostic::read_all(&crate::text::decode(&output), folder.path());
    let first = all.into_iter().find(|it| it.is_error);
    first.unwrap_or_else(|| panic!("this compiles: {source}"))
}

#[test]
fn every_row_is_well_formed() {
    for table in TABLES {
        toml::from_str::<Table>(table).unwrap();
    }
    for row in ROWS.iter() {
        let patterns = [
            &row.message,
            &row.label,
            &row.notes,
            &row.source,
            &row.unless,
        ];
        for pattern in patterns.into_iter().flatten() {
            assert!(compile(pattern).is_some(), "{pattern}");
        }
        assert!(!row.examples.is_empty(), "{}", row.say);
        assert!(row.say.chars().count() <= LONGEST_ADVICE, "{}", row.say);
    }
}

#[test]
fn each_example_gets_the_advice_of_its_row() {
    let mut wrong = Vec::new();
    for row in ROWS.iter() {
        for example in &row.examples {
            let error = first_error(example);
            let own = row.advice_on(&with_own_notes(&error));
            let given = find_advice(&error, row.is_in_caller).map(|(_, advice)| advice);
            if own != given || own.is_none_or(|advice| advice.contains('$')) {
                wrong.push(format!("{example}\ngets {given:?} for {error:#?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[rstest]
#[case::a_part_of_its_own("fn f() -> Option<i32> { null }", false)]
#[case::beside_the_code("let x = 5;", false)]
#[case::a_note("mod helpers;", false)]
#[case::one_that_agrees("fn f() -> i32 { 1 + 1; }", true)]
fn a_help_that_contradicts_the_tip_is_left_out(#[case] source: &str, #[case] is_kept: bool) {
    let error = first_error(source);
    assert!(error.text.contains("help: "));
    let mut failure = CompileFailure {
        culprit: Culprit::Unknown,
        errors: format!("{}error: another\nhelp: its own\n", error.text),
        advice: None,
        first_error: Some(Box::new(error)),
        place: None,
    };
    add_tip(&mut failure);
    let (first, second) = failure.errors.split_once("\nerror: another").unwrap();
    assert!(
        first.contains(source) && second.contains("help: "),
        "{first}"
    );
    assert_eq!(first.contains("help: "), is_kept, "{first}");
}

#[test]
fn an_error_inside_a_macro_of_std_is_at_the_students_line() {
    let error = first_error("\nassert_eq!(1, 1);");
    assert_eq!(error.place.unwrap().line, 2);
    assert!(error.text.contains("--> exercises/src/lib.rs:2") && !error.text.contains("/rustc/"));
}

#[test]
fn a_crate_may_have_modules_of_its_own() {
    let mut error = first_error("mod helpers;");
    error.place.as_mut().unwrap().path = "exercises/bank/src/lib.rs".into();
    assert_eq!(advice_on(&error), None);
}

#[test]
fn advice_quotes_the_name_after_letters_of_several_bytes() {
    let advice = advice_on(&first_error("fn f() { let é = \"ñ\"; int total = 1; }")).unwrap();
    assert!(advice.contains("`let total = …;`"), "{advice}");
}

#[rstest]
#[case::words("fn f() { let x = 1 // the first one;\n g() }")]
#[case::one_word("fn f() { let x = 1 // players\n g() }")]
#[case::old_code("fn f() { g() // h();\n g() }")]
fn a_real_comment_is_not_taken_for_a_division(#[case] source: &str) {
    let advice = advice_on(&first_error(source)).unwrap();
    assert!(!advice.contains("Divide"), "{advice}");
}

#[test]
fn only_an_item_of_the_same_file_comes_from_super() {
    let mut error = first_error("mod a { pub fn g() {} mod tests { fn t() { g(); } } }");
    let mut advice_in = |file| {
        error.place.as_mut().unwrap().path = format!("exercises/src/{file}");
        advice_on(&error)
    };
    assert!(advice_in("a.rs").unwrap().contains("`use super::*;`"));
    assert_eq!(advice_in("b.rs"), None);
}

#[rstest]
#[case::called(
    "struct P { n: i32 } impl P { fn new() -> P { P(1) } }",
    "Outside `P::new`"
)]
#[case::keyword("struct P; impl P { fn new() -> P { new P(1) } }", "Outside `P::new`")]
#[case::text_for_char(r##"fn f(i: usize) -> Vec<char> { vec!["#"; i] }"##, "single quotes")]
fn advice_fits_the_place_of_the_mistake(#[case] source: &str, #[case] part: &str) {
    let advice = advice_on(&first_error(source)).unwrap_or_default();
    assert!(advice.contains(part), "{advice}");
}

/// Each error looks like one that a row is for, but has another cause.
#[rstest]
#[case::misspelt_variable("fn f() { let mut total = 0; totl = 1; }")]
#[case::habit_in_a_comment("fn f() { let x = ; } // new Point() or null")]
#[case::habit_in_a_text(r#"fn f() { g("x in v", ; ) }"#)]
#[case::list_appended("fn f(a: &mut Vec<i32>, b: Vec<i32>) { a.append(b); }")]
#[case::result_not_wanted("fn f(v: &mut Vec<i32>) { v.pop() }")]
#[case::other_content("fn f(x: Option<u8>) -> Option<char> { x }")]
#[case::assignment_as_condition("fn f(mut x: i32) { if x = 1 {} }")]
#[case::if_as_a_statement("fn f(v: &mut Vec<i32>) { if true { v.pop() }; }")]
#[case::own_add_method("struct P; fn f(p: P) { p.add(1); }")]
#[case::option_has_no_such_method("fn f(x: Option<i32>) { x.isnone(); }")]
fn a_near_miss_gets_no_advice(#[case] source: &str) {
    assert_eq!(advice_on(&first_error(source)), None);
}
