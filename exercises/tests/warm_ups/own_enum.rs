//! Lets `cargo test --test own_enum` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod own_enum;
}
extern crate self as subject;
#[path = "../../../tests/visible/own_enum.rs"]
mod rules;
