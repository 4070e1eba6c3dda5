//! Lets `cargo test --test drops` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod drops;
}
extern crate self as subject;
#[path = "../../../tests/visible/drops.rs"]
mod rules;
