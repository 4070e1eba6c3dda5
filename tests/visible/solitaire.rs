//! The rules of `Solitaire`.
//!
//! A case names the cards that matter, as `tables::deal` reads them, and then some moves. What it
//! expects of the last move is the lines of the table that change, or the refusal.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::Move::{self, Draw, Score};
use subject::klondike::Rules::{self, Standard, WasteToPosition};
use subject::klondike::Source::{Position, Waste};
use subject::klondike::{DeckOfCards, GameOfCards, Solitaire, Suit};

use super::calls::{announce, check, check_state};
use super::outcomes::{made, outcome};
use super::refusals::{deck_error, move_error};
use super::tables::{
    changed, deal, deck_and_waste, make_move, make_moves, move_in_rust, place, positions, table,
    try_move,
};

/// A deal in which every card can be scored as it comes up.
const EASY_DEAL: &str = "1: AC, 2: 3C 2C, 3: 6C 5C 4C, 4: 10C 9C 8C 7C, 5: 2D AD KC QC JC, \
                         6: 8D 7D 6D 5D 4D 3D, 7: 2H AH KD QD JD 10D 9D, Waste: 3H";

fn game_after(cards: &str, rules: Rules, moves: &[Move]) -> Solitaire {
    let mut game = deal(cards, rules);
    make_moves(&mut game, moves);
    game
}

/// The moves that score every card of the easy deal but the last, which is left on the waste.
fn all_but_the_last_move() -> Vec<Move> {
    let mut moves = Vec::new();
    for number in 1..8 {
        moves.extend_from_slice(&[Score(Position(number)); 7][..number]);
    }
    for _ in 0..23 {
        moves.extend_from_slice(&[Score(Waste), Draw]);
    }
    moves
}

fn table_and_rules(game: &Solitaire, rules: Rules) -> String {
    format!("Rules: {rules:?}\n{}", table(game))
}

/// Checks that the last of `moves` gets this answer, and changes just these lines of the table.
///
/// A refused move is made twice, as the first try must not have brought it any nearer.
fn check_last_move(cards: &str, rules: Rules, moves: &[Move], answer: &str, changes: &str) {
    let (&last, earlier) = moves.split_last().unwrap();
    let mut game = game_after(cards, rules, earlier);
    let shown = |game: &Solitaire| match last {
        Move::Place { from: Waste, .. } => table_and_rules(game, rules),
        _ => table(game),
    };
    let before = shown(&game);
    let after = changed(&before, changes);
    let tries = if answer == "Ok(())" { 1 } else { 2 };
    for note in &["", "\nThe same move was just refused."][..tries] {
        let result = make_move(&mut game, &format!("{before}{note}"), last);
        check(&outcome(result.map_err(move_error)), answer);
        check_state("the table afterwards", &shown(&game), &after);
    }
}

/// `expected` has the draw, then the scores, then the placings, each with the waste first.
fn check_moves_left(game: &Solitaire, rules: Rules, expected: &[Move]) {
    let before = table_and_rules(game, rules);
    announce(&before, "game.moves_left()");
    let mut left = Vec::new();
    for next in game.moves_left() {
        // Kept in order, as `moves_left` may use any.
        left.insert(left.partition_point(|other| *other < next), next);
    }
    check(&format!("{left:?}"), &format!("{expected:?}"));
    announce(&before, "game.is_over()");
    assert_eq!(game.is_over(), left.is_empty());
}

/// Checks what `play` answers, and returns the message of a refusal as a line.
fn check_play(game: &mut Solitaire, rules: Rules, next: Move, expected: &str) -> String {
    let call = format!("game.play({})", move_in_rust(next));
    announce(&table_and_rules(game, rules), &call);
    let answer = game.play(next);
    check(&outcome(answer.map_err(move_error)), expected);
    match answer {
        Ok(()) => String::new(),
        Err(error) => format!("{error}\n"),
    }
}

/// Checks all that a game tells of its score, when this many cards are on the score piles.
fn check_score(game: &Solitaire, when: &str, scored: u32) {
    let before = format!("{when}\nCards on the score piles: {scored}");
    announce(&before, "game.score()");
    assert_eq!(game.score(), scored);
    announce(&before, "game.winning_score()");
    assert_eq!(game.winning_score(), 52);
    announce(&before, "game.is_won()");
    assert_eq!(game.is_won(), scored == 52);
}

