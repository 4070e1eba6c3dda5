//! Making a script on which a student's code goes wrong as small as possible.

use std::collections::HashSet;

use anyhow::Result;

use super::pair::{Pair, ScriptLines};
use crate::course::{Driver, DriverFunction};
use crate::runner::compile::Program;
use crate::runner::execute::DriverCall;
use crate::text;

/// Ends the search if a driver's `simplify` never runs out of suggestions.
const MAX_TRIES: usize = 20_000;

struct Search {
    pair: Pair,
    /// The smallest script so far on which the two differ.
    best: ScriptLines,
    tries: usize,
    /// The hash of each script that was tried, so that none is played twice.
    tried: HashSet<String>,
}

/// The smallest script that could be found on which the two games still differ. `script` must show a difference at its
/// last line. `reference` must contain all of `driver`.
pub fn shrink(
    script: ScriptLines,
    pair: Pair,
    reference: &Program,
    driver: &Driver,
) -> Result<ScriptLines> {
    let tried = HashSet::from([text::fingerprint(&script)]);
    let mut search = Search {
        pair,
        best: script,
        tries: 0,
        tried,
    };
    loop {
        let before = search.best.clone();
        if driver.has(DriverFunction::Simplify) {
            let call = DriverCall::start(reference, driver, DriverFunction::Simplify)?;
            search.simplify(call)?;
        }
        search.remove_lines()?;
        if search.best == before {
            return Ok(before);
        }
    }
}

impl Search {
    /// Takes the first of the driver's suggestions that still goes wrong.
    fn simplify(&mut self, mut call: DriverCall) -> Result<()> {
        call.send(&self.best)?;
        call.send(&[""])?;
        while self.can_go_on()
            && let Some(candidate) = call.next()?
            && !self.adopt_if_wrong(candidate)?
        {}
        Ok(())
    }

    /// Removes runs of lines, long ones first. The first line starts the game, and the last shows
    /// the difference, so those two stay.
    fn remove_lines(&mut self) -> Result<()> {
        let mut run = self.best.len() / 2;
        while run > 0 {
            let mut start = 1;
            while start + run < self.best.len() {
                let without = [&self.best[..start], &self.best[start + run..]].concat();
                if !self.adopt_if_wrong(without)? {
                    start += run;
                }
            }
            run /= 2;
        }
        Ok(())
    }

    /// Makes `candidate` the best script if the student's code goes wrong on it, and returns whether it did.
    fn adopt_if_wrong(&mut self, candidate: ScriptLines) -> Result<bool> {
        self.tries += 1;
        let is_wrong = self.can_go_on()
            && self.tried.insert(text::fingerprint(&candidate))
            && self.pair.differs(&candidate)?;
        if is_wrong {
            self.best = candidate;
        }
        Ok(is_wrong)
    }

    fn can_go_on(&self) -> bool {
        self.tries < MAX_TRIES && !self.pair.has_ended()
    }
}
