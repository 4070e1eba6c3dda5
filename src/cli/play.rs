//! `patience play`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::course_option::CourseOption;
use super::exit::Exit;
use super::setup;
use crate::games::{self, ClearCell, Klondike, Played, Table};
use crate::runner::replay::Code;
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
    /// Whose game to play [default: yours, or the reference if you have not started on it]
    #[arg(long, global = true, value_enum)]
    code: Option<Code>,
    /// The same number gives the same game [default: a random one]
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// When you quit, write the last game to this file as a replay script
    #[arg(long, global = true, value_name = "FILE")]
    save: Option<PathBuf>,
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

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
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
    let options = games::Options {
        code: arguments.code,
        seed: arguments.seed,
        save: arguments.save.as_deref(),
        course_option: course_option.course.as_deref(),
    };
    let tools = setup::tools(course)?;
    match games::play(table.as_mut(), &tools, &options)? {
        Played::Quit(lines) => console::show(&lines).map(|()| Exit::Success),
        Played::CodeFailed(lines) => {
            console::remark(&lines);
            Ok(Exit::Failure)
        }
    }
}
