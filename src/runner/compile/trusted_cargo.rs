//! Running cargo on the course's own code and its dependencies, with no limits and no confinement.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::cargo_message::{CargoMessage, is_fresh};
use super::linker;
use super::tools::{Tools, Wait};
use crate::course::package::manifest;
use crate::sandbox::{CommandLog, ProcessTree};
use crate::{files, text};

/// How cargo says that it could not get a crate or the list of crates.
const NETWORK_MESSAGES: [&str; 5] = [
    "failed to download",
    "download of ",
    "failed to fetch",
    "failed to clone",
    "offline mode",
];

/// The message that is shown while `what` is built.
pub fn building(what: &str) -> String {
    format!("Building {what}, which is needed only once")
}

/// Downloads the crates that `package` needs, unless the user's cargo has them.
pub fn fetch(package: &Path, tools: &Tools) -> Result<()> {
    let fetch = |flags: &[&str]| {
        let mut cargo = tools.toolchain.cargo();
        cargo
            .args(["fetch", "--target=host-tuple", "--color=never"])
            .args(flags);
        cargo
            .arg("--manifest-path")
            .arg(package.join(manifest::FILE));
        cargo
            .env("RUSTC", &tools.toolchain.rustc)
            .current_dir(&tools.course_files.course.root);
        run(cargo, "the dependencies", package, tools).map(drop)
    };
    fetch(&["--offline"]).or_else(|_| fetch(&[]))
}

/// Runs `cargo`, shows its progress, and returns its standard output. Its standard error goes to a log in `folder`.
/// `what` names the build in messages.
pub fn run(mut cargo: Command, what: &str, folder: &Path, tools: &Tools) -> Result<String> {
    let errors = folder.join("cargo.log");
    cargo
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(fs::File::create(&errors)?);
    let mut log = CommandLog::start(&cargo);
    let mut child = ProcessTree::start(&mut cargo)
        .context("cannot run cargo. Install Rust from https://rustup.rs")?;
    let (mut output, mut crates) = (String::new(), 0);
    for line in BufReader::new(child.take_stdout().context("cannot read from cargo")?).lines() {
        let line = line?;
        if CargoMessage::library_in(&line).is_some() && !is_fresh(&line) {
            crates += 1;
            let done = text::count(crates, "crate");
            (tools.show_wait)(Wait::For(&format!("{}: {done} done", building(what))));
        }
        output.extend([&line, "\n"]);
    }
    if !log.status.insert(child.wait()?).success() {
        let said = CargoMessage::read_all(&output)
            .filter_map(|it| it.diagnostic(folder, "."))
            .filter(|it| it.is_error);
        let errors = String::from_iter(said.map(|it| it.text)) + &files::read_text(&errors)?;
        linker::check_installed(&errors)?;
        // Before the last error there may be warnings of downloads that worked at the second try.
        let last = &errors[errors.rfind("\nerror").unwrap_or(0)..];
        let advice = match NETWORK_MESSAGES.iter().any(|it| last.contains(it)) {
            true => "The first build needs the network.",
            false => "Mend what it reports here, and try again.",
        };
        bail!("cargo could not build {what}. {advice}\n{errors}");
    }
    Ok(output)
}
