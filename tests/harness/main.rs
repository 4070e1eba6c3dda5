//! The `patience` program, tried as its users run it.
