//! Work from a handout, after the course has changed.

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::room::{MANIFEST, Room};
use crate::course::editions::{self, Edition, StartingStubs};
use crate::course::{Course, CourseFiles};

const ALL: &str = "grade class --out out";
const SECOND: &str = "grade class --out out --assignment second";
const WORD: &str = "course/solutions/src/word.rs";

/// A course whose three stubs differ. That of `word` would pass two rules.
fn room() -> Room {
    let room = Room::new("");
    room.append("course/solutions/src/coin.rs", "pub struct Coin;\n");
    room.write(
        WORD,
        "pub fn passes() -> u8 { 99 \n// stub: todo!()\n}\n// stub: pub fn given() { 2 }\n",
    );
    room
}

/// Makes a handout of the course as it is. Returns the `origin.json` of a submission from it, and the stub of `word`.
fn hand_out(room: &Room, is_remembered: bool) -> (String, String) {
    let mut files = CourseFiles::load(Course::load(&room.path("course")).unwrap()).unwrap();
    let origin = StartingStubs::of(&files.course.exercises, &files.stubs);
    let said = serde_json::to_string(&origin).unwrap();
    let (id, folder) = (said.clone(), None);
    files.editions.add(Edition { id, folder, origin });
    if is_remembered {
        room.write(
            &format!("course/{}", editions::FILE),
            files.editions.to_json().unwrap(),
        );
    }
    (said, files.stubs["word"].clone())
}

fn rename(room: &Room, old: &str, new: &str) {
    room.write(MANIFEST, room.read(MANIFEST).replace(old, new));
    for folder in ["solutions/src", "tests/visible"] {
        let [from, to] = [old, new].map(|it| room.path(&format!("course/{folder}/{it}.rs")));
        std::fs::rename(from, to).unwrap();
    }
}

#[rstest]
fn an_untouched_earlier_stub_earns_nothing(#[values(true, false)] is_remembered: bool) {
    let room = room().with_class(&["a/coin.rs"]);
    let (origin, stub) = hand_out(&room, is_remembered);
    room.write("class/a/word.rs", stub + "// To do.\n");
    if !is_remembered {
        room.write("class/a/origin.json", origin);
    }
    room.edit(WORD, "{ 2 }", "{ todo!() }");
    room.run(ALL);
    assert_eq!(room.marks(), "a 40 graded");
}

#[test]
fn a_renamed_module_is_graded_and_held() {
    let room = room().with_class(&["a/coin.rs", "a/word.rs", "b/coin.rs"]);
    room.write("class/b/word.rs", hand_out(&room, true).1);
    rename(&room, "word", "text");
    room.run(ALL).has("The work on word was graded as text.");
    assert_eq!(room.marks(), "a 80 review|b 40 graded");
}

#[test]
fn work_on_an_exercise_that_is_gone_is_held_if_it_may_have_a_new_name() {
    let room = room().with_class(&["a/coin.rs", "b/coin.rs", "c/coin.rs", "c/purse.rs"]);
    room.write("class/a/word.rs", "mod own {}");
    room.write("class/b/word.rs", hand_out(&room, true).1);
    rename(&room, "word", "text");
    room.append("course/solutions/src/text.rs", "\npub struct More;\n");
    room.run(ALL)
        .has("a/word.rs is work on word, which the course no longer has");
    assert_eq!(room.marks(), "a 40 review|b 40 graded|c 60 graded");
}

#[test]
fn a_name_that_has_gone_to_another_exercise_is_told_by_the_handout() {
    let room = room().with_class(&["new/word.rs", "old/word.rs", "silent/word.rs"]);
    room.write("class/old/origin.json", hand_out(&room, true).0);
    rename(&room, "word", "text");
    rename(&room, "purse", "word");
    room.write("class/new/origin.json", hand_out(&room, true).0);
    room.run(SECOND)
        .has("in an earlier handout that name meant text");
    assert_eq!(room.marks(), "new 20 graded|old 40 review|silent 20 review");
}

#[rstest]
#[case::given_code("{ 2 }", "{ 3 }", "part 30 review|whole 40 graded")]
#[case::only_a_task("todo!()", "todo!(\"count\")", "part 30 graded|whole 40 graded")]
fn a_lost_point_is_held_if_the_given_code_has_changed_since(
    #[case] old: &str,
    #[case] new: &str,
    #[case] marks: &str,
) {
    let room = room().with_class(&["whole/word.rs"]);
    room.hand_in("part/word.rs", 3);
    let (origin, _) = hand_out(&room, true);
    for student in ["part", "whole"] {
        room.write(&format!("class/{student}/origin.json"), &origin);
    }
    room.edit(WORD, old, new);
    room.run(SECOND);
    assert_eq!(room.marks(), marks);
}

#[test]
fn a_class_in_a_tar_is_read_as_fully_as_a_folder() {
    let room = room();
    room.hand_in("part/word.rs", 3);
    room.hand_in("whole/word.rs", 99);
    let (origin, _) = hand_out(&room, true);
    room.write("class/part/origin.json", " ".repeat(2000) + &origin);
    room.edit(WORD, "{ 2 }", "{ 3 }");
    let mut tar = tar::Builder::new(std::fs::File::create(room.path("class.tar")).unwrap());
    tar.append_dir_all("", room.path("class")).unwrap();
    tar.finish().unwrap();
    room.run(&SECOND.replace("class", "class.tar"));
    assert_eq!(room.marks(), "part 30 review|whole 40 graded");
}
