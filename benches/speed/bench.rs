//! Timing commands, and the table of results.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

use crate::fixture::{PROGRAM, Run};

pub struct Bench {
    folder: TempDir,
    rows: Vec<String>,
    pub notes: Vec<String>,
}

impl Bench {
    pub fn new() -> Bench {
        Bench {
            folder: TempDir::new().unwrap(),
            rows: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A new, complete course, which is also a cargo workspace.
    pub fn course(&self, name: &str) -> PathBuf {
        Run::of(&mut self.patience(self.folder.path(), &["init", name])).expect_status(0);
        self.path(name)
    }

    pub fn patience(&self, folder: &Path, arguments: &[&str]) -> Command {
        let mut command = plain(PROGRAM, folder, arguments);
        command.env("PATIENCE_CACHE", self.path("cache"));
        command
    }

    pub fn compare(&mut self, measure: &str, ours: f64, beside: &str, theirs: f64) {
        let ratio = ours / theirs;
        let row = format!("| {measure} | {ours:.3} s | {beside} | {theirs:.3} s | {ratio:.3} |");
        eprintln!("{row}");
        self.rows.push(row);
    }

    pub fn print(&self) {
        println!("| Measure | Patience | Beside | Theirs | Ratio |\n|---|--:|---|--:|--:|");
        println!("{}\n\n{}", self.rows.join("\n"), self.notes.join("\n"));
    }
}

/// A command as a user would type it, without what `cargo bench` puts in the environment.
pub fn plain(program: impl AsRef<std::ffi::OsStr>, folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null());
    for name in [
        "CARGO",
        "CARGO_INCREMENTAL",
        "CARGO_TARGET_DIR",
        "LD_LIBRARY_PATH",
        "RUSTC",
        "RUSTUP_TOOLCHAIN",
        "RUST_BACKTRACE",
    ] {
        command.env_remove(name);
    }
    command
}

/// How long `command` takes. It must end with one of `statuses`.
pub fn seconds(command: &mut Command, statuses: &[i32]) -> f64 {
    let start = Instant::now();
    let run = Run::of(command);
    assert!(
        statuses.contains(&run.status),
        "{command:?}\n{}\n{}",
        run.stdout,
        run.stderr
    );
    start.elapsed().as_secs_f64()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