/// `Solitaire::new` deals from a whole deck and from no other, and `rules` tells by which rules.
#[test]
fn a_game_needs_a_whole_deck_and_keeps_its_rules() {
    let mut deck = DeckOfCards::new();
    deck.draw();
    announce("deck: 51 cards", "Solitaire::new(deck, Rules::Standard)");
    let answer = Solitaire::new(deck, Standard);
    check(&outcome(answer.map_err(deck_error)), "Err(WrongCount(51))");
    for rules in [Standard, WasteToPosition] {
        let game = deal("", rules);
        announce(&format!("a new game by Rules::{rules:?}"), "game.rules()");
        assert_eq!(game.rules(), rules);
    }
}

/// `Solitaire::new` deals 28 cards position by position, and then one to the waste.
#[test]
fn the_deal_fills_one_position_after_another() {
    let before = "deck: a new deck, which is drawn as AC, 2C, 3C, …";
    announce(before, "Solitaire::new(deck, Rules::Standard)");
    let game = made(Solitaire::new(DeckOfCards::new(), Standard).map_err(deck_error));
    let dealt = deck_and_waste(&game) + &positions(&game);
    let expected = "Deck: 23\nWaste: 3H\n1: AC\n2: ## 3C\n3: ## ## 6C\n4: ## ## ## 10C\n\
                    5: ## ## ## ## 2D\n6: ## ## ## ## ## 8D\n7: ## ## ## ## ## ## 2H";
    check_state("the table afterwards", &dealt, expected);
}

/// `position` lends the positions 1 to 7, and refuses any other number.
#[rstest]
#[case::zero(0, "Err(InvalidPosition(0))")]
#[case::one(1, "Ok(..)")]
#[case::seven(7, "Ok(..)")]
#[case::eight(8, "Err(InvalidPosition(8))")]
fn positions_are_numbered_from_1_to_7(#[case] number: usize, #[case] expected: &str) {
    let game = deal("", Standard);
    announce("a new game", &format!("game.position({number})"));
    check(
        &outcome(game.position(number).map_err(move_error)),
        expected,
    );
}

/// `score_pile` lends the pile of the suit that is asked for.
#[test]
fn each_suit_has_its_score_pile() {
    let game = deal("", Standard);
    for suit in Suit::ALL {
        announce("a new game", &format!("game.score_pile(Suit::{suit})"));
        assert_eq!(game.score_pile(suit).suit(), suit, "the suit of that pile");
    }
}

/// `draw` turns the deck's top card onto the waste, and the waste is never turned over.
#[rstest]
#[case::one_card(&[Draw], "Ok(())", "Deck: 22, Waste: 9H")]
#[case::an_empty_deck(&[Draw; 24], "Err(DeckEmpty)", "")]
fn cards_are_drawn_until_the_deck_is_empty(
    #[case] moves: &[Move],
    #[case] answer: &str,
    #[case] changes: &str,
) {
    check_last_move("Deck: 9H", Standard, moves, answer, changes);
}

/// `score_card` moves the top card of a position or of the waste to the pile of its suit.
#[rstest]
#[case::from_a_position("3: 9C AH", &[Score(Position(3))], "Scored: AH, 3: ## 9C")]
#[case::from_the_waste("Deck: AS", &[Draw, Score(Waste)], "Waste: 7S, Scored: AS")]
#[case::the_next_card(
    "1: 2D, 7: 9C AD",
    &[Score(Position(7)), Score(Position(1))],
    "Scored: 2D, 1: Empty"
)]
fn the_next_card_of_a_suit_is_scored(
    #[case] cards: &str,
    #[case] moves: &[Move],
    #[case] changes: &str,
) {
    check_last_move(cards, Standard, moves, "Ok(())", changes);
}

/// When `score_card` refuses, it gives the first reason on its list and changes nothing.
#[rstest]
#[case::position_0("", &[Score(Position(0))], "Err(InvalidPosition(0))")]
#[case::position_8("", &[Score(Position(8))], "Err(InvalidPosition(8))")]
#[case::vacant("1: AH", &[Score(Position(1)); 2], "Err(VacantPosition(1))")]
#[case::empty_waste("Waste: AH", &[Score(Waste); 2], "Err(WasteEmpty)")]
#[case::not_next("2: AH 2H", &[Score(Position(2))], "Err(NotNext(2H))")]
#[case::not_next_on_the_waste("", &[Score(Waste)], "Err(NotNext(7S))")]
fn a_refused_score_changes_nothing(#[case] cards: &str, #[case] moves: &[Move], #[case] why: &str) {
    check_last_move(cards, Standard, moves, why, "");
}

