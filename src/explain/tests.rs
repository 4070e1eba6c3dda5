//! What the screen says of made-up failures in an exercise `purse`. No compiler is needed.

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::failure::Explanation;
use super::{Room, annotate};
use crate::course::{Course, CourseFiles, Location, Work};
use crate::runner::compile::Diagnostic;
use crate::runner::links::Links;
use crate::runner::{Call, CaseVerdict, Cause, ExerciseVerdict, Failure, Outcome, RuleVerdict};

const CODE_PATH: &str = "exercises/src/purse.rs";
const TEST_PATH: &str = "tests/visible/purse.rs";

const CODE: &str = "pub struct Purse { coins: Vec<Coin>, sum: u32 }
impl Purse {
    pub fn add(&mut self, coin: Coin) { self.sum += worth(coin); self.coins.push(coin); }
    pub fn total(&self) -> u32 { self.sum }
    pub fn largest(&self) -> Option<Coin> { self.coins.iter().copied().map(polish).last() }
    fn push(&mut self) {}
}
fn worth(coin: Coin) -> u32 { coin.cents() - FEE }
fn polish(coin: Coin) -> Coin { coin }
fn unused() {}
const FEE: u32 = 1;
";

const TESTS: &str = "const COUNT: u32 = 2;
fn full() -> Purse {
    let mut purse = Purse::default();
    purse.add(coin(COUNT));
    purse
}
/// The rule.
#[rstest]
#[case(1)]
#[case(2)]
fn rule(#[case] n: u32) {
    let purse = full();
    assert_eq!(
        purse.total(), n
    );
    best(&purse);
    best(&Purse::default());
}
fn best(purse: &Purse) { purse.largest(); }
";

fn at(path: &str, line: usize) -> Option<Location> {
    let path = path.into();
    Some(Location { path, line })
}

fn mismatch(question: &str, expected: &str, actual: &str) -> Failure {
    let cause = Cause::Mismatch {
        question: question.into(),
        expected: expected.into(),
        actual: actual.into(),
        skipped_lines: 0,
    };
    Failure::new(cause, None)
}

fn after_calls(calls: &[&str], mut failure: Failure) -> Failure {
    let code = calls[calls.len() - 1].into();
    failure.call = Some(Call {
        code,
        ..Call::default()
    });
    failure.trace.announced = calls.iter().map(|it| it.to_string()).collect();
    failure
}

/// The verdict in which `failure` is that of the second case of `rule`, in `TESTS`.
fn annotated(failure: Failure, hidden: bool, diagnostics: Vec<Diagnostic>) -> ExerciseVerdict {
    let stub = "pub struct Purse;\nimpl Purse {\npub fn add() {}\npub fn total() {}\npub fn largest() {}\n}\n";
    let rule = RuleVerdict {
        hidden,
        ..rule_with("", failure)
    };
    annotated_in(stub, CODE, rule, diagnostics)
}

fn rule_with(sentence: &str, failure: Failure) -> RuleVerdict {
    let case = CaseVerdict {
        name: "case_2".into(),
        ..CaseVerdict::only(Outcome::Failed(failure))
    };
    RuleVerdict {
        place: at(TEST_PATH, 11),
        ..RuleVerdict::new("rule", sentence, vec![case])
    }
}

fn annotated_in(
    stub: &str,
    code: &str,
    rule: RuleVerdict,
    diagnostics: Vec<Diagnostic>,
) -> ExerciseVerdict {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in [
        (
            "course.toml",
            "format = 3\ntitle = 'T'\n[[exercise]]\nname = 'purse'\nfile = 'purse.rs'\npoints = 1\n",
        ),
        ("solutions/Cargo.toml", ""),
        ("solutions/src/lib.rs", ""),
        ("solutions/src/purse.rs", stub),
        ("tests/exercises.rs", ""),
        (TEST_PATH, TESTS),
    ] {
        crate::files::write_if_changed(&root.path().join(path), text).unwrap();
    }
    let course_files = CourseFiles::load(Course::load(root.path()).unwrap()).unwrap();
    let links = Links::find(&course_files, &Work::from([("purse".into(), code.into())]));
    let mut verdict = ExerciseVerdict {
        rules: vec![rule],
        diagnostics,
        ..ExerciseVerdict::blank("purse")
    };
    annotate(
        &mut verdict,
        course_files.course.exercise("purse").unwrap(),
        &course_files,
        &links,
    );
    verdict
}

