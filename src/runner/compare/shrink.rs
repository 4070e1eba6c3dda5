//! Making a game that goes wrong as small as it can be.

use anyhow::Result;

use super::comparison::Duel;
use super::{Command, Reply};

/// Boards of up to this many cells are few enough to try them all.
const TINY: usize = 4;

/// A smaller script on which the two still differ. `game` must show a difference at its last command.
pub(super) fn shrink(game: &[Command], duel: &mut Duel) -> Result<Vec<Command>> {
    // The start line and the moves. A `show` after them is implied.
    let mut best: Vec<Command> = game
        .iter()
        .filter(|command| **command != Command::Show)
        .cloned()
        .collect();
    if !duel.differs(&shown(&best))? {
        return Ok(game.to_vec());
    }
    if let Some(jump) = from_last_board(&best, duel)? {
        keep_first(&mut best, [jump], duel)?;
    }
    drop_moves(&mut best, duel)?;
    while let smaller = simpler_starts(&best)
        && keep_first(&mut best, smaller, duel)?
    {}
    if let [Command::Board { rows, .. }, ..] = &best[..]
        && rows.concat().len() > TINY
    {
        keep_first(&mut best, tiny_games(), duel)?;
    }
    Ok(shown(&best))
}

fn shown(game: &[Command]) -> Vec<Command> {
    [game, &[Command::Show]].concat()
}

/// Replaces `best` with the first candidate that still differs, if one does.
fn keep_first(
    best: &mut Vec<Command>,
    candidates: impl IntoIterator<Item = Vec<Command>>,
    duel: &mut Duel,
) -> Result<bool> {
    for candidate in candidates {
        if duel.differs(&shown(&candidate))? {
            *best = candidate;
            return Ok(true);
        }
    }
    Ok(false)
}

/// Removes runs of moves, long ones first, until no single move can go.
fn drop_moves(best: &mut Vec<Command>, duel: &mut Duel) -> Result<()> {
    let mut run = best.len() / 2;
    while run > 0 {
        let before = best.len();
        let mut start = 1;
        while start + run <= best.len() {
            let without = [&best[..start], &best[start + run..]].concat();
            if !keep_first(best, [without], duel)? {
                start += run;
            }
        }
        if run > 1 || best.len() == before {
            run /= 2;
        }
    }
    Ok(())
}

/// The last move alone, on the Clear Cell board that the moves before it lead to.
fn from_last_board(game: &[Command], duel: &mut Duel) -> Result<Option<Vec<Command>>> {
    let [Command::Board { seed, .. }, _, .., last] = game else {
        return Ok(None);
    };
    let before = shown(&game[..game.len() - 1]);
    let Some(Reply::Printed(printout)) = duel.reference.play_all(&before)?.pop() else {
        return Ok(None);
    };
    let rows = printout
        .lines()
        .skip(1)
        .take_while(|line| !line.starts_with("Game Over"));
    let board = Command::Board {
        rows: rows.map(String::from).collect(),
        seed: *seed,
    };
    Ok(Some(vec![board, last.clone()]))
}

/// The game without its house rule, or without one row, column or cell of its board.
fn simpler_starts(game: &[Command]) -> Vec<Vec<Command>> {
    let (rows, seed, moves) = match game {
        [
            Command::Klondike {
                deal,
                house_rule: true,
            },
            moves @ ..,
        ] => {
            let start = Command::Klondike {
                deal: deal.clone(),
                house_rule: false,
            };
            return vec![[&[start], moves].concat()];
        }
        [Command::Board { rows, seed }, moves @ ..] => (rows, *seed, moves),
        _ => return Vec::new(),
    };
    let (height, width) = (rows.len(), rows[0].len());
    let mut simpler = Vec::new();
    let mut offer = |rows, seed, gone_row: Option<usize>, gone_col: Option<usize>| {
        let shift = |index: i64, gone: Option<usize>| {
            index - i64::from(gone.is_some_and(|gone| index > gone as i64))
        };
        let moves = moves.iter().map(|command| match *command {
            Command::Click(row, col) => Command::Click(shift(row, gone_row), shift(col, gone_col)),
            Command::Set(row, col, letter) => {
                Command::Set(shift(row, gone_row), shift(col, gone_col), letter)
            }
            ref other => other.clone(),
        });
        simpler.push(
            [Command::Board { rows, seed }]
                .into_iter()
                .chain(moves)
                .collect(),
        );
    };
    for row in (0..height).rev().filter(|_| height > 1) {
        offer(
            [&rows[..row], &rows[row + 1..]].concat(),
            seed,
            Some(row),
            None,
        );
    }
    for col in (0..width).rev().filter(|_| width > 1) {
        let cut = rows
            .iter()
            .map(|row| [&row[..col], &row[col + 1..]].concat());
        offer(cut.collect(), seed, None, Some(col));
    }
    if seed != 0 {
        offer(rows.clone(), 0, None, None);
    }
    for (row, letters) in rows.iter().enumerate() {
        for (col, _) in letters.match_indices(|letter| letter != '.') {
            let mut blanked = rows.clone();
            blanked[row].replace_range(col..=col, ".");
            offer(blanked, seed, None, None);
        }
    }
    simpler
}

/// One click on each cell of each tiny board of two colours, smallest boards first.
fn tiny_games() -> impl Iterator<Item = Vec<Command>> {
    let shapes = (1..=TINY).flat_map(|cells| {
        (1..=cells)
            .filter(move |width| cells % width == 0)
            .map(move |width| (cells, width))
    });
    shapes.flat_map(|(cells, width)| {
        (0..3_usize.pow(cells as u32)).flat_map(move |number| {
            let letter = |cell: usize| ['.', 'R', 'G'][number / 3_usize.pow(cell as u32) % 3];
            let letters: Vec<char> = (0..cells).map(letter).collect();
            let rows: Vec<String> = letters.chunks(width).map(String::from_iter).collect();
            (0..cells).map(move |cell| {
                let click = Command::Click((cell / width) as i64, (cell % width) as i64);
                vec![
                    Command::Board {
                        rows: rows.clone(),
                        seed: 0,
                    },
                    click,
                ]
            })
        })
    })
}
