//! The sample class gets the marks that docs/reports.md gives.

use std::path::Path;

use pretty_assertions::assert_eq;

use super::same_as_cargo::assert_same_as_cargo;
use crate::class::Classroom;
use crate::fixture::{PROJECT, assert_has, copy, project_file, write};

/// The marks for part of an exercise, from the top:
/// - 13 of 19 rules, as five rules and the comparison with the reference take a step;
/// - 3 of 6, as three call `play_all`;
/// - 15 of 19, as three and the comparison meet two empty rows;
/// - 9 of 11, as two call `one_less`.
const GRADES: &str = "\
student,name,total,max,status,late,card,pile_of_cards,deck_of_cards,over_pile,score_pile,game_of_cards,solitaire,game_model,clear_cell_game_model
sample-all-right,sample-all-right,100,100,graded,,10,6,10,12,7,5,20,10,20
sample-corrupt-archive,sample-corrupt-archive,,100,unreadable,,,,,,,,,,
sample-endless-loop,sample-endless-loop,91.58,100,graded,,10,6,10,12,7,5,20,10,11.58
sample-half-done,sample-half-done,47.5,100,graded,,10,6,10,12,7,2.5,0,0,0
sample-syntax-error,sample-syntax-error,88,100,graded,,10,6,10,0,7,5,20,10,20
sample-two-row-collapse,sample-two-row-collapse,95.79,100,graded,,10,6,10,12,7,5,20,10,15.79
sample-uses-process,sample-uses-process,100,100,review,,10,6,10,12,7,5,20,10,20
sample-wrong-card,sample-wrong-card,98.18,100,graded,,8.18,6,10,12,7,5,20,10,20
";

/// One test for all three, as grading this class takes longer than anything else in the suite.
#[test]
fn the_sample_class_gets_its_marks_agrees_with_cargo_and_takes_the_adjustments_in_the_docs() {
    let room = Classroom::real();
    copy(&Path::new(PROJECT).join("sample-class"), &room.class);
    room.course
        .edit("course.toml", "test_seconds = 2", "test_seconds = 1");
    let sources = room.course.outside.path().join("sources");

    room.grade(&["--sources", sources.to_str().unwrap()])
        .expect_status(0)
        .expect_text("std::process");
    assert_eq!(room.read("grades.csv"), GRADES);
    let feedback = |name| room.read(&format!("feedback/sample-{name}.txt"));
    assert_has(&feedback("two-row-collapse"), "Likely mistake: ");
    assert_has(&feedback("wrong-card"), "stood in for your card.rs");
    assert_has(&feedback("syntax-error"), "expected `;`");
    assert_has(&feedback("half-done"), "not written yet");

    assert_same_as_cargo(&room, &sources);

    let docs = project_file("docs/reports.md");
    let (_, example) = docs.split_once("```csv\n").unwrap();
    let (example, _) = example.split_once("```").unwrap();
    write(&room.out.join("adjustments.csv"), example);
    room.grade(&[])
        .expect_status(0)
        .expect_text("8 submissions: 6 graded, 2 adjusted.");
    let grades = room.read("grades.csv");
    assert_has(&grades, "sample-uses-process,100,100,graded,");
    assert_has(&grades, "sample-syntax-error,94,100,graded,");
    assert_has(&grades, "sample-corrupt-archive,80,100,graded,");
    assert_eq!(room.read("adjustments.csv"), example);
}
