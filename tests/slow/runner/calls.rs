//! The calls that tests announce.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::fixture::TempCourse;

const CODE: &str = r#"
#[derive(PartialEq)]
pub struct Endless;

impl std::fmt::Debug for Endless {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}

pub fn act(how: u32) -> u32 {
    print!("no newline");
    match how {
        1 => panic!("oops"),
        2 => act_for_ever(0),
        3 => loop {},
        _ => how,
    }
}

fn act_for_ever(depth: u32) -> u32 {
    act_for_ever(depth + 1) + 1
}
"#;

const TESTS: &str = r#"
use pretty_assertions::assert_eq;
use subject::tools::counter::{Endless, act};

fn try_to(how: u32) {
    println!("[test call] act(0)");
    act(0);
    println!("[test before] RG\n[test before]  .\n[test call] act({how})");
    assert_eq!(act(how), 0);
}

#[test]
fn panics() { try_to(1) }
#[test]
fn overflows() { try_to(2) }
#[test]
fn loops() { try_to(3) }
#[test]
fn differs() { try_to(4) }

#[test]
fn announces_more_than_the_limit_on_output() {
    for number in 0..5000 {
        println!("[test before] some state that takes up a line\n[test call] act({number})");
    }
}

#[test]
fn passes_with_values_that_cannot_be_shown() {
    let (endless, moved) = (Endless, vec![1]);
    assert_eq!(1, 1, "{:?}", moved.into_iter().map(|_| act(1)).count());
    assert_eq!(endless, Endless, "{endless:?}");
}
"#;

#[test]
fn any_failure_has_its_call_and_reports_change_no_verdict() {
    let course = TempCourse::new().solved();
    course.append("exercises/src/tools/counter.rs", CODE);
    course.write("tests/visible/counter.rs", TESTS);
    let run = course.run(&["check", "counter", "--json"]);
    let report: Value = serde_json::from_str(&run.expect_status(1).stdout).unwrap();
    let rules = report["exercises"][0]["rules"].as_array().unwrap();
    let cases: Vec<&Value> = rules.iter().map(|rule| &rule["cases"][0]).collect();
    for (how, kind) in (1..).zip(["panic", "stack_overflow", "timed_out", "mismatch"]) {
        let case = cases[how - 1];
        assert_eq!(case["cause"]["kind"], kind);
        let call = json!({"before": "RG\n .", "code": format!("act({how})")});
        assert_eq!(case["call"], call);
        assert!(!case["output"].to_string().contains("[test"), "{case}");
    }
    assert_eq!(cases[3]["output"], "no newlineno newline");
    assert_eq!([&cases[4]["outcome"], &cases[5]["outcome"]], ["passed"; 2]);
}
