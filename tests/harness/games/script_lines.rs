//! Which lines the two games' drivers accept, and what they say of the others.

use pretty_assertions::assert_eq;
use proptest::prelude::*;
use rstest::rstest;

#[path = "../../drivers/clear-cell/check.rs"]
mod clear_cell;
#[path = "../../drivers/klondike/check.rs"]
mod klondike;

fn check(line: &str) -> Result<String, String> {
    let word = line.split_whitespace().next().unwrap().to_lowercase();
    if klondike::COMMANDS.contains(&word.as_str()) {
        return klondike::check(line);
    }
    assert!(clear_cell::COMMANDS.contains(&word.as_str()));
    clear_cell::check(line)
}

#[rstest]
#[case(
    "KLONDIKE Seed 7 Waste-To-Position",
    "klondike seed 7 waste-to-position"
)]
#[case("move\twaste  -1", "move waste -1")]
#[case("clear-cell board rg*/..y seed 3", "clear-cell board RG./..Y seed 3")]
#[case("clear-cell 100 1 seed 0", "clear-cell 100 1")]
#[case("set 0 1 g", "set 0 1 G")]
fn a_valid_line_is_put_in_its_plain_form(#[case] typed: &str, #[case] plain: &str) {
    assert_eq!(check(typed).unwrap(), plain);
}

#[rstest]
#[case("klondike seed -1", "`-1` is no seed")]
#[case("move 1", "wrong arguments for `move`")]
#[case("step 2", "wrong arguments for `step`. Write `step` alone.")]
#[case("move 1 waste", "`waste` is not a whole number")]
#[case("klondike deck AS 1S", "unknown card `1S`")]
#[case("klondike deck AS as", "the card AS is repeated")]
#[case("klondike deck AS 2S", "a deck needs 52 cards, and this one has 2")]
#[case("clear-cell board RR/R", "the board is ragged")]
#[case("clear-cell board RÉ", "unknown letter `É`")]
#[case("clear-cell board /", "a board must have from 1 to 100 columns, not 0")]
#[case("clear-cell 101 2", "a board must have from 1 to 100 rows, not 101")]
fn an_invalid_line_gets_its_cause(#[case] line: &str, #[case] start: &str) {
    let message = check(line).unwrap_err();
    assert!(message.starts_with(start), "{message}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_plain_form_of_a_line_is_valid_and_stays_as_it_is(
        line in "(klondike seed|clear-cell|clear-cell board|move|score|set|click)( (-?[0-9]{1,2}|waste|seed 4|[rG*é/]{1,3})){1,3}"
    ) {
        if let Ok(plain) = check(&line) {
            prop_assert_eq!(check(&plain), Ok(plain));
        }
    }
}