/// `place` moves a position's whole exposed stack onto a position where its bottom card fits.
#[rstest]
#[case::one_card("2: JD, 3: 2C 10S", &[place(Position(3), 2)], "2: ## JD 10S, 3: ## 2C")]
#[case::a_stack(
    "1: 10S, 2: 2C JD, 7: QC",
    &[place(Position(1), 2), place(Position(2), 7)],
    "2: 2C, 7: ## ## ## ## ## ## QC JD 10S"
)]
#[case::a_king_to_a_vacancy(
    "1: AH, 2: 2C KS",
    &[Score(Position(1)), place(Position(2), 1)],
    "1: KS, 2: 2C"
)]
#[case::a_king_that_hides_nothing(
    "1: KS, 2: 2H AH",
    &[Score(Position(2)), Score(Position(2)), place(Position(1), 2)],
    "1: Empty, 2: KS"
)]
#[case::a_kings_stack_to_a_vacancy(
    "1: AH, 2: 2C KS, 3: QD",
    &[Score(Position(1)), place(Position(3), 2), place(Position(2), 1)],
    "1: KS QD, 2: 2C"
)]
#[case::three_cards_onto_two(
    "1: 9H, 2: 10S, 3: 2C JD, 4: QC, 5: KH",
    &[
        place(Position(1), 2), place(Position(2), 3),
        place(Position(4), 5), place(Position(3), 5)
    ],
    "3: ## 2C, 5: ## ## ## ## KH QC JD 10S 9H"
)]
fn a_stack_moves_as_a_whole(#[case] cards: &str, #[case] moves: &[Move], #[case] changes: &str) {
    check_last_move(cards, Standard, moves, "Ok(())", changes);
}

/// `place` refuses a stack whose bottom card does not fit, and changes nothing.
#[rstest]
#[case::one_card("", &[place(Position(2), 5)], "Err(CannotGoOn { card: 5D, top: 7C })")]
#[case::part_of_a_stack(
    "1: 10S, 2: JD, 3: JH",
    &[place(Position(1), 2), place(Position(2), 3)],
    "Err(CannotGoOn { card: JD, top: JH })"
)]
#[case::no_king("1: AH", &[Score(Position(1)), place(Position(2), 1)], "Err(NeedsKing)")]
fn a_stack_that_does_not_fit_stays(#[case] cards: &str, #[case] moves: &[Move], #[case] why: &str) {
    check_last_move(cards, Standard, moves, why, "");
}

/// `place` checks the source's number, the target's number, that they differ, and then the cards.
#[rstest]
#[case::source_too_high(8, 2, "Err(InvalidPosition(8))")]
#[case::source_0(0, 2, "Err(InvalidPosition(0))")]
#[case::target_too_high(2, 8, "Err(InvalidPosition(8))")]
#[case::target_0(2, 0, "Err(InvalidPosition(0))")]
#[case::source_before_target(9, 8, "Err(InvalidPosition(9))")]
#[case::numbers_before_itself(8, 8, "Err(InvalidPosition(8))")]
#[case::onto_itself(2, 2, "Err(OntoItself)")]
#[case::vacant(1, 2, "Err(VacantPosition(1))")]
#[case::target_before_vacant(1, 8, "Err(InvalidPosition(8))")]
#[case::itself_before_vacant(1, 1, "Err(OntoItself)")]
fn refusals_of_a_placing_come_in_order(#[case] from: usize, #[case] to: usize, #[case] why: &str) {
    let moves = [Score(Position(1)), place(Position(from), to)];
    check_last_move("1: AH", Standard, &moves, why, "");
}

/// By the standard rules, `place` refuses a waste card before it checks anything else.
#[rstest]
#[case::where_it_would_fit("2: JD, Waste: 10S", &[place(Waste, 2)])]
#[case::on_no_position("", &[place(Waste, 8)])]
#[case::an_empty_waste("Waste: AS", &[Score(Waste), place(Waste, 2)])]
fn a_waste_card_can_only_be_scored(#[case] cards: &str, #[case] moves: &[Move]) {
    check_last_move(cards, Standard, moves, "Err(WasteOnlyScores)", "");
}

