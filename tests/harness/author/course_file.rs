//! A `course.toml` with something wrong in it.

use rstest::rstest;

use crate::fixture::{Run, TempCourse, command_in};

#[rstest]
#[case::unknown_key("points = 6", "pionts = 6", "unknown field `pionts`")]
#[case::syntax("points = 6", "points = = 6", "Correct this line")]
#[case::negative_points("points = 6", "points = -6", "points must be from 0")]
#[case::missing_file(
    "klondike/card.rs",
    "klondike/crad.rs",
    "solutions/src/klondike/crad.rs is missing"
)]
#[case::path_outside("klondike/card.rs", "../../card.rs", "is no path inside `src`")]
#[case::cycle(
    "file = \"klondike/card.rs\"",
    "builds_on = [\"score_pile\"]\nfile = \"klondike/card.rs\"",
    "cycle: card → score_pile → pile_of_cards → card"
)]
#[case::later_base(
    "file = \"klondike/card.rs\"",
    "builds_on = [\"game_model\"]\nfile = \"klondike/card.rs\"",
    "which comes later"
)]
#[case::unknown_base(
    "builds_on = [\"game_model\"]",
    "builds_on = [\"game_modle\"]",
    "Did you mean `game_model`?"
)]
#[case::repeated_name("name = \"over_pile\"", "name = \"card\"", "names two exercises")]
#[case::newer_format("format = 1", "format = 2", "Install a newer patience")]
#[case::limit_out_of_range(
    "[limits]",
    "[limits]\ncompile_seconds = 0",
    "`compile_seconds` must be from"
)]
fn a_fault_names_the_file_the_line_and_the_cause(
    #[case] old: &str,
    #[case] new: &str,
    #[case] cause: &str,
) {
    let course = TempCourse::real();
    let manifest = course.read("course.toml");
    let line = manifest[..manifest.find(old).unwrap()]
        .matches('\n')
        .count()
        + 1;
    course.edit("course.toml", old, new);
    course
        .run(&["list"])
        .expect_status(2)
        .expect_text(&format!("course.toml:{line}: "))
        .expect_text(cause);
}

#[test]
fn the_course_is_found_from_below_or_by_name() {
    let course = TempCourse::real();
    Run::of(&mut command_in(
        &course.root.join("exercises/src"),
        &["list"],
    ))
    .expect_status(0);
    Run::of(&mut command_in(
        course.outside.path(),
        &["list", "--course", "course"],
    ))
    .expect_status(0);
    Run::of(&mut command_in(course.outside.path(), &["list"]))
        .expect_status(2)
        .expect_text("patience init DIR");
}
