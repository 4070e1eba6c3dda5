//! What the marking page's server lets in, and what it shows.

use pretty_assertions::assert_eq;
use rstest::rstest;
use serde_json::json;

use super::desk::Desk;
use super::marker::{Marker, ask, exchange};
use super::room::{Room, STYLE, assert_has, assert_lacks};
use super::script::code;

fn graded() -> Room {
    let room = Room::new(STYLE).with_class(&["501/coin.rs"]);
    room.grade("");
    room
}

#[rstest]
#[case::own_page("GET /SECRET/report.html", "Host: HOST", 200)]
#[case::no_secret("GET /report.html", "Host: HOST", 404)]
#[case::empty_secret("GET //report.html", "Host: HOST", 404)]
#[case::longer_secret("GET /SECRET0/report.html", "Host: HOST", 404)]
#[case::other_host("GET /SECRET/report.html", "Host: example.invalid", 403)]
#[case::other_name("GET /SECRET/report.html", "Host: localhost:PORT", 403)]
#[case::other_origin(
    "GET /SECRET/report.html",
    "Host: HOST\r\nOrigin: http://example.invalid",
    403
)]
#[case::other_port("POST /SECRET/finish", "Host: HOST\r\nOrigin: http://127.0.0.1:1", 403)]
#[case::null_origin("POST /SECRET/finish", "Host: HOST\r\nOrigin: null", 403)]
#[case::no_origin("POST /SECRET/finish", "Host: HOST", 403)]
#[case::change_by_get("GET /SECRET/finish", "Host: HOST", 404)]
#[case::other_method("PUT /SECRET/save", "Host: HOST\r\nOrigin: http://HOST", 405)]
#[case::outside("GET /SECRET/../course/course.toml", "Host: HOST", 404)]
#[case::outside_escaped("GET /SECRET/code/..%2f..%2fcourse%2fcourse.toml", "Host: HOST", 404)]
#[case::no_page("GET /SECRET/grades.csv", "Host: HOST", 404)]
#[case::no_form("POST /SECRET/save", "Host: HOST\r\nOrigin: http://HOST", 400)]
fn only_the_pages_own_requests_are_answered(
    #[case] line: &str,
    #[case] head: &str,
    #[case] status: u16,
) {
    let room = graded();
    let desk = Desk::of(&room, "A");
    let request = (format!("{line} HTTP/1.1\r\n{head}\r\n\r\n").replace("SECRET", &desk.secret))
        .replace("HOST", &desk.host)
        .replace("PORT", desk.host.split(':').nth(1).unwrap());
    let reply = exchange(&desk.host, &request).unwrap();
    assert_eq!(reply.status, status, "{}", reply.body);
    assert_eq!(reply.body.contains("Sample course"), status == 200);
    assert!(!desk.marking.is_over());
}

#[test]
fn a_large_request_is_refused_whether_or_not_it_states_its_size() {
    let room = graded();
    let desk = Desk::of(&room, "A");
    let Marker { host, secret } = &*desk;
    let large = " ".repeat((64 << 10) + 1);
    assert_eq!(desk.post("save", &large[1..]).unwrap().status, 400);
    assert_eq!(desk.post("save", &large).unwrap().status, 413);
    let head = format!("Host: {host}\r\nOrigin: http://{host}\r\nTransfer-Encoding: chunked");
    let request =
        format!("POST /{secret}/save HTTP/1.1\r\n{head}\r\n\r\n10001\r\n{large}\r\n0\r\n\r\n");
    assert_eq!(exchange(host, &request).unwrap().status, 413);
}

#[test]
fn the_address_on_the_browsers_command_line_works_once() {
    let room = graded();
    let desk = Desk::of(&room, "A");
    let ticket = Marker::at(&desk.marking.address_for_once()).secret;
    assert_ne!(ticket, desk.secret);
    let visit = || ask(&desk.host, "GET", &format!("/{ticket}/"), "").unwrap();
    assert_eq!(visit().location, desk.marking.address());
    assert_eq!(visit().status, 404);
}

#[test]
fn what_students_and_markers_wrote_stays_text() {
    const MARKUP: &str = "\"><img src=x>{{ 7 }}";
    let room = Room::new(STYLE);
    room.write("class/501/coin.rs", format!("{}// {MARKUP}\n", code(2)));
    room.write("groups.csv", "student,team\n501,<img src=y>\n");
    room.grade("--groups groups.csv");
    let desk = Desk::of(&room, "A");
    let page = desk.load(&desk.get("").location);
    let page = page.save(
        json!({"action": "comment", "text": MARKUP, "share": "on", "file": "1", "line": "1"}),
    );
    let page = page.done().decide("add", "1", MARKUP);
    for html in [page.html, desk.get("report.html").body] {
        assert_has(&html, "&gt;&lt;img src=x&gt;{{ 7 }}");
        assert_lacks(&html, "<img");
    }
}

#[test]
fn a_hold_shows_code_as_code_and_what_was_typed_as_text() {
    let room = graded();
    room.write(
        "out/adjustments.csv",
        "student,points,reason\n<img src=x>,0,Read.\n",
    );
    let desk = Desk::of(&room, "A");
    let served = ["report.html", "code/501.html"].map(|page| desk.get(page).body);
    let written = ["out/report.html", "out/code/501.html"].map(|page| room.read(page));
    for html in served.iter().chain(&written) {
        assert_has(html, "<code>&lt;img src=x&gt;</code> is not the id");
        assert_lacks(html, "<img");
        assert_lacks(html, "`&lt;img");
    }
}

#[test]
fn blind_marking_shows_no_name_id_or_archive() {
    let room = Room::new(STYLE);
    let work = format!("// By Zelda Quux, 70501. ZeldaQuux\n{}", code(2));
    room.write("class/quuxzelda_70501_9001_coin.rs", work);
    room.write("class/xyzzybob_70502_9002_mywork.zip", "damaged");
    room.write("class/xyzzy-notes.txt", "");
    let sheet = "Student,ID,SIS Login ID,Lab (1)\nPoints Possible,,,100.00\n\
        \"Quux, Zelda\",70501,zq1,\n\"Xyzzy, Bob\",70502,bx2,\n\"Plugh, Cy\",70503,cp3,\n";
    room.write("sheet.csv", sheet);
    room.grade("--gradebook sheet.csv");
    let desk = Desk::start(&room, "out", "A", true).unwrap();
    let class = desk.load("report.html");
    let mut shown = class.html.clone() + &desk.get("").location;
    for address in class.values("class=\"code\" href=\"") {
        let page = desk.load(address);
        if page.html.contains("// By") {
            shown += &page.done().html;
        }
        shown += &page.html;
    }
    assert_has(&shown, "// By ▒▒▒ ▒▒▒, ▒▒▒. ▒▒▒");
    shown += &desk.leave();
    for telling in ["zelda", "quux", "xyzzy", "plugh", "7050", "mywork", "zq1"] {
        // Leave out long words. They are hashes, which may have the same digits by chance.
        let words = shown
            .split(|it: char| !it.is_alphanumeric())
            .filter(|it| it.len() < 16);
        let found = Vec::from_iter(words.filter(|it| it.to_lowercase().contains(telling)));
        assert_eq!(found, [""; 0]);
    }
    assert_has(&room.marks(), "70501 30 graded");
}
