//! The rules of the warm-up `modules`.

use std::fs;

use modules::Hand;
use modules::scoring::bonus;
use modules::suit::Suit;

/// The files that have this text outside their comments.
fn files_with(text: &str) -> Vec<&'static str> {
    let has_it = |file: &&str| {
        let source = fs::read_to_string(file).unwrap_or_default();
        let mut code = source.lines().filter(|line| !line.trim().starts_with("//"));
        code.any(|line| line.contains(text))
    };
    let files = ["src/lib.rs", "src/suit.rs", "src/hand.rs", "src/scoring.rs"];
    files.into_iter().filter(has_it).collect()
}

/// The code does what it did: each Heart or Spade is worth 5 points.
#[test]
fn major_cards_give_a_bonus() {
    let mut hand = Hand::default();
    assert_eq!(bonus(&hand), 0);
    hand.add(Suit::Hearts);
    hand.add(Suit::Clubs);
    hand.add(Suit::Spades);
    assert_eq!(bonus(&hand), 10);
}

/// Each item is in the file of its module, and `hand` and `suits` stay private.
#[test]
fn each_module_has_its_file() {
    assert_eq!(files_with("enum Suit"), ["src/suit.rs"]);
    assert_eq!(files_with("fn is_major"), ["src/suit.rs"]);
    assert_eq!(files_with("struct Hand"), ["src/hand.rs"]);
    assert_eq!(files_with("fn bonus"), ["src/scoring.rs"]);
    let nowhere: [&str; 0] = [];
    assert_eq!(files_with("pub mod hand"), nowhere);
    assert_eq!(files_with("pub suits"), nowhere);
}
