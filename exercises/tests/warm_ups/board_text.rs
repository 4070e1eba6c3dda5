//! Lets `cargo test --test board_text` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod board_text;
}
extern crate self as subject;
#[path = "../../../tests/visible/board_text.rs"]
mod rules;
