//! What both games share: the frame around the table, the timer, help, restarting and saving.

use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode};
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};

use super::command::Command;
use super::saving::save_beside_others;
use super::{Session, Stop, Table, random_seed};
use crate::text;
use crate::ui::terminal::{self, Input, Mouse, Screen};

const KEYS: [(&str, &str); 5] = [
    ("r", "restart"),
    ("n", "new"),
    ("s", "save"),
    ("?", "help"),
    ("q", "quit"),
];

struct Player<'a> {
    table: &'a mut dyn Table,
    session: &'a mut Session,
    /// Whose code is playing.
    credit: &'a str,
    /// Where the table is, unless the help, or a request for a larger window, is shown instead.
    table_area: Option<Rect>,
    shows_help: bool,
    /// Replaces the table's message until the next key.
    notice: Option<String>,
    last_step: Instant,
}

/// Plays until the player quits. The terminal is restored however it ends.
pub fn run(table: &mut dyn Table, session: &mut Session, credit: &str) -> Result<(), Stop> {
    let mut player = Player {
        table,
        session,
        credit,
        table_area: None,
        shows_help: false,
        notice: None,
        last_step: Instant::now(),
    };
    player.start()?;
    player.read_table()?;
    let mut screen = Screen::take(Mouse::Captured)?;
    loop {
        player.table_area = None;
        screen.draw(|frame| player.draw(frame))?;
        loop {
            let wait = player.time_to_step();
            if wait == Duration::ZERO {
                player.last_step = Instant::now();
                player.session.play(Command::Step)?;
            }
            // Also after a step, so that steps which take all the time cannot shut the keys out.
            match screen.input(wait)? {
                Input::Interrupt => return Ok(()),
                Input::Event(event) if terminal::plain_key(&event) == Some(KeyCode::Char('q')) => {
                    return Ok(());
                }
                Input::Event(event) => player.react(&event)?,
                Input::Nothing if wait != Duration::ZERO => continue,
                Input::Nothing => {}
            }
            break player.read_table()?;
        }
    }
}

impl Player<'_> {
    fn start(&mut self) -> Result<(), Stop> {
        self.last_step = Instant::now();
        self.session.begin(self.table.start(self.session.seed))
    }

    fn read_table(&mut self) -> Result<(), Stop> {
        let printout = &self.session.printout;
        self.table
            .read(printout)
            .ok_or_else(|| Stop::Unreadable(printout.clone()))
    }

    /// The timer stands still while the table cannot be seen.
    fn time_to_step(&mut self) -> Duration {
        match self.table.step_time() {
            Some(time) if self.table_area.is_some() && !self.session.is_over => {
                time.saturating_sub(self.last_step.elapsed())
            }
            _ => {
                self.last_step = Instant::now();
                Duration::MAX
            }
        }
    }

    fn react(&mut self, event: &Event) -> Result<(), Stop> {
        let key = terminal::plain_key(event);
        let mouse = event.as_mouse_event();
        if key.is_some() || mouse.is_some_and(|mouse| mouse.kind.is_down()) {
            self.notice = None;
            if std::mem::take(&mut self.shows_help) {
                return Ok(());
            }
        }
        let Some(area) = self.table_area else {
            return Ok(());
        };
        match (key, mouse) {
            (Some(KeyCode::Char('?') | KeyCode::F(1)), _) => self.shows_help = true,
            (Some(KeyCode::Char('s')), _) => self.save(),
            (Some(KeyCode::Char('r')), _) => self.start()?,
            (Some(KeyCode::Char('n')), _) => {
                self.session.seed = random_seed();
                self.start()?;
            }
            (Some(key), _) => self.table.press(key, self.session)?,
            (None, Some(mouse)) => self.table.point(mouse, area, self.session)?,
            (None, None) => {}
        }
        Ok(())
    }

    fn save(&mut self) {
        let stem = format!("{}-{}", self.table.name(), self.session.seed);
        self.notice = Some(match save_beside_others(&stem, &self.session.script()) {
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
        let about = format!("  seed {}, {}", self.session.seed, self.credit);
        frame.render_widget(
            Line::from(vec![self.table.title().bold(), about.dim()]),
            title,
        );
        let score = format!("Score {}", self.session.score);
        frame.render_widget(Line::from(score.bold()).right_aligned(), title);

        let said = if self.shows_help {
            let border = Block::bordered().border_type(BorderType::Rounded);
            let border = border.title(" Help ").padding(Padding::horizontal(1));
            frame.render_widget(Paragraph::new(self.table.help()).block(border), area);
            String::from("Press any key to go on.")
        } else if let Some(advice) = self.table.lack_of_room(area) {
            let advice = Paragraph::new(advice).wrap(Wrap { trim: true });
            frame.render_widget(advice, area.inner(Margin::new(1, 1)));
            String::new()
        } else {
            self.table.draw(area, frame.buffer_mut());
            self.table_area = Some(area);
            self.notice
                .clone()
                .unwrap_or_else(|| self.table.message(self.session))
        };
        frame.render_widget(text::printable(&said).bold(), message);
        frame.render_widget(
            terminal::key_line(&[self.table.keys(), &KEYS].concat()),
            keys,
        );
    }
}
