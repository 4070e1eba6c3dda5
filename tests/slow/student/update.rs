//! `patience update`

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use pretty_assertions::assert_eq;
use rstest::rstest;

use crate::fixture::{Run, TempCourse, command_in, contents, copy, replace_once, write};

const COIN: &str = "exercises/src/money/coin.rs";
const PURSE: &str = "exercises/src/money/purse.rs";
const GIVEN: &str = "exercises/src/money/errors.rs";
const WORK: &str = "// My work.\r\n";

/// A course, and a student who has started `coin` in a handout of it.
fn started_handout(assignment: Option<&str>) -> (TempCourse, PathBuf) {
    let course = TempCourse::new();
    let student = course.hand_out("student", assignment);
    write(&student.join(COIN), WORK);
    (course, student)
}

fn update(student: &Path, handout: &Path) -> Run {
    Run::of(command_in(student, &["update"]).arg(handout))
}

/// Changes two stubs, given code, a hint and a test, and renames a shared module.
fn correct(course: &TempCourse) {
    for file in ["coin", "purse", "errors"] {
        course.append(&format!("solutions/src/money/{file}.rs"), "// Corrected.\n");
    }
    course.edit("course.toml", "Keep the coins", "Keep all the coins");
    for (path, text) in contents(&course.root.join("tests")) {
        let text = text
            .replace("::change::", "::coins::")
            .replace("mod change", "mod coins");
        fs::remove_file(course.root.join("tests").join(&path)).unwrap();
        course.write(&format!("tests/{}", path.replace("change", "coins")), text);
    }
}

/// What the student's copy must hold after an update to `handout`.
fn with_work(handout: &Path) -> BTreeMap<String, String> {
    let mut files = contents(handout);
    files.insert(COIN.into(), WORK.into());
    // It is the copy that the student works in.
    let record = files["handout.json"].replace("correction\": true", "correction\": false");
    files.insert("handout.json".into(), record);
    files
}

#[test]
fn corrections_arrive_and_work_stays() {
    let (course, student) = started_handout(None);
    // An editor has changed only the encoding and the line ends, so this still counts as a stub.
    let stub = fs::read_to_string(student.join(PURSE)).unwrap();
    write(
        &student.join(PURSE),
        format!("\u{feff}{}", stub.replace('\n', "\r\n")),
    );
    write(&student.join(GIVEN), "// My errors.\n");
    write(&student.join("tests/visible/change.rs"), "// My change.\n");
    write(&student.join("tests/visible/mine.rs"), "// My tests.\n");
    correct(&course);

    let archive = course.hand_out("new.tar.gz", None);
    let run = update(&student, &archive);
    run.expect_status(0)
        .expect_text(&format!("The stub of {COIN} has changed"))
        .expect_text("+ // Corrected.")
        .expect_text(&format!("You had changed {GIVEN}"));
    let mut expected = with_work(&course.hand_out("new", None));
    let kept = [
        (".patience/backups/errors.rs.1.bak", "// My errors.\n"),
        (".patience/backups/change.rs.1.bak", "// My change.\n"),
        ("tests/visible/mine.rs", "// My tests.\n"),
    ];
    expected.extend(kept.map(|(path, text)| (path.into(), text.into())));
    assert_eq!(contents(&student), expected);

    update(&student, &archive)
        .expect_status(0)
        .expect_text("up to date already");
    assert_eq!(contents(&student), expected);
}

#[rstest]
#[case::after_the_other(Some("money"))]
#[case::after_the_whole_course(None)]
fn one_assignment_joins_the_other_and_is_corrected_alone(#[case] first: Option<&str>) {
    let (course, student) = started_handout(first);
    update(&student, &course.hand_out("second", Some("tools"))).expect_status(0);
    correct(&course);
    update(&student, &course.hand_out("first", Some("money"))).expect_status(0);
    update(&student, &course.outside.path().join("second")).expect_status(0);

    let comparable = |mut files: BTreeMap<String, String>| {
        for own in ["README.md", "handout.json", "tests/exercises.rs"] {
            files.remove(own);
        }
        // The order of the diagnoses and of the tests' modules does not matter.
        for list in ["tests/diagnoses.json", "tests/visible/mod.rs"] {
            let lines = files[list].lines().map(|it| it.trim_end_matches(','));
            let mut lines: Vec<&str> = lines.collect();
            lines.sort();
            files.insert(list.into(), lines.join("\n"));
        }
        files
    };
    let whole = with_work(&course.hand_out("whole", None));
    assert_eq!(comparable(contents(&student)), comparable(whole));
}

