use std::path::Path;
use std::sync::LazyLock;

use pretty_assertions::assert_eq;
use rstest::rstest;

use super::token_lookup::text_at;
use super::*;
use crate::course::{Course, Exercise};
use crate::files;
use crate::source::tokens::{Kind, Token};

const ALL_OF_STD: &str = "`std::*`, which brings in `std::process` and `std::fs`";
const ATTRIBUTE_BY_MACRO: &str = "a macro that can put together `#[path]`";
const PATH_BY_MACRO: &str = "stack.rs:1 uses a macro that can put together a path into `std`.";

fn stack(source: &str) -> Work {
    Work::from([("stack".to_string(), source.to_string())])
}

impl Reviewer {
    fn in_words(&self, work: &Work) -> Vec<String> {
        self.concerns(work).iter().map(Concern::to_string).collect()
    }
}

fn concerns_in(source: &str) -> Vec<String> {
    Reviewer::new(&Work::new(), &Work::new()).in_words(&stack(source))
}

#[rstest]
#[case("fn f() { unsafe {} }", "`unsafe`")]
#[case("extern crate std as s;", "`extern`")]
#[case("extern \"C\" {}", "`extern`")]
#[case("#[cfg(not(test))] mod m { use std::fs; }", "`std::fs`")]
#[case("#[cfg(test)] mod m {} use std::fs;", "`std::fs`")]
#[case(
    "macro_rules! m { () => {} } m!(#[cfg(test)] mod m { unsafe fn f() {} });",
    "`unsafe`"
)]
#[case("fn f() { std::process::exit(0) }", "`std::process`")]
#[case("fn f() { ::std :: /* */ r#fs::read(p) }", "`std::fs`")]
#[case("use std::env;", "`std::env`")]
#[case("use std::os::unix;", "`std::os`")]
#[case("use std::{fs as f};", "`std::fs`")]
#[case("use std::{fmt::{self, Display}, {process::exit}};", "`std::process`")]
#[case("use {std::{env::*}};", "`std::env`")]
#[case("use std::*; use fs::File;", ALL_OF_STD)]
#[case("use std::{fmt, *}; use env::var;", ALL_OF_STD)]
#[case("use std as s; use s::fs;", "`std` under another name")]
#[case("use {::std as s}; use s::os;", "`std` under another name")]
#[case("use std::{self as s}; use s::process;", "`std` under another name")]
#[case("include!(\"x\");", "`include!`")]
#[case("const X: &str = core::include_str![\"x\"];", "`include_str!`")]
#[case("const X: &[u8] = include_bytes!{\"x\"};", "`include_bytes!`")]
#[case("const X: &str = std::env!(\"X\");", "`env!`")]
#[case("fn f() { println!(\"{:?}\", option_env!(\"X\")) }", "`option_env!`")]
#[case("core::arch::global_asm!(\"\");", "`global_asm!`")]
#[case("use core::arch::asm as a;", "`asm!`")]
#[case("use include as i;", "`include!`")]
#[case("use core::{env as e};", "`env!`")]
#[case("#[path = \"x\"] mod m;", "`#[path]`")]
#[case("#[cfg_attr(all(), path = \"x\")] mod m;", "`#[path]`")]
#[case("mod m { #![path = \"x\"] }", "`#[path]`")]
#[case("macro_rules! m { ($($t:tt)*) => {} } m!(path = \"x\");", "`#[path]`")]
#[case(
    "macro_rules! m { ($a:ident) => { #[$a = \"x\"] mod m; } } m!(path);",
    ATTRIBUTE_BY_MACRO
)]
#[case(
    "macro_rules! m { ($a:tt) => { #$a mod m; } } m!([path]);",
    ATTRIBUTE_BY_MACRO
)]
#[case(
    "macro_rules! m { ($a:ident) => { $a!(\"x\"); } } m!(include);",
    "`include!`"
)]
fn a_way_out_is_named_with_its_line(#[case] code: &str, #[case] what: &str) {
    let source = format!("//! A stack.\n\n{code}\n");
    assert_eq!(concerns_in(&source), [format!("stack.rs:3 uses {what}.")]);
}

