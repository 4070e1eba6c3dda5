//! Lets `cargo test --test lifetimes` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod lifetimes;
}
extern crate self as subject;
#[path = "../../../tests/visible/lifetimes.rs"]
mod rules;
