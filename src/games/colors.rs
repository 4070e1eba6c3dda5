//! Colours that look the same in every terminal theme.

use ratatui::style::{Color, Style};

/// A style with these colours for the text and its background, by their numbers in the terminal's palette of 256. Use
/// numbers from 16 up, as themes change the first 16.
pub const fn colors(ink: u8, ground: u8) -> Style {
    Style::new()
        .fg(Color::Indexed(ink))
        .bg(Color::Indexed(ground))
}
