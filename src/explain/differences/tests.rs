use pretty_assertions::assert_eq;
use rstest::rstest;

use super::observe;
use crate::runner::{Call, Cause, Failure};

/// What is said of `before | call | expected | actual | printed`, with `/` for a newline.
///
/// An expected value with a `>` is the call's right answer, and then the state afterwards.
fn said(text: &str) -> String {
    let text = text.replace('/', "\n");
    let mut parts = text.split('|').map(|it| it.trim_matches(' ').to_string());
    let [before, code, expected, actual, output] =
        [(); 5].map(|()| parts.next().unwrap_or_default());
    let (answer, question, expected) = match expected.split_once('>') {
        Some((answer, state)) => (
            answer.trim(),
            "the board afterwards",
            state.trim_matches(' '),
        ),
        None => ("", "", &*expected),
    };
    let cause = Cause::Mismatch {
        question: question.into(),
        expected: expected.into(),
        actual,
        skipped_lines: 0,
    };
    let call = Some(Call {
        before,
        code,
        answer: answer.into(),
    });
    observe(&Failure {
        call,
        output,
        ..Failure::new(cause, None)
    })
    .unwrap_or_default()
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
#[case::each_too_high(
    "[1, 5]",
    "[2, 6]",
    "Only numbers differ, and each of those is 1 too high."
)]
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
#[case::printed_alike("NaN", "NaN", "The two print alike, but `==` finds them different.")]
#[case::plain_to_see("4", "5", "")]
#[case::short_list("[1]", "[1, 2]", "")]
#[case::cut_short("[1, 2, 3, 4…", "[4, 3, 2, 1…", "")]
#[case::largest_numbers("-9223372036854775808", "9223372036854775807", "")]
fn one_difference(#[case] expected: &str, #[case] actual: &str, #[case] says: &str) {
    let only = format!("| f() | {expected} | {actual}");
    assert_eq!(said(&only), says);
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
#[case::unknown_answer(
    "ab/cd | f() | > ab/cd | .b/cd",
    "The call changed the board, where it should change nothing."
)]
fn one_call(#[case] only: &str, #[case] says: &str) {
    assert_eq!(said(only), says);
}

proptest::proptest! {
    /// The values come from a student's code, and a panic here would cost the student's mark.
    #[test]
    fn no_text_makes_an_observation_panic(
        case in r#"[aé.\[\], /0]{0,6}\|f\([01é,"\[\]() -]{0,6}\)(\|(Ok\(|Err\(|\[|>|")?[aAé01 ,./\[\]()"-]{0,7}){2}"#
    ) {
        assert!(!said(&case).contains('\n'));
    }
}
