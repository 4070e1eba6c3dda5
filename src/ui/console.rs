//! Printing to a terminal or a pipe.

use std::io::{self, ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::ui::{Lines, Tone};

/// Whether `stream` is a terminal that can move its cursor.
fn is_capable(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub fn can_show_full_screen() -> bool {
    is_capable(&io::stdin()) && is_capable(&io::stdout())
}

/// Whether escape codes are welcome on `stream`.
pub fn takes_color(stream: &impl IsTerminal) -> bool {
    is_capable(stream) && wants_color()
}

pub(super) fn wants_color() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// The columns and rows of standard output, if that is a terminal. Either may be reported as 0.
fn terminal_size() -> Option<(u16, u16)> {
    is_capable(&io::stdout())
        .then(ratatui::crossterm::terminal::size)?
        .ok()
}

/// The columns to wrap running text at: no more than reads well, or than the terminal has.
pub fn text_width() -> usize {
    const READABLE: usize = 100;
    match terminal_size() {
        Some((columns @ 1.., _)) => READABLE.min(columns.into()),
        _ => READABLE,
    }
}

/// Prints the command's result on standard output.
pub fn show(lines: &Lines) -> Result<()> {
    print(&render(lines, takes_color(&io::stdout())))
}

/// Prints `part` again if it has scrolled off the screen. `shown` must be the last thing that was printed, and `part`
/// a part of it.
pub fn keep_in_view(part: &Lines, shown: &Lines) -> Result<()> {
    let Some((columns @ 1.., height @ 1..)) = terminal_size() else {
        return Ok(());
    };
    let since = shown.0.iter().skip_while(|it| Some(*it) != part.0.first());
    let rows = since.map(|line| line.text.width().div_ceil(columns.into()).max(1));
    // The prompt takes a row too.
    match rows.sum::<usize>() < height.into() {
        true => Ok(()),
        false => show(part),
    }
}

/// Prints `text` as it is. A closed pipe, as with `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Prints on standard error.
pub fn remark(lines: &Lines) {
    let text = render(lines, takes_color(&io::stderr()));
    // If standard error is closed, there is nowhere left to say so.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Turns on `--verbose`.
pub fn log_commands() {
    let mut logger = env_logger::Builder::new();
    logger.filter_module(env!("CARGO_CRATE_NAME"), log::LevelFilter::Info);
    logger.format(|out, record| writeln!(out, "{}", record.args()));
    // It fails only if the program that called `patience::run` has a logger of its own.
    let _ = logger.try_init();
}

pub fn warn(message: &str) {
    remark(&Lines::new(Tone::Advice, format!("warning: {message}")));
}

pub fn error(error: &anyhow::Error) {
    remark(&Lines::new(Tone::Plain, format!("error: {error:#}")));
}

fn render(lines: &Lines, color: bool) -> String {
    // An old Windows console shows escape codes as text until it is told otherwise.
    #[cfg(windows)]
    let color = color && ratatui::crossterm::ansi_support::supports_ansi();
    if !color {
        return lines.to_string();
    }
    let styled = lines.0.iter().map(|line| {
        let style = style(line.tone);
        format!("{style}{}{style:#}\n", line.text)
    });
    styled.collect()
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Heading => Style::new().bold(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
        Tone::Advice => AnsiColor::Yellow.on_default(),
        Tone::Faint => Style::new().dimmed(),
    }
}
