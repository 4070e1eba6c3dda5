//! Taking over the terminal for a full screen, and giving it back whatever happens.

use std::io::{self, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::time::Duration;

use anyhow::{Context, Result};
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEventKind, KeyModifiers,
};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::prelude::CrosstermBackend;
use ratatui::widgets::{Paragraph, Wrap};
use ratatui::{Frame, Terminal};

pub const MIN_WIDTH: u16 = 80;
pub const MIN_HEIGHT: u16 = 24;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal is as it was once this is dropped, or once any thread panics.
pub struct Screen {
    terminal: Terminal<CrosstermBackend<Stdout>>,
    told_to_end: Arc<AtomicBool>,
}

pub enum Input {
    /// A key going down, the mouse, or a new size.
    Event(Event),
    /// Ctrl-C, or a signal to end.
    Interrupt,
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mouse {
    Captured,
    /// Left to the terminal, for selecting text and following links.
    Free,
}

impl Screen {
    pub fn take(mouse: Mouse) -> Result<Screen> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                give_back();
                report(panic);
            }));
        });
        let take = || -> io::Result<Screen> {
            let told_to_end = Arc::new(AtomicBool::new(false));
            let signals = signal_hook::consts::TERM_SIGNALS.iter();
            #[cfg(unix)]
            let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
            for &signal in signals {
                signal_hook::flag::register(signal, Arc::clone(&told_to_end))?;
            }
            let screen = Screen {
                terminal: Terminal::new(CrosstermBackend::new(io::stdout()))?,
                told_to_end,
            };
            IS_TAKEN.store(true, Ordering::SeqCst);
            terminal::enable_raw_mode()?;
            execute!(io::stdout(), EnterAlternateScreen)?;
            if mouse == Mouse::Captured {
                execute!(io::stdout(), EnableMouseCapture)?;
            }
            Ok(screen)
        };
        take().context("cannot use this terminal")
    }

    /// Whether there is room to draw. If not, [`Screen::draw`] shows a message instead.
    pub fn is_large_enough(&self) -> bool {
        self.terminal
            .size()
            .is_ok_and(|size| size.width >= MIN_WIDTH && size.height >= MIN_HEIGHT)
    }

    pub fn draw(&mut self, render: impl FnOnce(&mut Frame)) -> Result<()> {
        // After another thread's panic the terminal is the shell's again.
        anyhow::ensure!(
            IS_TAKEN.load(Ordering::SeqCst),
            "a part of the program has crashed"
        );
        let fits = self.is_large_enough();
        let drawn = self.terminal.draw(|frame| {
            if fits {
                render(frame)
            } else {
                ask_for_room(frame)
            }
        });
        drawn.map(drop).context("cannot draw on the terminal")
    }

    /// Waits for input, for no longer than `patience`. Keep that short, as a signal does not end the wait.
    pub fn input(&mut self, patience: Duration) -> Result<Input> {
        if self.told_to_end.load(Ordering::SeqCst) {
            return Ok(Input::Interrupt);
        }
        let read = || event::poll(patience)?.then(event::read).transpose();
        Ok(match read().context("cannot read the terminal")? {
            None => Input::Nothing,
            Some(Event::Key(key)) if key.kind == KeyEventKind::Release => Input::Nothing,
            Some(Event::Key(key))
                if key.code == KeyCode::Char('c')
                    && key.modifiers.contains(KeyModifiers::CONTROL) =>
            {
                Input::Interrupt
            }
            Some(event) => Input::Event(event),
        })
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        // Each step is tried even if another fails, as it does once the terminal has been closed.
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

fn ask_for_room(frame: &mut Frame) {
    let area = frame.area();
    let message = format!(
        "This terminal is too small: {}×{}. Make it at least {MIN_WIDTH}×{MIN_HEIGHT}, or press q to quit.",
        area.width, area.height
    );
    frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: true }), area);
}
