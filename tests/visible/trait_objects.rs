//! The rules of the warm-up `trait_objects`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::Move::{self, Draw, Score};
use subject::klondike::Source::Position;
use subject::klondike::{DeckOfCards, Rules, Solitaire};
use subject::warm_ups::trait_objects::{Hasty, Patient, Player, player_for, score_of, tournament};

const ACE: Move = Score(Position(1));

/// A third kind of player, which the warm-up does not know. It follows a plan.
struct Planner(Vec<Move>);

impl Player for Planner {
    fn name(&self) -> String {
        String::from("planner")
    }

    fn choose(&mut self, _: &Solitaire) -> Option<Move> {
        (!self.0.is_empty()).then(|| self.0.remove(0))
    }
}

fn unshuffled() -> Solitaire {
    Solitaire::new(DeckOfCards::new(), Rules::Standard).unwrap()
}

/// `player_for` knows two words.
#[rstest]
#[case::hasty("hasty", Some("hasty"))]
#[case::patient("patient", Some("patient with 23 draws"))]
#[case::another_word("lucky", None)]
fn a_word_gives_a_player(#[case] word: &str, #[case] expected: Option<&str>) {
    let name = player_for(word).map(|player| player.name());
    let call = format!("the name of player_for({word:?})");
    assert_eq!(name.as_deref(), expected, "{call}");
}

/// `score_of` plays until the player gives up, or a move is refused.
#[rstest]
#[case::no_move(vec![], 0)]
#[case::an_ace_after_a_draw(vec![Draw, ACE], 1)]
#[case::a_refused_move_first(vec![Score(Position(4)), ACE], 0)]
fn any_player_can_play(#[case] plan: Vec<Move>, #[case] expected: u32) {
    let score = score_of(&mut Planner(plan.clone()), unshuffled());
    assert_eq!(score, expected, "score_of(a player who plays {plan:?})");
}

/// In a tournament, each player starts from the same table.
#[test]
fn all_play_the_same_game() {
    let players: Vec<Box<dyn Player>> = vec![
        Box::new(Hasty),
        Box::new(Planner(vec![Draw])),
        Box::new(Patient { draws: 11 }),
    ];
    let expected = [("hasty", 1), ("planner", 0), ("patient with 11 draws", 2)];
    let expected = expected.map(|(name, score)| (name.to_string(), score));
    assert_eq!(tournament(players, &unshuffled()), expected);
}
