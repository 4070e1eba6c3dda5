//! Lets `cargo test --test own_trait` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod own_trait;
}
extern crate self as subject;
#[path = "../../../tests/visible/own_trait.rs"]
mod rules;