fn shown(failure: Failure, hidden: bool) -> String {
    let verdict = annotated(failure, hidden, Vec::new());
    let text = super::failure::describe("", verdict.first_failure().unwrap().2).to_string();
    text.replace(CODE_PATH, "purse.rs")
}

#[rstest]
#[case::a_getter_comes_after_what_changed_the_state(
    &["purse.add(5c)", "purse.largest()", "purse.total()"],
    "Look at `add` (purse.rs:3), which relies on your `worth` (line 8) and `FEE` (line 11).\n\
     If that is right, look at `total` (line 4).\n"
)]
#[case::one_that_works_something_out_comes_first(
    &["purse.add(5c)", "purse.largest()"],
    "Look at `largest` (purse.rs:5), which calls your `polish` (line 9).\n\
     If that is right, look at `add` (line 3), which relies on your `worth` (line 8) and `FEE` (line 11).\n"
)]
#[case::no_function_of_the_students(&["Coin::new(5)"], "Look at purse.rs\n")]
fn the_trail_leads_from_the_check_to_the_helpers(#[case] calls: &[&str], #[case] expected: &str) {
    let text = shown(after_calls(calls, mismatch("", "1", "2")), false);
    assert_eq!(&text[text.find("Look at").unwrap()..], expected);
}

/// The student has added `Tally`, which no test can know.
#[rstest]
#[case::either_type(&["coin.value()"], "", "")]
#[case::made_by_the_other_type(&["Purse::new()", "purse.largest().value()"], "", "")]
#[case::only_in_the_sentence(&["a look"], "`value` is in cents.", "")]
#[case::type_in_the_call(&["Coin::value(&coin)"], "", "Coin::value")]
#[case::type_in_the_sentence(&["coin.value()"], "A coin's `value` is in cents.", "Coin::value")]
#[case::path_in_the_sentence(&["a look"], "`Coin::value` is in cents.", "Coin::value")]
#[case::both_in_the_sentence(&["coin.value()"], "A purse's coin has a `value`.", "")]
#[case::type_of_the_students_own(&["coin.weight()"], "", "Coin::weight")]
fn one_of_several_methods_with_a_name_is_a_lead_only_if_it_is_meant(
    #[case] calls: &[&str],
    #[case] sentence: &str,
    #[case] lead: &str,
) {
    let stub = "impl Purse {\npub fn new() -> Purse {}\npub fn value(&self) { 1 }\n}\n\
        impl Coin {\npub fn value(&self) { 2 }\npub fn weight(&self) { 3 }\n}\n";
    let code = format!("impl Tally {{\nfn weight(&self) {{ 4 }}\n}}\n{stub}");
    let rule = rule_with(sentence, after_calls(calls, mismatch("", "1", "2")));
    let verdict = annotated_in(stub, &code, rule, Vec::new());
    let trail = &verdict.first_failure().unwrap().2.trace.trail;
    assert_eq!(
        String::from_iter(trail.iter().map(|it| &*it.function)),
        lead
    );
}

#[test]
fn beside_the_line_of_a_panic_stand_the_calls_that_changed_the_state() {
    let panic = Failure::new(
        Cause::Panic {
            message: "no".into(),
        },
        at(CODE_PATH, 4),
    );
    let text = shown(
        after_calls(&["purse.add(5c)", "purse.total()"], panic),
        false,
    );
    assert!(
        text.contains("Look at purse.rs:4\n") && text.contains("Look also at `add` (line 3), "),
        "{text}"
    );
}

fn silent_failure() -> Failure {
    let mut failure = mismatch("purse.total()", "2", "1");
    failure.trace.failed_check = at(TEST_PATH, 13);
    failure
}

