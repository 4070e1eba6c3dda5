//! What a failure shows: the line, the advice on a panic, the observations, and the screen.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::class::{Classroom, Submission};
use crate::fixture::{TempCourse, assert_has, assert_lacks, write};

const WORD: &str = "exercises/src/tools/word.rs";

/// A function's body, in which `n` is 0; the line that must be quoted; and a part of the advice.
#[rustfmt::skip]
const PANICS: [(&str, &str, &str); 23] = [
    ("n - 1", "n - 1", "cannot go below 0"),
    ("helper(n)", "Vec::<usize>::with_capacity(n).len() - 1", "as `len() - 1` does"),
    ("(n as u8 + 255 + 1) as usize", "(n as u8 + 255 + 1) as usize", "does not fit its type"),
    ("7 % n", "7 % n", "after `/` or `%` was 0"),
    ("n.checked_sub(1)\n.unwrap()", ".unwrap()", "`unwrap` found `None`"),
    ("\"x\".parse::<usize>()\n.unwrap() + n", ".unwrap() + n", "`unwrap` found an `Err`"),
    ("n.checked_sub(1)\n.expect(\"so\")", ".expect(\"so\")", "`expect` found `None` or an `Err`"),
    ("[1, 2, 3][n + 3]", "[1, 2, 3][n + 3]", "Index 3 is one past the end: with a length of 3, the last is 2."),
    ("[1, 2, 3][n + 9]", "[1, 2, 3][n + 9]", "the indices run from 0 to 2"),
    ("[1, 2][(n as i32 - 1) as usize]", "[1, 2][(n as i32 - 1) as usize]", "a negative number becomes so"),
    ("vec![1; n][n]", "vec![1; n][n]", "There are no items at all"),
    ("vec![1, 2].remove(n + 2)", "vec![1, 2].remove(n + 2)", "Index 2 is one past the end"),
    ("[1, 2][..n + 5].len()", "[1, 2][..n + 5].len()", "is 5, but can be at most the length, 2"),
    ("[1, 2][2..n + 1].len()", "[1, 2][2..n + 1].len()", "The range 2..1 runs backwards"),
    ("\"é1\"[n + 1..].len()", "\"é1\"[n + 1..].len()", "count bytes"),
    // The panic's own place is in std, or in given code.
    ("let all = [usize::MAX, 1, n];\nall.iter().sum()", "all.iter().sum()", "does not fit its type"),
    ("let all = [usize::MAX, 1];\nlet one: usize = all.iter().sum();\none + all.iter().sum::<usize>() + n", "", "does not fit its type"),
    ("let m = n;\nsuper::given(m)", "super::given(m)", "The panic is in given code: exercises/src/tools/mod.rs"),
    ("let m = n;\nNAME(m) + 1", "NAME(m) + 1", "calls itself here"),
    ("ping(n)", "pong(n) + 1", "`ping` calls `pong`, which calls `ping` again"),
    ("Loud(n).to_string().len()", "write!(f, \"{}{}\", self.0, self)", "to print `self` is to call `fmt`"),
    // Either call may be the endless one.
    ("if n == 0 { down(n) } else { up(n) }", "", "Look for a function that calls itself"),
    ("let mut m = n;\nwhile m < 1 { m *= 2; }\nm", "while m < 1 { m *= 2; }", "the only `while` or `loop`"),
];

const HELPERS: &str = "
fn helper(n: usize) -> usize {
    Vec::<usize>::with_capacity(n).len() - 1
}
fn ping(n: usize) -> usize {
    pong(n) + 1
}
fn pong(n: usize) -> usize { ping(n) + 1 }
fn down(n: usize) -> usize { if n > 5 { 0 } else { down(n) + 1 } }
fn up(n: usize) -> usize { if n > 5 { 0 } else { up(n) + 1 } }
struct Loud(usize);
impl std::fmt::Display for Loud {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, \"{}{}\", self.0, self)
    }
}
";

