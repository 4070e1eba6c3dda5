//! Where each pile lies, and how cards look.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Position as Point, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::cards::{Card, Cards, POSITIONS, Position, SUITS};
use crate::games::command::Source;

const CARD_WIDTH: u16 = 9;
const CARD_HEIGHT: u16 = 4;
const COLUMN_WIDTH: u16 = CARD_WIDTH + 2;
/// The upper piles under their labels. At 80×24 this leaves the tallest position the 16 rows that it
/// needs: its label, one row for its hidden cards, 12 for covered cards, and 2 for the top one.
const UPPER_HEIGHT: u16 = 1 + CARD_HEIGHT;
const FIRST_SUIT_COLUMN: u16 = 3;

// Themes change the first 16 colours, but not these.
const FELT: Style = colors(151, 22);
const BACK: Style = colors(153, 25);
const RED: u8 = 160;
const BLACK: u8 = 16;
const PAPER: u8 = 231;
const PICKED_PAPER: u8 = 229;

const fn colors(ink: u8, ground: u8) -> Style {
    Style::new()
        .fg(Color::Indexed(ink))
        .bg(Color::Indexed(ground))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pile {
    Deck,
    /// Any of the four: a card finds its own.
    Suits,
    Source(Source),
}

/// The pile at `point`, on a table that was drawn in `area`.
pub fn pile_at(area: Rect, point: Point) -> Option<Pile> {
    let index = (0..POSITIONS as u16).find(|&index| column(area, index).contains(point))?;
    match index {
        _ if point.y >= area.y + UPPER_HEIGHT => {
            Some(Pile::Source(Source::Position(i64::from(index) + 1)))
        }
        0 => Some(Pile::Deck),
        1 => Some(Pile::Source(Source::Waste)),
        FIRST_SUIT_COLUMN.. => Some(Pile::Suits),
        _ => None,
    }
}

fn column(area: Rect, index: u16) -> Rect {
    let width = COLUMN_WIDTH * (POSITIONS as u16 - 1) + CARD_WIDTH;
    let x = area.centered_horizontally(Constraint::Length(width)).x + index * COLUMN_WIDTH;
    Rect::new(x, area.y, CARD_WIDTH, area.height)
}

pub fn draw(cards: &Cards, picked: Option<Source>, area: Rect, buffer: &mut Buffer) {
    buffer.set_style(area, FELT);
    let deck = label("d deck", false, column(area, 0), buffer);
    match cards.deck {
        0 => vacancy("", deck, buffer),
        count => back(&format!(" {count} "), rows(deck, 0, CARD_HEIGHT), buffer),
    }
    let is_picked = picked == Some(Source::Waste);
    let waste = label("w waste", is_picked, column(area, 1), buffer);
    match cards.waste {
        Some(card) => face(card, is_picked, rows(waste, 0, CARD_HEIGHT), buffer),
        None => vacancy("", waste, buffer),
    }
    for ((index, (name, _, sign)), top) in (FIRST_SUIT_COLUMN..).zip(SUITS).zip(cards.scored) {
        let pile = label(name, false, column(area, index), buffer);
        match top {
            Some(card) => face(card, false, rows(pile, 0, CARD_HEIGHT), buffer),
            None => vacancy(&sign.to_string(), pile, buffer),
        }
    }
    for (index, cards) in (0..).zip(&cards.positions) {
        let number = i64::from(index) + 1;
        let is_picked = picked == Some(Source::Position(number));
        let lower = rows(column(area, index), UPPER_HEIGHT, area.height);
        position(
            cards,
            is_picked,
            label(&number.to_string(), is_picked, lower, buffer),
            buffer,
        );
    }
}

/// Each card is drawn whole, a row below the one that it covers.
fn position(position: &Position, is_picked: bool, area: Rect, buffer: &mut Buffer) {
    let (hidden, exposed) = (position.hidden as u16, position.exposed.len() as u16);
    if hidden + exposed == 0 {
        return vacancy("K", area, buffer);
    }
    // Short of room, the hidden cards share one row, which says how many they are.
    let is_fanned = hidden + exposed + CARD_HEIGHT - 1 <= area.height;
    let hidden_rows = if is_fanned { hidden } else { hidden.min(1) };
    for row in 0..hidden_rows {
        let card = rows(area, row, CARD_HEIGHT);
        back("", card, buffer);
        if !is_fanned {
            Line::from(format!(" {hidden} "))
                .centered()
                .render(card, buffer);
        }
    }
    for (row, &card) in (hidden_rows..).zip(&position.exposed) {
        face(card, is_picked, rows(area, row, CARD_HEIGHT), buffer);
    }
}

/// At most `height` rows of `area`, from its row `first` on.
fn rows(area: Rect, first: u16, height: u16) -> Rect {
    Rect::new(area.x, area.y + first, area.width, height).intersection(area)
}

/// Writes `text` at the top of `area`, and gives the room below it.
fn label(text: &str, is_picked: bool, area: Rect, buffer: &mut Buffer) -> Rect {
    let line = match is_picked {
        true => Line::styled(
            format!("[{text}]"),
            Style::new().fg(Color::Indexed(PICKED_PAPER)).bold(),
        ),
        false => Line::from(text),
    };
    line.centered().render(area, buffer);
    rows(area, 1, area.height)
}

fn face(card: Card, is_picked: bool, area: Rect, buffer: &mut Buffer) {
    let (paper, edge) = match is_picked {
        true => (PICKED_PAPER, BorderType::Double),
        false => (PAPER, BorderType::Rounded),
    };
    let ink = colors(if card.is_red() { RED } else { BLACK }, paper);
    let name = Line::styled(format!(" {card} "), ink.bold());
    let outline = Block::bordered()
        .border_type(edge)
        .style(colors(245, paper))
        .title(name);
    let inside = outline.inner(area);
    Clear.render(area, buffer);
    outline.render(area, buffer);
    Line::styled(card.sign.to_string(), ink)
        .centered()
        .render(rows(inside, 0, 1), buffer);
    Line::styled(format!("{card} "), ink)
        .right_aligned()
        .render(rows(inside, 1, 1), buffer);
}

fn back(text: &str, area: Rect, buffer: &mut Buffer) {
    let outline = Block::bordered()
        .border_type(BorderType::Rounded)
        .style(BACK);
    let inside = outline.inner(area);
    outline.render(area, buffer);
    for row in inside.rows() {
        "░".repeat(row.width.into()).render(row, buffer);
    }
    Line::from(text).centered().render(inside, buffer);
}

fn vacancy(text: &str, area: Rect, buffer: &mut Buffer) {
    let area = rows(area, 0, CARD_HEIGHT);
    let outline = Block::bordered().border_type(BorderType::LightDoubleDashed);
    Line::from(text)
        .centered()
        .render(outline.inner(area), buffer);
    outline.render(area, buffer);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tallest_position_shows_every_card_on_the_smallest_screen() {
        let run = "KS QH JS 10H 9S 8H 7S 6H 5S 4H 3S 2H AS";
        let printout = format!(
            "Deck: 0  Waste: Empty\nClubs: Empty  Diamonds: Empty  Hearts: Empty  Spades: Empty\n\
             1: Empty\n2: Empty\n3: Empty\n4: Empty\n5: Empty\n6: Empty\n7: ## ## ## ## ## ## {run}\n"
        );
        let area = Rect::new(0, 1, 80, 21);
        let mut buffer = Buffer::empty(area);
        draw(&Cards::read(&printout).unwrap(), None, area, &mut buffer);

        let seventh = rows(column(area, 6), UPPER_HEIGHT + 1, area.height);
        let text = |row: Rect| {
            row.positions()
                .map(|at| buffer[at].symbol())
                .collect::<String>()
        };
        let shown: String = seventh.rows().map(text).collect();
        let shown = shown.replace(['╭', '─', '╮', '╰', '╯'], " ");
        let expected = format!("6 {}", run.replace('S', "♠").replace('H', "♥"));
        assert_eq!(
            shown.split_whitespace().collect::<Vec<_>>().join(" "),
            expected
        );
    }
}
