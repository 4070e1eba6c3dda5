//! Lets `cargo test --test card_sets` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod card_sets;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/card_sets.rs"]
mod rules;
