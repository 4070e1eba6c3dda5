//! Your scratch program. Change it as you like, and run it with this command, as a plain
//! `cargo run` starts Patience here: `cargo run -p exercises --example scratch`.
//!
//! To try a lesson's example, put it between the braces of `main`. Your own code is in
//! the crate `exercises`. Nothing here is tested or handed in.

fn main() {
    println!("Hello from scratch.rs");
}
