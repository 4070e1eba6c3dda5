//! Lets `cargo test --test move_parser` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod move_parser;
}
pub use exercises::*;
extern crate self as subject;
#[path = "../../../tests/visible/move_parser.rs"]
mod rules;
