//! The rules of the warm-up `first_async`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::first_async::runtime::run;
use subject::warm_ups::first_async::{at_once, in_turn, think};

fn both_moves() -> (String, String) {
    (String::from("Ada moves"), String::from("Tim moves"))
}

/// `think` takes its ticks, and then tells who moves.
#[rstest]
#[case::three_ticks("Ada", 3, "Ada moves")]
#[case::no_time("Grace", 0, "Grace moves")]
fn thinking_takes_time(#[case] player: &str, #[case] ticks: u32, #[case] text: String) {
    let call = format!("the answer and the ticks of think({player:?}, {ticks})");
    assert_eq!(run(think(player, ticks)), (text, ticks), "{call}");
}

/// In turn, the times add up.
#[rstest]
#[case::three_and_five(3, 5, 8)]
#[case::four_and_one(4, 1, 5)]
fn one_waits_for_the_other(#[case] first: u32, #[case] second: u32, #[case] ticks: u32) {
    let call = format!("the answer and the ticks of in_turn({first}, {second})");
    assert_eq!(run(in_turn(first, second)), (both_moves(), ticks), "{call}");
}

/// At once, it takes as long as the slower player does.
#[rstest]
#[case::tim_is_slower(3, 5, 5)]
#[case::ada_is_slower(4, 1, 4)]
fn both_think_at_once(#[case] first: u32, #[case] second: u32, #[case] ticks: u32) {
    let call = format!("the answer and the ticks of at_once({first}, {second})");
    assert_eq!(run(at_once(first, second)), (both_moves(), ticks), "{call}");
}
