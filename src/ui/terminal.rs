//! Taking over the terminal for a full screen, and restoring it whatever happens.

use std::io::{self, Stdout};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEventKind, KeyModifiers,
    MouseEvent,
};
use ratatui::crossterm::terminal::{
    self, BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use ratatui::crossterm::{cursor, execute};
use ratatui::layout::Size;
use ratatui::prelude::CrosstermBackend;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};
use ratatui::{Frame, Terminal};

/// A signal does not end a wait for input, so a wait is interrupted this often to look for one.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Whether the terminal is in full-screen mode. It is global, so that the panic hook can restore the terminal.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal in full-screen mode. It is restored when this is dropped, or when any thread panics.
pub struct Screen {
    /// It is never dropped, as ratatui's `drop` panics once the terminal's window has been closed.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<Stdout>>>,
    mouse: Mouse,
    min_size: Size,
    /// The number of the last of the [`ending_signals`] that has come, or 0.
    signal: Arc<AtomicUsize>,
    /// The thread that runs [`read_inputs`].
    reader: Option<JoinHandle<()>>,
    inputs: Receiver<io::Result<Input>>,
    sender: Sender<io::Result<Input>>,
}

pub enum Input {
    /// A key without Ctrl or Alt. A letter is in lower case.
    Key(KeyCode),
    /// A button or the wheel.
    Mouse(MouseEvent),
    /// `q`, Ctrl-C, or a signal to end.
    Quit,
    /// Only a reason to draw again, such as a new size.
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mouse {
    Captured,
    /// Left to the terminal, for selecting text and following links.
    Free,
}

/// The signals that ask a program to end, such as Ctrl-C and a closed terminal.
pub fn ending_signals() -> impl Iterator<Item = i32> {
    let signals = signal_hook::consts::TERM_SIGNALS.iter();
    #[cfg(unix)]
    let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
    signals.copied()
}

impl Screen {
    /// Switches the terminal to a full screen. In a window smaller than `min_size`, only a request to enlarge it is
    /// drawn.
    pub fn take(mouse: Mouse, min_size: Size) -> Result<Screen> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        let take = || -> io::Result<Screen> {
            let received = Arc::new(AtomicUsize::new(0));
            for signal in ending_signals() {
                signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
            }
            let (sender, inputs) = mpsc::channel();
            let mut screen = Screen {
                terminal: ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?),
                mouse,
                min_size,
                signal: received,
                reader: None,
                inputs,
                sender,
            };
            screen.enter()?;
            Ok(screen)
        };
        take().context("cannot use this terminal")
    }

    fn enter(&mut self) -> io::Result<()> {
        IS_TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
        if self.mouse == Mouse::Captured {
            execute!(io::stdout(), EnableMouseCapture)?;
        }
        // crossterm listens for changes of size only from its first poll on. Without this one, a change between the
        // first drawing and the reader's start would be lost.
        event::poll(Duration::ZERO)?;
        let sender = self.sender.clone();
        self.reader = Some(thread::Builder::new().spawn(move || read_inputs(&sender))?);
        Ok(())
    }

    /// Gives the terminal back while `run` lets another program use it.
    pub fn lend<T>(&mut self, run: impl FnOnce() -> T) -> Result<T> {
        check_still_taken()?;
        restore();
        // Wait for the reader thread to end, or it would take the other program's keys. `join` is not used, as the
        // thread never ends if the terminal has been closed.
        while !self.got_signal() && self.reader.as_ref().is_some_and(|it| !it.is_finished()) {
            thread::sleep(Duration::from_millis(5));
        }
        let result = run();
        // Forget a Ctrl-C that came meanwhile, as it was meant for the other program.
        let interrupt = signal_hook::consts::SIGINT as usize;
        let _ = (self.signal).compare_exchange(interrupt, 0, Ordering::SeqCst, Ordering::SeqCst);
        // With both of its buffers blank, ratatui draws every cell again.
        self.terminal.swap_buffers();
        self.enter().context("cannot use this terminal")?;
        Ok(result)
    }

    fn got_signal(&self) -> bool {
        self.signal.load(Ordering::SeqCst) != 0
    }

    /// A function with which another thread can end a wait in [`Screen::input`].
    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let sender = self.sender.clone();
        move || drop(sender.send(Ok(Input::Nothing)))
    }

    /// Draws one frame with `render`, or a message if the terminal is too small.
    pub fn draw(&mut self, render: impl FnOnce(&mut Frame)) -> Result<()> {
        check_still_taken()?;
        let draw = || -> io::Result<()> {
            execute!(io::stdout(), BeginSynchronizedUpdate)?;
            self.terminal.draw(|frame| {
                let (area, least) = (frame.area(), self.min_size);
                if area.width >= least.width && area.height >= least.height {
                    render(frame)
                } else {
                    draw_too_small(frame, least)
                }
                if !super::console::wants_color() {
                    for cell in &mut frame.buffer_mut().content {
                        cell.set_fg(Color::Reset).set_bg(Color::Reset);
                    }
                }
            })?;
            execute!(io::stdout(), EndSynchronizedUpdate)
        };
        draw().context("cannot draw on the terminal")
    }

    /// Waits for input, for no longer than `timeout`.
    pub fn input(&mut self, timeout: Duration) -> Result<Input> {
        let start = Instant::now();
        loop {
            let wait = timeout.saturating_sub(start.elapsed());
            let input = self.inputs.recv_timeout(wait.min(POLL_INTERVAL));
            check_still_taken()?;
            match input {
                _ if self.got_signal() => return Ok(Input::Quit),
                Ok(input) => return input.context("cannot read the terminal"),
                Err(_) if start.elapsed() >= timeout => return Ok(Input::Nothing),
                Err(_) => {}
            }
        }
    }
}