/// A class of the tiny course in which `word` has this reference and these visible tests.
fn class_with(reference: &str, tests: &str) -> Classroom {
    let class = Classroom::new();
    class
        .course
        .append("solutions/src/tools/word.rs", reference);
    class.course.append("tests/visible/word.rs", tests);
    class
}

fn hand_in(class: &Classroom, student: &str, code: &str) {
    let work = Submission::reference().only(&["word"]).append("word", code);
    class.hand_in(student, &work);
}

#[test]
fn a_panic_is_explained_at_the_students_own_line() {
    let (mut right, mut wrong, mut tests) = (String::new(), String::new(), String::new());
    for (number, (body, ..)) in PANICS.iter().enumerate() {
        let name = format!("f{number}");
        let head = format!("pub fn {name}(n: usize) -> usize {{");
        right += &format!("{head}\n// stub: todo!(\"{{n}}\")\nn\n}}\n");
        wrong += &format!("{head}\n{}\n}}\n", body.replace("NAME", &name));
        tests += &format!(
            "/// `{name}` works.\n#[test]\nfn {name}_works() {{\n\
             println!(\"[test call] {name}(0)\");\n\
             assert_eq!(subject::tools::word::{name}(0), 0);\n}}\n"
        );
    }
    let class = class_with(&right, &tests);
    let given = "pub fn given(n: usize) -> usize {\n    n - 1\n}\n";
    class.course.append("solutions/src/tools/mod.rs", given);
    hand_in(&class, "ada", &(wrong + HELPERS));
    class.grade(&["--assignment", "tools"]).expect_status(0);

    let feedback = class.read("feedback/ada.txt");
    let source = std::fs::read_to_string(class.class.join("ada/tools/word.rs")).unwrap();
    for (number, (_, quoted, advice)) in PANICS.iter().enumerate() {
        let name = format!("f{number}");
        let mut entries = feedback.split("\nLost ");
        let entry = entries
            .find(|it| it.contains(&format!("Call: {name}(0)\n")))
            .unwrap();
        assert_has(entry, advice);
        let (_, place) = entry.split_once(&format!("{WORD}:")).unwrap();
        let (line, rest) = place.split_once(['\n', ')']).unwrap();
        let code = source
            .lines()
            .nth(line.parse::<usize>().unwrap() - 1)
            .unwrap();
        let quoted = quoted.replace("NAME", &name);
        if quoted.is_empty() {
            assert_has(code, &format!("pub fn {name}("));
            assert_has(entry, &format!("Look at `{name}`"));
        } else {
            assert_eq!(
                [code.trim(), rest.lines().next().unwrap().trim()],
                [&quoted; 2]
            );
        }
    }
    assert_has(
        &class.read("report.html"),
        "<code>f3</code>: The number after",
    );
}

#[test]
fn a_difference_is_observed_in_feedback_on_the_page_and_in_json() {
    let from =
        |code| format!("pub fn from(n: u8) -> [u8; 3] {{\n// stub: todo!(\"{{n}}\")\n{code}\n}}\n");
    let test = "/// `from` counts.\n#[test]\nfn counts() {\nassert_eq!(subject::tools::word::from(1), [1, 2, 3]);\n}\n";
    let class = class_with(&from("[n, n + 1, n + 2]"), test);
    class.course.append(
        "tests/hidden/word.rs",
        &test
            .replace("fn counts", "fn again")
            .replace("(1)", "(77 - 76)"),
    );
    for student in ["ada", "bo"] {
        hand_in(&class, student, &from("[n + 2, n + 1, n]"));
    }
    class
        .grade(&["--assignment", "tools", "--release-hidden"])
        .expect_status(0);
    let sentence = "The items are the right ones, but in reverse order.";
    let feedback = class.read("feedback/ada.txt");
    assert_has(&feedback, &format!("Observed: {sentence}"));
    assert_has(
        &feedback,
        "| assert_eq!(subject::tools::word::from(1), [1, 2, 3]);",
    );
    assert_lacks(&feedback, "77 - 76");
    let page = class.read("report.html");
    let (_, row) = page.split_once(sentence).unwrap();
    assert_has(row.split("</tr>").next().unwrap(), "<b>2</b>");

    class.course.run(&["stubs"]).expect_status(0);
    let work = std::fs::read(class.class.join("ada/tools/word.rs")).unwrap();
    write(&class.course.root.join(WORD), work);
    assert_eq!(observations(&class.course, "word"), json!([sentence]));
}

