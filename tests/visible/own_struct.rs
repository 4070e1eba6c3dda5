//! The rules of the warm-up `own_struct`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::own_struct::Tally;

/// A new tally has no wins and no losses.
#[test]
fn a_new_tally_is_empty() {
    assert_eq!(Tally::new(), Tally { wins: 0, losses: 0 });
}

/// `games` counts the wins and the losses together.
#[rstest]
#[case::some_of_each(Tally { wins: 3, losses: 4 }, 7)]
#[case::only_wins(Tally { wins: 2, losses: 0 }, 2)]
fn games_are_wins_and_losses(#[case] tally: Tally, #[case] expected: i32) {
    assert_eq!(tally.games(), expected, "games() of {tally:?}");
}

/// `after` counts one more win, or one more loss.
#[rstest]
#[case::a_win(true, Tally { wins: 4, losses: 7 })]
#[case::a_loss(false, Tally { wins: 3, losses: 8 })]
fn one_more_game_is_counted(#[case] won: bool, #[case] expected: Tally) {
    let tally = Tally { wins: 3, losses: 7 };
    assert_eq!(tally.after(won), expected, "after({won}) of {tally:?}");
}
