//! Lets `cargo test --test shared_sheet` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod shared_sheet;
}
extern crate self as subject;
#[path = "../../../tests/visible/shared_sheet.rs"]
mod rules;
