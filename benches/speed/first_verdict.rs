//! From a fresh clone to the first verdict, beside installing rustlings.

use std::path::{Path, PathBuf};

use crate::bench::{AtMost, Bench, plain, seconds};
use crate::fixture::PROJECT;

pub fn measure(bench: &mut Bench) {
    let clone = bench.path("clone");
    seconds(
        plain("git", Path::new(PROJECT), &["clone", "--quiet", "."]).arg(&clone),
        &[0],
    );
    seconds(&mut plain("cargo", &clone, &["fetch"]), &[0]);
    let ours = seconds(
        plain("cargo", &clone, &["run"]).env("PATIENCE_CACHE", bench.path("empty-cache")),
        &[1],
    );
    std::fs::remove_dir_all(clone).unwrap();
    let theirs = install_rustlings(bench);
    bench.compare(
        "Fresh clone to first verdict",
        ours,
        "`cargo install rustlings`",
        theirs,
        AtMost(2.5),
    );
}

/// The rustlings program, installed if it is not yet.
pub fn rustlings(bench: &Bench) -> PathBuf {
    let program = bench.path("tools/bin/rustlings");
    if !program.exists() {
        install_rustlings(bench);
    }
    program
}

fn install_rustlings(bench: &Bench) -> f64 {
    seconds(
        &mut plain(
            "cargo",
            &bench.path(""),
            &["install", "rustlings", "--root", "tools"],
        ),
        &[0],
    )
}
