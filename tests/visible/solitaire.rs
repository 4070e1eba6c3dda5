//! The rules of `Solitaire`.
//!
//! A case names the cards that matter, as `tables::deal` reads them, and then some moves. What it
//! expects of the last move is the lines of the table that change, or the refusal.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::Rules::{self, Standard, WasteToPosition};
use subject::klondike::{DeckOfCards, GameOfCards, Solitaire, Suit};

use super::cards::code_or_none;
use super::outcomes::outcome;
use super::positions::layout;
use super::tables::{deal, make_move, make_moves, read_move, table, write_move};

/// A deal in which every card can be scored as it comes up.
const EASY_DEAL: &str = "1: AC, 2: 3C 2C, 3: 6C 5C 4C, 4: 10C 9C 8C 7C, 5: 2D AD KC QC JC, \
                         6: 8D 7D 6D 5D 4D 3D, 7: 2H AH KD QD JD 10D 9D, Waste: 3H";

fn game_after(cards: &str, rules: Rules, moves: &str) -> Solitaire {
    let mut game = deal(cards, rules);
    make_moves(&mut game, moves);
    game
}

/// The easy deal, with every card scored.
fn won_game() -> Solitaire {
    let mut game = deal(EASY_DEAL, Standard);
    for number in 1..=7 {
        make_moves(&mut game, &format!("{number} x score {number}"));
    }
    make_moves(&mut game, &"score waste, draw, ".repeat(23));
    make_moves(&mut game, "score waste");
    game
}

/// Checks that the last of `moves` gets this answer, and changes just these lines of the table.
fn check_last_move(cards: &str, rules: Rules, moves: &str, answer: &str, changes: &str) {
    let (earlier, last) = moves.rsplit_once(", ").unwrap_or(("", moves));
    let mut game = game_after(cards, rules, earlier);
    let before = table(&game);
    let mut after = String::new();
    for line in before.lines() {
        let label = &line[..2];
        let changed = changes.split(", ").find(|new| new.starts_with(label));
        after = after + changed.unwrap_or(line) + "\n";
    }
    let asked = format!("{last}, by the {rules:?} rules, on\n{before}");
    assert_eq!(outcome(make_move(&mut game, last)), answer, "{asked}");
    assert_eq!(table(&game), after, "the table after {asked}");
}

fn check_moves_left(cards: &str, rules: Rules, moves: &str, expected: &str) {
    let game = game_after(cards, rules, moves);
    let mut left = Vec::new();
    for next in game.moves_left() {
        // Kept in order, as `moves_left` may use any.
        let text = write_move(next);
        left.insert(left.partition_point(|other| *other < text), text);
    }
    let on = format!("by the {rules:?} rules, on\n{}", table(&game));
    assert_eq!(left.join(", "), expected, "moves_left(), {on}");
    assert_eq!(game.is_over(), left.is_empty(), "is_over(), {on}");
}

/// `Solitaire::new` deals from a whole deck and from no other, and `rules` tells by which rules.
#[test]
fn a_game_needs_a_whole_deck_and_keeps_its_rules() {
    let mut deck = DeckOfCards::new();
    deck.draw();
    let answer = outcome(Solitaire::new(deck, Standard));
    let refusal = "A deck needs 52 cards, not 51";
    assert_eq!(answer, refusal, "Solitaire::new with 51 cards");
    for rules in [Standard, WasteToPosition] {
        assert_eq!(deal("", rules).rules(), rules, "rules() of a new game");
    }
}

/// `Solitaire::new` deals 28 cards position by position, and then one to the waste.
#[test]
fn the_deal_fills_one_position_after_another() {
    let game = Solitaire::new(DeckOfCards::new(), Standard).expect("a new deck is whole");
    let waste = code_or_none(game.waste_top());
    let mut dealt = format!("Deck: {}\nWaste: {waste}\n", game.cards_in_deck());
    for number in 1..=7 {
        let position = game.position(number).expect("position() of 1 to 7");
        dealt += &format!("{number}: {}\n", layout(position));
    }
    let expected = "Deck: 23\nWaste: 3H\n1: AC\n2: ## 3C\n3: ## ## 6C\n4: ## ## ## 10C\n\
                    5: ## ## ## ## 2D\n6: ## ## ## ## ## 8D\n7: ## ## ## ## ## ## 2H\n";
    assert_eq!(dealt, expected, "the deal of a new deck, AC 2C 3C ...");
}

/// `position` lends the positions 1 to 7, and refuses any other number.
#[rstest]
#[case::zero(0, "Invalid position 0")]
#[case::seven(7, "Ok")]
#[case::eight(8, "Invalid position 8")]
fn positions_are_numbered_from_1_to_7(#[case] number: usize, #[case] expected: &str) {
    let game = deal("", Standard);
    let answer = outcome(game.position(number));
    assert_eq!(answer, expected, "position({number})");
}

/// `score_pile` lends the pile of the suit that is asked for.
#[test]
fn each_suit_has_its_score_pile() {
    let game = deal("", Standard);
    for suit in Suit::ALL {
        let pile = game.score_pile(suit);
        assert_eq!(pile.suit(), suit, "score_pile({suit}).suit()");
    }
}

