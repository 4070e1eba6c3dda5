//! Doubtful marks go to a person, and ordinary ones do not.

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::assert_has;

/// Grades each submission, and checks its mark, and what its reasons say.
#[track_caller]
fn expect(options: &[&str], cases: &[(Submission, &str, &str)]) {
    let room = Classroom::new();
    for (number, (submission, ..)) in cases.iter().enumerate() {
        room.hand_in(&format!("s{number}"), submission);
    }
    room.grade(options).expect_status(0);
    for (number, (_, mark, reason)) in cases.iter().enumerate() {
        let student = format!("s{number}");
        let reasons = room.reasons(&student);
        assert_eq!(room.mark(&student), *mark, "{student}: {reasons}");
        assert_has(&reasons, reason);
    }
}

#[test]
fn tests_that_do_not_compile_against_the_students_code_need_a_look() {
    let word = || Submission::second(&["word"]);
    let money = || Submission::reference().only(&["coin", "purse"]);
    expect(
        &[],
        &[
            (
                word().edit("word", "fn shouted", "fn shout"),
                "5 review",
                "against word (",
            ),
            (
                word().edit("word", "pub fn vowels", "fn vowels"),
                "0 review",
                "`vowels`",
            ),
            (
                word().edit("word", "vowels(word: &str)", "vowels(word: String)"),
                "0 review",
                "against word.",
            ),
            (
                money().edit("coin", "fn cents", "fn value").edit(
                    "purse",
                    "coin.cents()",
                    "coin.value()",
                ),
                "18 review",
                "against purse (the first error is about `cents`)",
            ),
            // Only the retry shows the renaming, as the other file does not compile.
            (
                money()
                    .append("coin", "fn slip( {")
                    .edit("purse", "fn total", "fn sum"),
                "0 review",
                "against purse.",
            ),
            (word().append("word", "fn slip( {"), "0 graded", ""),
        ],
    );
}

#[test]
fn a_limit_that_only_hidden_tests_meet_needs_a_look() {
    // Only a hidden test asks for the vowels of this word.
    let hidden = |code: &str| {
        let code = format!("if word == \"queue\" {{ {code} }}");
        Submission::second(&["word"]).prepend("word", "vowels", &code)
    };
    expect(
        &["--assignment=tools"],
        &[
            (
                hidden("loop {}"),
                "15 review",
                "the limit on time only in hidden tests",
            ),
            (
                hidden("return 1 + vowels(word);"),
                "15 review",
                "the limit on stack size",
            ),
            #[cfg(target_os = "linux")]
            (
                hidden("let mut all = Vec::new(); loop { all.push(vec![0u8; 1 << 24]); }"),
                "15 review",
                "the limit on memory",
            ),
            (
                hidden("println!(\"{0:60000}{0:60000}\", 1);").prepend(
                    "word",
                    "reversed",
                    "return word.into();",
                ),
                "10 review",
                "the limit on output",
            ),
            (hidden("return 0;"), "15 graded", ""),
            (
                Submission::second(&["word"]).prepend("word", "vowels", "loop {}"),
                "10 graded",
                "",
            ),
        ],
    );
}

#[test]
fn ordinary_rust_needs_no_look() {
    let code = "
        thread_local! { static CALLS: std::cell::Cell<u32> = std::cell::Cell::new(0); }
        macro_rules! trace { ($($t:tt)*) => { println!($($t)*) } }
        fn show() { trace!(\"{}\", std::cmp::max(1, 2)); }
        #[cfg(test)]
        mod tests {}";
    expect(
        &["--assignment=tools"],
        &[(
            Submission::second(&["word"]).append("word", code),
            "20 graded",
            "",
        )],
    );
}
