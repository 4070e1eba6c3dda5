//! Follows each guide of the manual as a reader would, and compares what it says will be printed.
//!
//! A `console` block is run. In its output, `…` stands for what is left out. A block after "Create `PATH`:"
//! or "Add to `PATH`:" is written, and "In `PATH`, replace `OLD` with `NEW`" is done too.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use tempfile::TempDir;

use crate::fixture::{PROGRAM, Run, TempCourse, cache, project_file, replace_once, write};

struct Reader {
    folder: PathBuf,
    /// The file that "the same file" means.
    last_file: PathBuf,
    commands_run: usize,
}

impl Reader {
    /// Returns the number of commands that the guide has.
    fn follow(guide: &str, folder: &Path) -> usize {
        let mut reader = Reader {
            folder: folder.into(),
            last_file: PathBuf::new(),
            commands_run: 0,
        };
        // The latest paragraph, with a `\0` on each side of its pieces of code.
        let mut prose = String::new();
        let page = project_file(guide);
        let mut events = Parser::new(&page);
        while let Some(event) = events.next() {
            match event {
                Event::Start(Tag::Paragraph | Tag::Item) => prose.clear(),
                Event::End(TagEnd::Paragraph | TagEnd::Item) => reader.replace_as_told(&prose),
                Event::Text(text) => prose += &text,
                Event::Code(code) => prose += &format!("\0{code}\0"),
                Event::SoftBreak => prose.push(' '),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    let Some(Event::Text(block)) = events.next() else {
                        panic!("{guide} has an empty block");
                    };
                    match &*language {
                        "console" => reader.run_all(&block),
                        // These install the program, or wait for a person.
                        "sh" => {}
                        _ => reader.write_as_told(&prose, &block),
                    }
                }
                _ => {}
            }
        }
        reader.commands_run
    }

    fn replace_as_told(&mut self, prose: &str) {
        let parts: Vec<&str> = prose.split('\0').collect();
        let Some(at) = parts.iter().position(|it| it.ends_with(", replace ")) else {
            return;
        };
        if parts[at] == ", replace " {
            self.last_file = self.folder.join(parts[at - 1]);
        }
        let source = fs::read_to_string(&self.last_file).unwrap();
        write(
            &self.last_file,
            replace_once(&source, parts[at + 1], parts[at + 3]),
        );
    }

    fn write_as_told(&self, prose: &str, block: &str) {
        let [.., verb, path, ":"] = prose.split('\0').collect::<Vec<_>>()[..] else {
            panic!("nothing says what to do with:\n{block}");
        };
        let path = self.folder.join(path);
        match verb.ends_with("Add to ") {
            true => write(&path, fs::read_to_string(&path).unwrap() + block),
            false => write(&path, block),
        }
    }

    fn run_all(&mut self, block: &str) {
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            self.commands_run += 1;
            match command.strip_prefix("cd ") {
                Some(folder) => self.folder = self.folder.join(folder).canonicalize().unwrap(),
                None => assert_shown(command, shown, &self.run(command)),
            }
        }
    }

    fn run(&self, command: &str) -> String {
        let program_folder = Path::new(PROGRAM).parent().unwrap().display();
        let path = format!("{program_folder}:{}", env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{command} 2>&1")]);
        shell.current_dir(&self.folder).env("PATH", path);
        shell
            .env("PATIENCE_CACHE", cache())
            .env_remove("CARGO_TARGET_DIR");
        let run = Run::of(&mut shell);
        // `check` gives 1 when a test fails.
        let is_verdict = run.status == 1 && command.starts_with("patience check");
        assert!(run.status == 0 || is_verdict, "{command}\n{}", run.stdout);
        run.stdout
    }
}

/// Checks that `printed` has the `shown` lines, in their order.
fn assert_shown(command: &str, shown: &str, printed: &str) {
    let mut lines = printed.lines();
    for wanted in shown.lines().filter(|it| !["", "…"].contains(it)) {
        let fits = |line: &str| match wanted.strip_suffix('…') {
            Some(start) => line.starts_with(start),
            None => line == wanted,
        };
        assert!(
            lines.any(fits),
            "`{command}` does not print\n{wanted}\nin:\n{printed}"
        );
    }
}

#[test]
fn the_students_guide() {
    let course = TempCourse::real();
    course.write(
        "docs/lessons/functions.md",
        project_file("docs/lessons/functions.md"),
    );
    course.hand_out("lab1.tar.gz", Some("klondike"));
    course.hand_out("lab2.tar.gz", Some("clear-cell"));
    assert!(Reader::follow("docs/students.md", course.outside.path()) > 10);
}

#[test]
fn the_instructors_guide() {
    let folder = TempDir::new().unwrap();
    assert!(Reader::follow("docs/instructors.md", folder.path()) > 7);
}

#[test]
fn the_authors_guide() {
    let folder = TempDir::new().unwrap();
    assert!(Reader::follow("docs/authors.md", folder.path()) > 10);
}
