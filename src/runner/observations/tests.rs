use pretty_assertions::assert_eq;
use rstest::rstest;

use super::observe;
use crate::runner::{
    Call, CaseVerdict, Cause, Check, ExerciseVerdict, Failure, Outcome, RuleVerdict,
};

/// A case, written as `before | call | expected | actual`, with `/` for a newline.
///
/// Without an actual value it passes, and `!` is a panic. An expected value that starts with `>` is
/// the state afterwards, and `Ok(()) >` checks the answer before that.
fn case(text: &str) -> CaseVerdict {
    let text = text.replace('/', "\n");
    let mut parts = text.split('|').map(|it| it.trim_matches(' '));
    let mut next = || parts.next().map(String::from);
    let (before, code) = (next().unwrap(), next().unwrap());
    let (call, expected, actual) = (Call { before, code }, next().unwrap(), next());
    let check = |question: &str, expected: &str, actual: Option<&str>| Check {
        call: call.clone(),
        question: question.into(),
        expected: expected.trim_matches(' ').into(),
        actual: actual.unwrap_or(expected).trim_matches(' ').into(),
        passed: actual.is_none(),
    };
    let mut checks = Vec::new();
    let last = match expected.split_once('>') {
        Some((answer, state)) => {
            checks.extend((!answer.is_empty()).then(|| check("", answer, None)));
            check("the board afterwards", state, actual.as_deref())
        }
        None => check("", &expected, actual.as_deref()),
    };
    let cause = match actual.as_deref() {
        Some("!") => Cause::Panic {
            message: String::new(),
        },
        Some("todo") => Cause::NotWritten {
            task: String::new(),
        },
        _ => {
            checks.push(last.clone());
            Cause::Mismatch {
                question: last.question,
                expected: last.expected,
                actual: last.actual,
            }
        }
    };
    let failure = Failure {
        cause,
        call: Some(call.clone()),
        place: None,
        trace: Default::default(),
        refusal: None,
        output: next().unwrap_or_default(),
    };
    let outcome = actual.map_or(Outcome::Passed, |_| Outcome::Failed(failure));
    CaseVerdict {
        checks,
        ..CaseVerdict::only(outcome)
    }
}

fn rule(cases: &[&str], hidden: bool) -> RuleVerdict {
    RuleVerdict {
        hidden,
        ..RuleVerdict::new("", "", cases.iter().copied().map(case).collect())
    }
}

/// What is said of the first case of the first rule.
fn said(rules: Vec<RuleVerdict>) -> String {
    let mut verdict = ExerciseVerdict::blank("e");
    verdict.rules = rules;
    observe(&verdict, &verdict.rules[0], &verdict.rules[0].cases[0]).join(" ")
}

#[rstest]
#[case::reversed(
    "[1, 2, 3]",
    "[3, 2, 1]",
    "The items are the right ones, but in reverse order."
)]
#[case::turned(
    "[1, 2, 3]",
    "[2, 3, 1]",
    "The items are the right ones, but the first has moved to the end."
)]
#[case::mixed(
    "[1, 2, 3, 4]",
    "[2, 4, 1, 3]",
    "The items are the right ones, but in another order."
)]
#[case::last_lost(
    "[1, 2, 3, 4, 5, 6, 7]",
    "[1, 2, 3, 4, 5, 6]",
    "The last item is missing, and the rest is right."
)]
#[case::one_lost("Some([1, 2, 3, 4])", "Some([1, 3, 4])", "Only `2` is missing.")]
#[case::doubled("[1, 2]", "[1, 1, 2, 2]", "Every item is there twice.")]
#[case::repeated(
    "[2, 1, 7]",
    "[2, 1, 7, 7]",
    "The last item comes once more, and the rest is right."
)]
#[case::shifted(
    "[1, 5, 2, 7]",
    "[0, 1, 5, 2]",
    "Every item comes one place too late, and the last is lost."
)]
#[case::each_too_high("[1, 5]", "[2, 6]", "Every item is 1 too high.")]
#[case::space(r#""a b""#, r#""a b ""#, "Only a space at the end is extra.")]
#[case::newline("a b/c/", "a b/c", "Only a newline at the end is missing.")]
#[case::capital(r#""No row""#, r#""no row""#, "Only capital and small letters differ.")]
#[case::separator(
    r#""one, two, three""#,
    r#""one; two; three""#,
    "The words and numbers are right, and only the marks around them differ."
)]
#[case::fields(
    "Err(No { a: X, b: Y })",
    "Err(No { a: Y, b: X })",
    "The right values are there, but in each other's places."
)]
#[case::transposed(
    "[[1, 2, 3], [4, 5, 6]]",
    "[[1, 4], [2, 5], [3, 6]]",
    "Rows and columns have changed places."
)]
#[case::only_the_size_is_transposed(
    "abc/def",
    "xx/yy/zz",
    "The numbers of rows and of columns have changed places."
)]
#[case::one_column(
    "abc/def/ghi",
    "xbc/yef/zhi",
    "The difference is only in 3 cells of column 0."
)]
#[case::one_cell(
    "ab/cd",
    "ab/.d",
    "The difference is only in the cell in row 1, column 0."
)]
#[case::printed_and_not_returned(r#""a b""#, r#""" | a b"#, "The text was printed, not returned.")]
#[case::plain_to_see("4", "5", "")]
#[case::short_list("[1]", "[1, 2]", "")]
#[case::cut_short("[1, 2, 3, 4…", "[4, 3, 2, 1…", "")]
#[case::largest_numbers("-9223372036854775808", "9223372036854775807", "")]
fn one_difference(#[case] expected: &str, #[case] actual: &str, #[case] says: &str) {
    let only = format!("| f() | {expected} | {actual}");
    assert_eq!(said(vec![rule(&[&only], false)]), says);
}

