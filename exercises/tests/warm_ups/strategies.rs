//! Lets `cargo test --test strategies` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod strategies;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/strategies.rs"]
mod rules;
