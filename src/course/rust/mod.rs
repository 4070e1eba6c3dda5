//! Reading and editing Rust source.

pub mod modules;
pub mod pruning;
pub mod syntax;
pub mod tokens;
