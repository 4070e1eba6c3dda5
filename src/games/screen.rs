//! What both games share: the frame around the table, the timer, help, restarting and saving.

use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};

use super::command::Command;
use super::saving::save_under_new_name;
use super::session::{Result, Session, Stop, random_seed};
use super::table::Table;
use crate::course::drivers;
use crate::text;
use crate::ui::terminal::{self, Input, Mouse, Screen};

const KEYS: [(&str, &str); 5] = [
    ("r", "restart"),
    ("n", "new"),
    ("s", "save"),
    ("?", "help"),
    ("q", "quit"),
];

struct GameScreen<'a> {
    table: &'a mut dyn Table,
    session: &'a mut Session,
    whose_code: &'a str,
    /// Where the table is, unless the help, or a request for a larger window, is shown instead.
    table_area: Option<Rect>,
    shows_help: bool,
    /// Replaces the table's message until the next key.
    notice: Option<String>,
    /// When the timer last started or made a step. `None` while it stands still.
    last_step: Option<Instant>,
}

/// Plays until the player quits. `whose_code` goes in the title, as in "on your code". The terminal is restored
/// however the game ends.
pub fn run(table: &mut dyn Table, session: &mut Session, whose_code: &str) -> Result<()> {
    let mut game = GameScreen {
        table,
        session,
        whose_code,
        table_area: None,
        shows_help: false,
        notice: None,
        last_step: None,
    };
    game.start()?;
    game.read_table()?;
    let mut screen = Screen::take(Mouse::Captured, (80, 24).into())?;
    loop {
        game.table_area = None;
        screen.draw(|frame| game.draw(frame))?;
        let wait = game.time_to_step();
        if wait.is_zero() {
            game.last_step = Some(Instant::now());
            game.session.play(Command::Step)?;
        }
        // Input is read even right after a step, so that keys still work if the steps take all the time.
        match screen.input(wait)? {
            Input::Quit => return Ok(()),
            input => game.react(input)?,
        }
        game.read_table()?;
    }
}

impl GameScreen<'_> {
    fn start(&mut self) -> Result<()> {
        self.last_step = None;
        self.session.begin(self.table.start(self.session.seed))
    }

    fn read_table(&mut self) -> Result<()> {
        let printout = &self.session.printout;
        self.table
            .read(printout)
            .ok_or_else(|| Stop::Unreadable(printout.clone()))
    }

    /// How long to wait for the next step, or `Duration::MAX` while the timer stands still. It does so while the game
    /// is paused or over, or the table cannot be seen.
    fn time_to_step(&mut self) -> Duration {
        match self.table.step_time() {
            Some(time) if self.table_area.is_some() && !self.session.is_over => {
                time.saturating_sub(self.last_step.get_or_insert_with(Instant::now).elapsed())
            }
            _ => {
                self.last_step = None;
                Duration::MAX
            }
        }
    }

    fn react(&mut self, input: Input) -> Result<()> {
        let is_click = matches!(input, Input::Mouse(mouse) if mouse.kind.is_down());
        if is_click || matches!(input, Input::Key(_)) {
            self.notice = None;
            if std::mem::take(&mut self.shows_help) {
                return Ok(());
            }
        }
        let Some(area) = self.table_area else {
            return Ok(());
        };
        match input {
            Input::Key(KeyCode::Char('?') | KeyCode::F(1)) => self.shows_help = true,
            Input::Key(KeyCode::Char('s')) => self.save(),
            Input::Key(KeyCode::Char('r')) => self.start()?,
            Input::Key(KeyCode::Char('n')) => {
                self.session.seed = random_seed();
                self.start()?;
            }
            Input::Key(key) => self.table.on_key(key, self.session)?,
            Input::Mouse(mouse) => self.table.on_mouse(mouse, area, self.session)?,
            Input::Quit | Input::Nothing => {}
        }
        Ok(())
    }

    fn save(&mut self) {
        let stem = format!("{}-{}", self.table.name(), self.session.seed);
        self.notice = Some(match save_under_new_name(&stem, &self.session.script()) {
            Ok(file) => format!("Saved as {file}, for `patience replay`."),
            Err(error) => format!("Not saved: {error:#}"),
        });
    }

    fn draw(&mut self, frame: &mut Frame) {
        let rows = [
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(1),
            Constraint::Length(1),
        ];
        let [title, area, message, keys] = Layout::vertical(rows).areas(frame.area());
        let [title, message, keys] = [title, message, keys].map(|row| row.inner(Margin::new(1, 0)));
        let about = format!("  seed {}, {}", self.session.seed, self.whose_code);
        let name = drivers::title(self.table.name());
        frame.render_widget(Line::from(vec![name.bold(), about.dim()]), title);
        let score = format!("Score {}", self.session.score);
        frame.render_widget(Line::from(score.bold()).right_aligned(), title);

        let said = if self.shows_help {
            let border = Block::bordered().border_type(BorderType::Rounded);
            let border = border.title(" Help ").padding(Padding::horizontal(1));
            frame.render_widget(Paragraph::new(self.table.help()).block(border), area);
            String::from("Press any key to go on.")
        } else if let Some(advice) = self.table.too_small_message(area) {
            let advice = Paragraph::new(advice).wrap(Wrap { trim: true });
            frame.render_widget(advice, area.inner(Margin::new(1, 1)));
            String::new()
        } else {
            self.table.draw(area, frame.buffer_mut());
            self.table_area = Some(area);
            (self.notice.clone()).unwrap_or_else(|| self.table.message(self.session))
        };
        frame.render_widget(text::printable(&said).bold(), message);
        let all_keys = [self.table.keys(), &KEYS].concat();
        frame.render_widget(terminal::key_line(&all_keys), keys);
    }
}
