//! Lets `cargo test --test own_iterator` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod own_iterator;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/own_iterator.rs"]
mod rules;
