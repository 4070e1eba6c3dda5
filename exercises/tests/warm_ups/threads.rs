//! Lets `cargo test --test threads` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod threads;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/threads.rs"]
mod rules;
