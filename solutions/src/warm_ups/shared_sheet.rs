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
        // stub: todo!("wrap an empty Vec twice")
        Table {
            sheet: Rc::new(RefCell::new(Vec::new())),
        }
    }

    /// Another table, which writes on the same sheet.
    pub fn open_another(&self) -> Table {
        // stub: let _ = &self.sheet;
        // stub: todo!("share the sheet")
        Table {
            sheet: Rc::clone(&self.sheet),
        }
    }

    /// Writes a score on the sheet, and tells whether it is higher than all before it.
    ///
    /// It takes only `&self`, and still changes the sheet.
    pub fn record(&self, score: u32) -> bool {
        // stub: todo!("compare {score} with the others, and then add it")
        let is_record = self.sheet.borrow().iter().all(|&other| score > other);
        self.sheet.borrow_mut().push(score);
        is_record
    }

    /// The scores from all tables, in the order in which they were written.
    pub fn scores(&self) -> Vec<u32> {
        // stub: todo!("copy the scores out")
        self.sheet.borrow().clone()
    }

    /// How many tables share the sheet now, this one included.
    pub fn tables_open(&self) -> usize {
        // stub: todo!("ask how many owners the sheet has")
        Rc::strong_count(&self.sheet)
    }
}
