//! Random games for the comparison with the reference. The same seed gives the same games.

use anyhow::{Result, bail};

use super::{Command, Deal, Driver, Reply, Source};
use crate::course::{Comparison, Game};

const KLONDIKE_GAMES: usize = 12;
const MAX_KLONDIKE_MOVES: usize = 120;
const CLEAR_CELL_GAMES: usize = 60;

struct Dice(blake3::OutputReader);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        let mut bytes = [0; 8];
        self.0.fill(&mut bytes);
        (u64::from_le_bytes(bytes) % bound as u64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// An index below `bound`, and now and then one just outside.
    fn index(&mut self, bound: usize) -> i64 {
        match self.below(30) {
            0 => -1,
            1 => bound as i64,
            _ => self.below(bound) as i64,
        }
    }
}

/// Games in which every move that can change something is followed by a `show`.
pub fn games(comparison: Comparison, reference: &mut Driver) -> Result<Vec<Vec<Command>>> {
    let mut dice = Dice(
        blake3::Hasher::new()
            .update(&comparison.seed.to_le_bytes())
            .finalize_xof(),
    );
    match comparison.game {
        Game::Klondike => (0..KLONDIKE_GAMES)
            .map(|game| klondike(&mut dice, game % 3 != 0, reference))
            .collect(),
        Game::ClearCell => Ok((0..CLEAR_CELL_GAMES)
            .map(|_| clear_cell(&mut dice))
            .collect()),
    }
}

/// Mostly legal moves, so that the game gets somewhere, with blind tries between them.
fn klondike(dice: &mut Dice, house_rule: bool, reference: &mut Driver) -> Result<Vec<Command>> {
    let deal = Deal::Seed(dice.below(1_000_000) as u64);
    let mut game = vec![Command::Klondike { deal, house_rule }, Command::Show];
    let mut played = 0;
    for _ in 0..MAX_KLONDIKE_MOVES {
        let asked = [&game[played..], &[Command::ListMoves]].concat();
        played = game.len();
        let Some(Reply::Printed(listed)) = reference.play_all(&asked)?.pop() else {
            bail!(
                "the reference fails on this script:\n{}",
                Command::script(&game)
            );
        };
        // Sorted, as the reference may list them in any order.
        let mut listed: Vec<&str> = listed.lines().collect();
        listed.sort_unstable();
        if listed.len() > 1 && !dice.one_in(6) {
            listed.retain(|line| *line != "draw");
        }
        if listed.is_empty() {
            game.extend([Command::Draw, Command::Show]);
            break;
        }
        if dice.one_in(2) {
            let from = if dice.one_in(5) {
                Source::Waste
            } else {
                Source::Position(dice.index(7) + 1)
            };
            game.push(if dice.one_in(3) {
                Command::Score(from)
            } else {
                Command::Move(from, dice.index(7) + 1)
            });
        }
        game.extend([listed[dice.below(listed.len())].parse()?, Command::Show]);
    }
    Ok(game)
}

/// Few colours and narrow boards are common, as they make rows collapse.
fn clear_cell(dice: &mut Dice) -> Vec<Command> {
    let (height, width) = if dice.one_in(10) {
        (12, 9)
    } else {
        (dice.below(7) + 1, dice.below(5) + 1)
    };
    let letters = &['R', 'G', '.', 'B', 'Y'][..dice.below(4) + 2];
    let row = |dice: &mut Dice| -> String {
        let letters = if dice.one_in(4) { &['.'] } else { letters };
        (0..width)
            .map(|_| letters[dice.below(letters.len())])
            .collect()
    };
    let rows = (0..height).map(|_| row(dice)).collect();
    let mut game = vec![
        Command::Board {
            rows,
            seed: dice.below(100) as u64,
        },
        Command::Show,
    ];
    for _ in 0..8 {
        let (row, col) = (dice.index(height), dice.index(width));
        game.push(match dice.below(8) {
            0 | 1 => Command::Step,
            2 => Command::Set(row, col, letters[dice.below(letters.len())]),
            _ => Command::Click(row, col),
        });
        game.push(Command::Show);
    }
    game
}