#[test]
fn a_silent_test_shows_its_case_its_lines_up_to_the_check_and_its_set_up() {
    let expected = "\
purse.total()
  Expected: 2
  Actual:   1
Look at `add` (purse.rs:3), which relies on your `worth` (line 8) and `FEE` (line 11).
If that is right, look at `total` (line 4).
The test is at tests/visible/purse.rs:13:
   10 | #[case(2)]
   11 | fn rule(#[case] n: u32) {
   12 |     let purse = full();
>  13 |     assert_eq!(
   14 |         purse.total(), n
   15 |     );
It uses this, at tests/visible/purse.rs:2:
    2 | fn full() -> Purse {
    3 |     let mut purse = Purse::default();
    4 |     purse.add(coin(COUNT));
    5 |     purse
    6 | }
It uses this, at tests/visible/purse.rs:1:
    1 | const COUNT: u32 = 2;
";
    assert_eq!(shown(silent_failure(), false), expected);
}

#[rstest]
#[case::one_line(8, ">  12 |     let purse = full();\nIt uses this")]
#[case::two_lines(9, "It stopped at one of these lines:")]
fn a_panic_marks_a_line_of_the_test_only_if_no_other_can_lead_to_it(
    #[case] line: usize,
    #[case] part: &str,
) {
    let panic = Failure::new(
        Cause::Panic {
            message: "no".into(),
        },
        at(CODE_PATH, line),
    );
    let text = shown(panic, false);
    assert!(text.contains(part), "{text}");
}

#[test]
fn a_hidden_test_shows_none_of_its_lines() {
    let stored =
        |hidden| serde_json::to_string(&annotated(silent_failure(), hidden, Vec::new())).unwrap();
    for part in ["full()", TEST_PATH] {
        assert!(
            stored(false).contains(part) && !stored(true).contains(part),
            "{part}"
        );
    }
}

#[test]
fn only_a_warning_on_the_trail_is_offered_as_the_cause() {
    let warning = |line| Diagnostic {
        code: "unused_must_use".into(),
        place: at(CODE_PATH, line),
        ..Diagnostic::error("unused")
    };
    let failure = after_calls(&["purse.add(5c)", "purse.total()"], mismatch("", "1", "2"));
    let verdict = annotated(failure, false, (1..=11).map(warning).collect());
    let lines = Vec::from_iter(verdict.warnings.iter().map(|it| it.place.line));
    assert_eq!(lines, [3, 8, 11, 4]);
}

/// 50 rows of 90 cells, with `mark` in row 33 and column 70.
fn board(cell: &str, mark: &str) -> String {
    let mut rows = vec![cell.repeat(90); 50];
    rows[33] = cell.repeat(70) + mark + &cell.repeat(19);
    rows.join("\n")
}

fn list(odd_one: &str) -> String {
    format!("[{}{odd_one}{}]", "1, ".repeat(90), ", 1".repeat(90))
}

#[rstest]
#[case::boards(board(".", "@"), board(".", "#"))]
#[case::wide_characters(board("李", "@"), board("李", "#"))]
#[case::narrow_texts("a\n".repeat(40) + "@", "a\n".repeat(40) + "#")]
#[case::every_line_differs("@\n".repeat(40), "#\n".repeat(40))]
#[case::lists(list("@"), list("#"))]
fn the_call_both_values_the_cause_and_the_line_are_on_the_first_screen(
    #[case] expected: String,
    #[case] actual: String,
) {
    let mut failure = after_calls(&["board.mark(33, 70)"], mismatch("", &expected, &actual));
    (failure.place, failure.call.as_mut().unwrap().before) = (at("a.rs", 7), board(".", "%"));
    let cause = "word ".repeat(28);
    let explanation = Explanation {
        case: "far",
        failure: &failure,
        diagnosis: Some(&cause),
        observations: &[],
    };
    let rows = explanation.lines(Room::USUAL).wrapped(78).0;
    // Of 24 rows, the heading, the rule and the keys take the others.
    let screen = String::from_iter(rows.iter().take(18).map(|it| format!("{}\n", it.text)));
    for part in ["Call", "@", "#", "Likely mistake", "Look at"] {
        assert!(screen.contains(part), "no {part} in\n{screen}");
    }
    assert!(rows.iter().any(|it| it.text.contains('%')));
}
