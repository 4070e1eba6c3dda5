//! What each game must provide to be shown and played, and the colours that it is drawn in.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, MouseEvent};
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use super::command::Command;
use super::session::{Result, Session};

/// The part of the screen that differs between the games.
pub trait Table {
    /// The name of the game's driver.
    fn name(&self) -> &'static str;

    /// Forgets the last game, and gives the line that starts a new one.
    fn start(&mut self, seed: u64) -> Command;

    /// Takes the state from the game's printout. `None` if it does not have the form that the rules give.
    fn read(&mut self, printout: &str) -> Option<()>;

    fn on_key(&mut self, key: KeyCode, session: &mut Session) -> Result<()>;

    /// `area` is where the table was drawn.
    fn on_mouse(&mut self, mouse: MouseEvent, area: Rect, session: &mut Session) -> Result<()>;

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

/// A style with these colours for the text and its background, by their numbers in the terminal's palette of 256. Use
/// numbers from 16 up, as themes change the first 16.
pub const fn colors(ink: u8, ground: u8) -> Style {
    Style::new()
        .fg(Color::Indexed(ink))
        .bg(Color::Indexed(ground))
}
