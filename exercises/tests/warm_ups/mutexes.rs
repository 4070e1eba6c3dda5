//! Lets `cargo test --test mutexes` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod mutexes;
}
extern crate self as subject;
#[path = "../../../tests/visible/mutexes.rs"]
mod rules;
