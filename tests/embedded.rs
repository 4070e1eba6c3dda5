//! The drivers and the probe, which only the harness compiles, gathered so that rustfmt and clippy see them.

extern crate self as subject;

#[path = "../solutions/src/clear_cell/mod.rs"]
pub mod clear_cell;
#[path = "../solutions/src/klondike/mod.rs"]
pub mod klondike;
#[path = "../src/runner/compile/probe/runtime.rs"]
pub mod runtime;
#[allow(dead_code)]
#[path = "../src/runner/compile/cargo/variables.rs"]
mod variables;

#[path = "drivers/clear-cell"]
pub mod clear_cell_driver {
    pub mod answer;
    pub mod check;
    pub mod generate;
    pub mod simplify;
}

#[path = "drivers/klondike"]
pub mod klondike_driver {
    pub mod answer;
    pub mod check;
    pub mod generate;
    pub mod simplify;
}
