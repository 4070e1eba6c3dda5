//! Colours that look the same in every terminal theme.

use ratatui::style::{Color, Style};

/// Colours by their numbers among the 256. Themes change only the first 16.
pub const fn colors(ink: u8, ground: u8) -> Style {
    Style::new()
        .fg(Color::Indexed(ink))
        .bg(Color::Indexed(ground))
}
