//! The drivers, which the harness carries as text, compiled here so that rustfmt and clippy see them.

extern crate self as pretty_assertions;
extern crate self as subject;

#[path = "../solutions/src/clear_cell/mod.rs"]
pub mod clear_cell;
#[path = "../src/runner/compare/drivers/clear_cell.rs"]
pub mod clear_cell_driver;
#[path = "../solutions/src/klondike/mod.rs"]
pub mod klondike;
#[path = "../src/runner/compare/drivers/klondike.rs"]
pub mod klondike_driver;
#[path = "../src/runner/compile/probe/runtime.rs"]
pub mod runtime;

pub use runtime::serve;