#[test]
fn work_is_kept_when_its_exercise_is_removed() {
    let (course, student) = started_handout(None);
    let manifest = course.read("course.toml");
    let from = |text| &manifest[manifest.find(text).unwrap()..];
    let exercises = from("[[exercise]]\nname = \"word\"");
    course.write(
        "course.toml",
        format!("format = 1\ntitle = 'Tiny'\n{exercises}"),
    );
    fs::remove_dir_all(course.root.join("solutions/src/money")).unwrap();
    course.edit("solutions/src/lib.rs", "pub mod money;\n", "");

    let run = update(&student, &course.hand_out("new", None));
    run.expect_status(0)
        .expect_text("no longer part of the course");
    let (found, expected) = (
        contents(&student),
        with_work(&course.outside.path().join("new")),
    );
    assert!(found.keys().eq(expected.keys()), "{:#?}", found.keys());
    assert_eq!(found[COIN], WORK);
}

#[test]
fn an_update_that_was_cut_short_can_be_run_again() {
    let (course, student) = started_handout(Some("money"));
    correct(&course);
    let handout = course.hand_out("new", None);
    let expected = with_work(&handout);
    let mut paths: Vec<&String> = expected.keys().filter(|it| *it != "handout.json").collect();
    // So that course.toml names files that are not there yet.
    paths.sort_by_key(|path| *path != "course.toml");
    for written in [1, paths.len() / 2, paths.len()] {
        let halfway = course.outside.path().join(format!("halfway-{written}"));
        copy(&student, &halfway);
        for path in &paths[..written] {
            write(&halfway.join(path), &expected[*path]);
        }
        let run = update(&halfway, &handout);
        run.expect_status(0).expect_text("The stub of");
        assert_eq!(contents(&halfway), expected);
    }
}

#[test]
fn a_handout_is_taken_however_it_was_unpacked() {
    let (course, student) = started_handout(None);
    correct(&course);
    let handout = course.hand_out("new", None);
    let downloads = course.outside.path().join("downloads");
    for (path, text) in contents(&handout) {
        write(
            &downloads.join("lab").join(path),
            text.replace('\n', "\r\n"),
        );
    }
    write(
        &downloads.join("lab").join(PURSE),
        "// Begun in the wrong copy.",
    );
    update(&student, &downloads).expect_status(0);
    assert_eq!(contents(&student), with_work(&handout));

    let mut tar = tar::Builder::new(Vec::new());
    tar.append_dir_all(".", &handout).unwrap();
    write(&downloads.join("lab.tar"), tar.into_inner().unwrap());
    update(&student, &downloads.join("lab.tar"))
        .expect_status(0)
        .expect_text("up to date already");
}

#[test]
fn anything_but_a_handout_of_this_course_changes_nothing() {
    let (course, student) = started_handout(None);
    correct(&course);
    let outside = course.outside.path();
    let good = course.hand_out("good", None);
    let archive = fs::read(course.hand_out("good.tar.gz", None)).unwrap();
    write(&outside.join("cut.tar.gz"), &archive[..archive.len() - 4]);
    write(&outside.join("page.tar.gz"), "<html>Please log in</html>");
    let spoil = |name: &str, file: &str, old: &str, new: &str| {
        copy(&good, &outside.join(name));
        let text = fs::read_to_string(good.join(file)).unwrap();
        write(
            &outside.join(name).join(file),
            replace_once(&text, old, new),
        );
    };
    let record = "handout.json";
    spoil("other", record, "\"Tiny\"", "\"Chess\"");
    spoil("newer", record, "\"format\": 2", "\"format\": 3");
    spoil(
        "escaping",
        record,
        "\"README.md\"",
        "\"tests/../../README.md\"",
    );
    spoil("hook", record, "\"README.md\"", "\".git/config\"");
    spoil("lacking", record, "\"README.md\"", "\"NOTES.md\"");
    spoil(
        "broken",
        "course.toml",
        "format = 2",
        "format = 2\nsize = 2",
    );

    let before = contents(outside);
    for (name, message) in [
        ("nowhere", "is not there"),
        ("course", "has no handout.json"),
        ("student", "is your own copy"),
        ("cut.tar.gz", "Download it again"),
        ("page.tar.gz", "Download it again"),
        ("other", "is a handout of \"Chess\""),
        ("newer", "Install a newer patience"),
        ("escaping", "where no handout has a file"),
        ("hook", "where no handout has a file"),
        ("lacking", "it lacks NOTES.md"),
        ("broken", "handout: course.toml:3"),
    ] {
        update(&student, &outside.join(name))
            .expect_status(2)
            .expect_text(message);
    }
    update(&course.root, &good)
        .expect_status(2)
        .expect_text("is a complete course");
    assert_eq!(contents(outside), before);
}

