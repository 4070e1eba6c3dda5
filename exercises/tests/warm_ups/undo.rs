//! Lets `cargo test --test undo` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod undo;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/undo.rs"]
mod rules;