fn observations(course: &TempCourse, exercise: &str) -> Value {
    let run = course.run(&["check", exercise, "--json"]);
    let json: Value = serde_json::from_str(&run.expect_status(1).stdout).unwrap();
    json["exercises"][0]["observations"].clone()
}

fn course_with(work: &Submission) -> TempCourse {
    let course = TempCourse::new();
    work.write_to(&course.root.join("exercises/src"));
    course
}

#[test]
fn an_earlier_exercise_is_blamed_only_for_a_line_in_its_file() {
    let check = |code| {
        let wrong = Submission::reference().prepend("coin", "cents", code);
        course_with(&wrong).run(&["check", "purse"])
    };
    check("panic!();").expect_text("This comes from the earlier exercise `coin`");
    check("return self.cents + 1;")
        .expect_text("`coin`, which this builds on, does not pass yet.")
        .expect_no_text("comes from")
        .expect_no_text("Likely mistake");
}

#[test]
fn the_most_basic_failure_comes_first() {
    let first_rule = |work: Submission| {
        let run = course_with(&work).run(&["check", "word"]);
        let (_, rule) = run.expect_status(1).stdout.split_once("Rule: ").unwrap();
        rule.split(' ').next().unwrap().to_string()
    };
    let wrong = || Submission::reference().edit("word", "+ \"!\"", "+ \"a\"");
    let unwritten = wrong().prepend("word", "vowels", "todo!();");
    assert_eq!(first_rule(unwritten), "`shouted`");
    let calls_it = wrong().edit(
        "word",
        "word.chars().filter",
        "shouted(word).chars().filter",
    );
    assert_eq!(first_rule(calls_it), "`shouted`");
    let unrelated = wrong().prepend("word", "vowels", "return 9;");
    assert_eq!(first_rule(unrelated), "`vowels`");
}

/// `text` in rows of 78 columns, as watch mode breaks it.
fn rows(text: &str) -> Vec<&str> {
    let mut rows = Vec::new();
    for mut line in text.lines() {
        while let Some((end, _)) = line.char_indices().nth(78) {
            let (row, rest) = line.split_at(line[..end].rfind(' ').unwrap());
            rows.push(row);
            line = &rest[1..];
        }
        rows.push(line);
    }
    rows
}

#[rstest::rstest]
#[case::a_table_that_changed("score_card", "if self.draw().is_err() {}", &["Before", "Call: game.score_card(", "≠", "Observed: "])]
#[case::a_long_answer("moves_left", "if true { return vec![Move::Draw; 40]; }", &["Call: game.moves_left()", "Expected: [", "Actual:   ["])]
#[case::a_panic("place", "let _ = [0][to];", &["Call: game.place(", "panicked", "let _ = [0][to];", "indices run from 0 to 0"])]
fn a_failure_on_the_largest_board_fits_the_screen(
    #[case] function: &str,
    #[case] code: &str,
    #[case] parts: &[&str],
) {
    let course = TempCourse::real();
    std::fs::remove_file(course.root.join("tests/diagnoses.json")).unwrap();
    let wrong = Submission::real_reference().prepend("solitaire", function, code);
    wrong.write_to(&course.root.join("exercises/src"));
    let run = course.run(&["check", "solitaire"]);
    let rows = rows(&run.expect_status(1).stdout);
    let screen = rows[..rows.len().min(20)].join("\n");
    for part in [
        &["Rule: ", "Look at", "exercises/src/klondike/solitaire.rs:"],
        parts,
    ]
    .concat()
    {
        assert_has(&screen, part);
    }
}
