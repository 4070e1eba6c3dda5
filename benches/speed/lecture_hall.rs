//! A class of any size in which no two submissions have the same code.

use crate::class::{Submission, mistakes_in};
use crate::fixture::REAL_FILES;

/// Of each ten: four are right, four have one or two mistakes, one is half written and one does not
/// compile. Those without a mistake alternate between the two solutions.
pub fn submissions(size: usize) -> Vec<Submission> {
    let of = |file| {
        let exercise = exercise_of(file);
        mistakes_in(&format!("tests/mistakes/{exercise}.toml"))
            .into_iter()
            .map(move |mistake| (exercise, mistake))
    };
    let mistakes: Vec<_> = REAL_FILES.into_iter().flat_map(of).collect();
    // A prime stride, so that the mistakes come from all over the catalogue.
    let mistake = |number: usize| &mistakes[number * 37 % mistakes.len()];
    let submission = |number: usize| {
        let right = if (number + number / 10).is_multiple_of(2) {
            Submission::real_reference()
        } else {
            Submission::real_fixture("second_solution")
        };
        let (first, second) = (mistake(number), mistake(number + size));
        let one_mistake = || Submission::real_reference().with_mistake(first.0, &first.1);
        match number % 10 {
            0..4 => right,
            6..8 if first.0 != second.0 => one_mistake().with_mistake(second.0, &second.1),
            4..8 => one_mistake(),
            8 => right.only(&[
                "card",
                "pile_of_cards",
                "deck_of_cards",
                "over_pile",
                "game_model",
            ]),
            _ => right.append(first.0, "fn slip() -> u8 { true }\n"),
        }
    };
    (0..size)
        .map(|number| personal(submission(number), number))
        .collect()
}

fn personal(mut submission: Submission, number: usize) -> Submission {
    for source in submission.0.values_mut() {
        source.push_str(&format!(
            "pub fn sample_{number}() -> usize {{ {number} }}\n"
        ));
    }
    submission
}

fn exercise_of(file: &str) -> &str {
    file.rsplit('/').next().unwrap().trim_end_matches(".rs")
}
