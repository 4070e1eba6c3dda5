//! The two games on a full screen.
//!
//! No rule is written here. Each move goes to the code under test, and the screen shows what that
//! code's printout says, so a student's game behaves as they wrote it, mistakes and all.

mod clear_cell;
mod command;
mod klondike;
mod play;
mod saving;
mod screen;
mod session;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, MouseEvent};
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

pub use clear_cell::ClearCell;
use command::Command;
pub use klondike::Klondike;
pub use play::{Options, Played, play};
use session::{Session, Stop};

/// The part of the screen that differs between the games.
pub trait Table {
    /// The name of the game's driver.
    fn name(&self) -> &'static str;

    /// Forgets the last game, and gives the line that starts a new one.
    fn start(&mut self, seed: u64) -> Command;

    /// Takes the state from the game's printout. `None` if it does not have the form that the rules give.
    fn read(&mut self, printout: &str) -> Option<()>;

    fn on_key(&mut self, key: KeyCode, session: &mut Session) -> Result<(), Stop>;

    /// `area` is where the table was drawn.
    fn on_mouse(
        &mut self,
        mouse: MouseEvent,
        area: Rect,
        session: &mut Session,
    ) -> Result<(), Stop>;

    /// The time between two steps, while the game runs on a timer.
    fn step_time(&self) -> Option<Duration> {
        None
    }

    /// What the player should do, if the table cannot be drawn in `area`.
    fn too_small_message(&self, _area: Rect) -> Option<String> {
        None
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer);

    /// The line under the table.
    fn message(&self, session: &Session) -> String;

    /// The game's own keys, and what each does.
    fn keys(&self) -> &'static [(&'static str, &'static str)];

    fn help(&self) -> String;
}

/// A seed that is short enough to note down.
fn random_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

/// Colours by their numbers among the 256. Themes change only the first 16.
const fn colors(ink: u8, ground: u8) -> Style {
    Style::new()
        .fg(Color::Indexed(ink))
        .bg(Color::Indexed(ground))
}
