//! Plain case files for a program: `NAME.out`, and beside it `NAME.args`, `NAME.in` and `NAME.status`.

use std::cell::LazyCell;

use anyhow::{Context, Result, ensure};

use super::{Package, strings_in};
use crate::course::BinaryTree;
use crate::files::last_part;
use crate::text;

const OUTPUT: [&str; 2] = ["out", "stdout"];
const INPUT: [&str; 2] = ["in", "stdin"];
const STATUS: &str = "status";
const ARGUMENTS: &str = "args";

/// One run of a program: what it is given, and what it must print and exit with.
pub struct ProgramCase {
    pub arguments: Vec<String>,
    pub input: Vec<u8>,
    /// The output that is expected, or `None` if any output is right.
    pub output: Option<String>,
    pub status: i32,
}

impl Package {
    /// One path for each case: that of its output file, or else that of its status file.
    pub fn case_files(&self) -> Vec<&String> {
        let is_case = |path: &str| match ending_of(path) {
            STATUS => self.beside(path, &OUTPUT).is_none(),
            ending => OUTPUT.contains(&ending),
        };
        let mut paths = self.parts_of_cases();
        paths.retain(|path| self.has_program && is_case(path));
        paths
    }

    /// The files that are named like parts of a case, but make no rule.
    #[cfg(feature = "instructor")]
    pub fn stray_case_files(&self) -> Vec<&String> {
        const READING: [&str; 3] = ["fs::read", "read_dir", "File::open"];
        let (cases, mut paths) = (self.case_files(), self.parts_of_cases());
        paths.retain(|path| !cases.iter().any(|case| stem_of(case) == stem_of(path)));
        // A test that reads files may put their paths together, so any of these may be its data. Only a program's
        // `.args` is still taken for a stray.
        let reads = |source: &str| READING.iter().any(|it| source.contains(it));
        let reads_files = self.test_sources().any(|(_, source)| reads(source));
        paths.retain(|path| !reads_files || (self.has_program && ending_of(path) == ARGUMENTS));
        paths
    }

    /// The files in `tests` with an ending that the files of a case have, apart from those that seem to be a test's
    /// data.
    fn parts_of_cases(&self) -> Vec<&String> {
        let sources = self.test_sources();
        let strings =
            LazyCell::new(|| Vec::from_iter(sources.flat_map(|(_, source)| strings_in(source))));
        let is_named = |name: &str| {
            strings
                .iter()
                .flat_map(|it| it.split('/'))
                .any(|it| it == name)
        };
        let is_data = |path: &str| {
            let (folder, file) = path.rsplit_once('/').unwrap_or_default();
            let folder = last_part(folder);
            // A bare word such as "add" is more likely an argument than a folder.
            let suggests_a_file = |string: &String| {
                (string.contains('/') && string.contains(folder))
                    || string.rsplit('.').next() == Some(ending_of(path))
            };
            let is_in_named_folder = folder != "tests" && is_named(folder);
            is_named(file) || (is_in_named_folder && strings.iter().any(suggests_a_file))
        };
        let endings = [&OUTPUT[..], &INPUT, &[STATUS, ARGUMENTS]].concat();
        let is_part = |path: &&String| {
            path.starts_with("tests/") && endings.contains(&ending_of(path)) && !is_data(path)
        };
        self.files.keys().filter(is_part).collect()
    }

    /// Reads the case that `path`, one of [`Self::case_files`], belongs to.
    pub fn case(&self, path: &str) -> Result<ProgramCase> {
        let (folder, stem) = (&self.folder, stem_of(path));
        let is_there = self.files.contains_key(path);
        ensure!(is_there, "{folder}/{path} is missing. Restore it.");
        let read = |endings: &[&str]| Some(&self.files[&self.beside(path, endings)?]);
        let text_of = |ending| read(&[ending]).map(|bytes| text::decode(bytes));
        let status = text_of(STATUS).map_or(Some(0), |it| it.trim().parse().ok());
        let arguments = words(&text_of(ARGUMENTS).unwrap_or_default());
        Ok(ProgramCase {
            arguments: arguments
                .with_context(|| format!("{folder}/{stem}.args:1: a quote is open. Close it."))?,
            input: read(&INPUT).cloned().unwrap_or_default(),
            output: read(&OUTPUT).map(|it| String::from_utf8_lossy(it).replace("\r\n", "\n")),
            status: status.with_context(|| {
                format!("{folder}/{stem}.status:1: this is no exit status. Write a number.")
            })?,
        })
    }

    /// The files that a test, or the student's code in it, may read as it runs. They never include the expected
    /// output or status of a case.
    pub fn data(&self, with_hidden: bool) -> BinaryTree {
        let mut data = self.files.clone();
        data.retain(|path, _| !self.is_hidden(path) || (with_hidden && !path.ends_with(".rs")));
        for path in self.case_files() {
            data.remove(path);
            data.remove(&format!("{}.{STATUS}", stem_of(path)));
        }
        data
    }

    /// The file with the input of the case at `path`, if it has one.
    pub fn input_file_of(&self, path: &str) -> Option<String> {
        self.beside(path, &INPUT)
    }

    /// The file with the arguments of the case at `path`, if it has one.
    pub fn arguments_file_of(&self, path: &str) -> Option<String> {
        self.beside(path, &[ARGUMENTS])
    }

    /// The first file that is named like `path`, but with one of these `endings`.
    fn beside(&self, path: &str, endings: &[&str]) -> Option<String> {
        let mut paths = endings.iter().map(|it| format!("{}.{it}", stem_of(path)));
        paths.find(|it| self.files.contains_key(it))
    }
}

/// `tests/add` for `tests/add.out`. The files of one case have the same stem.
fn stem_of(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// `out` for `tests/add.out`.
fn ending_of(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// Splits at white space, except inside `'…'` and `"…"`. `None` if a quote is open.
fn words(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in text.chars() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}
