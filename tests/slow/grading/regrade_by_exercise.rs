//! Grading again runs only the exercises that a change concerns, and gives what `--force` gives.
//!
//! To try another and longer series of changes:
//!
//! ```sh
//! REGRADE_SEED=3 REGRADE_STEPS=100 cargo test --test slow any_series_of_changes
//! ```

use std::fs;

use pretty_assertions::assert_eq;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::class::{Classroom, Submission, file_of};
use crate::fixture::copy;

const EXERCISES: [&str; 4] = ["coin", "purse", "word", "counter"];
const TEST_OF_A_DIME: &str =
    "#[test]\nfn dime() { assert!(subject::money::Coin::new(10).unwrap().cents() == 10) }\n";

/// A mistake that only the tests of `purse` meet, until [`TEST_OF_A_DIME`] is added.
fn coin_with_a_wrong_dime() -> Submission {
    let coin = Submission::reference().only(&["coin"]);
    coin.prepend("coin", "cents", "if self.cents == 10 { return 9; }")
}

/// Nothing in this file names the one that [`with_count`] puts the method in.
fn purse_that_borrows_count() -> Submission {
    let purse = Submission::reference().only(&["purse"]);
    purse.edit("purse", "coin.cents()", "coin.count()")
}

fn with_count(exercise: &str, more: u32) -> Submission {
    let method = format!("pub fn count(self) -> u32 {{ self.cents() + {more} }}");
    let file = Submission::reference().only(&[exercise]);
    file.append(exercise, &format!("impl crate::money::Coin {{ {method} }}"))
}

/// Versions of one file. The empty one is a file that was not handed in.
fn versions_of(exercise: &str) -> Vec<Submission> {
    let right = Submission::reference().only(&[exercise]);
    let wrong = |function, code| right.clone().prepend(exercise, function, code);
    let mut versions = match exercise {
        "coin" => vec![coin_with_a_wrong_dime(), wrong("is_less", "return true;")],
        "purse" => vec![purse_that_borrows_count(), wrong("largest", "return None;")],
        "word" => vec![with_count("word", 0), with_count("word", 1)],
        _ => vec![with_count("counter", 0), wrong("undo", "return None;")],
    };
    versions.extend(versions.clone());
    let broken = right.clone().append(exercise, "fn slip() -> u8 { true }");
    versions.extend([
        broken,
        Submission::default(),
        Submission::second(&[exercise]),
        right,
    ]);
    versions
}

/// Pairs of a file of the course and something to add to it, or to take out again.
const ADDITIONS: [(&str, &str); 6] = [
    ("tests/hidden/coin.rs", TEST_OF_A_DIME),
    (
        "tests/hidden/purse.rs",
        "#[test]\nfn none() { assert!(Purse::default().total() == 0) }\n",
    ),
    (
        "tests/visible/word.rs",
        "#[test]\nfn empty() { assert!(subject::tools::word::vowels(\"\") == 0) }\n",
    ),
    ("tests/visible/change.rs", "// Shared by two exercises.\n"),
    ("solutions/src/money/coin.rs", "// The end.\n"),
    ("course.toml", "rules.steps_add_up = { weight = 3 }\n"),
];

#[track_caller]
fn expect_same_as_forced(room: &Classroom, students: &[&str]) {
    let seen = || {
        let results = Vec::from_iter(students.iter().map(|it| room.result(it)));
        (room.read("grades.csv"), results)
    };
    let (kept, saved) = (seen(), room.out.with_file_name("saved"));
    copy(&room.out, &saved);
    room.grade(&["--force"]).expect_status(0);
    assert_eq!(kept, seen());
    // The next step starts from what was kept, so that an error could add up.
    fs::remove_dir_all(&room.out).unwrap();
    fs::rename(saved, &room.out).unwrap();
}

