//! Lets `cargo test --test operators` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod operators;
}
extern crate self as subject;
#[path = "../../../tests/visible/operators.rs"]
mod rules;
