//! Learning management systems: one module for each.

pub mod gradescope;
