//! `patience replay`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::code::Code;
use super::{CourseOption, Exit};
use crate::course::{Course, Game};
use crate::runner::compare::{Driver, Reply, Script, ScriptLine};
use crate::runner::compile::Program;
use crate::ui::diff;
use crate::ui::{Lines, Tone, console};
use crate::{files, text};

const MAX_OUTPUT_BYTES: u64 = 64 << 20;

/// Run a script of moves, and print what the game prints
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patience replay game.script
  patience replay game.script --code solutions --expect game.expected

A script has one command on each line:
  klondike seed 7          clear-cell board RRG/..Y
  draw                     click 0 1
  move 3 5                 set 1 0 B
  score waste              step
  show                     show")]
pub struct Arguments {
    /// The script, or - for standard input
    script: PathBuf,
    /// Whose game to run
    #[arg(long, value_enum, default_value = "exercises")]
    code: Code,
    /// Compare the output with this file, and show how they differ
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let course = course_option.course()?;
    let (name, source) = read_script(&arguments.script)?;
    let Script { lines, fault } = Script::read(&name, &source);
    let replay = Replay {
        name,
        code: arguments.code,
        course,
    };
    let Some(expect) = &arguments.expect else {
        let ending = replay.play(&lines, |printed| console::print(&text::printable(printed)));
        return fault.map_or(ending, Err);
    };
    if let Some(fault) = fault {
        return Err(fault);
    }
    let expected = files::read_text_up_to(expect, MAX_OUTPUT_BYTES)?;
    let mut actual = String::new();
    let ending = replay.play(&lines, |printed| {
        actual.push_str(printed);
        let limit = MAX_OUTPUT_BYTES >> 20;
        anyhow::ensure!(
            actual.len() as u64 <= MAX_OUTPUT_BYTES,
            "the output is over the limit of {limit} MiB. Split the script."
        );
        Ok(())
    })?;
    // Editors add and remove blank lines at the end of a file.
    let [expected, actual] =
        [expected, actual].map(|output| format!("{}\n", output.trim_end_matches('\n')));
    if ending == Exit::Success && expected != actual {
        console::show(&diff::unified_diff(
            &expect.display().to_string(),
            &expected,
            "the output",
            &actual,
        ))?;
        return Ok(Exit::Failure);
    }
    if ending == Exit::Success {
        let mut lines = Lines::default();
        lines.add(
            Tone::Good,
            format!("✓ The output is that of {}.", expect.display()),
        );
        console::remark(&lines);
    }
    Ok(ending)
}

fn read_script(path: &Path) -> Result<(String, String)> {
    if path == Path::new("-") {
        let name = String::from("standard input");
        let source = files::read_stream(std::io::stdin(), &name, files::MAX_TEXT_BYTES)?;
        return Ok((name, source));
    }
    Ok((path.display().to_string(), files::read_text(path)?))
}

struct Replay {
    name: String,
    code: Code,
    course: Course,
}

impl Replay {
    fn play(
        &self,
        lines: &[ScriptLine],
        mut output: impl FnMut(&str) -> Result<()>,
    ) -> Result<Exit> {
        let games = [Game::Klondike, Game::ClearCell].into_iter();
        let games: Vec<Game> = games
            .filter(|&game| lines.iter().any(|line| line.game == game))
            .collect();
        if games.is_empty() {
            return Ok(Exit::Success);
        }
        let Some(drivers) = self.code.build(self.course.clone(), &games)? else {
            return Ok(Exit::Failure);
        };
        for stretch in lines.chunk_by(|one, next| one.game == next.game) {
            if self.play_one_game(&drivers.program, stretch, &mut output)? == Exit::Failure {
                return Ok(Exit::Failure);
            }
        }
        Ok(Exit::Success)
    }

    fn play_one_game(
        &self,
        program: &Program,
        lines: &[ScriptLine],
        output: &mut impl FnMut(&str) -> Result<()>,
    ) -> Result<Exit> {
        let mut driver = Driver::start(program, lines[0].game)?;
        for ScriptLine {
            number, command, ..
        } in lines
        {
            let mut remarks = Lines::default();
            match driver.play(command)? {
                Reply::Printed(printed) => {
                    remarks.add(Tone::Faint, driver.printed());
                    console::remark(&remarks);
                    output(&printed)?;
                }
                Reply::Failed(failure) => {
                    let command = text::excerpt(&command.to_string(), 1);
                    remarks.add(
                        Tone::Heading,
                        format!("{}:{number}: the game failed at `{command}`", self.name),
                    );
                    remarks.append(self.code.explain(&failure));
                    console::remark(&remarks);
                    return Ok(Exit::Failure);
                }
            }
        }
        Ok(Exit::Success)
    }
}