#[rstest]
#[case::unchanged(
    "ab/cd | f() | Ok(()) > ../cd | ab/cd",
    "The call answered `Ok`, but did not change the board at all."
)]
#[case::refused(
    "ab/cd | f() | Err(No) > ab/cd | .b/cd",
    "The call was rightly refused, but it changed the board all the same."
)]
#[case::too_little(
    "ab/cd | f() | > ../cd | .b/cd",
    "The call changed too little: it left the cell in row 0, column 1 as it stood, and the rest is right."
)]
#[case::too_much(
    "ab/cd | f() | > .b/cd | .b/c.",
    "The call changed too much: it should have left the cell in row 1, column 1 as it stood."
)]
#[case::a_line(
    "a: 1/b: 2 | f() | > a: 0/b: 3 | a: 0/b: 2",
    "The call did only a part of its work: it left `b: 2` unchanged."
)]
#[case::wrong_end(
    "[4, 5, 6] | f() | Some(6) | Some(4)",
    "Yours is the first item of the list, and the last is expected."
)]
#[case::formatter(
    r#"| x.to_string() | "a" | "" | a"#,
    "The text was printed, not written to the formatter as `write!(f, …)` does."
)]
#[case::other_argument(
    "| f(9, 8) | Err(No(9)) | Err(No(8))",
    "The error is the right one, but holds the number of another argument."
)]
#[case::not_written("ab/cd | f() | > ../cd | todo", "")]
fn one_call(#[case] only: &str, #[case] says: &str) {
    assert_eq!(said(vec![rule(&[only], false)]), says);
}

