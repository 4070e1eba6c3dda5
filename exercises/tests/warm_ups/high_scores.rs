//! Lets `cargo test --test high_scores` run this warm-up by itself.

#[path = "../../src/warm_ups"]
pub mod warm_ups {
    pub mod high_scores;
}
extern crate self as subject;
#[path = "../../../tests/visible/high_scores.rs"]
mod rules;
