//! Running `patience` in a pseudo-terminal, and reading its screen as a person would.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Instant;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::fixture::{GIVE_UP_AFTER, PROGRAM, TempCourse, cache};

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const ENTER: &str = "\r";
pub const CTRL_C: &str = "\x03";

/// What watch mode shows once it has a verdict.
pub const WAITING: &str = "waiting for a save";
/// It shows 3H, 5D, AH, 8D, 9C, 4S and 7D, and JH on the waste.
pub const KLONDIKE: [&str; 4] = ["play", "klondike", "--seed", "7"];
/// So slow that only the key `d` brings a row. The first is `YRBYGGYBR`.
pub const CLEAR_CELL: [&str; 6] = ["play", "clear-cell", "--seed", "7", "--speed", "0.01"];

const FRAME_START: &[u8] = b"\x1b[?2026h";
const FRAME_END: &[u8] = b"\x1b[?2026l";

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    settings_at_start: String,
    /// All that the program has written.
    pub written: Vec<u8>,
}

impl Terminal {
    /// Runs `patience` in `course`, at 80×24.
    pub fn open(course: &TempCourse, arguments: &[&str]) -> Terminal {
        Terminal::open_with(course, arguments, &[])
    }

    pub fn open_with(
        course: &TempCourse,
        arguments: &[&str],
        variables: &[(&str, &str)],
    ) -> Terminal {
        Terminal::open_sized(course, arguments, variables, (80, 24))
    }

    pub fn open_sized(
        course: &TempCourse,
        arguments: &[&str],
        variables: &[(&str, &str)],
        (cols, rows): (u16, u16),
    ) -> Terminal {
        let mut command = CommandBuilder::new(PROGRAM);
        command.args(arguments);
        command.cwd(&course.root);
        command.env("PATIENCE_CACHE", cache());
        command.env("TERM", "xterm-256color");
        // No test may open the editor of whoever runs it.
        let editors =
            "VISUAL EDITOR TERM_PROGRAM TERMINAL_EMULATOR ZED_TERM VSCODE_GIT_ASKPASS_MAIN";
        for name in editors.split(' ').chain(["NO_COLOR"]) {
            command.env_remove(name);
        }
        variables
            .iter()
            .for_each(|(name, value)| command.env(name, value));

        let size = PtySize {
            rows,
            cols,
            ..PtySize::default()
        };
        let pty = native_pty_system().openpty(size).unwrap();
        let (sender, output) = mpsc::channel();
        let mut reader = pty.master.try_clone_reader().unwrap();
        let terminal = Terminal {
            settings_at_start: settings(pty.master.as_ref()),
            child: pty.slave.spawn_command(command).unwrap(),
            keyboard: pty.master.take_writer().unwrap(),
            master: pty.master,
            output,
            parser: vt100::Parser::new(nonzero(size.rows), nonzero(size.cols), 0),
            written: Vec::new(),
        };
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        terminal
    }

    pub fn press(&mut self, keys: &str) -> &mut Terminal {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Clicks on the first character of `text`.
    pub fn click(&mut self, text: &str) -> &mut Terminal {
        self.drag(text, text)
    }

    pub fn drag(&mut self, from: &str, to: &str) -> &mut Terminal {
        self.press(&format!(
            "\x1b[<0;{}M\x1b[<0;{}m",
            self.place_of(from),
            self.place_of(to)
        ))
    }

    pub fn right_click(&mut self, text: &str) -> &mut Terminal {
        self.press(&format!("\x1b[<2;{0}M\x1b[<2;{0}m", self.place_of(text)))
    }

    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Terminal {
        self.parser.set_size(nonzero(rows), nonzero(cols));
        self.master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        self
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Terminal {
        let id = self.child.process_id().unwrap();
        kill_process(Pid::from_raw(id as i32).unwrap(), signal).unwrap();
        self
    }

    /// The first whole frame that shows all of `texts`.
    #[track_caller]
    pub fn wait_for(&mut self, texts: &[&str]) -> String {
        let deadline = Instant::now() + GIVE_UP_AFTER;
        loop {
            let screen = self.text();
            if self.is_between_frames() && texts.iter().all(|text| screen.contains(text)) {
                return screen;
            }
            assert!(
                self.read_on(deadline),
                "it ended without {texts:?}:\n{screen}"
            );
        }
    }

    /// Waits for the program to end, and checks that the terminal is as it was. Gives what is left on it.
    #[track_caller]
    pub fn expect_end(&mut self, status: u32) -> String {
        let deadline = Instant::now() + GIVE_UP_AFTER;
        while self.read_on(deadline) {}
        let (ended, text) = (self.child.wait().unwrap(), self.text());
        assert_eq!(
            (ended.exit_code(), ended.signal()),
            (status, None),
            "{text}"
        );
        assert!(self.has_its_settings(), "the settings have changed");
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        text
    }

    pub fn has_its_settings(&self) -> bool {
        settings(self.master.as_ref()) == self.settings_at_start
    }

    pub fn shows_color(&self) -> bool {
        let cells = (0..24)
            .flat_map(|row| (0..80).filter_map(move |col| self.parser.screen().cell(row, col)));
        cells
            .flat_map(|cell| [cell.fgcolor(), cell.bgcolor()])
            .any(|color| color != vt100::Color::Default)
    }

    fn text(&self) -> String {
        let screen = self.parser.screen();
        let rows = screen.rows(0, screen.size().1.get());
        let text: String = rows.map(|row| format!("{}\n", row.trim_end())).collect();
        text.trim_end().to_string()
    }

    /// The column and the row, as a mouse report has them.
    fn place_of(&self, text: &str) -> String {
        let screen = self.text();
        let place = (1..).zip(screen.lines()).find_map(|(row, line)| {
            Some(format!(
                "{};{row}",
                line[..line.find(text)?].chars().count() + 1
            ))
        });
        place.unwrap_or_else(|| panic!("`{text}` is not in:\n{screen}"))
    }

    fn is_between_frames(&self) -> bool {
        let mut marks = self.written.windows(FRAME_START.len()).rev();
        marks.find(|&mark| mark == FRAME_START || mark == FRAME_END) != Some(FRAME_START)
    }

    /// Whether there was more output.
    #[track_caller]
    fn read_on(&mut self, deadline: Instant) -> bool {
        match self
            .output
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            Ok(bytes) => {
                self.parser.process(&bytes);
                self.written.extend(bytes);
                true
            }
            Err(RecvTimeoutError::Disconnected) => false,
            Err(RecvTimeoutError::Timeout) => panic!("the screen stays at:\n{}", self.text()),
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal(Signal::KILL);
            let _ = self.child.wait();
        }
    }
}

fn settings(master: &dyn MasterPty) -> String {
    format!("{:?}", master.get_termios().unwrap())
}

fn nonzero(number: u16) -> NonZeroU16 {
    NonZeroU16::new(number).unwrap()
}