#[rstest]
#[case("macro_rules! m { ($a:ident) => { $a::process::exit(0) } } m!(std);")]
#[case("macro_rules! m { ($a:ident) => { std::$a::exit(0) } } m!(process);")]
#[case("macro_rules! m { ($a:ident) => { use std::{$a}; } } m!(fs);")]
#[case("macro_rules! m { ($($t:tt)*) => { std $($t)* } } m!(::process::exit(0));")]
#[case("macro_rules! m { ($a:ident :: $b:ident) => { $a::fs::read(p) } } m!(std::fmt);")]
#[case("macro_rules! vec { ($a:ident) => { $a::fs::read(p) } } vec!(std);")]
fn a_macro_does_not_hide_std(#[case] source: &str) {
    assert_eq!(concerns_in(source), [PATH_BY_MACRO]);
}

#[rstest]
#[case("// unsafe std::fs\n/// std::process::exit(0)\n/* include!(\"x\") */ fn f() {}")]
#[case("fn f() { println!(\"unsafe std::env {}\", r#\"#[path = \"x\"]\"#) }")]
#[case("fn process(fs: u8, env: u8, os: u8) { let path = process_item(fs); self.process(env) }")]
#[case("fn f() { if env != 1 && include != (2) { let asm = env as u8; } }")]
#[case("fn f() { let std = Rules::Standard; assert!(std == rules); let n = std as u8; }")]
#[case("fn f() { if !(std::mem::take(env) > 1) { println!(\"{path}\", path = env) } }")]
#[case("use std::{fmt::{self, *}, mem, collections::*}; use super::*; use self::fs::env;")]
#[case("use std::fmt; fn f() { let n = env as u8; }")]
#[case("fn f() { write!(f, \"{}\", std::cmp::max(process, fs)) }")]
#[case("macro_rules! top { ($env:expr) => { std::cmp::max($env, 1) } } fn f() { top!(process) }")]
#[case("#![allow(unsafe_code)]\n#[doc(alias = \"path\")] fn f() {}")]
#[case("fn f() { std::process::exit(0) ")]
#[case("")]
#[case::thread_local(
    "thread_local! { static N: std::cell::Cell<u32> = std::cell::Cell::new(0); } fn process() {}"
)]
#[case::beside_a_macro(
    "macro_rules! m { () => {} } thread_local!(static N: std::cell::Cell<u8> = f(process));"
)]
#[case::assertions(
    "fn f(env: u8) { debug_assert_eq!(std::cmp::max(env, 1), 1); unimplemented!(\"{}\", std::u8::MAX) }"
)]
#[case::macro_of_a_crate("fn f() { log::info!(path = std::mem::take(include), env) }")]
#[case::own_macro(
    "macro_rules! say { ($($t:tt)*) => { println!($($t)*) } } fn f() { say!(\"{}\", std::u8::MAX) }"
)]
#[case::operators("macro_rules! op { ($t:ident) => { impl std::ops::$t for N {} } } op!(Add);")]
#[case::attributes(
    "macro_rules! m { ($(#[$a:meta])* $d:ident) => { $(#[$a])* #[derive($d)] struct S; } }"
)]
#[case::old_import("extern crate rand; extern crate core;")]
#[case::all_of_std("use std::*; fn f(a: u8) -> u8 { cmp::max(a, 1) }")]
#[case::own_tests("#[cfg(test)] mod tests { use std::{env, fs}; fn f() { unsafe {} } }")]
#[case::captures("fn f<'a>(env: &'a u8) -> impl Sized + use<'a> { *env as u32 }")]
fn harmless_code_is_not_flagged(#[case] source: &str) {
    assert_eq!(concerns_in(source), [""; 0]);
}

