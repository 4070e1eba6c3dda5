//! Patience beside what people use instead: `cargo bench --bench speed`. `docs/speed.md` has the method.
//!
//! Name parts to run only those: `cargo bench --bench speed -- save class`.

// The harness's tests own these, and use more of them.
#[allow(dead_code)]
#[path = "../../tests/support/class.rs"]
mod class;
#[allow(dead_code)]
#[path = "../../tests/support/fixture.rs"]
mod fixture;
#[path = "../../tests/support/mark_command.rs"]
mod mark_command;
#[allow(dead_code)]
#[path = "../../tests/support/marker.rs"]
mod marker;

mod bench;
mod crates;
mod failing;
mod first_verdict;
mod grading;
mod lecture_hall;
mod marking;
mod saving;

use bench::Bench;

type Part = (&'static str, fn(&mut Bench));

fn main() {
    let named: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    // `cargo test --all-targets` runs this too, without that flag.
    if !std::env::args().any(|word| word == "--bench") {
        return;
    }
    let parts: [Part; 7] = [
        ("first", first_verdict::measure),
        ("save", saving::measure),
        ("failure", failing::measure),
        ("class", grading::measure),
        ("crate", crates::measure),
        ("scale", grading::measure_scale),
        ("mark", marking::measure),
    ];
    let mut bench = Bench::new();
    for (name, measure) in parts {
        if named.is_empty() || named.iter().any(|wanted| wanted == name) {
            eprintln!("Measuring: {name}");
            measure(&mut bench);
        }
    }
    bench.print();
}
