//! Lets `cargo test --test one_of_a_kind` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod one_of_a_kind;
}
extern crate self as subject;
#[path = "../../../tests/visible/one_of_a_kind.rs"]
mod rules;
