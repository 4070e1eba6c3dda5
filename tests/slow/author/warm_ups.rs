//! A course with warm-ups, a bug hunt and lessons.

use pretty_assertions::assert_eq;

use crate::fixture::{self, Run, TempCourse, cargo_test, command_in, contents};

const BROKEN: &str = "\
// stub: pub fn double(number: i32) -> i32 {
// stub:     number * 2.0
// stub: }
pub fn double(number: i32) -> i32 {
    number * 2
}

/// Named like a type of `coin`, which must not take it for its own.
pub struct Coin;
";

const HUNT: &str = "\
// stub: pub mod code;
pub mod code;

// stub: // Write tests here.
#[cfg(test)]
mod tests {
    use super::code::is_small;

    #[test]
    fn nine_is_small() {
        assert!(is_small(9));
    }

    #[test]
    fn ten_is_not() {
        assert_eq!(is_small(10), false);
    }
}
";

const BUGS: &str = "
[[bug]]
clue = 'Try the largest small number.'
find = '< 10'
replace = '< 9'

[[bug]]
clue = 'Try the next one.'
find = '< 10'
replace = '<= 10'
";

/// The tiny course, with the broken `double` before `coin` and the hunt `small` before `word`.
fn course() -> TempCourse {
    let course = TempCourse::new();
    for (name, next) in [("double", "coin"), ("small", "word")] {
        let entry = format!("name = '{name}'\nfile = 'warm_ups/{name}.rs'\npractice = true\n");
        let next = format!("[[exercise]]\nname = \"{next}\"");
        course.edit(
            "course.toml",
            &next,
            &format!("[[exercise]]\n{entry}\n{next}"),
        );
    }
    course.write("solutions/src/warm_ups/double.rs", BROKEN);
    let rule = "#[test]\nfn doubles() { assert_eq!(subject::warm_ups::double::double(4), 8) }\n";
    course.write("tests/visible/double.rs", rule);
    course.write("solutions/src/warm_ups/small.rs", HUNT);
    let code = "pub fn is_small(number: u8) -> bool {\n    number < 10\n}\n";
    course.write("solutions/src/warm_ups/small/code.rs", code);
    course.write("tests/bugs/small.toml", BUGS);
    course.write(
        "docs/lessons/double.md",
        "# Twice\n```rust\nassert_eq!(2 * 2, 4);\n```\n",
    );
    course.run(&["stubs"]).expect_status(0);
    course
}

#[test]
fn a_broken_warm_up_blocks_nothing_else_under_cargo_either() {
    let course = course().solved();
    let run = course.run(&["check", "double"]);
    run.expect_status(1).expect_text("cannot multiply");
    course.run(&["check", "--all"]).expect_status(0);
    // The lock file is the project's, which has more dependencies.
    fixture::cargo(&course.root, &["update", "--workspace", "--offline"]).expect_status(0);
    let cargo = |arguments| cargo_test(&course.root, "exercises", arguments);
    cargo(&[]).expect_status(0).expect_text("visible::coin::");
    cargo(&["--test", "double"]).expect_text("cannot multiply");

    course.write_work("warm_ups/double.rs", BROKEN);
    course.run(&["check", "double"]).expect_status(0);
    let run = cargo(&["--test", "double"]);
    run.expect_status(0).expect_text("doubles ... ok");
}

#[test]
fn a_hunt_passes_once_the_tests_catch_each_bug_and_accept_the_right_code() {
    let course = course();
    let check = |source: &str| {
        course.write_work("warm_ups/small.rs", source);
        course.run(&["check", "small"])
    };
    check("pub mod code;")
        .expect_status(1)
        .expect_text("`#[test]`");
    let run = check(&HUNT.replace("(10), false", "(10), true"));
    run.expect_status(1).expect_text("0 of 3 rules pass");
    run.expect_text("exercises/src/warm_ups/small.rs:16");
    let run = check(&HUNT.replace("(10)", "(50)"));
    run.expect_status(1).expect_text("2 of 3 rules pass");
    run.expect_text("Try the next one.").expect_no_text("<= 10");
    run.expect_text("exercises/src/warm_ups/small.rs:6");
    check(&HUNT.replace("is_small(9)", "dbg!(is_small(9))"))
        .expect_status(0)
        .expect_text("printed this in `nine_is_small`");
}

#[test]
fn warm_ups_are_handed_out_with_what_follows_them_and_change_no_mark() {
    let (plain, course) = (TempCourse::new(), course());
    let money = contents(&course.hand_out("money", Some("money")));
    assert!(money.contains_key("docs/lessons/double.md"));
    assert!(!money.keys().any(|path| path.contains("small")));
    let tools = course.hand_out("tools", Some("tools"));
    assert!(
        !contents(&tools)
            .values()
            .any(|text| text.contains("ten_is_not"))
    );
    let run = Run::of(&mut command_in(&tools, &["check", "small"]));
    run.expect_status(1).expect_text("0 of 3 rules pass");

    // A whole folder is handed in, with a `Coin` only in the warm-up.
    let folder = course.hand_out("student", None);
    let work = |file| folder.join("exercises/src").join(file);
    fixture::write(&work("warm_ups/double.rs"), BROKEN);
    fixture::write(
        &work("tools/word.rs"),
        fixture::second_solution("tools/word.rs"),
    );
    let grades = [&plain, &course].map(|it| {
        Run::of(it.command(&["grade", "--one", "--out", "out"]).arg(&folder)).expect_status(0);
        it.read("out/grades.csv")
    });
    assert_eq!(grades[0], grades[1]);
    assert_eq!(super::init::only_mark(&grades[1]), "20 100 graded");
}

#[test]
fn verify_allows_a_broken_stub_and_names_each_fault_of_a_warm_up_or_lesson() {
    let course = course();
    course.edit("solutions/src/warm_ups/small.rs", "(10)", "(50)");
    let lesson = "# Coins\n```rust\nlet two = 2;\nassert_eq!(two, 3);\n```\n\
                  ```rust,compile_fail\nlet fine = 1;\n```\n```python\nprint(1)\n```\n\
                  ```rust,compile_fail,E0382\nlet one: u8 = 1.0;\n```\n";
    course.write("docs/lessons/coin.md", lesson);
    course.append(
        "course.toml",
        "[exercise.function_hints]\nredo = ['Again.']\n",
    );
    let run = course.run(&["verify"]);
    run.expect_status(1).expect_no_text("double");
    for fault in [
        "The reference fails small",
        "✓ The library's stubs are free of warnings",
        "fence it as `rust,ignore`",
        "docs/lessons/coin.md:4",
        "coin.md:12: this promises E0382, but the first error is error[E0308]",
        "docs/lessons/coin.md:6: this compiles",
        "hints for `redo`, which is no function",
    ] {
        run.expect_text(fault);
    }
}
