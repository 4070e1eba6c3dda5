//! What it costs to explain failures: a save that fails beside one that passes, and many beside few.

use crate::bench::{Bench, median, seconds};
use crate::class::Submission;
use crate::fixture::{Run, write};
use crate::saving::{EDITS, WARM_UPS};

pub fn measure(bench: &mut Bench) {
    let course = bench.course("failing");
    Submission::real_reference().write_to(&course.join("exercises/src"));
    for (exercise, function, wrong) in [
        ("card", "one_less", "false"),
        ("solitaire", "draw", "Ok(())"),
    ] {
        let mut times = [Vec::new(), Vec::new()];
        for edit in 0..WARM_UPS + EDITS {
            for status in [0, 1] {
                // Both versions are as much work for the compiler.
                let change = format!(
                    "if std::hint::black_box({edit}) < {} {{ return {wrong}; }}",
                    99 * status
                );
                let edited = Submission::real_reference()
                    .only(&[exercise])
                    .prepend(exercise, function, &change);
                edited.write_to(&course.join("exercises/src"));
                let mut check = bench.patience(&course, &["check", exercise]);
                times[status].push(seconds(&mut check, &[status as i32]));
            }
        }
        Submission::real_reference().write_to(&course.join("exercises/src"));
        let [passing, failing] = times.map(|all| median(all[WARM_UPS..].to_vec()));
        bench.compare(
            &format!("A save that fails, `{exercise}`"),
            failing,
            "one that passes",
            passing,
        );
    }
    let [few, many] = [100, 1000].map(|tests| check_failing_tests(bench, tests));
    bench.compare(
        "A save that fails 1,000 tests",
        many,
        "one that fails 100",
        few,
    );
}

fn check_failing_tests(bench: &Bench, tests: usize) -> f64 {
    let (lab, course) = (
        bench.path(&format!("next-{tests}")),
        format!("labs-{tests}"),
    );
    let code = |step: usize| format!("pub fn next(n: usize) -> usize {{ n + {step} }}\n");
    let test = |n: usize| {
        format!(
            "#[test]\nfn after_{n}() {{\n    assert_eq!(next::next({n}), {});\n}}\n",
            n + 1
        )
    };
    write(
        &lab.join("Cargo.toml"),
        "[package]\nname = \"next\"\nversion = \"0.1.0\"\nedition = \"2024\"\n",
    );
    write(&lab.join("src/lib.rs"), code(1));
    write(
        &lab.join("tests/next.rs"),
        String::from_iter((0..tests).map(test)),
    );
    Run::of(&mut bench.patience(&bench.path(""), &["init", &course, "--blank"])).expect_status(0);
    let course = bench.path(&course);
    Run::of(&mut bench.patience(&course, &["add", "next", "--from", lab.to_str().unwrap()]))
        .expect_status(0);
    let save = |step| {
        write(&course.join("exercises/next/src/lib.rs"), code(step));
        seconds(&mut bench.patience(&course, &["check", "next"]), &[1])
    };
    median(Vec::from_iter((2..6).map(save)).split_off(1))
}
