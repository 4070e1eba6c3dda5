//! Starting a built program in its scratch folder, and noticing if something else has killed it.

use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::Result;

use crate::course::package::EMPTY_FOLDER;
use crate::files;
use crate::runner::compile::Program;
use crate::sandbox::{Allowance, Process};

/// Prepares to start `program` in a fresh folder, with nothing of the user's environment.
pub fn command_for(program: &Program, arguments: &[&str]) -> Result<Command> {
    program.policy.empty_folders()?;
    let folder = program.scratch().join(&program.surroundings.folder);
    if !program.surroundings.folder.is_empty() {
        files::make_folder(&folder)?;
        files::write_tree(program.scratch(), &program.surroundings.files)?;
        for mark in program
            .surroundings
            .files
            .keys()
            .filter(|it| it.ends_with(EMPTY_FOLDER))
        {
            std::fs::remove_file(program.scratch().join(mark))?;
        }
        program.policy.lend_folders()?;
    }
    let mut command = Command::new(&program.path);
    command
        .args(arguments)
        .env_clear()
        .current_dir(folder)
        .envs(program.surroundings.variables.clone())
        .env("TMPDIR", program.temporary_folder())
        .env("INSTA_UPDATE", "no")
        .env("PATIENCE_NOTE", todo_note_path(program))
        .envs(["PATIENCE_SEED", "PROPTEST_RNG_SEED"].map(|name| (name, program.seed.to_string())));
    // Windows cannot start a program without this variable.
    command.envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
    Ok(command)
}

/// The file in which a program that a test has started reports a `todo!`.
pub fn todo_note_path(program: &Program) -> PathBuf {
    program.temporary_folder().join(".patience-note")
}

pub fn start_program(
    program: &Program,
    arguments: &[&str],
    time: Duration,
    tasks: u32,
) -> Result<Process> {
    let command = command_for(program, arguments)?;
    let memory_mb = program.limits.test_memory_mb;
    Process::start(
        command,
        &program.policy,
        Allowance {
            time,
            tasks,
            memory_mb,
        },
        &program.cancel,
    )
}

/// Fails if the process ended by a signal that something else on the machine must have sent, as that is no verdict on
/// the code. `may_be_its_own` says that the code could have caused such a signal itself.
pub fn fail_if_killed_from_outside(status: ExitStatus, may_be_its_own: bool) -> Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::Signal;
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        let outside =
            [Signal::KILL, Signal::TERM, Signal::INT, Signal::HUP].map(|s| Some(s.as_raw()));
        anyhow::ensure!(
            may_be_its_own || !outside.contains(&signal),
            "something else on this machine ended a test ({status}), perhaps for lack of memory. Try again."
        );
    }
    #[cfg(not(unix))]
    let _ = (status, may_be_its_own);
    Ok(())
}
