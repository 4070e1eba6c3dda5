//! A newcomer's waits, beside installing rustlings.

use std::fs;
use std::path::{Path, PathBuf};

use crate::bench::{Bench, median, plain, seconds};
use crate::fixture::PROJECT;

pub fn measure(bench: &mut Bench) {
    // This downloads its crates.
    rustlings(bench);
    let clone = bench.path("clone");
    seconds(
        plain("git", Path::new(PROJECT), &["clone", "--quiet", "."]).arg(&clone),
        &[0],
    );
    let cargo = |arguments: &[&str]| plain("cargo", &clone, arguments);
    seconds(&mut cargo(&["fetch"]), &[0]);

    let mut theirs = vec![install_rustlings(bench)];
    let first_verdict = |command: &str| {
        let cache = bench.path(&format!("cache-of-{command}"));
        seconds(cargo(&[command]).env("PATIENCE_CACHE", cache), &[1])
    };
    let learn = first_verdict("learn");
    fs::remove_dir_all(clone.join("target")).unwrap();
    fs::remove_dir_all(clone.join(".patience")).unwrap();
    let run = first_verdict("run");
    let tests = seconds(&mut cargo(&["test"]), &[0]);
    theirs.push(install_rustlings(bench));
    let install = ["install", "--locked", "--path", ".", "--root", "../tools"];
    let install = seconds(&mut cargo(&install), &[0]);
    theirs.push(install_rustlings(bench));
    fs::remove_dir_all(clone).unwrap();

    let theirs = median(theirs);
    for (measure, ours) in [
        ("Fresh clone to first verdict, by `cargo learn`", learn),
        ("The same by `cargo run`", run),
        ("`cargo test`, after `cargo run`", tests),
        ("`cargo install` of the whole program", install),
    ] {
        bench.compare(measure, ours, "`cargo install rustlings`", theirs);
    }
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
    let arguments = ["install", "rustlings", "--force", "--root", "tools"];
    seconds(&mut plain("cargo", &bench.path(""), &arguments), &[0])
}
