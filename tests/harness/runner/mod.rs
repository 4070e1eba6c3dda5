//! Compiling and running a student's code, whichever command asks for it.

mod caches;
#[cfg(target_os = "linux")]
mod sandbox;
mod drivers;
mod verbose;
