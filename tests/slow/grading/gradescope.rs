//! The exported `run_autograder`, in a temporary copy of Gradescope's folders.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::{Value, json};

use crate::class::Submission;
use crate::fixture::{
    PROGRAM, Run, TempCourse, cache, cargo, project_file, reference, write, write_script,
};

const ON_TIME: &str = "2027-03-01T21:59:32.365935-07:00";

/// The autograder of `tools`. The program under test stands in for the one that set-up builds.
struct Autograder {
    course: TempCourse,
    root: PathBuf,
}

impl Autograder {
    fn new() -> Autograder {
        let course = TempCourse::new();
        let last = "exercises = [\"word\", \"counter\"]\n";
        let deadline = "[assignment.deadline]\npenalty_percent = 10\nper_day = true\n\
                        extensions = { 'sample.two@example.org' = '2027-03-09T23:59:00-07:00' }\n";
        course.edit("course.toml", last, &format!("{last}{deadline}"));
        // It is left to Gradescope's rubric, so no sum has it.
        course.append("course.toml", "[[criterion]]\nname = 'style'\npoints = 5\n");

        let export = [
            "export",
            "gradescope",
            "--out",
            "a.zip",
            "--assignment",
            "tools",
        ];
        course
            .run(&export)
            .expect_status(0)
            .expect_text("30 points");

        let root = course.outside.path().join("autograder");
        let zip = File::open(course.root.join("a.zip")).unwrap();
        zip::ZipArchive::new(zip)
            .unwrap()
            .extract(root.join("source"))
            .unwrap();
        fs::create_dir_all(root.join("submission")).unwrap();
        let autograder = Autograder { course, root };
        autograder.install(&format!("exec '{PROGRAM}' \"$@\""));
        autograder.hand_in_at(ON_TIME, &["sample.one@example.org"]);
        autograder
    }

    fn install(&self, script: &str) {
        let program = self.root.join("patience/private/bin/patience");
        write_script(&program, script);
    }

    fn hand_in_at(&self, time: &str, emails: &[&str]) {
        let users = emails
            .iter()
            .map(|it| json!({"email": it, "id": 7, "name": "A Sample"}));
        let metadata = json!({
            "created_at": time,
            "assignment": {"due_date": "2027-03-01T23:59:00.000000-07:00", "late_due_date": null, "total_points": "30.0"},
            "users": users.collect::<Vec<_>>(),
            "previous_submissions": [],
        });
        write(
            &self.root.join("submission_metadata.json"),
            metadata.to_string(),
        );
    }

    fn hand_in(&self, work: &Submission) {
        work.write_to(&self.root.join("submission/exercises/src"));
    }

    fn solved() -> Autograder {
        let autograder = Autograder::new();
        autograder.hand_in(&Submission::second(&["word", "counter"]));
        autograder
    }

    /// Replaces the student's `word` by one with `code` at the start of `vowels`.
    fn change_vowels(&self, code: &str) {
        self.hand_in(&Submission::second(&["word"]).prepend("word", "vowels", code));
    }

    fn run(&self) -> Value {
        self.run_with(|_| {})
    }

    /// What the last run printed, which Gradescope shows only to the staff.
    fn output(&self) -> String {
        fs::read_to_string(self.root.join("results/stdout")).unwrap()
    }

    fn run_with(&self, adjust: impl FnOnce(&mut Command)) -> Value {
        // By `bash`, as this process wrote the file: see `write_script`.
        let mut script = Command::new("bash");
        script.arg("source/run_autograder").current_dir(&self.root);
        script
            .env("AUTOGRADER_ROOT", &self.root)
            .env("PATIENCE_CACHE", cache());
        adjust(&mut script);
        let run = Run::of(&mut script);
        println!("{}\n{}", run.expect_status(0).stdout, run.stderr);
        let results = fs::read(self.root.join("results/results.json")).unwrap();
        let results: Value = serde_json::from_slice(&results).unwrap();
        assert_eq!(results["output_format"], "text");
        assert_eq!(results["stdout_visibility"], "hidden");
        // A hidden test would keep the total from the student.
        assert!(!entries(&results).iter().any(|it| it.ends_with(" hidden")));
        write(&self.root.join("results/stdout"), run.stdout + &run.stderr);
        results
    }
}

