//! One run of the compiler.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};

use super::dependencies::Dependencies;
use super::diagnostics::Diagnostic;
use crate::course::Limits;
use crate::sandbox::{Allowance, Cancel, Event, Policy, Process};
use crate::text;

/// The folder, in a step's own, for what the compiler makes.
pub const OUT: &str = "out";
const MAX_OUTPUT_BYTES: usize = 4 << 20;
const SIGNS_OF_A_FULL_DISK: [&str; 3] = [
    "No space left on device",
    "Disk quota exceeded",
    "(os error 112)",
];

pub enum Compiled {
    /// With any warnings.
    Fine(Vec<Diagnostic>),
    /// With at least one error.
    Errors(Vec<Diagnostic>),
    OutOfTime,
}

/// `compiler`, set up to run in `folder` as cargo's test profile would, less the debug information.
pub fn command(mut compiler: Command, folder: &Path, dependencies: &Dependencies) -> Command {
    // Elsewhere the linker is found through the environment, and nothing is graded.
    if cfg!(target_os = "linux") {
        let is_for_linker = |name: &str| {
            ["PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH"].contains(&name) || name.starts_with("NIX_")
        };
        let kept = std::env::vars_os().filter(|(name, _)| is_for_linker(&name.to_string_lossy()));
        compiler.env_clear().envs(kept);
        // For rustc's allocator. A run is short, so giving memory back only costs page faults.
        compiler.env(
            "MALLOC_CONF",
            "narenas:1,thp:always,metadata_thp:always,dirty_decay_ms:-1,muzzy_decay_ms:-1",
        );
    }
    compiler
        .env_remove("RUSTC_BOOTSTRAP")
        .env_remove("RSTEST_TIMEOUT");
    compiler.current_dir(folder).env("TMPDIR", folder.join(OUT));
    // rstest's macro panics without it.
    compiler.env("CARGO_MANIFEST_DIR", folder);
    compiler.args(["--edition=2024", "--error-format=json", "--out-dir", OUT]);
    compiler.args([
        "-Coverflow-checks=on",
        "-Cdebug-assertions=on",
        "-Cembed-bitcode=no",
    ]);
    compiler
        .arg("-L")
        .arg(joined("dependency=", &dependencies.folder));
    compiler
}

pub fn add_crates(compiler: &mut Command, folder: &Path, crates: &BTreeMap<String, String>) {
    for (name, file) in crates {
        compiler
            .arg("--extern")
            .arg(joined(&format!("{name}="), &folder.join(file)));
    }
}

pub fn joined(prefix: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(prefix);
    argument.push(path);
    argument
}

/// Runs the compiler. `code_folder` is taken off the paths that it prints.
pub fn run(
    compiler: Command,
    policy: &Policy,
    limits: &Limits,
    cancel: &Cancel,
    code_folder: &Path,
) -> Result<Compiled> {
    let allowance = Allowance {
        time: Duration::from_secs_f64(limits.compile_seconds),
        tasks: 1,
        memory_mb: limits.compile_memory_mb,
    };
    let mut process = Process::start(compiler, policy, allowance, cancel)?;
    process.send_last("");
    let mut output = Vec::new();
    let status = loop {
        match process.next()? {
            Event::Output(bytes) if output.len() < MAX_OUTPUT_BYTES => output.extend(bytes),
            Event::Output(_) => {}
            Event::Ended(status) => break status,
            Event::OutOfTime => return Ok(Compiled::OutOfTime),
        }
    };
    let output = String::from_utf8_lossy(&output);
    let mut diagnostics = Diagnostic::read_all(&output, code_folder);
    if status.success() {
        return Ok(Compiled::Fine(diagnostics));
    }
    diagnostics.retain(|diagnostic| diagnostic.is_error);
    if diagnostics.is_empty() {
        let last_words = output.lines().filter(|line| !line.starts_with('{'));
        let last_words = text::excerpt(&last_words.collect::<Vec<_>>().join("\n"), 10);
        let mut crash = Diagnostic::of_ours(&format!("the compiler stopped ({status})"));
        crash.text.push_str(&last_words);
        diagnostics.push(crash);
    }
    let mut unplaced = diagnostics.iter().filter(|error| error.place.is_none());
    if unplaced.any(|error| {
        SIGNS_OF_A_FULL_DISK
            .iter()
            .any(|sign| error.text.contains(sign))
    }) {
        bail!(
            "the disk that holds {} is full. Make room, and try again.",
            code_folder.display()
        );
    }
    Ok(Compiled::Errors(diagnostics))
}
