//! Replay scripts, and the drivers that play them on the code under test.
//!
//! With `play`, this is the only part of the harness that knows the games.

mod command;
mod comparison;
mod driver;
mod random;
mod script;
mod shrink;

pub use command::{Command, Deal, Source};
pub use comparison::Oracle;
pub use driver::{Driver, Reply, driver_module, exercise_of};
pub use script::{MAX_SIDE, Script, ScriptLine};
