//! The one runner: source files in, a verdict for each test out.

mod model;

pub use model::*;
