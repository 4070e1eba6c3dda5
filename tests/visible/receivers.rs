//! The rules of the warm-up `receivers`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::receivers::Pot;

/// `latest` only looks at the pot.
#[rstest]
#[case::two_bets(vec![5, 20], Some(20))]
#[case::no_bet(vec![], None)]
fn looking_changes_nothing(#[case] bets: Vec<i32>, #[case] expected: Option<i32>) {
    let pot = Pot { bets };
    let answer = Pot::latest(&pot); // `latest` gets the pot only to look at it.
    assert_eq!(answer, expected, "latest() with {:?}", pot.bets);
}

/// `raise` adds a bet that is so much higher than the latest.
#[rstest]
#[case::the_first_bet(vec![], vec![3])]
#[case::a_later_bet(vec![5, 20], vec![5, 20, 23])]
fn raising_adds_a_bet(#[case] bets: Vec<i32>, #[case] expected: Vec<i32>) {
    let mut pot = Pot { bets: bets.clone() };
    Pot::raise(&mut pot, 3); // `raise` gets the pot to change it.
    assert_eq!(pot.bets, expected, "the bets after raise(3) with {bets:?}");
}

/// `into_bets` uses the pot up, and gives its bets.
#[rstest]
#[case::two_bets(vec![5, 20])]
#[case::no_bet(vec![])]
fn the_winner_takes_all(#[case] bets: Vec<i32>) {
    let pot = Pot { bets: bets.clone() };
    let won = Pot::into_bets(pot); // `into_bets` gets the pot for good.
    assert_eq!(won, bets, "into_bets() with {bets:?}");
}
