//! The rules of the games as tests, with one file for each exercise.
//!
//! Each function is a rule, and each `#[case]` one example of it. A rule earns its points when all
//! its cases pass. `subject` is the crate under test: your `exercises`.

mod card;
