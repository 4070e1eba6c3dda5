//! The rules of the trait `GameOfCards`, tried on a tiny game.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::GameOfCards;

use super::outcomes::outcome;

/// A move plays a digit from the hand, and scores it. A score of 10 wins.
///
/// Playing 0 is a pass: it is always allowed, but does not count as a move left.
struct Digits {
    hand: Vec<u32>,
    score: u32,
    /// Every move that `play` was given, refused or not.
    tried: String,
}

fn digits(text: &str) -> Vec<u32> {
    let mut digits = Vec::new();
    for digit in text.chars() {
        digits.push(digit.to_digit(10).unwrap());
    }
    digits
}

fn game(hand: &str, score: u32) -> Digits {
    Digits {
        hand: digits(hand),
        score,
        tried: String::new(),
    }
}

impl GameOfCards for Digits {
    type Move = u32;
    type Error = String;

    fn play(&mut self, digit: u32) -> Result<(), String> {
        self.tried += &digit.to_string();
        if digit != 0 && !self.hand.contains(&digit) {
            return Err(format!("{digit} is not in the hand"));
        }
        self.hand.retain(|&held| held != digit);
        self.score += digit;
        Ok(())
    }

    fn moves_left(&self) -> Vec<u32> {
        self.hand.clone()
    }

    fn score(&self) -> u32 {
        self.score
    }

    fn winning_score(&self) -> u32 {
        10
    }
}

/// `is_over` is true when no move is left, whether or not the game was won.
#[rstest]
#[case::a_move_left("1", 3, false)]
#[case::lost("", 3, true)]
#[case::won("", 10, true)]
#[case::won_with_moves_left("12", 10, false)]
fn a_game_is_over_when_no_move_is_left(#[case] hand: &str, #[case] score: u32, #[case] over: bool) {
    assert_eq!(
        game(hand, score).is_over(),
        over,
        "is_over() with {} moves left, and {score} of the 10 points that win",
        hand.len()
    );
}

/// `is_won` is true when the score is the winning score or more.
#[rstest]
#[case::at_the_start("12", 0, false)]
#[case::one_short("", 9, false)]
#[case::exactly("", 10, true)]
#[case::more("", 11, true)]
#[case::with_moves_left("12", 10, true)]
fn a_game_is_won_at_the_winning_score(#[case] hand: &str, #[case] score: u32, #[case] won: bool) {
    assert_eq!(
        game(hand, score).is_won(),
        won,
        "is_won() with {} moves left, and {score} of the 10 points that win",
        hand.len()
    );
}

/// `play_all` plays each move once and in order, even if the game is won or over on the way.
#[rstest]
#[case::in_order("1234", "312")]
#[case::no_moves("12", "")]
#[case::past_a_win("1289", "981")]
#[case::past_the_end("1", "100")]
fn a_list_of_moves_is_played_in_order(#[case] hand: &str, #[case] moves: &str) {
    let (mut game, list) = (game(hand, 0), digits(moves));
    let asked = format!("play_all({list:?}) with the hand {:?}", game.hand);
    assert_eq!(outcome(game.play_all(&list)), "Ok", "{asked}");
    assert_eq!(game.tried, moves, "the moves played by {asked}");
}

/// `play_all` stops at the first refused move, and reports its index and the game's error.
#[test]
fn a_list_of_moves_stops_at_the_first_refusal() {
    let mut game = game("123", 0);
    let answer = outcome(game.play_all(&[2, 1, 7, 3, 8]));
    assert_eq!(
        game.tried, "217",
        "the moves tried by play_all([2, 1, 7, 3, 8]), where 7 is refused"
    );
    assert_snapshot!("refused_move", answer);
}
