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
    let course = TempCourse::new();
    let wrong = Submission::reference()
        .edit("coin", "cents < other", "cents > other")
        .prepend("coin", "label", "return String::from(\"?\");");
    wrong.write_to(&course.root.join("exercises/src"));
    course
        .run(&["check"])
        .expect_status(1)
        .expect_text("Likely mistake: The comparison is the wrong way round");

    let wrong = wrong.prepend("coin", "cents", "return 7;");
    wrong.write_to(&course.root.join("exercises/src"));
    course
        .run(&["check"])
        .expect_status(1)
        .expect_text("Actual:   7")
        .expect_no_text("Likely mistake");
}

#[test]
fn a_known_mistake_is_named_in_other_code_and_an_unknown_one_is_not() {
    let course = TempCourse::new();
    let check = |comparison: &str| {
        let wrong = Submission::second(&["coin"]).edit("coin", "other.0 > self.0", comparison);
        wrong.write_to(&course.root.join("exercises/src"));
        course.run(&["check"])
    };
    check("other.0 >= self.0")
        .expect_status(1)
        .expect_text("Likely mistake: A coin counts as less");
    check("other.0 == self.0 + 2")
        .expect_status(1)
        .expect_text("5c.is_less(10c)")
        .expect_no_text("Likely mistake");
}
