//! Lets `cargo test --test channels` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod channels;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/channels.rs"]
mod rules;
