//! Warm-up `shared_sheet`: several tables write on one score sheet.
//!
//! The lesson: `patience lesson shared_sheet`.

use std::cell::RefCell;
use std::rc::Rc;

/// A table in a club. Tables that were opened from one another share one sheet.
pub struct Table {
    sheet: Rc<RefCell<Vec<u32>>>,
}

impl Table {
    /// The first table of a club, with an empty sheet.
    pub fn first() -> Table {
        todo!("wrap an empty Vec twice")
    }

    /// Another table, which writes on the same sheet.
    pub fn open_another(&self) -> Table {
        let _ = &self.sheet;
        todo!("share the sheet")
    }

    /// Writes a score on the sheet, and tells whether it is higher than all before it.
    ///
    /// It takes only `&self`, and still changes the sheet.
    pub fn record(&self, score: u32) -> bool {
        todo!("compare {score} with the others, and then add it")
    }

    /// The scores from all tables, in the order in which they were written.
    pub fn scores(&self) -> Vec<u32> {
        todo!("copy the scores out")
    }

    /// How many tables share the sheet now, this one included.
    pub fn tables_open(&self) -> usize {
        todo!("ask how many owners the sheet has")
    }
}
