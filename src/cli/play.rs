//! `patience play`

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::setup::{self, CourseOption};
use crate::games::{self, ClearCell, Klondike, Table};
use crate::ui::console;

/// The most rows and columns that a script's `clear-cell` line accepts.
const MAX_SIDE: i64 = 100;

/// Play a game, on your own code or on the reference
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patience play klondike --waste-to-position
  patience play clear-cell --rows 16 --speed 0.5
  patience play klondike --seed 7 --code solutions --save game.script")]
pub struct Arguments {
    #[command(subcommand)]
    game: Game,
    #[command(flatten)]
    options: games::Options,
}

#[derive(clap::Subcommand)]
enum Game {
    /// Solitaire with seven positions, played for its score
    #[command(after_help = "Example:\n  patience play klondike --seed 7 --waste-to-position")]
    Klondike {
        /// The house rule: the waste card may go on a position, so that more deals can be won
        #[arg(long)]
        waste_to_position: bool,
    },
    /// Clear coloured cells before they reach the last row
    #[command(
        alias = "clear_cell",
        after_help = "Example:\n  patience play clear-cell --rows 16 --cols 6 --speed 0.5"
    )]
    ClearCell {
        /// The board's height
        #[arg(long, default_value_t = 12, value_name = "N", value_parser = side_parser())]
        rows: u16,
        /// The board's width
        #[arg(long, default_value_t = 9, value_name = "N", value_parser = side_parser())]
        cols: u16,
        /// New rows a second, from 0.01 to 20
        #[arg(long = "speed", default_value = "1", value_name = "ROWS", value_parser = parse_speed)]
        step_time: Duration,
    },
}

fn side_parser() -> clap::builder::RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=MAX_SIDE)
}

/// Turns a speed in rows a second into the time between two rows.
fn parse_speed(speed: &str) -> Result<Duration, &'static str> {
    match speed.parse() {
        Ok(speed @ 0.01..=20.0) => Ok(Duration::from_secs_f64(1.0 / speed)),
        _ => Err("give a number from 0.01 to 20, such as 0.5"),
    }
}

pub fn run(course_option: &CourseOption, mut arguments: Arguments) -> Result<ExitCode> {
    let course = course_option.course()?;
    ensure!(
        console::can_show_full_screen(),
        "`play` needs a terminal that can show a full screen. To run a game from a script, use `patience replay`."
    );
    let mut table: Box<dyn Table> = match arguments.game {
        Game::Klondike { waste_to_position } => Box::new(Klondike::new(waste_to_position)),
        Game::ClearCell {
            rows,
            cols,
            step_time,
        } => Box::new(ClearCell::new(rows, cols, step_time)),
    };
    arguments.options.course_option = course_option.course.clone();
    games::play(table.as_mut(), &setup::tools(course)?, &arguments.options)
}
