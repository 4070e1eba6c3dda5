//! One run of the compiler.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::dependencies::Dependencies;
use super::diagnostics::{Crate, Diagnostic};
use crate::course::Limits;
use crate::sandbox::{Allowance, Cancel, Policy, Process};
use crate::text;

/// The folder for the compiler's output, inside the one that it runs in.
pub const OUT: &str = "out";
const MAX_OUTPUT_BYTES: usize = 16 << 20;
const FULL_DISK_MESSAGES: [&str; 3] = [
    "No space left on device",
    "Disk quota exceeded",
    "(os error 112)",
];

/// Sets `compiler` up to run in `folder` as cargo's test profile would, but without debug
/// information.
pub fn set_up(compiler: &mut Command, folder: &Path, dependencies: &Dependencies, which: Crate) {
    clear_environment(compiler);
    compiler.current_dir(folder).env("TMPDIR", folder.join(OUT));
    // rstest's macro panics without this variable.
    compiler.env("CARGO_MANIFEST_DIR", folder);
    compiler.args(["--edition", "2024", "--error-format=json", "--out-dir", OUT]);
    compiler.args([
        "-Coverflow-checks=on",
        "-Cdebug-assertions=on",
        "-Cembed-bitcode=no",
    ]);
    compiler.arg(joined("-Ldependency=", &dependencies.folder));
    let crates = match which {
        Crate::Code => &dependencies.for_code,
        Crate::Tests => &dependencies.for_tests,
    };
    for (name, files) in crates {
        for file in files {
            add_crate(compiler, name, &dependencies.folder.join(file));
        }
    }
}

/// Removes the user's variables from the environment of `tool`, so that the code cannot read them, and their settings
/// cannot change the build. What is needed for linking stays.
pub fn clear_environment(tool: &mut Command) {
    let is_kept = |name: &str| match cfg!(target_os = "linux") {
        true => {
            ["PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "PKG_CONFIG_PATH"].contains(&name)
                || name.starts_with("NIX_")
        }
        // Other systems need their environment to find the linker, and do not run the sandbox.
        false => !["CARGO", "RUSTC", "RUSTFLAGS", "RSTEST"]
            .iter()
            .any(|start| name.starts_with(start)),
    };
    let kept = std::env::vars_os().filter(|(name, _)| is_kept(&name.to_string_lossy()));
    tool.env_clear().envs(kept);
    // With huge pages, rustc's allocator causes far fewer page faults.
    tool.envs(cfg!(target_os = "linux").then_some(("MALLOC_CONF", "thp:always")));
}

pub fn add_crate(compiler: &mut Command, name: &str, file: &Path) {
    compiler.arg(joined(&format!("--extern={name}="), file));
}

fn joined(prefix: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(prefix);
    argument.push(path);
    argument
}

/// Runs the compiler. Returns the warnings if it succeeds, and else the errors, of which there is
/// at least one. `code_folder` is removed from the paths that it prints.
pub fn run(
    compiler: Command,
    policy: &Policy,
    limits: &Limits,
    cancel: &Cancel,
    code_folder: &Path,
) -> Result<Vec<Diagnostic>> {
    let (output, status) = output_of(compiler, policy, limits, cancel)?;
    conclude(
        Diagnostic::read_all(&output, code_folder),
        &output,
        status,
        code_folder,
    )
}

/// What the compiler or cargo prints, and its status unless it has gone past a limit.
pub fn output_of(
    tool: Command,
    policy: &Policy,
    limits: &Limits,
    cancel: &Cancel,
) -> Result<(String, Option<ExitStatus>)> {
    let allowance = Allowance {
        time: Duration::from_secs_f64(limits.compile_seconds),
        tasks: 1,
        memory_mb: limits.compile_memory_mb,
    };
    Process::start(tool, policy, allowance, cancel)?.finish(MAX_OUTPUT_BYTES)
}

/// Makes sense of a finished run of the compiler. Returns the warnings among `diagnostics` after a success, and else
/// the errors, of which there is at least one. It fails if the disk is full.
pub fn conclude(
    mut diagnostics: Vec<Diagnostic>,
    output: &str,
    status: Option<ExitStatus>,
    code_folder: &Path,
) -> Result<Vec<Diagnostic>> {
    let succeeded = status.is_some_and(|status| status.success());
    diagnostics.retain(|diagnostic| diagnostic.is_error != succeeded);
    match status {
        None => diagnostics = vec![Diagnostic::error("the compiler ran out of time or memory")],
        Some(status) if !succeeded && diagnostics.is_empty() => {
            let not_json: Vec<&str> = output
                .lines()
                .filter(|line| !line.starts_with('{') && !line.trim().starts_with("Compiling "))
                .collect();
            let mut crash = Diagnostic::error(&format!("the compiler stopped ({status})"));
            crash.text += &text::excerpt(&not_json.join("\n"), 25);
            crash.may_be_the_machine = true;
            diagnostics.push(crash);
        }
        Some(_) => {}
    }
    let is_full_disk = |error: &Diagnostic| {
        error.place.is_none()
            && FULL_DISK_MESSAGES
                .iter()
                .any(|sign| error.text.contains(sign))
    };
    ensure!(
        succeeded || !diagnostics.iter().any(is_full_disk),
        "the disk that holds {} is full. Make room, and try again.",
        code_folder.display()
    );
    Ok(diagnostics)
}
