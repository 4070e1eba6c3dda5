//! The rules of the warm-up `solver`.

use std::collections::HashSet;
use std::sync::{Arc, Barrier, Mutex};
use std::thread::{self, ThreadId};

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::klondike::{DeckOfCards, GameOfCards, Rules, Solitaire};
use subject::warm_ups::solver::{best_score, rate_moves};

/// A tiny game: take 1 or 2 steps along a path. The score is that of the square you are on.
#[derive(Clone)]
struct Walk {
    path: &'static [u32],
    /// The threads that have asked any copy of this game for its score.
    threads: Arc<Mutex<HashSet<ThreadId>>>,
    /// Each thread waits here when it first asks.
    meeting: Arc<Barrier>,
}

fn walk(path: &'static [u32]) -> Walk {
    Walk {
        path,
        threads: Arc::new(Mutex::new(HashSet::from([thread::current().id()]))),
        meeting: Arc::new(Barrier::new(1)),
    }
}

impl GameOfCards for Walk {
    type Move = usize;
    type Error = ();

    fn play(&mut self, steps: usize) -> Result<(), ()> {
        self.path = &self.path[steps..];
        Ok(())
    }

    fn moves_left(&self) -> Vec<usize> {
        (1..self.path.len()).take(2).collect()
    }

    fn score(&self) -> u32 {
        let is_new = self.threads.lock().unwrap().insert(thread::current().id());
        if is_new {
            self.meeting.wait();
        }
        self.path[0]
    }

    fn winning_score(&self) -> u32 {
        100
    }
}

/// `best_score` gives the highest score within so many moves.
#[rstest]
#[case::no_move(&[3, 9], 0, 3)]
#[case::one_move(&[0, 4, 7, 50], 1, 7)]
#[case::two_moves(&[0, 9, 1, 2, 30, 80], 2, 30)]
#[case::stopping_is_best(&[0, 9, 1, 2, 3], 2, 9)]
#[case::the_game_ends(&[5], 3, 5)]
fn the_best_is_found(#[case] path: &'static [u32], #[case] depth: u32, #[case] expected: u32) {
    let call = format!("best_score(a walk along {path:?}, {depth})");
    assert_eq!(best_score(&walk(path), depth), expected, "{call}");
}

/// It finds that in Klondike too.
#[rstest]
#[case::an_ace(1, 1)]
#[case::an_ace_that_is_hidden(3, 2)]
fn klondike_is_searched(#[case] depth: u32, #[case] expected: u32) {
    let game = Solitaire::new(DeckOfCards::new(), Rules::Standard).unwrap();
    let call = format!("best_score(the game from an unshuffled deck, {depth})");
    assert_eq!(best_score(&game, depth), expected, "{call}");
}

/// `rate_moves` gives each move with the best score after it.
#[rstest]
#[case::no_further_move(0, vec![(1, 9), (2, 1)])]
#[case::one_further_move(1, vec![(1, 9), (2, 30)])]
fn each_move_is_rated(#[case] depth: u32, #[case] expected: Vec<(usize, u32)>) {
    let path = &[0, 9, 1, 2, 30, 80];
    let call = format!("rate_moves(a walk along {path:?}, {depth})");
    assert_eq!(rate_moves(&walk(path), depth), expected, "{call}");
}

/// `rate_moves` searches each move on a thread of its own, and starts them all before it
/// waits for any.
#[test]
fn each_move_has_a_thread() {
    let mut game = walk(&[0, 9, 1]);
    game.meeting = Arc::new(Barrier::new(2));
    rate_moves(&game, 0);
    let mut threads = game.threads.lock().unwrap();
    threads.remove(&thread::current().id());
    assert_eq!(threads.len(), 2, "the threads that searched two moves");
}
