//! `patience replay`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::setup::{self, CourseOption};
use crate::explain;
use crate::runner::replay::{self, Code, Replayed, Script};
use crate::ui::{Lines, Tone, console, diff};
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

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<ExitCode> {
    let course = course_option.course()?;
    let (name, source) = read_script(&arguments.script)?;
    let tools = setup::tools(course)?;
    let Script { lines, error } = Script::read(&name, &source, &tools)?;
    let expected = match (&arguments.expect, &error) {
        (Some(_), Some(error)) => anyhow::bail!("{error}"),
        (Some(path), None) => Some((path, files::read_text_up_to(path, MAX_OUTPUT_BYTES)?)),
        (None, _) => None,
    };
    let mut actual = String::new();
    let code = arguments.code;
    let on_output = |output: &str, printed_by_code: &str| {
        console::remark(&Lines::new(Tone::Faint, printed_by_code));
        if expected.is_none() {
            return console::print(&text::printable(output));
        }
        actual.push_str(output);
        let limit = MAX_OUTPUT_BYTES >> 20;
        ensure!(
            actual.len() as u64 <= MAX_OUTPUT_BYTES,
            "the output is over the limit of {limit} MiB. Split the script."
        );
        Ok(())
    };
    let replayed = replay::replay(&lines, code, &tools, on_output)?;
    let ending = match (replayed, expected) {
        (Replayed::Finished, None) => ExitCode::SUCCESS,
        (Replayed::Finished, Some((path, expected))) => compare(path, &expected, &actual)?,
        (Replayed::DoesNotCompile(failure), _) => {
            console::remark(&explain::game::compile_failure(&failure, code));
            ExitCode::FAILURE
        }
        (Replayed::Failed(line, failure), _) => {
            let (number, command) = (line.number, text::excerpt(&line.command, 1));
            let heading = format!("{name}:{number}: the game failed at `{command}`");
            console::remark(&Lines::new(Tone::Heading, &heading));
            console::remark(&explain::game::failure(&failure, code));
            ExitCode::FAILURE
        }
    };
    error.map_or(Ok(ending), Err)
}

fn compare(path: &Path, expected: &str, actual: &str) -> Result<ExitCode> {
    let name = path.display().to_string();
    // Editors add and remove blank lines at the end of a file.
    let [expected, actual] =
        [expected, actual].map(|output| format!("{}\n", output.trim_end_matches('\n')));
    if expected != actual {
        console::show(&diff::unified_diff(&name, &expected, "the output", &actual))?;
        return Ok(ExitCode::FAILURE);
    }
    let same = format!("✓ The output is that of {name}.");
    console::remark(&Lines::new(Tone::Good, same));
    Ok(ExitCode::SUCCESS)
}

/// The script's name for messages, and its text.
fn read_script(path: &Path) -> Result<(String, String)> {
    if path == Path::new("-") {
        let name = String::from("standard input");
        let bytes = files::read_stream(std::io::stdin(), &name, files::MAX_TEXT_BYTES)?;
        return Ok((name, text::decode(&bytes)));
    }
    Ok((path.display().to_string(), files::read_text(path)?))
}
