//! Where each pile lies, and how cards look.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Position as Point, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::cards::{Card, Cards, POSITIONS, Position, SUITS};
use crate::games::command::Source;
use crate::games::table::colors;

const CARD_WIDTH: u16 = 9;
const CARD_HEIGHT: u16 = 4;
const COLUMN_WIDTH: u16 = CARD_WIDTH + 2;
/// The height of the upper piles with their labels. At 80×24 this leaves the tallest position the 16 rows that it
/// needs: its label, one row for its hidden cards, 12 for covered cards, and 2 for the top one.
const UPPER_HEIGHT: u16 = 1 + CARD_HEIGHT;
const FIRST_SUIT_COLUMN: u16 = 3;

const FELT: Style = colors(151, 22);
const BACK: Style = colors(153, 25);
const RED: u8 = 160;
const BLACK: u8 = 16;
const PAPER: u8 = 231;
const PICKED_PAPER: u8 = 229;

#[derive(Clone, Copy, PartialEq)]
pub enum Pile {
    Deck,
    /// Any of the four suits' piles. They are not told apart, as a scored card always goes to its own.
    Suits,
    Source(Source),
}

/// The pile at `point`, on a table that was drawn in `area`.
pub fn pile_at(area: Rect, point: Point) -> Option<Pile> {
    let index = (0..POSITIONS as u16).find(|&index| column(area, index).contains(point))?;
    match index {
        _ if point.y >= area.y + UPPER_HEIGHT => Some(Pile::Source(Source::Position(index + 1))),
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
    let deck = draw_label("d deck", false, column(area, 0), buffer);
    match cards.deck {
        0 => draw_empty_pile("", deck, buffer),
        count => draw_back(&format!(" {count} "), deck, buffer),
    }
    let is_picked = picked == Some(Source::Waste);
    let waste = draw_label("w waste", is_picked, column(area, 1), buffer);
    match cards.waste {
        Some(card) => draw_face(card, is_picked, waste, buffer),
        None => draw_empty_pile("", waste, buffer),
    }
    for ((index, (name, _, sign)), top) in (FIRST_SUIT_COLUMN..).zip(SUITS).zip(cards.scored) {
        let pile = draw_label(name, false, column(area, index), buffer);
        match top {
            Some(card) => draw_face(card, false, pile, buffer),
            None => draw_empty_pile(&sign.to_string(), pile, buffer),
        }
    }
    for (number, cards) in (1..).zip(&cards.positions) {
        let is_picked = picked == Some(Source::Position(number));
        let lower = rows(column(area, number - 1), UPPER_HEIGHT, area.height);
        let pile = draw_label(&number.to_string(), is_picked, lower, buffer);
        draw_position(cards, is_picked, pile, buffer);
    }
}

/// Draws each card of a position whole, one row below the card that it covers.
fn draw_position(position: &Position, is_picked: bool, area: Rect, buffer: &mut Buffer) {
    let (hidden, exposed) = (position.hidden as u16, position.exposed.len() as u16);
    if hidden + exposed == 0 {
        return draw_empty_pile("K", area, buffer);
    }
    // Short of room, the hidden cards share one row, which says how many they are.
    let is_fanned = hidden + exposed + CARD_HEIGHT - 1 <= area.height;
    let hidden_rows = if is_fanned { hidden } else { hidden.min(1) };
    for row in 0..hidden_rows {
        let card = rows(area, row, CARD_HEIGHT);
        draw_back("", card, buffer);
        if !is_fanned {
            draw_centered(format!(" {hidden} "), card, buffer);
        }
    }
    for (row, &card) in (hidden_rows..).zip(&position.exposed) {
        draw_face(card, is_picked, rows(area, row, CARD_HEIGHT), buffer);
    }
}

/// At most `height` rows of `area`, from its row `first` on.
fn rows(area: Rect, first: u16, height: u16) -> Rect {
    Rect::new(area.x, area.y + first, area.width, height).intersection(area)
}

fn draw_centered<'a>(text: impl Into<Line<'a>>, area: Rect, buffer: &mut Buffer) {
    text.into().centered().render(area, buffer);
}

/// Writes `text` at the top of `area`, and gives the room below it.
fn draw_label(text: &str, is_picked: bool, area: Rect, buffer: &mut Buffer) -> Rect {
    if is_picked {
        let style = Style::new().fg(Color::Indexed(PICKED_PAPER)).bold();
        draw_centered(Line::styled(format!("[{text}]"), style), area, buffer);
    } else {
        draw_centered(text, area, buffer);
    }
    rows(area, 1, area.height)
}

/// Draws the edge of a card at the top of `area`, and gives the room inside it.
fn draw_outline(block: Block, edge: BorderType, area: Rect, buffer: &mut Buffer) -> Rect {
    let (block, area) = (block.border_type(edge), rows(area, 0, CARD_HEIGHT));
    (&block).render(area, buffer);
    block.inner(area)
}

fn draw_face(card: Card, is_picked: bool, area: Rect, buffer: &mut Buffer) {
    let (paper, edge) = match is_picked {
        true => (PICKED_PAPER, BorderType::Double),
        false => (PAPER, BorderType::Rounded),
    };
    let ink = colors(if card.is_red() { RED } else { BLACK }, paper);
    let name = Line::styled(format!(" {card} "), ink.bold());
    let block = Block::bordered().style(colors(245, paper)).title(name);
    Clear.render(rows(area, 0, CARD_HEIGHT), buffer);
    let inside = draw_outline(block, edge, area, buffer);
    draw_centered(Line::styled(card.sign.to_string(), ink), inside, buffer);
    let corner = Line::styled(format!("{card} "), ink).right_aligned();
    corner.render(rows(inside, 1, 1), buffer);
}

fn draw_back(text: &str, area: Rect, buffer: &mut Buffer) {
    let block = Block::bordered().style(BACK);
    let inside = draw_outline(block, BorderType::Rounded, area, buffer);
    for row in inside.rows() {
        "░".repeat(row.width.into()).render(row, buffer);
    }
    draw_centered(text, inside, buffer);
}

fn draw_empty_pile(text: &str, area: Rect, buffer: &mut Buffer) {
    let edge = BorderType::LightDoubleDashed;
    let inside = draw_outline(Block::bordered(), edge, area, buffer);
    draw_centered(text, inside, buffer);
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
