//! Lets `cargo test --test first_async` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod first_async;
}
extern crate self as subject;
#[path = "../../../tests/visible/first_async.rs"]
mod rules;
