//! An instructor changes the course, as docs/course.md says to.

use pretty_assertions::assert_eq;

use super::handout::run_tests_of_stubs;
use super::init::{new_course, only_mark};
use crate::fixture::{
    Run, TempCourse, command_in, contents, copy, project_file, replace_once, write,
};

const RUN: &str = "klondike/run.rs";

/// Does what each "Create" and "Add to" of the walk-through says, and gives its shell commands.
fn follow_the_walk_through(course: &TempCourse) -> Vec<String> {
    let page = project_file("docs/course.md");
    let (_, steps) = page.split_once("\n## Adding an exercise\n").unwrap();
    let pieces: Vec<&str> = steps.split("```").collect();
    let mut commands = Vec::new();
    for pair in pieces.chunks_exact(2) {
        let instruction = pair[0].trim_end().lines().last().unwrap();
        let (language, block) = pair[1].split_once('\n').unwrap();
        match instruction.split('`').collect::<Vec<_>>()[..] {
            ["Create ", path, ":"] => course.write(path, block),
            ["Add to ", path, ":"] => course.append(path, block),
            _ if language == "sh" => commands.extend(block.lines().map(String::from)),
            _ => panic!("nothing says what to do with:\n{block}"),
        }
    }
    commands
}

/// Takes every exercise that has no points out of the course, with its files.
fn remove_practice(course: &TempCourse) {
    let mut manifest: toml::Table = course.read("course.toml").parse().unwrap();
    let exercises = manifest["exercise"].as_array_mut().unwrap();
    for exercise in exercises.extract_if(.., |it| it.get("practice").is_some()) {
        let tests = format!("tests/visible/{}.rs", exercise["name"].as_str().unwrap());
        let _ = std::fs::remove_file(course.root.join(tests));
    }
    let assignments = manifest["assignment"].as_array_mut().unwrap();
    assignments.retain(|it| it["name"].as_str() != Some("beyond"));
    course.write("course.toml", manifest.to_string());
    for folder in [
        "solutions/src/warm_ups",
        "exercises/src/warm_ups",
        "tests/bugs",
    ] {
        std::fs::remove_dir_all(course.root.join(folder)).unwrap();
    }
}

#[test]
fn the_walk_through_leads_to_a_mark() {
    let course = new_course();
    // `.ci/run` verifies the practice, the catalogue, the hidden tests and the lessons, which take most of the
    // time of `verify`.
    remove_practice(&course);
    for folder in ["tests/mistakes", "tests/hidden", "docs/lessons"] {
        std::fs::remove_dir_all(course.root.join(folder)).unwrap();
    }
    course.write("tests/hidden/mod.rs", "");
    course.write(
        "tests/diagnoses.json",
        "{\"format\":1,\"mistakes\":[\n\n]}\n",
    );
    let student = course.hand_out("student", Some("klondike"));
    let solution = course.root.join("tests/fixtures/second_solution");
    let card = "klondike/card.rs";
    copy(
        &solution.join(card),
        &student.join("exercises/src").join(card),
    );

    let commands = follow_the_walk_through(&course);
    assert_eq!(commands.len(), 3);
    for command in commands {
        let arguments: Vec<&str> = command.split(' ').skip(1).collect();
        course.run(&arguments).expect_status(0);
    }
    let as_student = |arguments: &[&str]| Run::of(&mut command_in(&student, arguments));
    as_student(&["update", "../course/runs.tar.gz"])
        .expect_status(0)
        .expect_text("New exercise: exercises/src/klondike/run.rs");
    as_student(&["hint", "run"])
        .expect_status(0)
        .expect_text("each pair of neighbours");
    as_student(&["list"])
        .expect_status(0)
        .expect_text("10 of 76 points");

    let file = student.join("exercises/src").join(RUN);
    let forgets_colours = replace_once(
        &std::fs::read_to_string(&file).unwrap(),
        "todo!(\"compare each card of {cards:?} with the next\")",
        "(1..cards.len()).all(|at| cards[at].one_less(cards[at - 1]))",
    );
    write(&file, forgets_colours);
    as_student(&["check", "run"])
        .expect_status(1)
        .expect_text("the colours alternate");
    let out = "../course/submissions/sample.tar.gz";
    as_student(&["submit", "--assignment", "runs", "--out", out]).expect_status(0);
    let mut grade = course.command(&[
        "grade",
        "submissions",
        "--assignment",
        "runs",
        "--out",
        "marks",
    ]);
    grade.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
    Run::of(&mut grade).expect_status(0);
    assert_eq!(only_mark(&course.read("marks/grades.csv")), "4 6 graded");
}

#[test]
fn a_part_of_a_game_goes_out_with_what_it_builds_on_and_no_more() {
    let course = TempCourse::real();
    follow_the_walk_through(&course);
    let handout = course.hand_out("handout", Some("runs"));
    let stubs = contents(&handout.join("exercises/src")).into_iter();
    let stubs = stubs.filter(|(path, it)| it.contains("todo!(") && !path.starts_with("warm_ups/"));
    let stubs: Vec<String> = stubs.map(|(path, _)| path).collect();
    assert_eq!(stubs, ["klondike/card.rs", RUN]);
    run_tests_of_stubs(&handout)
        .expect_text("visible::run::")
        .expect_text("visible::card::");
}

#[test]
fn changed_points_hints_and_limits_reach_the_students() {
    let course = TempCourse::new();
    course.edit("course.toml", "points = 30", "points = 30.5");
    course.edit(
        "course.toml",
        "Keep the coins",
        "Zoë says: \\\"Keep\\\" the coins",
    );
    course.edit("course.toml", "test_seconds = 0.5", "test_seconds = 1.5");
    let handout = course.hand_out("handout", None);
    let run = |arguments: &[&str]| Run::of(&mut command_in(&handout, arguments));
    run(&["list"])
        .expect_status(0)
        .expect_text("0 of 100.5 points");
    run(&["hint", "purse"])
        .expect_status(0)
        .expect_text("Zoë says: \"Keep\" the coins");
    assert!(contents(&handout)["course.toml"].contains("test_seconds = 1.5"));
}