/// By the house rule, `place` moves the waste's top card onto a position where it fits.
#[rstest]
#[case::fits(&[Draw, place(Waste, 2)], "Ok(())", "Waste: AS, 2: ## JD 10S")]
#[case::does_not_fit(&[place(Waste, 2)], "Err(CannotGoOn { card: AS, top: JD })", "")]
#[case::empty_waste(&[Score(Waste), place(Waste, 2)], "Err(WasteEmpty)", "")]
#[case::a_king_to_a_vacancy(
    &[place(Position(1), 2), Draw, Draw, place(Waste, 1)],
    "Ok(())",
    "Waste: 10S, 1: KS"
)]
#[case::no_king(&[place(Position(1), 2), place(Waste, 1)], "Err(NeedsKing)", "")]
#[case::target_0(&[place(Waste, 0)], "Err(InvalidPosition(0))", "")]
#[case::target_before_empty_waste(&[Score(Waste), place(Waste, 8)], "Err(InvalidPosition(8))", "")]
fn the_house_rule_lets_a_waste_card_move(
    #[case] moves: &[Move],
    #[case] answer: &str,
    #[case] changes: &str,
) {
    let cards = "1: 10C, 2: JD, Waste: AS, Deck: 10S KS";
    check_last_move(cards, WasteToPosition, moves, answer, changes);
}

/// Of a stack, `score_card` takes only the top card, and the others stay.
#[test]
fn only_the_top_of_a_stack_is_scored() {
    let moves = [place(Position(1), 2), Score(Position(2))];
    let changes = "Scored: AH, 2: ## 2S";
    check_last_move("1: AH, 2: 2S", Standard, &moves, "Ok(())", changes);
}

/// `play` makes any kind of move, and passes on the reason for a refusal.
#[test]
fn play_makes_a_move_or_says_why_not() {
    let mut game = deal("1: 10S, 2: JD, Waste: AS", WasteToPosition);
    let mut messages = String::new();
    for (next, expected) in [
        (place(Position(1), 2), "Ok(())"),
        (Score(Waste), "Ok(())"),
        (Score(Waste), "Err(WasteEmpty)"),
        (Score(Position(8)), "Err(InvalidPosition(8))"),
        (Score(Position(1)), "Err(VacantPosition(1))"),
        (Score(Position(7)), "Err(NotNext(7H))"),
        (place(Position(2), 2), "Err(OntoItself)"),
        (place(Position(2), 1), "Err(NeedsKing)"),
        (
            place(Position(2), 3),
            "Err(CannotGoOn { card: JD, top: 5H })",
        ),
        (Draw, "Ok(())"),
    ] {
        messages += &check_play(&mut game, WasteToPosition, next, expected);
    }
    let mut game = game_after("1: KS, 2: 2H AH", Standard, &[Score(Position(2)); 2]);
    messages += &check_play(&mut game, Standard, place(Position(1), 2), "Ok(())");
    let mut game = game_after("", Standard, &[Draw; 23]);
    messages += &check_play(&mut game, Standard, Draw, "Err(DeckEmpty)");
    messages += &check_play(&mut game, Standard, place(Waste, 1), "Err(WasteOnlyScores)");
    announce("", "error.to_string()");
    assert_snapshot!("move_errors", messages);

    // A move that is refused at first is allowed once its turn has come.
    let mut game = deal("1: 2D, 7: 9C AD, Deck: 9H", WasteToPosition);
    for (next, expected, changes) in [
        (Score(Position(1)), "Err(NotNext(2D))", ""),
        (
            Score(Position(7)),
            "Ok(())",
            "Scored: AD, 7: ## ## ## ## ## 9C",
        ),
        (
            place(Position(3), 2),
            "Err(CannotGoOn { card: 5H, top: 5D })",
            "",
        ),
        (Score(Position(1)), "Ok(())", "Scored: 2D, 1: Empty"),
        (Draw, "Ok(())", "Deck: 22, Waste: 9H"),
    ] {
        let after = changed(&table(&game), changes);
        check_play(&mut game, WasteToPosition, next, expected);
        check_state("the table afterwards", &table(&game), &after);
    }
}