/// `draw` turns the deck's top card onto the waste, and the waste is never turned over.
#[rstest]
#[case::one_card("draw", "Ok", "Deck: 22, Waste: 9H")]
#[case::an_empty_deck("23 x draw, draw", "The deck is empty", "")]
fn cards_are_drawn_until_the_deck_is_empty(
    #[case] moves: &str,
    #[case] answer: &str,
    #[case] changes: &str,
) {
    check_last_move("Deck: 9H", Standard, moves, answer, changes);
}

/// `score_card` moves the top card of a position or of the waste to the pile of its suit.
#[rstest]
#[case::from_a_position("3: 9C AH", "score 3", "Scored: AH, 3: ## 9C")]
#[case::from_the_waste("Deck: AS", "draw, score waste", "Waste: 7S, Scored: AS")]
#[case::the_next_card("1: 2D, 7: 9C AD", "score 7, score 1", "Scored: 2D, 1: Empty")]
fn the_next_card_of_a_suit_is_scored(
    #[case] cards: &str,
    #[case] moves: &str,
    #[case] changes: &str,
) {
    check_last_move(cards, Standard, moves, "Ok", changes);
}

/// When `score_card` refuses, it gives the first reason on its list and changes nothing.
#[rstest]
#[case::position_0("", "score 0", "Invalid position 0")]
#[case::position_8("", "score 8", "Invalid position 8")]
#[case::vacant("1: AH", "score 1, score 1", "Position 1 is vacant")]
#[case::empty_waste("Waste: AH", "score waste, score waste", "The waste pile is empty")]
#[case::not_next("2: AH 2H", "score 2", "2 of Hearts is not next in its suit")]
#[case::not_next_on_the_waste("", "score waste", "7 of Spades is not next in its suit")]
fn a_refused_score_changes_nothing(#[case] cards: &str, #[case] moves: &str, #[case] why: &str) {
    check_last_move(cards, Standard, moves, why, "");
}

/// `place` moves a position's whole exposed stack onto a position where its bottom card fits.
#[rstest]
#[case::one_card("2: JD, 3: 2C 10S", "move 3 2", "2: ## JD 10S, 3: ## 2C")]
#[case::a_stack(
    "1: 10S, 2: 2C JD, 7: QC",
    "move 1 2, move 2 7",
    "2: 2C, 7: ## ## ## ## ## ## QC JD 10S"
)]
#[case::a_king_to_a_vacancy("1: AH, 2: 2C KS", "score 1, move 2 1", "1: KS, 2: 2C")]
#[case::a_king_that_hides_nothing("1: KS, 2: 2H AH", "2 x score 2, move 1 2", "1: Empty, 2: KS")]
fn a_stack_moves_as_a_whole(#[case] cards: &str, #[case] moves: &str, #[case] changes: &str) {
    check_last_move(cards, Standard, moves, "Ok", changes);
}

/// `place` refuses a stack whose bottom card does not fit, and changes nothing.
#[rstest]
#[case::one_card("", "move 2 5", "5 of Diamonds cannot go on 7 of Clubs")]
#[case::part_of_a_stack(
    "1: 10S, 2: JD, 3: JH",
    "move 1 2, move 2 3",
    "Jack of Diamonds cannot go on Jack of Hearts"
)]
#[case::no_king("1: AH", "score 1, move 2 1", "Only a King can fill a vacant position")]
fn a_stack_that_does_not_fit_stays(#[case] cards: &str, #[case] moves: &str, #[case] why: &str) {
    check_last_move(cards, Standard, moves, why, "");
}

/// `place` checks the source's number, the target's number, that they differ, and then the cards.
#[rstest]
#[case::one_bad_number(
    "move 8 2: Invalid position 8, move 0 2: Invalid position 0, \
     move 2 8: Invalid position 8, move 2 0: Invalid position 0"
)]
#[case::source_before_target("move 9 8: Invalid position 9")]
#[case::numbers_before_itself("move 8 8: Invalid position 8")]
#[case::onto_itself("move 2 2: A stack cannot move onto itself")]
#[case::vacant_comes_last(
    "move 1 2: Position 1 is vacant, move 1 8: Invalid position 8, \
     move 1 1: A stack cannot move onto itself"
)]
fn refusals_of_a_placing_come_in_order(#[case] refusals: &str) {
    for refusal in refusals.split(", ") {
        let (last, why) = refusal.split_once(": ").unwrap();
        check_last_move("1: AH", Standard, &format!("score 1, {last}"), why, "");
    }
}

/// By the standard rules, `place` refuses a waste card before it checks anything else.
#[test]
fn a_waste_card_can_only_be_scored() {
    for last in ["move waste 2", "move waste 8"] {
        let why = "A waste card can only be scored";
        check_last_move("2: JD, Waste: 10S", Standard, last, why, "");
    }
}