/// Each entry's name, points and visibility.
fn entries(results: &Value) -> Vec<String> {
    let describe = |test: &Value| {
        let word = |key: &str| test[key].as_str().unwrap();
        let (name, score, most) = (word("name"), &test["score"], &test["max_score"]);
        format!(
            "{name}: {score}/{most} {} {}",
            word("status"),
            word("visibility")
        )
    };
    results["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

/// All the text of the entries with this visibility, with the text above them.
fn text_with(results: &Value, visibility: &str) -> String {
    let tests = results["tests"].as_array().unwrap().iter();
    let tests = tests.filter(|test| test["visibility"] == visibility);
    let outputs = tests
        .chain([results])
        .map(|it| it["output"].as_str().unwrap());
    outputs.collect()
}

#[track_caller]
fn expect_sums(results: &Value, score: f64) {
    let tests = results["tests"].as_array().unwrap();
    let sum = |key: &str| -> f64 { tests.iter().filter_map(|it| it[key].as_f64()).sum() };
    assert_eq!(results["score"], score, "{:#?}", entries(results));
    assert!(
        (sum("score") - score).abs() < 1e-9,
        "{:#?}",
        entries(results)
    );
    assert!((sum("max_score") - 30.0).abs() < 1e-9);
}

#[track_caller]
fn expect_no_mark(results: &Value, why: &str) {
    let output = results["output"].as_str().unwrap();
    assert!(
        output.starts_with("NOT GRADED") && output.contains(why),
        "{output}"
    );
    assert_eq!(results["score"], 0.0);
    assert!(entries(results)[0].starts_with("Not graded"));
}

#[test]
fn the_zip_has_the_scripts_and_a_program_that_cargo_can_build() {
    let autograder = Autograder::new();
    let source = autograder.root.join("source");
    for script in ["setup.sh", "run_autograder"] {
        assert_eq!(
            source.join(script).metadata().unwrap().mode() & 0o777,
            0o755
        );
        Run::of(Command::new("bash").arg("-n").arg(source.join(script))).expect_status(0);
    }
    let tree = cargo(&source.join("program"), &["tree", "--locked", "--depth=0"]);
    tree.expect_status(0).expect_text("patience v");
    for path in ["build.rs", "src/main.rs", "Cargo.lock"] {
        let carried = fs::read_to_string(source.join("program").join(path)).unwrap();
        assert_eq!(carried, project_file(path));
    }
    let export = |more: &[&str]| {
        let words = [&["export", "gradescope", "--out"], more].concat();
        autograder.course.run(&words)
    };
    export(&["a.zip"])
        .expect_status(2)
        .expect_text("each late penalty belongs to one assignment");
    export(&["course.toml", "--assignment", "tools"])
        .expect_status(2)
        .expect_text("is no autograder");
}

#[test]
fn good_work_gets_full_marks_less_its_late_penalty() {
    let autograder = Autograder::solved();
    let results = autograder.run();
    expect_sums(&results, 30.0);
    assert!(
        entries(&results)
            .iter()
            .any(|entry| entry.contains("hidden tests"))
    );
    for entry in entries(&results) {
        let visibility = if entry.contains("hidden tests") {
            "after_published"
        } else {
            "visible"
        };
        assert!(entry.ends_with(&format!(" passed {visibility}")), "{entry}");
    }

    let late = "2027-03-03T07:00:00+00:00";
    autograder.hand_in_at(late, &["sample.one@example.org"]);
    let results = autograder.run();
    expect_sums(&results, 24.0);
    assert!(text_with(&results, "visible").contains("1 day 1 minute late, which costs 20%"));

    autograder.hand_in_at(late, &["Sample.Two@example.org", "sample.one@example.org"]);
    expect_sums(&autograder.run(), 30.0);

    write(&autograder.root.join("submission_metadata.json"), "{");
    let results = autograder.run();
    expect_sums(&results, 30.0);
    assert!(
        autograder
            .output()
            .contains("No late penalty could be charged")
    );
    assert!(
        results["extra_data"]
            .to_string()
            .contains("No late penalty")
    );
    assert!(entries(&results).pop().unwrap().contains("needs a look"));
}

#[test]
fn only_the_staff_see_what_a_hidden_test_asked() {
    let autograder = Autograder::solved();
    autograder.change_vowels(r#"return if word == "education" { 5 } else { 0 };"#);
    let results = autograder.run();
    expect_sums(&results, 25.0);
    assert!(autograder.output().contains("Hidden test: "));
    let published = text_with(&results, "after_published");
    assert!(published.contains("not released") && !published.contains("Hidden test: "));
    assert!(!text_with(&results, "visible").contains("Lost"));
    let mut entries = entries(&results).into_iter();
    assert!(!entries.any(|entry| entry.ends_with("failed visible")));
}

#[test]
fn an_endless_loop_costs_only_its_own_rules() {
    let autograder = Autograder::solved();
    autograder.change_vowels("loop {}");
    expect_sums(&autograder.run(), 20.0);
}

#[test]
fn a_fault_in_the_course_gives_no_mark_and_is_named_only_to_the_staff() {
    let autograder = Autograder::solved();
    let tests = autograder.root.join("source/course/tests/hidden/word.rs");
    let typo = "#[test]\nfn typo() { vowels(\"\").valeu(); }\n";
    write(&tests, fs::read_to_string(&tests).unwrap() + typo);
    let results = autograder.run();
    expect_no_mark(&results, "the grader failed");
    assert!(autograder.output().contains("tests/hidden/word.rs:12"));
    assert!(!results.to_string().contains("valeu"));
}

#[rstest]
#[case("40", 0)]
#[case("41", 2)]
fn the_time_limit_is_one_that_gradescope_allows(#[case] minutes: &str, #[case] status: i32) {
    let export = [
        "export",
        "gradescope",
        "--out",
        "a.zip",
        "--minutes",
        minutes,
    ];
    TempCourse::new().run(&export).expect_status(status);
}

#[test]
fn a_corrupt_archive_gets_no_mark() {
    let autograder = Autograder::new();
    write(
        &autograder.root.join("submission/submission.tar.gz"),
        b"\x1f\x8b\x08\0cut short",
    );
    expect_no_mark(&autograder.run(), "could not be read");
}

#[rstest]
#[case::crash("kill -KILL $$", None, "the grader failed")]
#[case::no_program("exit 127", None, "the grader failed")]
#[case::hang("exec sleep 600", Some("0.2"), "ran out of time")]
fn a_failed_grader_still_leaves_results(
    #[case] program: &str,
    #[case] seconds: Option<&str>,
    #[case] why: &str,
) {
    let autograder = Autograder::solved();
    autograder.install(program);
    let time_limit = seconds.map(|seconds| ("AUTOGRADER_SECONDS", seconds));
    let results = autograder.run_with(|script| _ = script.envs(time_limit));
    expect_no_mark(&results, why);
}

#[test]
fn a_missing_compiler_is_the_graders_fault() {
    let results = Autograder::solved().run_with(|script| _ = script.env("RUSTC", "no-rustc"));
    expect_no_mark(&results, "the grader failed");
}

/// A copy of `from` that keeps the files' times.
fn mirror(from: &Path, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    let copy = |flags| Run::of(Command::new("cp").arg(flags).arg(from).arg(to));
    if copy("-alT").status != 0 {
        copy("-aT").expect_status(0);
    }
}

#[test]
#[ignore = "only root can run code as another user; .ci/run includes this test when it is root"]
fn without_landlock_the_code_runs_as_a_user_who_cannot_read_the_course() {
    let autograder = Autograder::solved();
    let (root, home) = (&autograder.root, autograder.root.join("patience"));
    assert_eq!(root.metadata().unwrap().uid(), 0, "run this test as root");
    // As after set-up, the toolchain and the built dependencies are where any user can read them.
    let rehearsal = ["autograde", "--rehearse", "--assignment=tools", "--root"];
    Run::of(autograder.course.command(&rehearsal).arg(root))
        .expect_status(0)
        .expect_text("is ready");
    let sysroot = Run::of(Command::new("rustc").args(["--print", "sysroot"])).stdout;
    for part in ["bin", "lib"] {
        mirror(
            &Path::new(sysroot.trim()).join(part),
            &home.join("rust").join(part),
        );
    }
    for built in fs::read_dir(cache().join("dependencies"))
        .unwrap()
        .flatten()
    {
        if built.path().extension().is_none() {
            mirror(
                &built.path(),
                &home.join("cache/dependencies").join(built.file_name()),
            );
        }
    }
    fs::set_permissions(
        autograder.course.outside.path(),
        Permissions::from_mode(0o755),
    )
    .unwrap();

    let as_user = |script: &mut Command| {
        script
            .arg("--without-landlock")
            .env_remove("PATIENCE_CACHE")
            .env_remove("RUSTC");
        // Cargo sets it, and it would lead the copy of rustc back to the original.
        script.env_remove("LD_LIBRARY_PATH");
    };
    expect_sums(&autograder.run_with(as_user), 30.0);
    for closed in ["source", "results", "patience/private"] {
        assert_eq!(
            root.join(closed).metadata().unwrap().mode() & 0o077,
            0,
            "{closed}"
        );
    }

    let secret = root.join("source/course/solutions/src/tools/word.rs");
    assert!(secret.is_file());
    autograder.change_vowels(&format!("include_str!({secret:?});"));
    let results = autograder.run_with(as_user);
    assert!(text_with(&results, "visible").contains("Permission denied"));
}

#[rstest]
#[case::alone(&["05"], 30.0)]
#[case::the_latest_of_a_group(&["01", "02"], 27.0)]
#[case::none(&["01"], 24.0)]
fn the_autograder_reads_each_users_due_time(#[case] days: &[&str], #[case] score: f64) {
    let course = TempCourse::new();
    let deadline = "[[assignment]]\nname = 'late'\nexercises = ['word', 'counter']\n\
        [assignment.deadline]\npenalty_percent = 10\nper_day = true\n";
    course.append("course.toml", deadline);
    for name in ["word.rs", "counter.rs"] {
        course.write(
            &format!("../root/submission/{name}"),
            reference(&format!("tools/{name}")),
        );
    }
    course.write("../root/patience/private/empty", "");
    let due =
        |day: &&str| json!({"assignment": {"due_date": format!("2027-03-{day}T23:59:00-08:00")}});
    let mut metadata = due(&"01");
    metadata["created_at"] = "2027-03-03T10:00:00.000000-08:00".into();
    metadata["users"] = days.iter().map(due).collect();
    course.write("../root/submission_metadata.json", metadata.to_string());
    let root = course.outside.path().join("root");
    let arguments = [
        "autograde",
        "--assignment=late",
        "--root",
        root.to_str().unwrap(),
    ];
    course.run(&arguments).expect_status(0);
    let results: Value =
        serde_json::from_str(&course.read("../root/results/results.json")).unwrap();
    assert_eq!(results["score"], score);
}
