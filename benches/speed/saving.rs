//! From saving a file to its verdict, beside `cargo test` and rustlings.

use crate::bench::{Bench, median, plain, seconds};
use crate::class::Submission;
use crate::first_verdict::rustlings;
use crate::fixture::{Run, write};

pub const WARM_UPS: usize = 2;
pub const EDITS: usize = 11;

pub fn measure(bench: &mut Bench) {
    let course = bench.course("student");
    let program = rustlings(bench);
    seconds(&mut plain(&program, &bench.path(""), &["init"]), &[0]);
    let theirs = bench.path("rustlings");
    let version = Run::of(&mut plain(&program, &theirs, &["--version"])).stdout;
    bench.notes.push(format!("Beside {}.", version.trim()));

    for (exercise, function) in [("card", "one_less"), ("solitaire", "draw")] {
        let (mut checks, mut tests, mut runs) = (Vec::new(), Vec::new(), Vec::new());
        for edit in 0..WARM_UPS + EDITS {
            let change = format!("std::hint::black_box({edit});");
            let edited = Submission::real_reference()
                .only(&[exercise])
                .prepend(exercise, function, &change);
            if edit == 0 {
                Submission::real_reference().write_to(&course.join("exercises/src"));
            }
            edited.write_to(&course.join("exercises/src"));
            checks.push(seconds(
                &mut bench.patience(&course, &["check", exercise]),
                &[0],
            ));
            let filter = format!("visible::{exercise}::");
            tests.push(seconds(
                &mut plain("cargo", &course, &["test", "-p", "exercises", &filter]),
                &[0],
            ));
            write(
                &theirs.join("exercises/17_tests/tests1.rs"),
                small_exercise(&change),
            );
            runs.push(seconds(
                &mut plain(&program, &theirs, &["run", "tests1"]),
                &[0],
            ));
        }
        let [check, test, run] = [checks, tests, runs].map(|all| median(all[WARM_UPS..].to_vec()));
        let measure = format!("Save to verdict, `{exercise}`");
        bench.compare(&measure, check, "warm `cargo test`, filtered", test);
        bench.compare(&measure, check, "`rustlings run`", run);
    }
}

fn small_exercise(change: &str) -> String {
    format!(
        "fn double(n: u8) -> u8 {{ {change} n * 2 }}\nfn main() {{ double(1); }}\n#[test]\nfn doubles() {{ assert_eq!(double(2), 4); }}\n"
    )
}
