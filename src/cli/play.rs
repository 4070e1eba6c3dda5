//! `patience play`

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::code::Code;
use super::{CourseOption, Exit};
use crate::course::{Course, CourseFiles, EXERCISES, Game, SOLUTIONS};
use crate::games::{self, ClearCell, Klondike, SCRIPT_HEADING, Session, Stop, Table};
use crate::runner::compare::{self, Command, Driver, MAX_SIDE};
use crate::runner::execute::Failure;
use crate::ui::{Lines, Tone, console};
use crate::{files, text};

const SHOWN_LINES_OF_A_PRINTOUT: usize = 30;

/// Play a game, on your own code or on the reference
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patience play klondike --waste-to-position
  patience play clear-cell --rows 16 --speed 0.5
  patience play klondike --seed 7 --code solutions --save game.script")]
pub struct Arguments {
    #[command(subcommand)]
    game: Choice,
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
enum Choice {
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
        #[arg(long, default_value_t = 12, value_name = "N", value_parser = side())]
        rows: u16,
        /// The board's width
        #[arg(long, default_value_t = 9, value_name = "N", value_parser = side())]
        cols: u16,
        /// New rows a second, from 0.01 to 20
        #[arg(long = "speed", default_value = "1", value_name = "ROWS", value_parser = step_time)]
        step_time: Duration,
    },
}

fn side() -> clap::builder::RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=MAX_SIDE as i64)
}

fn step_time(speed: &str) -> Result<Duration, &'static str> {
    let speed = speed
        .parse()
        .ok()
        .filter(|speed: &f64| (0.01..=20.0).contains(speed));
    let speed = speed.ok_or("give a number from 0.01 to 20, such as 0.5")?;
    Ok(Duration::from_secs_f64(1.0 / speed))
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let course = course_option.course()?;
    ensure!(
        console::is_capable(&io::stdin()) && console::is_capable(&io::stdout()),
        "`play` needs a terminal that can show a full screen. To run a game from a script, use `patience replay`."
    );
    arguments
        .save
        .as_deref()
        .map_or(Ok(()), check_replaceable)?;
    let (game, mut table): (Game, Box<dyn Table>) = match arguments.game {
        Choice::Klondike { waste_to_position } => {
            (Game::Klondike, Box::new(Klondike::new(waste_to_position)))
        }
        Choice::ClearCell {
            rows,
            cols,
            step_time,
        } => (
            Game::ClearCell,
            Box::new(ClearCell::new(rows, cols, step_time)),
        ),
    };
    let (code, credit) = match arguments.code {
        Some(Code::Solutions) => (Code::Solutions, "on the reference"),
        None if only_the_reference_plays(&course, game)? => {
            (Code::Solutions, "on the reference: yours is not started")
        }
        _ => (Code::Exercises, "on your code"),
    };
    let file = compare::exercise_of(&course, game)?.file.clone();
    let Some(drivers) = code.build(course, &[game])? else {
        return Ok(Exit::Failure);
    };
    let seed = arguments.seed.unwrap_or_else(games::random_seed);
    let mut session = Session::new(Driver::start(&drivers.program, game)?, seed);
    let played = games::run(table.as_mut(), &mut session, credit);

    let keeper = Keeper {
        course_option,
        code,
        stem: format!("{}-{}", table.name(), session.seed),
        script: session.script(),
    };
    let save = arguments.save.as_deref();
    let title = table.title();
    let mut lines = match played {
        Err(Stop::Failed(command, failure)) => {
            tell_of_failure(title, &command, &failure, code, &file)
        }
        Err(Stop::Unreadable(printout)) => tell_of_printout(title, &printout),
        Err(Stop::Error(error)) => {
            if save.is_some() {
                console::remark(&keeper.keep(save));
            }
            return Err(error);
        }
        Ok(()) => {
            let mut lines = Lines::default();
            lines.add(
                Tone::Plain,
                format!("{title}, seed {}: score {}", session.seed, session.score),
            );
            if save.is_some() {
                lines.add(Tone::Plain, "To replay the game:");
                lines.append(keeper.keep(save));
            }
            console::show(&lines)?;
            return Ok(Exit::Success);
        }
    };
    lines.append(keeper.keep(save));
    console::remark(&lines);
    Ok(Exit::Failure)
}

