//! Clear Cell: the board, and what the keys and the mouse do.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Constraint, Margin, Position, Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};

use super::command::Command;
use super::session::{Result, Session};
use super::table::{Table, colors};

/// Room for a letter between the cursor's brackets.
const NARROWEST_CELL: u16 = 3;
const TALLEST_CELL: u16 = 3;
const BORDER: u16 = 2;
const EMPTY: char = '.';

const HELP: &str = "\
New rows come in at the top and push the others down. The game is over when
a colour reaches the last row.

Clear a cell, and those of its eight neighbours that have its colour go too.
Each is a point. When a whole row is empty, the rows below it move up.

Arrows           move the cursor
Space or Enter   clear the cell under it, as a click does
d                drop the next row now
p                pause, and go on

r  this game again   n  a new game   s  save as a script   q  quit

For another size or pace, start with --rows, --cols and --speed.
";

pub struct ClearCell {
    size: Size,
    step_time: Duration,
    /// Each cell's letter, row by row.
    rows: Vec<Vec<char>>,
    cursor: Position,
    is_paused: bool,
    refusal: Option<String>,
}

impl ClearCell {
    pub fn new(rows: u16, cols: u16, step_time: Duration) -> ClearCell {
        ClearCell {
            size: Size::new(cols, rows),
            step_time,
            rows: Vec::new(),
            cursor: Position::new(cols / 2, 0),
            is_paused: false,
            refusal: None,
        }
    }

    fn play(&mut self, command: Command, session: &mut Session) -> Result<()> {
        if !self.is_paused && !session.is_over {
            self.refusal = session.play(command)?;
        }
        Ok(())
    }

    fn click(&mut self, session: &mut Session) -> Result<()> {
        self.play(Command::Click(self.cursor.y, self.cursor.x), session)
    }

    /// Where the board goes in `area`, without its border, and the size of one cell. The cells are as large as there
    /// is room for.
    fn fit(&self, area: Rect) -> (Rect, Size) {
        let room = area.inner(Margin::new(1, 1));
        let widest = room.width / self.size.width;
        let height = (room.height / self.size.height)
            .min(widest / 2)
            .min(TALLEST_CELL);
        // The width is kept odd, so that the letter can stand in the middle.
        let width = (2 * height + 3).min(widest.saturating_sub(1) | 1);
        let board = room.centered(
            Constraint::Length(width * self.size.width),
            Constraint::Length(height * self.size.height),
        );
        (board, Size::new(width, height))
    }

    fn draw_cell(&self, cell: Position, letter: char, area: Rect, buffer: &mut Buffer) {
        let (mark, style) = match letter {
            'R' => (letter, colors(231, 160)),
            'G' => (letter, colors(16, 41)),
            'B' => (letter, colors(231, 27)),
            'Y' => (letter, colors(16, 220)),
            // The row that must stay empty.
            _ if cell.y + 1 == self.size.height => ('×', colors(174, 52)),
            _ => ('·', colors(244, 234)),
        };
        buffer.set_style(area, style);
        let text = match cell == self.cursor {
            true => format!("[{mark}]").bold().reversed(),
            false => mark.to_string().into(),
        };
        Line::from(text)
            .centered()
            .render(area.centered_vertically(Constraint::Length(1)), buffer);
    }
}

impl Table for ClearCell {
    fn name(&self) -> &'static str {
        "clear-cell"
    }

    fn start(&mut self, seed: u64) -> Command {
        let (rows, cols) = (self.size.height, self.size.width);
        *self = ClearCell::new(rows, cols, self.step_time);
        Command::ClearCell { rows, cols, seed }
    }

    fn read(&mut self, printout: &str) -> Option<()> {
        // The first line gives the size, which is known.
        let lines = printout.lines().skip(1).flat_map(str::split_whitespace);
        let rows: Vec<Vec<char>> = lines.map(|line| line.chars().collect()).collect();
        let is_cell = |&letter: &char| letter == EMPTY || "RGBY".contains(letter);
        let is_row =
            |row: &Vec<char>| row.len() == usize::from(self.size.width) && row.iter().all(is_cell);
        let is_board = rows.len() == usize::from(self.size.height) && rows.iter().all(is_row);
        is_board.then(|| self.rows = rows)
    }

    fn on_key(&mut self, key: KeyCode, session: &mut Session) -> Result<()> {
        let Position { x, y } = self.cursor;
        match key {
            KeyCode::Left => self.cursor.x = x.saturating_sub(1),
            KeyCode::Right => self.cursor.x = (x + 1).min(self.size.width - 1),
            KeyCode::Up => self.cursor.y = y.saturating_sub(1),
            KeyCode::Down => self.cursor.y = (y + 1).min(self.size.height - 1),
            KeyCode::Char(' ') | KeyCode::Enter => self.click(session)?,
            KeyCode::Char('d') => self.play(Command::Step, session)?,
            KeyCode::Char('p') => self.is_paused = !self.is_paused,
            _ => {}
        }
        Ok(())
    }

    fn on_mouse(&mut self, mouse: MouseEvent, area: Rect, session: &mut Session) -> Result<()> {
        let (board, cell) = self.fit(area);
        let point = Position::new(mouse.column, mouse.row);
        if mouse.kind != MouseEventKind::Down(MouseButton::Left) || !board.contains(point) {
            return Ok(());
        }
        self.cursor = Position::new(
            (point.x - board.x) / cell.width,
            (point.y - board.y) / cell.height,
        );
        self.click(session)
    }

    fn step_time(&self) -> Option<Duration> {
        (!self.is_paused).then_some(self.step_time)
    }

    fn too_small_message(&self, area: Rect) -> Option<String> {
        let most_rows = area.height.saturating_sub(BORDER);
        let most_cols = area.width.saturating_sub(BORDER) / NARROWEST_CELL;
        let (rows, cols) = (self.size.height, self.size.width);
        (rows > most_rows || cols > most_cols).then(|| {
            format!(
                "A board of {rows}×{cols} is too large for this terminal, which has room for \
                 --rows {most_rows} --cols {most_cols}. Make the window larger, or press q and start with a smaller board."
            )
        })
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer) {
        let (board, Size { width, height }) = self.fit(area);
        Block::bordered()
            .border_type(BorderType::Rounded)
            .render(board.outer(Margin::new(1, 1)), buffer);
        for (y, row) in (0..).zip(&self.rows) {
            for (x, &letter) in (0..).zip(row) {
                let cell = Rect::new(board.x + x * width, board.y + y * height, width, height);
                self.draw_cell(Position::new(x, y), letter, cell, buffer);
            }
        }
    }

    fn message(&self, session: &Session) -> String {
        if session.is_over {
            let score = session.score;
            format!("Game over, with a score of {score}. Press n for a new game.")
        } else if self.is_paused {
            String::from("Paused. Press p to go on.")
        } else {
            let goal = "Clear cells, by key or click, before a colour reaches the last row.";
            self.refusal.as_deref().unwrap_or(goal).to_string()
        }
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("←↑↓→ Space", "clear"), ("d", "drop"), ("p", "pause")]
    }

    fn help(&self) -> String {
        HELP.to_string()
    }
}
