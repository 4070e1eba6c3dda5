//! Lets `cargo test --test solver` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod solver;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/solver.rs"]
mod rules;