/// The bottom line of a screen: each key, and what it does.
pub fn key_line(keys: &[(&'static str, &'static str)]) -> Line<'static> {
    let spans = keys
        .iter()
        .flat_map(|&(key, job)| ["  ".into(), key.bold().cyan(), format!(" {job}").into()]);
    spans.skip(1).collect()
}

/// Fails if a panic in another thread has restored the terminal, as nothing may be drawn after that.
fn check_still_taken() -> Result<()> {
    anyhow::ensure!(
        IS_TAKEN.load(Ordering::SeqCst),
        "a part of the program has crashed"
    );
    Ok(())
}

/// Sends each input on, until the terminal is restored. It runs in a thread of its own, as crossterm never returns
/// from reading a terminal that was closed.
fn read_inputs(inputs: &Sender<io::Result<Input>>) {
    while IS_TAKEN.load(Ordering::SeqCst) {
        let read = || event::poll(POLL_INTERVAL)?.then(event::read).transpose();
        match read().map(|event| event.and_then(to_input)) {
            Ok(None) => {}
            Ok(Some(input)) => drop(inputs.send(Ok(input))),
            Err(error) => return drop(inputs.send(Err(error))),
        }
    }
}

fn to_input(event: Event) -> Option<Input> {
    let key = match event {
        Event::Key(key) if key.kind == KeyEventKind::Release => return None,
        Event::Key(key) => key,
        Event::Mouse(mouse) if mouse.kind.is_moved() || mouse.kind.is_drag() => return None,
        Event::Mouse(mouse) => return Some(Input::Mouse(mouse)),
        _ => return Some(Input::Nothing),
    };
    let is_held = |modifiers| key.modifiers.intersects(modifiers);
    Some(match key.code {
        KeyCode::Char('c') if is_held(KeyModifiers::CONTROL) => Input::Quit,
        _ if is_held(KeyModifiers::CONTROL | KeyModifiers::ALT) => Input::Nothing,
        KeyCode::Char('q' | 'Q') => Input::Quit,
        KeyCode::Char(letter) => Input::Key(KeyCode::Char(letter.to_ascii_lowercase())),
        code => Input::Key(code),
    })
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        // Each step is tried even if another fails, as it does once the terminal has been closed.
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = execute!(
            io::stdout(),
            EndSynchronizedUpdate,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

fn draw_too_small(frame: &mut Frame, least: Size) {
    let area = frame.area();
    let message = format!(
        "This terminal is too small: {}×{}. Make it at least {}×{}, or press q to quit.",
        area.width, area.height, least.width, least.height
    );
    frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: true }), area);
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};
    use std::io::Read;

    const ON_SCREEN: &str = "PATIENCE_TEST_ON_SCREEN";

    /// The test runs itself once more, in a terminal, to do the panicking.
    #[test]
    fn a_panic_in_any_thread_gives_the_terminal_back() {
        if std::env::var_os(ON_SCREEN).is_some() {
            let screen = Screen::take(Mouse::Captured, Size::ZERO).unwrap();
            thread::spawn(|| panic!("on purpose")).join().unwrap_err();
            // So that only the panic can have given it back.
            return std::mem::forget(screen);
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let settings = pty.master.get_termios().unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args([
            "--nocapture",
            "a_panic_in_any_thread_gives_the_terminal_back",
        ]);
        command.env(ON_SCREEN, "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut output = String::new();
        let mut reader = pty.master.try_clone_reader().unwrap();
        reader.read_to_string(&mut output).unwrap();

        assert!(child.wait().unwrap().success(), "{output}");
        assert_eq!(pty.master.get_termios().unwrap(), settings);
        let (_, after_leaving_the_screen) = output.split_once("\x1b[?1049l").unwrap();
        assert!(after_leaving_the_screen.contains("on purpose"));
    }
}
