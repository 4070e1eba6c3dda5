//! `patience mark`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::grading::model::Markers;
use crate::grading::serve::{MarkingServer, Request};
use crate::ui::{Lines, Tone, console, terminal};

/// For instructors: comment, mark and settle held marks in your browser
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  patience mark marks\n  patience mark marks --as Ann --blind")]
pub struct Arguments {
    /// The folder that `grade --out` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Your name, as in --markers. It is saved with each change
    #[arg(long = "as", value_name = "NAME", default_value = "instructor")]
    marker: Markers,
    /// Show no student's name or id
    #[arg(long)]
    blind: bool,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(arguments: Arguments) -> Result<Lines> {
    let Markers(mut names) = arguments.marker;
    ensure!(
        names.len() == 1,
        "--as takes one name. Each marker starts `patience mark` for themselves."
    );
    let marking = MarkingServer::start(Request {
        out: arguments.folder,
        marker: names.remove(0),
        is_blind: arguments.blind,
        port: arguments.port,
    })?;
    for signal in terminal::ending_signals() {
        signal_hook::flag::register(signal, Arc::clone(&marking.should_end))?;
    }
    let mut lines = Lines::new(Tone::Heading, format!("Mark at {}", marking.address()));
    lines.plain(
        "Each change is saved at once. To end, press Finish on the class page, or Ctrl-C here.",
    );
    lines.append(marking.remarks.clone());
    console::print(&lines.to_string())?;
    if !arguments.no_open && open::that_detached(marking.address_for_once()).is_err() {
        console::warn("no browser could be started. Open the address yourself.");
    }
    while !marking.is_over() {
        std::thread::sleep(Duration::from_millis(100));
    }
    marking.end()
}
