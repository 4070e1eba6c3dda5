//! Lets `cargo test --test receivers` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod receivers;
}
extern crate self as subject;
#[path = "../../../tests/visible/receivers.rs"]
mod rules;