#[test]
#[cfg(unix)]
fn nothing_is_written_through_a_link() {
    let (course, student) = started_handout(None);
    correct(&course);
    let handout = course.hand_out("new", None);
    let elsewhere = course.outside.path().join("elsewhere");
    fs::rename(student.join("tests"), &elsewhere).unwrap();
    std::os::unix::fs::symlink(&elsewhere, student.join("tests")).unwrap();
    let before = contents(course.outside.path());
    update(&student, &handout)
        .expect_status(2)
        .expect_text("leads out of the course");
    assert_eq!(contents(course.outside.path()), before);
}

#[test]
fn an_older_handout_of_the_same_assignment_is_refused() {
    let course = TempCourse::new();
    // The times are set, so that the test does not depend on the clock.
    let hand_out = |name: &str, assignment, seconds| {
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        for entry in walkdir::WalkDir::new(&course.root) {
            let mut options = fs::File::options();
            // Only so can Windows open a folder, and set its time.
            #[cfg(windows)]
            std::os::windows::fs::OpenOptionsExt::custom_flags(options.write(true), 0x0200_0000);
            let file = options.read(true).open(entry.unwrap().path()).unwrap();
            file.set_modified(time).unwrap();
        }
        course.hand_out(name, assignment)
    };
    let old_whole = hand_out("old-whole", None, 1);
    let old_money = hand_out("old-money", Some("money"), 1);
    let old_tools = hand_out("old-tools", Some("tools"), 1);
    correct(&course);
    let money = hand_out("money", Some("money"), 2);
    let student = hand_out("student", Some("money"), 3);
    let undated = course.outside.path().join("undated");
    copy(&old_money, &undated);
    let record = fs::read_to_string(undated.join("handout.json")).unwrap();
    write(
        &undated.join("handout.json"),
        replace_once(&record, "\"revised\"", "\"unknown\""),
    );

    update(&student, &money).expect_status(0);
    let before = contents(&student);
    for older in [&old_money, &old_whole, &undated] {
        let run = update(&student, older);
        run.expect_status(2).expect_text("is older than");
    }
    let same = update(&student, &money);
    same.expect_status(0).expect_text("up to date already");
    assert_eq!(contents(&student), before);

    update(&student, &old_tools).expect_status(0);
    update(&student, &old_money).expect_status(2);
    Run::of(command_in(&student, &["update", "--force"]).arg(&old_money)).expect_status(0);
    assert!(!contents(&student)[GIVEN].contains("Corrected"));
    update(&undated, &money).expect_status(0);
}

#[test]
fn the_workflow_arrives_and_uses_patience_only_if_github_can_install_it() {
    const WORKFLOW: &str = ".github/workflows/patience.yml";
    let (course, student) = started_handout(None);
    for (name, source, last_step) in [
        (
            "git",
            "https://example.org/patience",
            "patience check --all",
        ),
        ("local", "file:///srv/patience", "test $failed = 0"),
    ] {
        let run = course.run(&["handout", name, "--install-from", source]);
        run.expect_status(0);
        update(&student, &course.root.join(name)).expect_status(0);
        let workflow = &contents(&student)[WORKFLOW];
        assert!(workflow.ends_with(&format!(" {last_step}\n")), "{workflow}");
    }
}
