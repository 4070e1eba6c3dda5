//! `patience completions`

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use super::setup::CourseOption;
use crate::ui::console;

/// Print a script that makes your shell complete commands and exercise names
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(patience completions bash)
  patience completions fish > ~/.config/fish/completions/patience.fish

Run it inside a course, and the script knows that course's exercises.")]
pub struct Arguments {
    shell: Shell,
}

/// `command` is clap's description of the whole command line.
pub fn run(
    course_option: &CourseOption,
    arguments: &Arguments,
    mut command: clap::Command,
) -> Result<()> {
    if let Ok(course) = course_option.course() {
        let names = course.exercises.into_iter().map(|it| it.name);
        let names = PossibleValuesParser::new(names);
        command = command.mut_subcommands(|subcommand| {
            subcommand.mut_args(|argument| match argument.get_id().as_str() {
                "exercise" => argument.value_parser(names.clone()),
                _ => argument,
            })
        });
    }
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "patience", &mut script);
    console::print(&String::from_utf8_lossy(&script))
}
