//! Lets `cargo test --test conversions` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod conversions;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/conversions.rs"]
mod rules;