#[rstest]
#[case::offset(&["|f(1)|2|3", "|f(5)|7|8"], "In both failing checks of `f`, the answer is 1 too high.")]
#[case::factor(&["|f(1)|2|6", "|f(5)|7|21"], "In both failing checks of `f`, the answer is 3 times what it should be.")]
#[case::the_same_values_twice(&["|f(1)|2|3", "|f(1)|2|3"], "")]
#[case::right_answer_on_the_left(&["|2|3|2", "|7|8|7"], "")]
#[case::two_functions(&["|f(1)|2|3", "|g(5)|7|8"], "")]
#[case::no_calls(&["||2|3", "||7|8"], "In both failing checks, the answer is 1 too high.")]
#[case::constant(&["|f(1)|2|0", "|f(5)|7|0", "|f(0)|0"], "`f` gives `0` in all 3 checks, though 2 expect something else.")]
#[case::opposite(&["|f(1)|true|false", "|f(2)|false|true"], "`f` gives the opposite answer in both checks.")]
#[case::unchanged(&["|f(1)|5|1", "|f(2)|3|2"], "`f` gives back the argument unchanged in both failing checks.")]
#[case::swapped(&["|f(1, 2)|true|false", "|f(2, 1)|false|true", "|f(3, 3)|false"], "Your answer is the one for `f(2, 1)`. So it is with each pair that is tested both ways round.")]
#[case::wrong_number(&["|f(4)|Err(No(4))|Err(No(3))", "|f(9)|Err(No(9))|Err(No(8))"], "In both failing checks of `f`, the error is the right one, but its number is 1 too low.")]
#[case::other_error(&["|f(7)|Err(A)|Err(B)", "|f(8)|Err(A)", "|f(6)|Err(B)"], "`f` does give `A` in 1 other check. Here it comes to `B` instead.")]
#[case::accepts(&["|f(7)|Err(A)|Ok(())", "|f(8)|Err(A)", "|f(6)|Ok(())"], "`f` accepts 1 of the 2 calls that should give `Err`. It never errs the other way.")]
#[case::zero(&["|f(0)|1|!", "|f(1)|1", "|f(2)|4"], "`f` fails in the one check where the argument is 0, and passes both others.")]
#[case::zero_passes_too(&["|f(0, 1)|1|!", "|f(0, 2)|1", "|f(2, 1)|4"], "")]
#[case::zero_by_chance(&["|f(0, 9)|1|!", "|f(1, 2)|1", "|f(2, 3)|4"], "")]
#[case::zero_perhaps_in_a_variable(&["|f(0)|1|!", "|f(n)|1", "|f(2)|4"], "")]
#[case::equal(&["|f(2, 2)|1|!", "|f(2, 3)|1", "|f(5, 3)|4"], "`f` fails in the one check where argument 1 and argument 2 are the same, and passes both others.")]
#[case::empty(&["|f(&[])|1|!", "|f(&[1])|1", "|f(&[1, 2])|4"], "`f` fails in the one check where the argument is empty, and passes both others.")]
#[case::last_index(&["[7, 8, 9]|f(2)|9|!", "[7, 8, 9]|f(0)|7", "[7, 8, 9]|f(1)|8"], "`f` fails in the one check where the argument is the last index, and passes both others.")]
#[case::beside_another_failure(&["|f(0)|1|!", "|f(1)|1", "|f(2)|4", "|f(3)|9|8"], "`f` fails in the one check where the argument is 0, and passes 2 of the 3 others.")]
#[case::above(&["|f(5)|1|!", "|f(6)|1|!", "|f(7)|1|!", "|f(9)|1|!", "|f(1)|1", "|f(2)|2", "|f(3)|3", "|f(4)|4"], "`f` fails in all 4 checks where the argument is more than 4, and passes all 4 others.")]
#[case::above_but_the_largest_passes(&["|f(5)|1|!", "|f(6)|1|!", "|f(7)|1|!", "|f(9)|1|!", "|f(1)|1", "|f(2)|2", "|f(3)|3", "|f(4)|4", "|f(18446744073709551615)|5"], "")]
#[case::above_but_a_constant_passes(&["|f(5)|1|!", "|f(6)|1|!", "|f(7)|1|!", "|f(9)|1|!", "|f(1)|1", "|f(2)|2", "|f(3)|3", "|f(4)|4", "|f(u8::MAX)|5"], "")]
#[case::zero_passes_in_another_spelling(&["|f(0)|1|!", "|f(1)|1", "|f(2)|4", "|f(0_u8)|1"], "The other 3 checks of `f` all pass, so look for what is special here.")]
#[case::only_the_others_answers_are_checked(&["|f()|Ok(..) > a|b", "|f()|Ok(..)", "|f()|Ok(..)", "|f()|Ok(..)"], "")]
fn several_calls(#[case] cases: &[&str], #[case] says: &str) {
    assert_eq!(said(vec![rule(cases, false)]), says);
}

#[test]
fn nothing_is_said_of_all_checks_where_those_that_pass_are_not_reported() {
    let mut rule = rule(
        &["|f(1)|true|false", "|f(2)|false|true", "|f(3)|true"],
        false,
    );
    rule.cases[2].checks.clear();
    assert_eq!(said(vec![rule]), "");
}

#[test]
fn nothing_is_said_of_all_checks_where_a_test_has_more_than_are_reported() {
    let mut rule = rule(&["|f(0)|1|!", "|f(1)|1", "|f(2)|4"], false);
    rule.cases[2].checks = vec![rule.cases[2].checks[0].clone(); 100];
    assert_eq!(said(vec![rule]), "");
}

#[test]
fn hidden_checks_count_only_for_a_hidden_rule() {
    let (one, other) = (["|f(1)|2|3"], ["|f(5)|7|8"]);
    assert_eq!(said(vec![rule(&one, false), rule(&other, true)]), "");
    assert_eq!(
        said(vec![rule(&one, true), rule(&other, false)]),
        "In both failing checks of `f`, the answer is 1 too high."
    );
}

proptest::proptest! {
    /// The values come from a student's code, and a panic here would cost the student's mark.
    #[test]
    fn no_text_makes_an_observation_panic(
        cases in proptest::collection::vec(
            r#"[aé.\[\], /0]{0,6}\|f\([01é,"\[\]() -]{0,6}\)(\|(Ok\(|Err\(|\[|>|")?[aAé01 ,./\[\]()"-]{0,7}){1,2}"#,
            1..6,
        )
    ) {
        let cases = Vec::from_iter(cases.iter().map(String::as_str));
        assert!(!said(vec![rule(&cases, false)]).contains('\n'));
    }
}
