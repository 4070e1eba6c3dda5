//! Lets `cargo test --test own_struct` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod own_struct;
}
extern crate self as subject;
#[path = "../../../tests/visible/own_struct.rs"]
mod rules;
