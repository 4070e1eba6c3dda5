//! Machines that are set up in other ways: each works, or is refused at the start with the cause.

use std::path::PathBuf;
use std::process::Command;

use pretty_assertions::assert_eq;

use crate::class::{Classroom, Submission};
use crate::fixture::{Run, write, write_script};

/// A class of one, who has `counter` right.
fn room() -> Classroom {
    let room = Classroom::new();
    room.hand_in("sample", &Submission::second(&["counter"]));
    room
}

/// With an empty cache, so that the dependencies are built on this "machine".
fn grade_afresh(room: &Classroom) -> Command {
    let mut command = room.command(&["--assignment", "tools"]);
    command.env("PATIENCE_CACHE", room.course.outside.path().join("cache"));
    command
}

fn path_folders() -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect()
}

#[test]
fn a_cargo_config_above_the_course_changes_nothing() {
    let room = room();
    let config = r#"
        [build]
        target = "thumbv7em-none-eabi"
        target-dir = "elsewhere"
        rustflags = ["-Cpanic=abort", "-Dmissing-docs"]
        [target.'cfg(all())']
        rustflags = ["-Cpanic=abort"]
        [profile.dev]
        panic = "abort"
        lto = true
        strip = true
        [profile.dev.package."*"]
        opt-level = "z"
    "#;
    write(
        &room.course.outside.path().join(".cargo/config.toml"),
        config,
    );

    Run::of(&mut grade_afresh(&room)).expect_status(0);

    assert_eq!(room.mark("sample"), "10 graded");
}

/// As nightly cargo does. The variables make a stable one do the same.
#[test]
fn crates_may_keep_their_metadata_in_files_of_their_own() {
    let room = room();
    let mut grade = grade_afresh(&room);
    grade.env("RUSTC_BOOTSTRAP", "1");
    grade.env("CARGO_UNSTABLE_NO_EMBED_METADATA", "true");

    Run::of(&mut grade).expect_status(0);

    // The variables took effect: the library does not contain its metadata.
    let cache = walkdir::WalkDir::new(room.course.outside.path().join("cache"));
    let files: Vec<_> = cache.into_iter().map(Result::unwrap).collect();
    let read = |ending: &str| {
        let mut paths = files.iter().map(|file| file.path().to_str().unwrap());
        std::fs::read(
            paths
                .find(|it| it.contains("libprobe") && it.ends_with(ending))
                .unwrap(),
        )
        .unwrap()
    };
    let (library, metadata) = (read(".rlib"), read(".rmeta"));
    assert!(!library.windows(metadata.len()).any(|it| it == metadata));

    assert_eq!(room.mark("sample"), "10 graded");
}

/// A `cc` that keeps a log in its own folder, as ccache keeps its statistics.
fn wrapper_folder(room: &Classroom) -> PathBuf {
    let folder = room.course.outside.path().join("wrappers");
    let mut candidates = path_folders().into_iter().map(|it| it.join("cc"));
    let (real, log) = (
        candidates.find(|cc| cc.exists()).unwrap(),
        folder.join("log"),
    );
    let path = std::env::var("PATH").unwrap();
    write_script(
        &folder.join("cc"),
        &format!("echo >>{log:?} && PATH={path:?} exec {real:?} \"$@\""),
    );
    folder
}

#[test]
fn a_wrapper_as_cc_is_passed_over() {
    let room = room();
    let folders = [vec![wrapper_folder(&room)], path_folders()].concat();
    let mut grade = room.command(&["--assignment", "tools"]);

    Run::of(grade.env("PATH", std::env::join_paths(folders).unwrap())).expect_status(0);

    assert_eq!(room.mark("sample"), "10 graded");
}

#[test]
fn a_wrapper_that_cannot_be_passed_over_is_named_before_any_mark() {
    let room = room();
    let mut folders = path_folders();
    folders.retain(|folder| !folder.join("cc").exists());
    folders.push(wrapper_folder(&room));
    let mut grade = grade_afresh(&room);

    let run = Run::of(grade.env("PATH", std::env::join_paths(folders).unwrap()));

    run.expect_status(2).expect_text("wrappers/cc is a wrapper");
    assert!(!room.out.join("grades.csv").exists());
}

#[test]
fn the_first_landlock_abi_is_refused_before_any_mark() {
    let room = room();
    let folder = room.course.outside.path();
    // Only the question for Landlock's version is answered differently.
    let library = r#"
        use std::ffi::{c_char, c_void};
        type Syscall = unsafe extern "C" fn(i64, i64, i64, i64, i64, i64, i64) -> i64;
        unsafe extern "C" { fn dlsym(handle: *const c_void, name: *const c_char) -> Syscall; }
        const CREATE_RULESET: i64 = 444;
        const NEXT_LIBRARY: *const c_void = -1_isize as _;
        #[unsafe(no_mangle)]
        unsafe extern "C" fn syscall(call: i64, a: i64, b: i64, c: i64, d: i64, e: i64, f: i64) -> i64 {
            match (call, a) {
                (CREATE_RULESET, 0) => 1,
                _ => unsafe { dlsym(NEXT_LIBRARY, c"syscall".as_ptr())(call, a, b, c, d, e, f) },
            }
        }
    "#;
    write(&folder.join("old_kernel.rs"), library);
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "old_kernel.rs"]);
    Run::of(rustc.current_dir(folder)).expect_status(0);

    let run = Run::of(
        room.command(&[])
            .env("LD_PRELOAD", folder.join("libold_kernel.so")),
    );

    run.expect_status(2).expect_text("Linux 5.19 or later");
    assert!(!room.out.join("grades.csv").exists());
}
