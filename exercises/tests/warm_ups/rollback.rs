//! Lets `cargo test --test rollback` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod rollback;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/rollback.rs"]
mod rules;
