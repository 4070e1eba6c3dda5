//! `patience list`

use std::sync::Arc;

use anyhow::Result;

use super::{Ending, Location, console, setup};
use crate::explain::Tone;
use crate::student::words;

/// Show every exercise with its points so far
#[derive(clap::Args)]
#[command(after_help = "Example:\n  patience list")]
pub struct Arguments {}

pub fn run(location: &Location) -> Result<Ending> {
    let mut checker = setup::checker(location.course()?)?;
    let kit = Arc::clone(&checker.kit);
    let progress = checker.progress(&kit.read_work()?, &kit.course.exercises_of(None)?)?;
    let mut lines = words::progress(&progress);
    lines.gap();
    for assignment in &kit.course.assignments {
        let mut unfinished = progress.unfinished();
        if let Some(next) =
            unfinished.find(|standing| assignment.exercises.contains(&standing.name))
        {
            let path = kit.course.exercise(&next.name)?.work_path();
            lines.add(Tone::Plain, format!("Next in {}: {path}", assignment.name));
        }
    }
    console::show(&lines)?;
    Ok(Ending::Done)
}