#[test]
fn a_macro_of_another_file_does_not_hide_std() {
    let mut work = stack("use super::queue::m as vec; vec!(std);");
    let queue = "macro_rules! m { ($a:ident) => { $a::fs::read(p) } }";
    work.insert("queue".into(), queue.into());
    let concerns = Reviewer::new(&Work::new(), &Work::new()).in_words(&work);
    assert_eq!(concerns, [PATH_BY_MACRO]);
}

#[rstest]
#[case::unreadable("#!/bin/sh \"\nfn f() { unsafe {} }")]
#[case::hidden_in_a_comment("\u{feff}#! /*\nfn f() { unsafe {} }\n// */")]
fn a_shebang_hides_nothing(#[case] source: &str) {
    let concerns = concerns_in(source);
    assert!(concerns[0].starts_with("stack.rs:1 starts with `#!`"));
    assert_eq!(concerns[1..], ["stack.rs:2 uses `unsafe`."]);
}

#[test]
fn a_file_has_a_few_concerns_and_each_once() {
    let source = "use std::fs;\nuse std::fs::File;\nuse std::env;\nuse std::os;\nuse std::process;";
    let expected = [
        "stack.rs:1 uses `std::fs`.",
        "stack.rs:3 uses `std::env`.",
        "stack.rs:4 uses `std::os`.",
    ];
    assert_eq!(concerns_in(source), expected);
}

#[test]
fn what_the_reference_needs_is_allowed() {
    let reviewer = Reviewer::new(&stack(""), &stack("use std::fs;"));
    let concerns = reviewer.in_words(&stack("use std::{fs, env};"));
    assert_eq!(concerns, ["stack.rs:1 uses `std::env`."]);
}

#[test]
fn a_huge_and_deep_file_is_checked_to_its_end() {
    let [open, close] = ["{", "}"].map(|brace| brace.repeat(60_000));
    let work = stack(&format!("fn f() {open}{close}\nuse std::fs;"));
    assert_eq!(REVIEWER.in_words(&work), ["stack.rs:2 uses `std::fs`."]);
}

static COURSE: LazyLock<Course> =
    LazyLock::new(|| Course::load(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap());

fn solution_in(folder: &str) -> Work {
    let read = |file| files::read_text(&COURSE.root.join(folder).join(file)).unwrap();
    let source = |exercise: &'static Exercise| (exercise.name.clone(), read(&exercise.file));
    let exercises = COURSE.exercises_of(None).unwrap();
    exercises.into_iter().map(source).collect()
}

/// Derived afresh, as a learner may be at work in `exercises/`.
fn stub_of(reference: &str) -> String {
    crate::source::stubs::of_file(reference, &crate::source::stubs::IN_A_MODULE).text
}

static REFERENCE: LazyLock<Work> = LazyLock::new(|| solution_in("solutions/src"));
static STUBS: LazyLock<Work> = LazyLock::new(|| changed(&REFERENCE, stub_of));
static HONEST: LazyLock<Work> = LazyLock::new(|| solution_in("tests/fixtures/second_solution"));
static REVIEWER: LazyLock<Reviewer> = LazyLock::new(|| Reviewer::new(&STUBS, &REFERENCE));

fn changed(work: &Work, change: fn(&str) -> String) -> Work {
    work.iter()
        .map(|(name, source)| (name.clone(), change(source)))
        .collect()
}

/// `base`, with the reference for the exercises in `copied`.
fn with_reference(base: &Work, copied: &[&str]) -> Work {
    let mut work = base.clone();
    for &name in copied {
        work.insert(name.into(), REFERENCE[name].clone());
    }
    work
}

/// One token to a line, with other messages, variables, fields and helpers.
fn disguised(source: &str) -> String {
    let tokens = tokenize(source).unwrap();
    let stub = stub_of(source);
    let declared = |keywords: &[&str]| -> Vec<&str> {
        let pairs = (tokens.windows(2)).filter(|pair| keywords.contains(&&*pair[0].text));
        let names = pairs.map(|pair| &*pair[1].text);
        names.filter(|name| *name != "mut").collect()
    };
    let (variables, functions) = (declared(&["let", "for", "mut", "."]), declared(&["fn"]));
    let spelled = |(index, Token { kind, text, .. }): (usize, &Token)| {
        let is_renamed = match text_at(&tokens, index + 1) {
            "(" => functions.contains(&&**text) && !stub.contains(&format!("fn {text}")),
            _ => {
                variables.contains(&&**text)
                    && text.chars().all(char::is_lowercase)
                    && text != "self"
            }
        };
        match kind {
            Kind::Literal if text.ends_with('"') => "\"oops\"".to_string(),
            Kind::Word if is_renamed => format!("my_{text}"),
            _ => text.clone(),
        }
    };
    let words: Vec<String> = tokens.iter().enumerate().map(spelled).collect();
    words.join(" // mine\n").replace("' // mine\n", "'")
}

/// The exercises' names, from the one that needs the least code to the one that needs the most.
fn by_length() -> Vec<&'static str> {
    let length = |work: &Work, name: &str| tokenize(&work[name]).unwrap().len() as isize;
    let mut names: Vec<_> = REFERENCE.keys().map(String::as_str).collect();
    names.sort_by_key(|name| length(&REFERENCE, name) - length(&STUBS, name));
    names
}

