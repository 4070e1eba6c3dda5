//! The rules of the warm-up `own_trait`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::own_trait::{Bag, Medal, Prize};

/// A kind of prize that the warm-up does not know. It writes only `points`.
struct Voucher(i32);

impl Prize for Voucher {
    fn points(&self) -> i32 {
        self.0
    }
}

/// Gold is worth 100 points, and silver 40.
#[test]
fn a_medal_is_a_prize() {
    assert_eq!(Prize::points(&Medal::Gold), 100);
    assert_eq!(Prize::points(&Medal::Silver), 40);
}

/// Each coin in a bag is worth 5 points.
#[rstest]
#[case::no_coins(0, 0)]
#[case::seven_coins(7, 35)]
fn a_bag_is_a_prize(#[case] coins: i32, #[case] expected: i32) {
    let points = Prize::points(&Bag { coins });
    assert_eq!(points, expected, "points() of {coins} coins");
}

/// Any prize of 100 points or more is a jackpot.
#[rstest]
#[case::just_below(99, false)]
#[case::exactly(100, true)]
#[case::above(250, true)]
fn a_jackpot_has_100_points(#[case] points: i32, #[case] expected: bool) {
    let answer = Voucher(points).is_jackpot();
    assert_eq!(answer, expected, "is_jackpot() with {points} points");
}
