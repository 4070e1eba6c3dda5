//! A test that prints what cargo has set for it. It is not a module of the harness, but is compiled
//! on the user's machine.

fn main() {
    for (name, value) in std::env::vars_os() {
        let value = value.to_string_lossy().replace('\n', "\0");
        println!("variable {}={}", name.to_string_lossy(), value);
    }
}