fn copied_percent(work: &Work) -> Option<usize> {
    let concerns = REVIEWER.in_words(work);
    let start = "Apart from names, comments and layout, ";
    let rest = concerns.first()?.strip_prefix(start).unwrap();
    Some(rest.split_once('%').unwrap().0.parse().unwrap())
}

#[test]
fn the_reference_is_flagged_with_a_place_to_look() {
    let concerns = REVIEWER.in_words(&REFERENCE);
    let [concern] = concerns.as_slice() else {
        panic!("{concerns:?}")
    };
    assert!(concern.contains("100% of the code"), "{concern}");
    let place = format!("as at {}.rs:", by_length().pop().unwrap());
    assert!(concern.contains(&place), "{concern}");
}

#[test]
fn comments_layout_and_renaming_hide_no_copy() {
    let percent = copied_percent(&changed(&REFERENCE, disguised));
    assert!(percent >= Some(95), "{percent:?}");
}

#[test]
fn padding_hides_no_copy() {
    let padded = |source: &str| format!("{source}fn pad() {{ {} }}", "let x = 1;".repeat(900));
    assert_eq!(copied_percent(&changed(&REFERENCE, padded)), Some(100));
}

#[test]
fn a_copy_of_a_part_is_flagged_if_the_rest_is_untouched() {
    let has_points = |it: &&crate::course::Assignment| COURSE.exercises_of(Some(&it.name)).is_ok();
    let assignments = COURSE.assignments.iter().filter(has_points);
    let assignments = assignments.map(|it| it.exercises.iter().map(String::as_str).collect());
    for copied in assignments.chain([vec![by_length().pop().unwrap()]]) {
        let percent = copied_percent(&with_reference(&STUBS, &copied));
        assert_eq!(percent, Some(100), "{copied:?}");
    }
}

#[test]
fn honest_work_and_stubs_are_not_flagged() {
    assert_eq!(REVIEWER.in_words(&HONEST), [""; 0]);
    assert_eq!(REVIEWER.in_words(&STUBS), [""; 0]);
    for (name, source) in HONEST.iter() {
        let alone = Work::from([(name.clone(), source.clone())]);
        assert_eq!(REVIEWER.in_words(&alone), [""; 0], "{name}");
    }
}

#[test]
fn short_exercises_that_the_hints_spell_out_may_equal_the_reference() {
    let spelled_out = &by_length()[..4];
    assert_eq!(copied_percent(&with_reference(&STUBS, spelled_out)), None);
    assert_eq!(copied_percent(&with_reference(&HONEST, spelled_out)), None);
}
