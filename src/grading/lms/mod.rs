//! Course systems, also called learning management systems: their names and sheets, in and out.
//!
//! To add one, implement `Lms` in a new module, and name it in `CourseSystem` and `SYSTEMS`.

mod blackboard;
mod canvas;
mod gradebook;
pub mod groups;
mod layout;
mod moodle;
mod system;
mod systems;

pub use gradebook::{Cell, Gradebook};
pub use system::{EntryName, Receipt, Upload};
pub use systems::{of, read_name, read_names, students_own_name};
