//! Whether diagnoses hold for code other than the reference.

use pretty_assertions::assert_eq;

use crate::class::{Submission, mistakes_in};
use crate::fixture::TempCourse;

#[test]
fn mistakes_written_afresh_lose_points_and_get_their_own_diagnosis() {
    let course = TempCourse::real();
    // Diagnosis needs neither the catalogue nor the hidden tests.
    for folder in ["tests/mistakes", "tests/hidden"] {
        std::fs::remove_dir_all(course.root.join(folder)).unwrap();
    }
    for mistake in mistakes_in("tests/fixtures/afresh.toml") {
        let exercise = mistake["exercise"].as_str().unwrap();
        let catalogue = mistakes_in(&format!("tests/mistakes/{exercise}.toml"));
        let known = catalogue
            .iter()
            .find(|known| known["name"] == mistake["name"])
            .unwrap();
        let wrong = Submission::real_fixture("second_solution").with_mistake(exercise, &mistake);
        wrong.write_to(&course.root.join("exercises/src"));
        let run = course.run(&["check", exercise]);
        let lines = run.expect_status(1).stdout.lines();
        let diagnoses: Vec<_> = lines
            .filter_map(|line| line.strip_prefix("Likely mistake: "))
            .collect();
        assert_eq!(
            diagnoses,
            [known["says"].as_str().unwrap()],
            "{}",
            mistake["name"]
        );
    }
}

#[test]
fn the_first_of_many_bugs_is_named_unless_an_unknown_one_comes_before_it() {
    let course = TempCourse::real();
    let wrong = Submission::real_reference()
        .edit("card", "mine + 1 == theirs", "mine == theirs + 1")
        .prepend("card", "code", "return String::from(\"?\");");
    wrong.write_to(&course.root.join("exercises/src"));
    course
        .run(&["check"])
        .expect_text("Likely mistake: The comparison is the wrong way round");

    let wrong = wrong.prepend(
        "card",
        "opposite_color",
        "return self.value() < other.value();",
    );
    wrong.write_to(&course.root.join("exercises/src"));
    assert!(!course.run(&["check"]).stdout.contains("Likely mistake"));
}

#[test]
fn an_unknown_mistake_gets_no_diagnosis() {
    let course = TempCourse::real();
    let wrong = Submission::second(&["card"]).prepend(
        "card",
        "one_less",
        "return self.suit() == other.suit();",
    );
    wrong.write_to(&course.root.join("exercises/src"));
    assert!(
        !course
            .run(&["check"])
            .expect_status(1)
            .stdout
            .contains("Likely mistake")
    );
}
