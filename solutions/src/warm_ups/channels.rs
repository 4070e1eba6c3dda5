//! Warm-up `channels`: a referee on a thread of its own, who is sent moves.
//!
//! It uses your own `Solitaire`. The lesson: `patience lesson channels`.

// stub: use std::sync::mpsc::{Receiver, Sender};
use std::sync::mpsc::{self, Receiver, Sender};
// stub: use std::thread::JoinHandle;
use std::thread::{self, JoinHandle};

// stub: use crate::klondike::{Move, MoveError, Solitaire};
use crate::klondike::{GameOfCards, Move, MoveError, Solitaire};

/// Given: the ways to talk to a referee.
pub struct Referee {
    /// Moves go in here.
    pub moves: Sender<Move>,
    /// For each move, the score after it comes out here, or why it was refused.
    pub answers: Receiver<Result<u32, MoveError>>,
    /// The thread, which ends with the game when no more moves can come.
    pub thread: JoinHandle<Solitaire>,
}

/// Starts a thread that owns `game`, and plays each move that it is sent.
///
/// It goes on after a refused move, and also if nobody listens to its answers any more.
pub fn start_referee(game: Solitaire) -> Referee {
    // stub: let _ = game;
    // stub: todo!("make two channels, and start a thread")
    let (moves, incoming) = mpsc::channel();
    let (outgoing, answers) = mpsc::channel();
    let thread = thread::spawn(move || {
        let mut game = game;
        for next in incoming {
            let answer = game.play(next).map(|()| game.score());
            let _ = outgoing.send(answer);
        }
        game
    });
    Referee {
        moves,
        answers,
        thread,
    }
}
