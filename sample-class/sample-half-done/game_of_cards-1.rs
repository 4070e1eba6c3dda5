//! A sample of unfinished work: `play_all` is not written yet.

use super::RefusedMove;

pub trait GameOfCards {
    type Move: Copy;
    type Error;

    fn play(&mut self, next: Self::Move) -> Result<(), Self::Error>;

    fn moves_left(&self) -> Vec<Self::Move>;

    fn score(&self) -> u32;

    fn winning_score(&self) -> u32;

    fn is_over(&self) -> bool {
        self.moves_left().pop().is_none()
    }

    fn is_won(&self) -> bool {
        self.winning_score().saturating_sub(self.score()) == 0
    }

    fn play_all(&mut self, moves: &[Self::Move]) -> Result<(), RefusedMove<Self::Error>> {
        todo!("play the {} moves in order", moves.len())
    }
}