/// `moves_left` lists each draw, score and placing that would not be refused.
#[rstest]
#[case::scores(
    "1: AH, 7: AD, Waste: AS",
    &[],
    &[Draw, Score(Waste), Score(Position(1)), Score(Position(7))]
)]
#[case::placings(
    "1: JD, 4: JH, 7: 10S",
    &[],
    &[Draw, place(Position(7), 1), place(Position(7), 4)]
)]
#[case::whole_stacks(
    "1: 10S, 2: JD, 3: JH, 7: QC",
    &[place(Position(1), 2)],
    &[Draw, place(Position(2), 7), place(Position(3), 7)]
)]
#[case::a_card_with_two_moves(
    "2: 2S, 3: AH",
    &[],
    &[Draw, Score(Position(3)), place(Position(3), 2)]
)]
#[case::the_top_of_a_stack("1: AH, 2: 2S", &[place(Position(1), 2)], &[Draw, Score(Position(2))])]
#[case::the_next_card_of_a_suit(
    "1: 2D, 7: 9C AD",
    &[Score(Position(7))],
    &[Draw, Score(Position(1))]
)]
#[case::an_empty_waste("1: AH, Waste: AS", &[Score(Waste)], &[Draw, Score(Position(1))])]
fn every_legal_move_is_left(#[case] cards: &str, #[case] moves: &[Move], #[case] left: &[Move]) {
    check_moves_left(&game_after(cards, Standard, moves), Standard, left);
}

/// `moves_left` lists the placing of a waste card only by the house rule.
#[rstest]
#[case::by_the_standard_rules(
    Standard,
    "1: AH, 2: JD, Waste: 10S",
    &[],
    &[Draw, Score(Position(1))]
)]
#[case::onto_a_card(WasteToPosition, "2: JD, Waste: 10S", &[], &[Draw, place(Waste, 2)])]
#[case::onto_a_vacancy(
    WasteToPosition,
    "1: AH, Waste: KS",
    &[Score(Position(1))],
    &[Draw, place(Waste, 1)]
)]
#[case::beside_the_other_moves(
    WasteToPosition,
    "2: JD, 3: 2H, 4: 10S, Waste: AS",
    &[],
    &[Draw, Score(Waste), place(Waste, 3), place(Position(4), 2)]
)]
#[case::an_empty_waste(WasteToPosition, "Waste: AS", &[Score(Waste)], &[Draw])]
fn a_waste_card_has_moves_only_by_the_house_rule(
    #[case] rules: Rules,
    #[case] cards: &str,
    #[case] moves: &[Move],
    #[case] left: &[Move],
) {
    check_moves_left(&game_after(cards, rules, moves), rules, left);
}

/// `moves_left` leaves out just one legal move: a King that hides nothing, going to a vacancy.
#[rstest]
#[case::hides_nothing("1: KS, 2: 2H AH", &[Score(Position(2)); 2], &[Draw])]
#[case::a_stack_that_hides_nothing(
    "1: KS, 2: 2H AH, 3: QD",
    &[Score(Position(2)), Score(Position(2)), place(Position(3), 1)],
    &[Draw]
)]
#[case::hides_a_card("1: AH, 2: KS", &[Score(Position(1))], &[Draw, place(Position(2), 1)])]
#[case::no_king("1: 10S, 2: JD", &[], &[Draw, place(Position(1), 2)])]
#[case::two_vacancies(
    "1: AH, 2: 3H 2H, 3: KS",
    &[Score(Position(1)), Score(Position(2)), Score(Position(2))],
    &[Draw, place(Position(3), 1), place(Position(3), 2)]
)]
#[case::a_stack_that_hides_a_card(
    "1: AH, 2: KS, 3: 9C QD",
    &[Score(Position(1)), place(Position(3), 2)],
    &[Draw, place(Position(2), 1)]
)]
#[case::it_can_still_be_scored(
    "1: KC, 5: 7D, 6: QC JC 10C 9C 8C 7C, 7: KD 6C 5C 4C 3C 2C AC",
    &[[Score(Position(7)); 6], [Score(Position(6)); 6]].concat(),
    &[Draw, Score(Position(1))]
)]
fn sliding_a_king_for_nothing_is_no_move_left(
    #[case] cards: &str,
    #[case] moves: &[Move],
    #[case] left: &[Move],
) {
    check_moves_left(&game_after(cards, Standard, moves), Standard, left);
}

