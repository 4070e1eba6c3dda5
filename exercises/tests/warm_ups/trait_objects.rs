//! Lets `cargo test --test trait_objects` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod trait_objects;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/trait_objects.rs"]
mod rules;
