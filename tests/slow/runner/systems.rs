//! What a test can do in the sandbox, with and without `allow`, and how a refusal is reported.

use std::fs;
use std::net::TcpListener;
use std::process::Stdio;

use pretty_assertions::assert_eq;
use rstest::rstest;
use rustix::process::{Pid, Signal, kill_process};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::sandbox::{SYSTEMS_LAB, room_allowing, successes, trying, word};
use crate::class::{Classroom, Submission};
use crate::fixture::{Run, wait_until};

const IMPORTS: &str = r#"
    #[allow(unused_imports)]
    use std::{fs::{self, File}, io::{self, *}, net::*, os::unix::{fs::*, net::*, process::*}};
    #[allow(unused_imports)]
    use std::{process::Command, thread, time::*};
    unsafe extern "C" { safe fn kill(id: i32, signal: i32) -> i32; safe fn setsid() -> i32; }
    unsafe extern "C" { safe fn sync_file_range(file: i32, from: i64, length: i64, flags: u32) -> i32; }
    fn sh(script: &str) -> bool {
        Command::new("sh").args(["-ec", script]).status().unwrap().success()
    }
"#;

/// Names, and statements that may use `?`.
type Steps = [(&'static str, &'static str)];

const WITH_NO_RIGHTS: &Steps = &[
    ("lock", r#"File::create("a")?.lock()?"#),
    // Databases such as sled call this.
    (
        "flush_a_part",
        r#"assert_eq!(sync_file_range(std::os::fd::AsRawFd::as_raw_fd(&File::open("a")?), 0, 0, 2), 0)"#,
    ),
    ("copy", r#"fs::write("a", "x")?; fs::copy("a", "copy")?"#),
    (
        "links",
        r#"fs::hard_link("a", "b")?; symlink("b", "c")?; fs::read("c")?"#,
    ),
    (
        "pipe",
        r#"let (mut from, mut to) = io::pipe()?; to.write_all(b"x")?; drop(to);
           io::copy(&mut from, &mut File::create("piped")?)?"#,
    ),
    (
        "socket_pair",
        "UnixStream::pair()?.0.set_nonblocking(true)?",
    ),
    (
        "terminal",
        "stdout().is_terminal(); thread::available_parallelism()?",
    ),
    (
        "threads",
        "let all = std::sync::Barrier::new(300);
         thread::scope(|scope| for _ in 0..300 { scope.spawn(|| all.wait()); })",
    ),
];
const WITH_FILE_ATTRIBUTES: &Steps = &[
    (
        "permissions",
        r#"File::open("a")?.set_permissions(PermissionsExt::from_mode(0o400))?;
           assert!(fs::write("a", "").is_err());
           fs::create_dir_all("locked/inner")?;
           fs::set_permissions("locked", PermissionsExt::from_mode(0))?"#,
    ),
    (
        "times",
        r#"File::open("a")?.set_modified(UNIX_EPOCH)?; assert_eq!(fs::metadata("a")?.mtime(), 0)"#,
    ),
    (
        "owner",
        r#"chown("a", Some(fs::metadata("a")?.uid()), None)?"#,
    ),
    (
        "tmp",
        r#"fs::write("/tmp/own", "")?; fs::read(std::env::temp_dir().join("own"))?"#,
    ),
    ("own_program", "File::open(std::env::current_exe()?)?"),
];
const IN_A_SYSTEMS_LAB: &Steps = &[
    (
        "tcp",
        r#"let server = TcpListener::bind("localhost:7878")?;
           TcpStream::connect("localhost:7878")?.write_all(b"x")?;
           server.accept()?.0.read_exact(&mut [0])?"#,
    ),
    (
        "udp",
        r#"let own = UdpSocket::bind("127.0.0.1:0")?;
           own.send_to(b"x", own.local_addr()?)?; own.recv(&mut [0])?"#,
    ),
    (
        "unix",
        r#"let _server = UnixListener::bind("s")?; UnixStream::connect("s")?"#,
    ),
    (
        "tools",
        r#"assert!(sh("ls -l a | awk 1 | sort >/dev/null; cp -p a d; mkfifo f; bash -c 'sleep 0 & wait'"))"#,
    ),
    (
        "script",
        r##"assert!(sh("echo '#!/bin/sh' >script; chmod +x script; ./script"))"##,
    ),
    (
        "signal",
        r#"let mut child = Command::new("sleep").arg("60").process_group(0).spawn()?;
           kill(-(child.id() as i32), 15); assert_eq!(child.wait()?.signal(), Some(15))"#,
    ),
];

/// The cause and the refusal with which each of `word`'s visible rules has failed.
fn failures(room: &Classroom, student: &str) -> [String; 3] {
    let result = room.result(student);
    [0, 1, 2].map(|rule| {
        let case = &result["exercises"][2]["rules"][rule]["failed_case"];
        let cause = &case["cause"];
        let parts = [
            &cause["kind"],
            &cause["how"],
            &cause["status"],
            &case["refusal"],
        ];
        let parts = parts.into_iter().filter(|part| !part.is_null());
        let parts = parts.map(|part| part.as_str().map_or(part.to_string(), String::from));
        parts.collect::<Vec<_>>().join(": ")
    })
}

/// Puts code at the start of the functions that those three rules call.
fn starting_with([vowels, reversed, shouted]: [&str; 3]) -> Submission {
    word()
        .prepend("word", "vowels", vowels)
        .prepend("word", "reversed", reversed)
        .prepend("word", "shouted", shouted)
        .append("word", IMPORTS)
}

/// Hands in three pieces of code for each student, and checks how each piece fails.
#[track_caller]
fn expect_failures(room: &Classroom, grade: impl Fn() -> Run, class: &[[(&str, &str); 3]]) {
    for (student, pieces) in class.iter().enumerate() {
        let work = starting_with(pieces.map(|(code, _)| code));
        room.hand_in(&format!("s{student}"), &work);
    }
    grade().expect_status(0);
    for (student, pieces) in class.iter().enumerate() {
        let expected = pieces.map(|(_, failure)| failure);
        assert_eq!(failures(room, &format!("s{student}")), expected);
    }
}

/// For code that ends by itself. The tiny course's half second is short for hundreds of threads.
fn give_time(room: &Classroom) {
    let course = &room.course;
    course.edit("course.toml", "test_seconds = 0.5", "test_seconds = 60");
}

#[rstest]
#[case::no_rights("", &[WITH_NO_RIGHTS])]
#[case::files(r#""std::fs""#, &[WITH_NO_RIGHTS, WITH_FILE_ATTRIBUTES])]
#[case::systems_lab(SYSTEMS_LAB, &[WITH_NO_RIGHTS, WITH_FILE_ATTRIBUTES, IN_A_SYSTEMS_LAB])]
fn what_is_allowed_works_and_nothing_is_refused(#[case] allow: &str, #[case] steps: &[&Steps]) {
    let room = room_allowing(allow);
    give_time(&room);
    let steps = steps.concat();
    let attempt = |code| format!("(|| -> io::Result<()> {{ {code}; Ok(()) }})()");
    let attempts = Vec::from_iter(steps.iter().map(|&(name, code)| (name, attempt(code))));
    room.hand_in("tries", &trying(&attempts).append("word", IMPORTS));

    room.grade(&[]).expect_status(0);

    let names = Vec::from_iter(steps.iter().map(|&(name, _)| name));
    assert_eq!(successes(&room), names);
    assert_eq!(failures(&room, "tries")[2], "panic");
}

#[test]
fn a_refusal_is_named_and_an_ordinary_failure_has_none() {
    let room = room_allowing("");
    let class = [
        [
            ("return 99;", "mismatch"),
            ("thread::spawn(|| panic!()).join().unwrap();", "panic"),
            ("loop {}", "timed_out"),
        ],
        [
            ("std::hint::black_box(vowels(word));", "stack_overflow"),
            (
                r#"TcpListener::bind("127.0.0.1:0").unwrap();"#,
                "panic: the network (the system call `socket`)",
            ),
            (
                r#"sh("");"#,
                "panic: other processes (the system call `clone`)",
            ),
        ],
        [
            // The first case is refused something and passes. The second fails by itself.
            (
                r#"if word == "sky" { UnixDatagram::unbound().ok(); } else { return 99; }"#,
                "mismatch",
            ),
            (
                r#"fs::read_dir("..").unwrap();"#,
                "panic: access to a file outside the test's own",
            ),
            (
                r#"File::create("a").unwrap().set_permissions(PermissionsExt::from_mode(0)).ok();
                   panic!();"#,
                "panic: the system call `fchmod`",
            ),
        ],
    ];
    expect_failures(&room, || room.grade(&[]), &class);
    assert!(room.reasons("s1").contains("had refused the network"));
}

#[test]
fn a_test_in_namespaces_ends_as_it_would_outside_or_at_a_named_limit() {
    let room = room_allowing(SYSTEMS_LAB);
    give_time(&room);
    let class = [
        [
            ("std::hint::black_box(vowels(word));", "stack_overflow"),
            ("std::process::abort();", "crashed: signal: 6 (SIGABRT)"),
            ("std::process::exit(7);", "exited: 7"),
        ],
        [
            ("kill(0, 9);", "crashed: signal: 9 (SIGKILL)"),
            (
                r#"sh("for i in $(seq 100); do setsid sleep 60 & done; sleep 60");"#,
                "crashed: signal: 9 (SIGKILL): more processes than the limit of 64",
            ),
            (
                "for _ in 0..1000 { thread::spawn(|| loop { thread::park() }); }",
                "panic: more threads than the limit of about 500",
            ),
        ],
        [
            // Each of the three is within the limit, and has left the process group.
            (
                r#"sh("for i in 1 2 3; do setsid dd if=/dev/zero bs=60M count=1 | sleep 60 & done; wait");"#,
                "out_of_memory",
            ),
            (
                r#"fs::read_dir("/var").unwrap();"#,
                "panic: access to a file outside the test's own",
            ),
            (
                "kill(std::process::id() as i32, 15);",
                "crashed: signal: 15 (SIGTERM)",
            ),
        ],
    ];
    expect_failures(&room, || room.grade(&[]), &class);
}

#[test]
fn students_who_are_graded_at_once_can_use_the_same_port() {
    let room = room_allowing(r#""network""#);
    give_time(&room);
    // This keeps other tests off the port, and leaves it free at the loopback's next address.
    let reserved = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = reserved.local_addr().unwrap().port();
    let serving = format!(
        r#"let _server = TcpListener::bind("127.0.0.2:{port}").unwrap();
           thread::sleep(Duration::from_millis(250));"#
    );
    for student in ["a", "b"] {
        let work = starting_with(["", &format!("/* {student} */"), &serving]);
        room.hand_in(student, &work);
    }
    for options in [&["--jobs=2"][..], &["--jobs=2", "--no-sandbox"]] {
        room.grade(options).expect_status(0);
        assert_eq!(
            ["a", "b"].map(|it| room.row(it)["total"].clone()),
            ["20"; 2]
        );
        fs::remove_dir_all(&room.out).unwrap();
    }
}

/// The processes whose arguments include `mark`.
fn processes_with(mark: &str) -> Vec<Pid> {
    let ids = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| {
            let arguments = fs::read_to_string(entry.path().join("cmdline")).ok()?;
            arguments.split('\0').find(|argument| *argument == mark)?;
            Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)
        });
    ids.collect()
}

#[test]
fn nothing_outlives_a_test_even_if_the_run_is_killed() {
    let room = room_allowing(SYSTEMS_LAB);
    give_time(&room);
    // A number of seconds that only this test's `sleep` has.
    let mark = format!("120.{}", std::process::id());
    let leaving = format!(
        r#"let mut sleep = Command::new("sleep");
           unsafe {{ sleep.pre_exec(|| {{ setsid(); Ok(()) }}) }};
           sleep.arg("{mark}").stdout(File::create("a").unwrap());
           sleep.stderr(File::create("a").unwrap()).spawn().unwrap();"#
    );
    room.hand_in("leaves", &starting_with(["", "", &leaving]));
    room.grade(&[]).expect_status(0);
    assert_eq!(room.row("leaves")["total"], "20");
    assert_eq!(processes_with(&mark), []);

    let staying = leaving + "loop { thread::park() }";
    room.hand_in("leaves", &starting_with(["", "", &staying]));
    let kill_a_run = |options: &[&str]| {
        fs::remove_dir_all(&room.out).ok();
        let mut command = room.command(options);
        let mut run = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("the program starts", || !processes_with(&mark).is_empty());
        run.kill().unwrap();
        run.wait().unwrap();
    };
    kill_a_run(&[]);
    wait_until("the program ends", || processes_with(&mark).is_empty());

    kill_a_run(&["--no-sandbox"]);
    let [survivor] = processes_with(&mark)[..] else {
        panic!("without the sandbox, the program should be left");
    };
    kill_process(survivor, Signal::KILL).unwrap();
}

/// Grades as in a container, whose filter forbids namespaces. A filter applies to one thread.
fn grade_without_namespaces(room: &Classroom) -> Run {
    let (calls, forbid) = (
        [(libc::SYS_unshare, Vec::new())].into(),
        SeccompAction::Errno(libc::EPERM as u32),
    );
    let processor = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, forbid, processor).unwrap();
    let grade = || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
        room.grade(&[])
    };
    std::thread::scope(|scope| scope.spawn(grade).join().unwrap())
}

#[test]
fn without_namespaces_a_systems_lab_is_refused_at_the_start() {
    let room = room_allowing(r#""network""#);
    room.hand_in("sample", &word());

    grade_without_namespaces(&room)
        .expect_status(2)
        .expect_text("need user namespaces, and this system forbids them: Operation not permitted");

    assert!(!room.out.join("grades.csv").exists());
}

#[test]
fn without_namespaces_files_can_be_copied_but_their_attributes_are_refused() {
    let room = room_allowing(r#""std::fs""#);
    let class = [[
        (
            r#"fs::write("a", "").unwrap(); fs::copy("a", "b").unwrap();"#,
            "",
        ),
        (
            r#"File::create("a").unwrap().set_modified(UNIX_EPOCH).unwrap();"#,
            "panic: the system call `utimensat`",
        ),
        (
            r#"fs::set_permissions(".", PermissionsExt::from_mode(0)).ok(); loop {}"#,
            if cfg!(target_arch = "x86_64") {
                "timed_out: the system call `chmod`"
            } else {
                "timed_out: the system call `fchmodat`"
            },
        ),
    ]];
    expect_failures(&room, || grade_without_namespaces(&room), &class);
}
