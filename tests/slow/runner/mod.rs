//! Compiling and running a student's code, whichever command asks for it.

mod caches;
mod calls;
mod drivers;
mod explanations;
#[cfg(target_os = "linux")]
mod first_build;
mod independence;
#[cfg(target_os = "linux")]
mod machines;
#[cfg(target_os = "linux")]
mod sandbox;
mod sharing;
#[cfg(target_os = "linux")]
mod systems;
mod verbose;
