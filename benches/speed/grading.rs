//! Grading a class, beside `cargo test` and beside the compiler alone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use crate::bench::{Bench, median, plain, seconds};
use crate::class::Submission;
use crate::fixture::{Run, copy, write};
use crate::lecture_hall::submissions;

const CLASS: usize = 60;
const HALL: usize = 600;
/// Cargo exits with this if the tests fail or do not compile.
const FAILED: i32 = 101;

pub fn measure(bench: &mut Bench) {
    let class = submissions(CLASS);
    let course = warm_course(bench, "course");
    let first = grade(bench, &course, "class", &class).seconds;
    measure_regrading(bench, &course, first);

    let (measure, each) = ("Each submission in a class", first / CLASS as f64);
    let fresh = class
        .iter()
        .step_by(21)
        .enumerate()
        .map(|(number, submission)| {
            let copy = bench.course(&format!("fresh-{number}"));
            cargo_test(&course, &copy, submission)
        });
    let fresh = median(fresh.collect());
    bench.compare(
        measure,
        each,
        "`cargo test -p exercises` in a fresh copy",
        fresh,
    );

    let warm = bench.path("fresh-0");
    let in_a_loop: f64 = class
        .iter()
        .map(|submission| cargo_test(&course, &warm, submission))
        .sum();
    bench.compare(
        measure,
        each,
        "the same over one warm target",
        in_a_loop / CLASS as f64,
    );
    let floor = floor(bench, &course, &warm, &class) / CLASS as f64;
    bench.compare(measure, each, "`rustc` on the student's files alone", floor);
}

/// A test is added to the exercise that most others build on, and then to the largest one.
fn measure_regrading(bench: &mut Bench, course: &Path, first: f64) {
    let regrade = |bench: &Bench| {
        let arguments = ["grade", "../class", "--out", "../class-out"];
        seconds(&mut bench.patience(course, &arguments), &[0])
    };
    let unchanged = median((0..5).map(|_| regrade(bench)).collect());
    bench.compare(
        "Regrading an unchanged class",
        unchanged,
        "the first grading",
        first,
    );
    for (exercise, check) in [
        ("card", "Card::new(1, 0).is_ok()"),
        (
            "solitaire",
            "Solitaire::new(DeckOfCards::new(), Rules::Standard).is_ok()",
        ),
    ] {
        let path = course.join(format!("tests/hidden/{exercise}.rs"));
        let test = format!("#[test]\nfn added() {{ assert!({check}) }}\n");
        write(&path, fs::read_to_string(&path).unwrap() + &test);
        let measure = format!("Regrading after a test is added to `{exercise}`");
        bench.compare(&measure, regrade(bench), "the first grading", first);
    }
}

pub fn measure_scale(bench: &mut Bench) {
    let course = warm_course(bench, "large-course");
    let [small, large] = [CLASS, HALL].map(|size| {
        grade(
            bench,
            &course,
            &format!("class-of-{size}"),
            &submissions(size),
        )
    });
    bench.compare(
        "600 submissions",
        large.seconds,
        "60 submissions",
        small.seconds,
    );
    for (size, run) in [(CLASS, small), (HALL, large)] {
        let (memory, scratch) = (run.memory_kb / 1024, run.scratch_bytes >> 20);
        bench.notes.push(format!("{size} submissions: the harness peaked at {memory} MB of memory and {scratch} MB of scratch space."));
    }
}

/// A course whose dependencies are built, as they are after an instructor's first use.
fn warm_course(bench: &Bench, name: &str) -> PathBuf {
    let course = bench.course(name);
    seconds(&mut bench.patience(&course, &["check"]), &[1]);
    course
}

pub struct Grading {
    pub seconds: f64,
    pub memory_kb: u64,
    scratch_bytes: u64,
}

fn grade(bench: &Bench, course: &Path, name: &str, class: &[Submission]) -> Grading {
    for (number, submission) in class.iter().enumerate() {
        write(
            &bench.path(name).join(format!("sample-{number:03}.tar.gz")),
            submission.tar_gz(),
        );
    }
    timed_grading(bench, course, name)
}

/// Grades the class in the folder `name`.
pub fn timed_grading(bench: &Bench, course: &Path, name: &str) -> Grading {
    let (from, to) = (format!("../{name}"), format!("../{name}-out"));
    let start = Instant::now();
    let mut run = bench
        .patience(course, &["grade", &from, "--out", &to])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let (mut memory_kb, mut scratch_bytes) = (0, 0);
    for tick in 0.. {
        if let Some(status) = run.try_wait().unwrap() {
            assert!(status.success());
            break;
        }
        memory_kb = memory_kb.max(peak_memory_kb(run.id()).unwrap_or(0));
        if tick % 20 == 0 {
            scratch_bytes = scratch_bytes.max(size_of(&bench.path("cache/grading")));
        }
        thread::sleep(Duration::from_millis(50));
    }
    Grading {
        seconds: start.elapsed().as_secs_f64(),
        memory_kb,
        scratch_bytes,
    }
}

fn peak_memory_kb(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status
        .split_once("VmHWM:")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

fn size_of(folder: &Path) -> u64 {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    files
        .filter_map(|file| fs::symlink_metadata(file.path()).ok())
        .map(|file| file.len())
        .sum()
}

fn put(pristine: &Path, submission: &Submission, src: &Path) {
    copy(&pristine.join("exercises/src"), src);
    submission.write_to(src);
}

fn cargo_test(pristine: &Path, course: &Path, submission: &Submission) -> f64 {
    put(pristine, submission, &course.join("exercises/src"));
    seconds(
        &mut plain("cargo", course, &["test", "-p", "exercises"]),
        &[0, FAILED],
    )
}

/// The time to compile every submission's own crate and nothing else, on all cores.
fn floor(bench: &Bench, pristine: &Path, built: &Path, class: &[Submission]) -> f64 {
    let sysroot = Run::of(&mut plain("rustc", built, &["--print", "sysroot"])).stdout;
    let rustc = Path::new(sysroot.trim()).join("bin/rustc");
    let libraries = built.join("target/debug/deps");
    let mut files = fs::read_dir(&libraries)
        .unwrap()
        .map(|file| file.unwrap().path());
    let is_rand = |file: &PathBuf| {
        file.to_string_lossy().contains("librand-")
            && file.extension().is_some_and(|it| it == "rlib")
    };
    let rand = format!("rand={}", files.find(is_rand).unwrap().display());
    let folders = class.iter().enumerate().map(|(number, submission)| {
        let folder = bench.path(&format!("floor/{number}"));
        put(pristine, submission, &folder);
        folder
    });
    let folders = Mutex::new(folders.collect::<Vec<_>>());
    let next = || folders.lock().unwrap().pop();
    let compile = || {
        while let Some(folder) = next() {
            let arguments = [
                "--edition=2024",
                "--crate-type=lib",
                "-Awarnings",
                "lib.rs",
                "--extern",
                &rand,
                "-L",
            ];
            seconds(plain(&rustc, &folder, &arguments).arg(&libraries), &[0, 1]);
        }
    };
    let start = Instant::now();
    thread::scope(|scope| {
        (0..thread::available_parallelism().unwrap().get()).for_each(|_| drop(scope.spawn(compile)))
    });
    start.elapsed().as_secs_f64()
}