fn tell_of_failure(
    title: &str,
    command: &Command,
    failure: &Failure,
    code: Code,
    file: &str,
) -> Lines {
    let mut lines = Lines::default();
    lines.add(Tone::Heading, format!("{title} failed at `{command}`."));
    lines.append(code.explain(failure));
    if failure.place.is_none() {
        let folder = if code == Code::Solutions {
            SOLUTIONS
        } else {
            EXERCISES
        };
        lines.add(
            Tone::Heading,
            format!(
                "Start from {} in {folder}/src/{file}",
                methods_behind(command)
            ),
        );
    }
    lines.gap();
    // A script cannot ask for the moves.
    let lead = match command {
        Command::ListMoves => "It was asked for its `moves_left`. To replay the game up to there:",
        _ => "To make it happen again:",
    };
    lines.add(Tone::Plain, lead);
    lines
}

/// Where to start looking after a hang, which has no line as a panic has.
fn methods_behind(command: &Command) -> &'static str {
    match command {
        Command::Klondike { .. } | Command::EmptyBoard { .. } | Command::Board { .. } => "`new`",
        Command::Draw | Command::Score(_) | Command::Move(..) => "`play`",
        Command::ListMoves => "`moves_left`",
        Command::Click(..) => "`process_cell`",
        Command::Set(..) => "`set_board_cell`",
        Command::Step => "`next_animation_step`",
        Command::Show => "`fmt`, `score` and the test for the game's end",
    }
}

fn tell_of_printout(title: &str, printout: &str) -> Lines {
    let mut lines = Lines::default();
    lines.add(
        Tone::Heading,
        format!("{title} cannot be drawn, as its printout is not as the rules have it:"),
    );
    lines.add_indented(
        Tone::Plain,
        "  ",
        text::excerpt(printout, SHOWN_LINES_OF_A_PRINTOUT),
    );
    lines.gap();
    lines.add(
        Tone::Plain,
        "`patience check` helps to find the mistake. To see this printout again:",
    );
    lines
}

fn only_the_reference_plays(course: &Course, game: Game) -> Result<bool> {
    let exercise = compare::exercise_of(course, game)?;
    let course_files = CourseFiles::load(course.clone())?;
    Ok(course_files.reference.is_some()
        && course_files.is_untouched(&course_files.read_work()?, exercise))
}

fn check_replaceable(file: &Path) -> Result<()> {
    ensure!(
        !file.exists() || files::is_empty_or_starts_with(file, SCRIPT_HEADING.as_bytes()),
        "{} is there already, and is no saved game. Give --save another name.",
        file.display()
    );
    Ok(())
}

/// Keeps a game's script, whatever goes wrong.
struct Keeper<'a> {
    course_option: &'a CourseOption,
    code: Code,
    stem: String,
    script: String,
}

impl Keeper<'_> {
    /// Writes the script to `file`, or else under a fresh name, and gives the command that replays it.
    fn keep(&self, file: Option<&Path>) -> Lines {
        let written = file.and_then(|file| {
            let written =
                check_replaceable(file).and_then(|()| files::write_atomically(file, &self.script));
            written
                .inspect_err(|error| console::warn(&format!("{error:#}")))
                .ok()?;
            Some(file.display().to_string())
        });
        let mut lines = Lines::default();
        match written.map_or_else(|| games::save_beside_others(&self.stem, &self.script), Ok) {
            Ok(file) => lines.add_indented(Tone::Advice, "  ", self.replay_command(&file)),
            Err(error) => {
                console::warn(&format!("{error:#}"));
                lines.add(
                    Tone::Plain,
                    format!(
                        "Put these lines in a file, and run `{}`.",
                        self.replay_command("FILE")
                    ),
                );
                lines.add_indented(Tone::Advice, "  ", &self.script);
            }
        }
        lines
    }

    fn replay_command(&self, file: &str) -> String {
        let mut command = format!("patience replay {}", shell_word(file));
        if self.code == Code::Solutions {
            command += " --code solutions";
        }
        if let Some(course) = &self.course_option.course {
            command += &format!(" --course {}", shell_word(&course.display().to_string()));
        }
        command
    }
}

/// A path as it must be typed.
fn shell_word(path: &str) -> String {
    if path
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./".contains(c))
    {
        path.to_string()
    } else if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}
