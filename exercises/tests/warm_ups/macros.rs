//! Lets `cargo test --test macros` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod macros;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/macros.rs"]
mod rules;