#[test]
fn any_series_of_changes_gives_the_results_of_a_forced_run() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let mut rng = ChaCha8Rng::seed_from_u64(setting("REGRADE_SEED", 2));
    let (room, students) = (Classroom::new(), ["a", "b", "c"]);
    let change = |rng: &mut ChaCha8Rng, student: &str, exercise: &str| {
        let _ = fs::remove_file(room.class.join(student).join(file_of(exercise)));
        room.hand_in(student, versions_of(exercise).choose(rng).unwrap());
    };
    for student in students {
        EXERCISES
            .into_iter()
            .for_each(|it| change(&mut rng, student, it));
    }
    // Two start where one exercise's mark depends most on another's file or tests.
    let second = Submission::second(&EXERCISES);
    room.hand_in("a", &second.clone().and(coin_with_a_wrong_dime()));
    let borrower = purse_that_borrows_count().and(with_count("word", 0));
    room.hand_in("b", &second.and(borrower));
    room.grade(&[]).expect_status(0);
    for _ in 0..setting("REGRADE_STEPS", 4) {
        if rng.random_bool(0.5) {
            let (path, text) = ADDITIONS.choose(&mut rng).unwrap();
            match room.course.read(path).contains(text) {
                true => room.course.edit(path, text, ""),
                false => room.course.append(path, text),
            }
        }
        for student in students {
            if rng.random_bool(0.7) {
                let exercise = EXERCISES.choose(&mut rng).unwrap();
                change(&mut rng, student, exercise);
            }
        }
        room.grade(&[]).expect_status(0);
        expect_same_as_forced(&room, &students);
    }
}

#[test]
fn a_new_test_and_its_snapshot_run_only_their_exercise() {
    let room = Classroom::new();
    room.hand_in("a", &Submission::second(&EXERCISES));
    room.grade(&[]).expect_status(0);
    let snapshot = "---\nsource: counter.rs\n---\n0[end]\n";
    room.course
        .write("tests/visible/snapshots/counter_start.snap", snapshot);
    let test =
        "#[test]\nfn start() { assert_snapshot!(\"counter_start\", Counter::default().value()) }\n";
    room.course.append("tests/visible/counter.rs", test);
    room.grade(&[])
        .expect_status(0)
        .expect_text("In 1 submission, 1 of 4 exercises had to be run again.");
    assert_eq!(
        room.result("a")["exercises"][3]["rules"][2]["name"],
        "start"
    );
    assert_eq!(room.mark("a"), "100 graded");
}

#[test]
fn a_test_that_finds_a_mistake_gives_back_the_points_that_it_cost_elsewhere() {
    let room = Classroom::new();
    room.hand_in(
        "a",
        &Submission::second(&["purse"]).and(coin_with_a_wrong_dime()),
    );
    room.grade(&[]).expect_status(0);
    room.course.append("tests/hidden/coin.rs", TEST_OF_A_DIME);
    room.grade(&[]).expect_status(0);
    assert_eq!(room.row("a")["purse"], "30");
    expect_same_as_forced(&room, &["a"]);
}

#[test]
fn a_change_to_a_method_in_an_unrelated_file_reaches_its_user() {
    let room = Classroom::new();
    let work = Submission::second(&["coin"]).and(purse_that_borrows_count());
    room.hand_in("a", &work.and(with_count("word", 0)));
    room.grade(&[]).expect_status(0);
    assert_eq!(room.row("a")["purse"], "30");
    room.hand_in("a", &with_count("word", 1));
    room.grade(&[]).expect_status(0);
    assert_eq!(room.row("a")["purse"], "10");
}

#[test]
fn a_base_that_timed_out_is_run_again_with_what_builds_on_it() {
    let room = Classroom::new();
    let work = Submission::second(&EXERCISES);
    room.hand_in("a", &work.prepend("coin", "label", "loop {}"));
    room.grade(&[]).expect_status(0);
    let (path, test) = ADDITIONS[1];
    room.course.append(path, test);
    room.grade(&[]).expect_text("2 of 4 exercises");
}
