//! Simpler versions of a Clear Cell script on which a student's code goes wrong.

use super::answer::{answer, start};

/// Boards of up to this many cells are few enough to try them all.
const TINY: usize = 4;

#[derive(Clone)]
struct Script {
    rows: Vec<String>,
    seed: u64,
    moves: Vec<String>,
}

/// The candidates, in the order in which to try them. Each has one `show`, at its end.
pub fn simplify(lines: &[String]) -> impl Iterator<Item = Vec<String>> {
    let words: Vec<&str> = lines[0].split(' ').collect();
    let script = Script {
        rows: words[2].split('/').map(String::from).collect(),
        seed: words.get(4).map_or(0, |seed| seed.parse().unwrap()),
        moves: lines[1..]
            .iter()
            .filter(|line| *line != "show")
            .cloned()
            .collect(),
    };
    let (height, width) = (script.rows.len(), script.rows[0].len());

    let mut simpler = Vec::from_iter(script.last_move_alone());
    simpler.push(script.clone());
    if height > 1 {
        simpler.extend((0..height).rev().map(|row| script.without_row(row)));
    }
    if width > 1 {
        simpler.extend((0..width).rev().map(|col| script.without_col(col)));
    }
    simpler.push(Script {
        seed: 0,
        ..script.clone()
    });
    for row in 0..height {
        for col in 0..width {
            let mut blanked = script.clone();
            blanked.rows[row].replace_range(col..=col, ".");
            simpler.push(blanked);
        }
    }
    let tiny = (1..=TINY).filter(move |_| height * width > TINY);
    let all = simpler.into_iter().chain(tiny.flat_map(tiny_games));
    all.map(|script| script.lines())
}

impl Script {
    fn lines(&self) -> Vec<String> {
        let mut start = format!("clear-cell board {}", self.rows.join("/"));
        if self.seed != 0 {
            start += &format!(" seed {}", self.seed);
        }
        [&[start], &self.moves[..], &["show".into()]].concat()
    }

    /// The last move, on the board that the moves before it lead to.
    fn last_move_alone(&self) -> Option<Script> {
        let (last, earlier) = self.moves.split_last()?;
        let mut game = start(&self.lines()[0]);
        for line in earlier {
            answer(&mut game, line);
        }
        Some(Script {
            rows: game.to_string().lines().skip(1).map(String::from).collect(),
            seed: self.seed,
            moves: vec![last.clone()],
        })
    }

    fn without_row(&self, row: usize) -> Script {
        let mut smaller = self.with_moves_shifted(1, row);
        smaller.rows.remove(row);
        smaller
    }

    fn without_col(&self, col: usize) -> Script {
        let mut smaller = self.with_moves_shifted(2, col);
        for row in &mut smaller.rows {
            row.remove(col);
        }
        smaller
    }

    /// Lowers each move's row (word 1) or column (word 2) by one if it is beyond `removed`.
    fn with_moves_shifted(&self, word: usize, removed: usize) -> Script {
        let mut shifted = self.clone();
        for line in &mut shifted.moves {
            let mut words: Vec<String> = line.split(' ').map(String::from).collect();
            if let Some(Ok(index)) = words.get(word).map(|index| index.parse::<usize>())
                && index > removed
            {
                words[word] = (index - 1).to_string();
                *line = words.join(" ");
            }
        }
        shifted
    }
}

/// One click on each cell of each two-coloured board that has this many cells.
fn tiny_games(cells: usize) -> Vec<Script> {
    let mut games = Vec::new();
    for width in (1..=cells).filter(|&width| cells.is_multiple_of(width)) {
        // The digits of `number`, in base 3, are the cells.
        for number in 0..3_usize.pow(cells as u32) {
            let letter = |cell: usize| ['.', 'R', 'G'][number / 3_usize.pow(cell as u32) % 3];
            let letters: Vec<char> = (0..cells).map(letter).collect();
            games.extend((0..cells).map(|cell| Script {
                rows: letters.chunks(width).map(String::from_iter).collect(),
                seed: 0,
                moves: vec![format!("click {} {}", cell / width, cell % width)],
            }));
        }
    }
    games
}
