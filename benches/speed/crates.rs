//! A lab that is a crate of several files with dependencies, beside a warm `cargo test`.

use std::path::Path;

use crate::bench::{Bench, median, plain, seconds};
use crate::fixture::{Run, write};
use crate::grading::timed_grading;
use crate::saving::{EDITS, WARM_UPS};

const CLASSES: [usize; 2] = [20, 100];

const MANIFEST: &str = r#"[package]
name = "ledger"
version = "0.1.0"
edition = "2024"

[dependencies]
serde = { version = "1", features = ["derive"] }
serde_json = "1"
thiserror = "2"

[dev-dependencies]
tempfile = "3"
"#;
const ROOT: &str = "mod entry;\nmod error;\nmod store;\npub use {error::Error, store::Store};\n";
const ENTRY: &str = "#[derive(serde::Serialize, serde::Deserialize)]
pub enum Entry { Set { key: String, value: String }, Remove { key: String } }
";
const ERROR: &str = r#"#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")] Io(#[from] std::io::Error),
    #[error("{0}")] Format(#[from] serde_json::Error),
    #[error("no such key")] Missing,
}
"#;
const STORE: &str = r#"use std::{collections::HashMap, fs::File, io::Write, path::Path};
use crate::{Error, entry::Entry};
pub struct Store { log: File, values: HashMap<String, String> }
impl Store {
    pub fn open(path: &Path) -> Result<Store, Error> {
        let log = File::options().create(true).append(true).open(path)?;
        let mut store = Store { log, values: HashMap::new() };
        for line in std::fs::read_to_string(path)?.lines() { store.apply(serde_json::from_str(line)?) }
        Ok(store)
    }
    pub fn get(&self, key: &str) -> Option<&str> { /* edit */ self.values.get(key).map(String::as_str) }
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        self.add(Entry::Set { key: key.into(), value: value.into() })
    }
    pub fn remove(&mut self, key: &str) -> Result<(), Error> {
        self.get(key).ok_or(Error::Missing)?;
        self.add(Entry::Remove { key: key.into() })
    }
    fn add(&mut self, entry: Entry) -> Result<(), Error> {
        writeln!(self.log, "{}", serde_json::to_string(&entry)?)?;
        self.apply(entry);
        Ok(())
    }
    fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::Set { key, value } => self.values.insert(key, value),
            Entry::Remove { key } => self.values.remove(&key),
        };
    }
}
"#;
const PROGRAM: &str = r#"fn main() -> Result<(), ledger::Error> {
    let words = Vec::from_iter(std::env::args());
    println!("{:?}", ledger::Store::open(words[1].as_ref())?.get(&words[2]));
    Ok(())
}
"#;
const PROGRAM_TEST: &str = r#"#[test] fn shows() {
    let folder = tempfile::tempdir().unwrap();
    let run = std::process::Command::new(env!("CARGO_BIN_EXE_show")).args(["log", "a"]).current_dir(&folder).output();
    assert_eq!(run.unwrap().stdout, b"None\n");
}
"#;

fn store_test(keys: usize) -> String {
    format!(
        r#"#[test] fn keeps_{keys}() {{
    let folder = tempfile::tempdir().unwrap();
    let open = || ledger::Store::open(&folder.path().join("log")).unwrap();
    let mut store = open();
    (0..={keys}).for_each(|key| store.set(&key.to_string(), "x").unwrap());
    store.remove("0").unwrap();
    assert_eq!((open().get("0"), open().get("{keys}")), (None, Some("x")));
}}
"#
    )
}

/// The solution, with a statement that no other `version` has.
fn write_solution(folder: &Path, version: usize) {
    let store = STORE.replace("/* edit */", &format!("std::hint::black_box({version});"));
    let files = [
        ("lib.rs", ROOT),
        ("entry.rs", ENTRY),
        ("error.rs", ERROR),
        ("store.rs", &store),
        ("bin/show.rs", PROGRAM),
    ];
    for (path, text) in files {
        let path = folder.join("src").join(path);
        if !std::fs::read_to_string(&path).is_ok_and(|it| it == text) {
            write(&path, text);
        }
    }
}

pub fn measure(bench: &mut Bench) {
    let (lab, course) = (bench.path("ledger"), bench.path("labs"));
    write(&lab.join("Cargo.toml"), MANIFEST);
    write(
        &lab.join("tests/store.rs"),
        String::from_iter((1..=12).map(store_test)),
    );
    write(&lab.join("tests/show.rs"), PROGRAM_TEST);
    write_solution(&lab, 0);
    Run::of(&mut bench.patience(&bench.path(""), &["init", "labs", "--blank"])).expect_status(0);
    Run::of(&mut bench.patience(&course, &["add", "ledger", "--from", "../ledger"]))
        .expect_status(0);
    let cargo_test = |version| {
        write_solution(&lab, version);
        seconds(&mut plain("cargo", &lab, &["test"]), &[0])
    };

    let (mut checks, mut tests) = (Vec::new(), Vec::new());
    for edit in 1..=WARM_UPS + EDITS {
        write_solution(&course.join("exercises/ledger"), edit);
        checks.push(seconds(
            &mut bench.patience(&course, &["check", "ledger"]),
            &[0],
        ));
        tests.push(cargo_test(edit));
    }
    let [check, test] = [checks, tests].map(|all| median(all[WARM_UPS..].to_vec()));
    bench.compare("Save to verdict, a crate", check, "warm `cargo test`", test);

    for size in CLASSES {
        let (name, versions) = (format!("ledgers-{size}"), 1000 * size..1001 * size);
        for version in versions.clone() {
            write_solution(
                &bench.path(&format!("{name}/sample-{version}/ledger")),
                version,
            );
        }
        let run = timed_grading(bench, &course, &name);
        let theirs: f64 = versions.take(CLASSES[0]).map(cargo_test).sum();
        let (measure, each) = (format!("Each of {size} crates"), run.seconds / size as f64);
        bench.compare(
            &measure,
            each,
            "warm `cargo test`",
            theirs / CLASSES[0] as f64,
        );
        let memory = run.memory_kb / 1024;
        bench.notes.push(format!(
            "{size} crates: the harness peaked at {memory} MB of memory."
        ));
    }
}
