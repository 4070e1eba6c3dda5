//! `patience verify`

use anyhow::Result;

use super::{Ending, Location, console, setup};
use crate::explain::{Lines, Tone};
use crate::verify::{CHECKS, Verifier};

/// For instructors: check the course itself: its reference, stubs, tests and known mistakes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  patience verify\n  patience verify --record-diagnoses")]
pub struct Arguments {
    /// Write tests/diagnoses.json anew, after a change to the visible tests or the mistakes
    #[arg(long)]
    record_diagnoses: bool,
}

pub fn run(location: &Location, arguments: &Arguments) -> Result<Ending> {
    let (kit, tools) = setup::kit_and_tools(location.course()?)?;
    let verifier = Verifier::new(kit, tools, arguments.record_diagnoses)?;
    let mut ending = Ending::Done;
    for (claim, check) in CHECKS {
        let mut lines = Lines::default();
        let faults = match check(&verifier) {
            // A fault that is already named, such as a broken reference, can keep a check from running.
            Err(error) if ending == Ending::Failed => vec![format!("Not checked: {error:#}")],
            faults => faults?,
        };
        if faults.is_empty() {
            lines.add(Tone::Good, format!("✓ {claim}"));
        } else {
            ending = Ending::Failed;
            lines.add(Tone::Bad, format!("✗ {claim}"));
        }
        for fault in faults {
            lines.add_indented(Tone::Plain, "    ", fault);
        }
        console::show(&lines)?;
    }
    Ok(ending)
}
