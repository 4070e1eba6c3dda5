//! What a student is shown of the compiler's errors and warnings.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::class::{Classroom, Submission};
use crate::fixture::{TempCourse, assert_has, assert_lacks, reference, replace_once};

const COUNTER: &str = "tools/counter.rs";

fn course_with(edits: &[(&str, &str)]) -> TempCourse {
    let course = TempCourse::new();
    let edit = |source: String, (old, new): &(&str, &str)| replace_once(&source, old, new);
    course.write_work(COUNTER, &edits.iter().fold(reference(COUNTER), edit));
    course
}

fn json_of(course: &TempCourse) -> Value {
    let run = course.run(&["check", "counter", "--json"]);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["exercises"][0].take()
}

#[test]
fn a_failure_comes_with_the_warnings_on_its_trail() {
    let slip = "let unused = (step);\nlet BadStyle = &self.steps;\nBadStyle.len() == 1;";
    let getter = "\nself.steps.len() == 2;\n0 }\nfn not_called(&self) { self.steps.len() == 3;";
    let course = course_with(&[
        ("self.steps.push(step);", slip),
        ("self.steps.iter().sum()", getter),
    ]);

    let run = course.run(&["check", "counter"]);

    let comparison = "unused comparison that must be used";
    run.expect_status(1)
        .expect_text(&format!("{comparison}\n  line 16: BadStyle.len() == 1;"));
    let warning = |message, line, source| {
        let place = json!({"path": "exercises/src/tools/counter.rs", "line": line});
        json!({"message": message, "place": place, "source": source})
    };
    let expected = json!([
        warning(comparison, 29, "self.steps.len() == 2;"),
        warning(comparison, 16, "BadStyle.len() == 1;"),
        warning("unused variable: `unused`", 14, "let unused = (step);"),
    ]);
    assert_eq!(json_of(&course)["compiler_warnings"], expected);
}

#[test]
fn a_useless_comparison_is_no_cause_and_an_unused_result_comes_first() {
    let slip = "let mut n = 1; n = step;\nif n < 0 { return; }\nu8::try_from(n);";
    let course = course_with(&[("self.steps.push(step);", slip)]);
    let json = json_of(&course);
    let warnings = json["compiler_warnings"].as_array().unwrap().iter();
    let lines = Vec::from_iter(warnings.map(|it| &it["place"]["line"]));
    assert_eq!(lines, [16, 14]);
}

#[test]
fn a_pass_comes_with_no_warnings() {
    let course = course_with(&[("self.steps.pop()", "1 == 2; self.steps.pop()")]);
    let json = json_of(&course);
    assert_eq!(json["passed"], true);
    assert_eq!(json["compiler_warnings"], json!([]));
}

#[test]
fn a_warning_that_came_with_the_stub_is_left_out() {
    let course = TempCourse::new();
    let given = "// stub: given\npub fn given(spare: u32) {}\n";
    course.append("solutions/src/tools/counter.rs", given);
    let wrong = replace_once(&reference(COUNTER), "self.steps.push(step);", "");
    course.write_work(COUNTER, &(wrong + given));
    course
        .run(&["check", "counter"])
        .expect_text("unused variable: `step`")
        .expect_no_text("spare");
}

#[test]
fn the_first_error_is_shown_with_advice_and_json_has_all() {
    let course = course_with(&[
        ("self.steps.pop()", "null"),
        ("self.steps.iter().sum()", "this.steps[0]"),
    ]);

    course
        .run(&["check", "counter"])
        .expect_status(1)
        .expect_text("cannot find value `null` in this scope\nTip: Rust has no null.")
        .expect_text("counter.rs:20:9")
        .expect_text("The compiler found 1 more error.")
        .expect_no_text("`this`");
    let failure = &json_of(&course)["compile_failure"];
    assert_has(failure["errors"].as_str().unwrap(), "`this`");
    assert_has(failure["advice"].as_str().unwrap(), "Rust has no null.");
}

#[test]
fn the_standard_librarys_code_and_lists_of_types_are_left_out() {
    for (wrong, kept) in [
        ("self.steps[0] * 2.0", "is not implemented for `u32`"),
        ("self.steps.len(1)", "remove the extra argument"),
    ] {
        let course = course_with(&[("self.steps.iter().sum()", wrong)]);
        let run = course.run(&["check", "counter"]);
        run.expect_status(1).expect_text(kept);
        for noise in ["library/", "other types", "` implements `", "defined here"] {
            assert_lacks(&run.stdout, noise);
        }
    }
}

#[test]
fn advice_reaches_the_feedback() {
    let room = Classroom::new();
    let work = Submission::reference().edit("counter", "self.steps.pop()", "null");
    room.hand_in("sample", &work.only(&["counter"]));
    room.grade(&["--assignment", "tools"]);
    assert_has(&room.read("feedback/sample.txt"), "Tip: Rust has no null.");
}

#[cfg(unix)]
#[test]
fn advice_stays_in_view_on_a_short_screen() {
    use crate::pty::Terminal;
    let moved = "let all = self.steps.clone();\nfor _ in all {}\nall.into_iter().sum()";
    let course = course_with(&[("self.steps.iter().sum()", moved)]);
    let advice = ["Tip: `for … in all` uses the list up.", "&all`."];

    let mut check = Terminal::open_sized(&course, &["check", "counter"], &[], (60, 8));
    let last_screen = check.expect_end(1);
    assert_has(&last_screen, advice[0]);

    let mut watch = Terminal::open_sized(&course, &[], &[], (60, 8));
    watch.wait_for(&advice);
    watch.press("q").expect_end(0);
}
