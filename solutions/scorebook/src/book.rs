//! The games so far, and their form in the file.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

const HIGHEST_SCORE: u32 = 52;

/// One player's score in one game.
#[derive(Clone)]
pub struct Game {
    player: String,
    score: u32,
}

impl Game {
    /// `None` unless `score` is a number that Klondike can give.
    pub fn new(player: &str, score: &str) -> Option<Game> {
        let score = score.parse().ok().filter(|&score| score <= HIGHEST_SCORE)?;
        let player = player.to_string();
        Some(Game { player, score })
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.player, self.score)
    }
}

/// The games, the oldest first. It prints as the file's text, and is parsed from that.
#[derive(Default)]
pub struct Book {
    games: Vec<Game>,
}

impl Book {
    pub fn add(&mut self, game: Game) {
        self.games.push(game);
    }

    /// Removes the latest game.
    pub fn undo(&mut self) -> Option<Game> {
        self.games.pop()
    }

    /// The best game of each player, the highest first.
    pub fn best_games(&self) -> Vec<&Game> {
        let mut games: Vec<&Game> = self.games.iter().collect();
        games.sort_by(|one, other| {
            let by_score = other.score.cmp(&one.score);
            by_score.then(one.player.cmp(&other.player))
        });
        let mut listed = HashSet::new();
        games.retain(|game| listed.insert(&game.player));
        games
    }
}

impl fmt::Display for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.games.iter().try_for_each(|game| writeln!(f, "{game}"))
    }
}

impl FromStr for Book {
    type Err = String;

    fn from_str(text: &str) -> Result<Book, String> {
        let mut book = Book::default();
        for (index, line) in text.lines().enumerate() {
            let parts = line.split_once(' ');
            let game = parts.and_then(|(player, score)| Game::new(player, score));
            book.add(game.ok_or(format!("Line {} is no game", index + 1))?);
        }
        Ok(book)
    }
}
