//! The rules of the trait `GameOfCards`, tried on a tiny game.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::{GameOfCards, RefusedMove};

use super::calls::announce;

/// A move plays a digit from the hand, and scores it. A score of 10 wins.
///
/// Playing 0 is a pass: it is always allowed, but does not count as a move left.
struct Digits {
    hand: Vec<u32>,
    score: u32,
    /// Every move that `play` was given, refused or not.
    tried: Vec<u32>,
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
        tried: Vec::new(),
    }
}

/// The game as its own methods describe it.
fn shown(game: &Digits) -> String {
    let (hand, score) = (&game.hand, game.score);
    format!("a game whose moves_left() is {hand:?}, score() is {score}, and winning_score() is 10")
}

impl GameOfCards for Digits {
    type Move = u32;
    type Error = String;

    fn play(&mut self, digit: u32) -> Result<(), String> {
        self.tried.push(digit);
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
    let game = game(hand, score);
    announce(&shown(&game), "game.is_over()");
    assert_eq!(game.is_over(), over);
}

/// `is_won` is true when the score is the winning score or more.
#[rstest]
#[case::at_the_start("12", 0, false)]
#[case::one_short("", 9, false)]
#[case::exactly("", 10, true)]
#[case::more("", 11, true)]
#[case::with_moves_left("12", 10, true)]
#[case::one_short_with_moves_left("12", 9, false)]
fn a_game_is_won_at_the_winning_score(#[case] hand: &str, #[case] score: u32, #[case] won: bool) {
    let game = game(hand, score);
    announce(&shown(&game), "game.is_won()");
    assert_eq!(game.is_won(), won);
}

/// `play_all` plays each move once and in order, even if the game is won or over on the way.
#[rstest]
#[case::in_order("1234", "312")]
#[case::no_moves("12", "")]
#[case::past_a_win("1289", "981")]
#[case::past_the_end("1", "100")]
#[case::one_move("12", "2")]
fn a_list_of_moves_is_played_in_order(#[case] hand: &str, #[case] moves: &str) {
    let (mut game, list) = (game(hand, 0), digits(moves));
    announce(&shown(&game), &format!("game.play_all(&{list:?})"));
    assert_eq!(game.play_all(&list), Ok(()));
    assert_eq!(game.tried, list, "the moves that play() was called with");
}

/// `play_all` stops at the first refused move, and reports its index and the game's error.
#[rstest]
#[case::in_the_middle("21738", 2)]
#[case::the_first_move("71", 0)]
#[case::the_last_move("127", 2)]
#[case::a_move_that_was_allowed_before("2123", 2)]
fn a_list_of_moves_stops_at_the_first_refusal(#[case] moves: &str, #[case] index: usize) {
    let (mut game, list) = (game("123", 0), digits(moves));
    let before = "a game whose play() allows 1, 2 and 3 once each, and refuses 7 and 8";
    announce(before, &format!("game.play_all(&{list:?})"));
    let answer = game.play_all(&list);
    let error = format!("{} is not in the hand", list[index]);
    assert_eq!(answer, Err(RefusedMove { index, error }));
    let tried = list[..=index].to_vec();
    assert_eq!(game.tried, tried, "the moves that play() was called with");
    if moves == "21738" {
        announce("", "error.to_string()");
        assert_snapshot!("refused_move", answer.unwrap_err());
    }
}
