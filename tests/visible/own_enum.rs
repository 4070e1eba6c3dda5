//! The rules of the warm-up `own_enum`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::own_enum::{Throw, answer_to};

/// `answer_to` gives the throw that wins.
#[rstest]
#[case::rock(Throw::Rock, Throw::Paper)]
#[case::paper(Throw::Paper, Throw::Scissors)]
#[case::scissors(Throw::Scissors, Throw::Rock)]
fn each_throw_has_its_answer(#[case] throw: Throw, #[case] expected: Throw) {
    assert_eq!(answer_to(throw), expected, "answer_to({throw:?})");
}
