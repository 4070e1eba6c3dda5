//! The commands that a student's build of the program leaves out.

use anyhow::Result;

use super::{CourseOption, Exit, autograde, export, grade, handout, init, report, stubs, verify};

#[derive(clap::Subcommand)]
pub enum Command {
    Init(init::Arguments),
    Handout(handout::Arguments),
    Stubs(stubs::Arguments),
    Verify(verify::Arguments),
    Grade(grade::Arguments),
    Report(report::Arguments),
    Export(export::Arguments),
    #[command(hide = true)]
    Autograde(autograde::Arguments),
}

pub fn run(course_option: &CourseOption, command: Command) -> Result<Exit> {
    match command {
        Command::Init(arguments) => init::run(&arguments),
        Command::Handout(arguments) => handout::run(course_option, &arguments),
        Command::Stubs(_) => stubs::run(course_option),
        Command::Verify(arguments) => verify::run(course_option, &arguments),
        Command::Grade(arguments) => grade::run(course_option, &arguments),
        Command::Report(arguments) => report::run(course_option, &arguments),
        Command::Export(arguments) => export::run(course_option, &arguments),
        Command::Autograde(arguments) => autograde::run(course_option, &arguments),
    }
}