/// By the house rule, `place` moves the waste's top card onto a position where it fits.
#[rstest]
#[case::fits("draw, move waste 2", "Ok", "Waste: AS, 2: ## JD 10S")]
#[case::does_not_fit("move waste 2", "Ace of Spades cannot go on Jack of Diamonds", "")]
#[case::empty_waste("score waste, move waste 2", "The waste pile is empty", "")]
fn the_house_rule_lets_a_waste_card_move(
    #[case] moves: &str,
    #[case] answer: &str,
    #[case] changes: &str,
) {
    let cards = "2: JD, Waste: AS, Deck: 10S";
    check_last_move(cards, WasteToPosition, moves, answer, changes);
}

/// Of a stack, `score_card` takes only the top card, and the others stay.
#[test]
fn only_the_top_of_a_stack_is_scored() {
    let (moves, changes) = ("move 1 2, score 2", "Scored: AH, 2: ## 2S");
    check_last_move("1: AH, 2: 2S", Standard, moves, "Ok", changes);
}

/// `play` makes any kind of move, and passes on the reason for a refusal.
#[test]
fn play_makes_a_move_or_says_why_not() {
    let mut game = deal("1: 10S, 2: JD, Waste: AS", WasteToPosition);
    let mut answers = String::new();
    let moves = "move 1 2, score waste, score waste, score 8, score 1, score 7, \
                 move 2 2, move 2 1, move 2 3, draw";
    for text in moves.split(", ") {
        answers += &format!("{text}: {}\n", outcome(game.play(read_move(text))));
    }
    let mut game = game_after("", Standard, "23 x draw");
    for text in ["draw", "move waste 1"] {
        answers += &format!("{text}: {}\n", outcome(game.play(read_move(text))));
    }
    assert_snapshot!("move_errors", answers);
}

/// `moves_left` lists each draw, score and placing that would not be refused.
#[rstest]
#[case::scores("1: AH, 7: AD, Waste: AS", "", "draw, score 1, score 7, score waste")]
#[case::placings("1: JD, 4: JH, 7: 10S", "", "draw, move 7 1, move 7 4")]
#[case::whole_stacks("1: 10S, 2: JD, 3: JH, 7: QC", "move 1 2", "draw, move 2 7, move 3 7")]
fn every_legal_move_is_left(#[case] cards: &str, #[case] moves: &str, #[case] left: &str) {
    check_moves_left(cards, Standard, moves, left);
}

/// `moves_left` lists the placing of a waste card only by the house rule.
#[test]
fn a_waste_card_has_moves_only_by_the_house_rule() {
    let cards = "1: AH, 2: JD, Waste: 10S, Deck: KS";
    check_moves_left(cards, Standard, "", "draw, score 1");
    check_moves_left(cards, WasteToPosition, "score 1", "draw, move waste 2");
    check_moves_left(
        cards,
        WasteToPosition,
        "score 1, draw",
        "draw, move waste 1",
    );
}

/// `moves_left` leaves out just one legal move: a King that hides nothing, going to a vacancy.
#[rstest]
#[case::hides_nothing("1: KS, 2: 2H AH", "2 x score 2", "draw")]
#[case::hides_a_card("1: AH, 2: KS", "score 1", "draw, move 2 1")]
#[case::no_king("1: 10S, 2: JD", "", "draw, move 1 2")]
fn sliding_a_king_for_nothing_is_no_move_left(
    #[case] cards: &str,
    #[case] moves: &str,
    #[case] left: &str,
) {
    check_moves_left(cards, Standard, moves, left);
}

/// With the deck empty, `moves_left` lists what can still be done, and the game ends with nothing.
#[test]
fn the_game_goes_on_after_the_deck_runs_out() {
    check_moves_left("1: AH", Standard, "23 x draw", "score 1");
    check_moves_left("1: AH", Standard, "23 x draw, score 1", "");
}

/// `score` adds up the four score piles, and `winning_score` is reached with the last King.
#[test]
fn the_score_is_the_sum_of_the_four_piles() {
    let mut game = deal("1: AH, 3: 3S 2S AS", Standard);
    assert_eq!(game.score(), 0, "score() of a new game");
    make_moves(&mut game, "score 1, 3 x score 3");
    assert_eq!(game.score(), 4, "score() with AH and AS 2S 3S scored");
    let game = won_game();
    assert_eq!(game.score(), 52, "score() with every card scored");
    assert_eq!(game.winning_score(), 52, "winning_score()");
    assert!(game.is_won(), "with every card scored, the game is not won");
}

/// `fmt` writes the deck and the waste, the score piles, and then a line for each position.
#[test]
fn a_game_prints_its_table() {
    assert_snapshot!("klondike_new", deal(EASY_DEAL, Standard).to_string());

    let cards = "1: 10S, 2: 4D AH, 3: JD, 4: 9C 2D AD, Deck: 3C QH 8H";
    let moves = "move 1 3, score 2, 2 x score 4, 3 x draw";
    let game = game_after(cards, Standard, moves);
    assert_snapshot!("klondike_mid_game", game.to_string());

    assert_snapshot!("klondike_won", won_game().to_string());
}