/// With the deck empty, `moves_left` lists what can still be done, and the game ends with nothing.
#[rstest]
#[case::a_score_is_left(Standard, "1: AH", &[], &[Score(Position(1))])]
#[case::nothing_is_left(Standard, "1: AH", &[Score(Position(1))], &[])]
#[case::a_placing_is_left(Standard, "2: JD, 3: 10S", &[], &[place(Position(3), 2)])]
#[case::a_waste_card_is_left(WasteToPosition, "1: KS, 2: KH", &[], &[place(Waste, 2)])]
#[case::after_a_refused_draw(Standard, "1: AH", &[Draw], &[Score(Position(1))])]
#[case::after_a_refused_score(
    Standard,
    "1: AH, 5: 9C 7C",
    &[Score(Position(5))],
    &[Score(Position(1))]
)]
#[case::after_a_refused_placing(Standard, "1: AH", &[place(Position(5), 6)], &[Score(Position(1))])]
fn the_game_goes_on_after_the_deck_runs_out(
    #[case] rules: Rules,
    #[case] cards: &str,
    #[case] later: &[Move],
    #[case] left: &[Move],
) {
    let mut game = game_after(cards, rules, &[Draw; 23]);
    for &next in later {
        try_move(&mut game, next);
    }
    check_moves_left(&game, rules, left);
}

/// `score` adds up the four score piles, and `winning_score` is reached with the last King.
#[rstest]
#[case::two_suits(
    "2: 2H AH, 3: 3S 2S AS",
    &[],
    &[
        (Score(Position(2)), 1), (Score(Position(2)), 2),
        (Score(Position(3)), 3), (Score(Position(3)), 4), (Score(Position(3)), 5)
    ]
)]
#[case::the_last_king(EASY_DEAL, &all_but_the_last_move(), &[(Score(Waste), 52)])]
#[case::a_refused_score_earns_nothing(
    "1: AH, Waste: 9S, 7: AD",
    &[],
    &[(Score(Position(5)), 0), (Score(Position(1)), 1), (Score(Waste), 1), (Score(Position(7)), 2)]
)]
#[case::other_moves_earn_nothing(
    "1: AH, 2: JD, 3: 10S",
    &[Score(Position(1))],
    &[(Draw, 1), (place(Position(3), 2), 1), (place(Position(5), 6), 1)]
)]
fn the_score_is_the_sum_of_the_four_piles(
    #[case] cards: &str,
    #[case] earlier: &[Move],
    #[case] moves_and_scores: &[(Move, u32)],
) {
    let mut game = deal(cards, Standard);
    check_score(&game, "a new game", 0);
    make_moves(&mut game, earlier);
    for &(next, scored) in moves_and_scores {
        try_move(&mut game, next);
        let when = format!("The last move tried: {}", move_in_rust(next));
        check_score(&game, &when, scored);
    }
}

/// `fmt` writes the deck and the waste, the score piles, and then a line for each position.
#[test]
fn a_game_prints_its_table() {
    let game = deal(EASY_DEAL, Standard);
    announce("a new game", "game.to_string()");
    assert_snapshot!("klondike_new", game.to_string());

    let cards = "1: 10S, 2: 4D AH, 3: JD, 4: 9C 2D AD, Deck: 3C QH 8H";
    let mut game = game_after(
        cards,
        Standard,
        &[place(Position(1), 3), Score(Position(2))],
    );
    make_moves(&mut game, &[Score(Position(4)); 2]);
    make_moves(&mut game, &[Draw; 3]);
    announce("a game after seven moves", "game.to_string()");
    assert_snapshot!("klondike_mid_game", game.to_string());

    let mut game = game_after(EASY_DEAL, Standard, &all_but_the_last_move());
    make_moves(&mut game, &[Score(Waste)]);
    announce("Scored: all 52 cards", "game.to_string()");
    assert_snapshot!("klondike_won", game.to_string());

    // The printout keeps up with the game, whether a move is made or refused.
    let mut game = deal("Deck: AS 9H", Standard);
    for (next, in_deck, waste) in [
        (Draw, 22, "AS"),
        (Score(Position(5)), 22, "AS"),
        (Score(Waste), 22, "7S"),
        (place(Position(5), 6), 22, "7S"),
        (Draw, 21, "9H"),
    ] {
        try_move(&mut game, next);
        let tried = move_in_rust(next);
        let before = format!("The last move tried: {tried}\nDeck: {in_deck}\nWaste: {waste}");
        announce(&before, "game.to_string()");
        let printout = game.to_string();
        let (first_line, _rest) = printout.split_once('\n').unwrap_or_default();
        let expected = format!("Deck: {in_deck}  Waste: {waste}");
        check_state("its first line", first_line, &expected);
    }
}
