//! The last look at a finished handout: whatever way a file took into it, it must give nothing away.
//!
//! Texts are compared as words, so that a copy is found in a comment, in a string, or laid out anew.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail};

use crate::author::package_check::listed;
use crate::course::handout::record;
use crate::course::package::has_hidden_name;
use crate::course::{BinaryTree, CourseFiles, EXERCISES, Exercise, MANIFEST, SOLUTIONS, STUBS};
use crate::source::module_files;
use crate::source::structure::Structure;
use crate::source::tokens::{self, Kind};
use crate::text;

/// The fewest words and signs that count: in a whole body, and in a part of one. Shorter stretches of
/// code are alike by chance.
const WHOLE_BODY: usize = 14;
const PART_OF_A_BODY: usize = 50;
/// Texts are looked up by runs of this many words.
const RUN: usize = 8;

/// In a file's first line, it says that the code in it is given.
const MEANT: &str = "patience: students may see this";

/// A body in the reference, a hidden test, or a hidden test's data.
struct Secret {
    /// As `path:line`.
    place: String,
    words: Vec<String>,
    /// For each word, whether it adds to the length of a stretch.
    counts: Vec<bool>,
}

struct Secrets(Vec<Secret>);

pub fn refuse(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    handout: &BinaryTree,
) -> Result<()> {
    let is_own = |path: &&String| {
        !path.starts_with(&format!("{STUBS}/"))
            && ![MANIFEST, record::FILE].contains(&path.as_str())
    };
    let files = handout.iter().filter(|(path, _)| is_own(path));
    let files = BTreeMap::from_iter(files.map(|(path, bytes)| (path, text::decode(bytes))));
    let (answers, tests) = (answers(course_files), hidden_tests(course_files));
    let mut given = given_code(course_files, exercises);
    given.extend(files.values().filter(|text| is_meant(text)).cloned());
    // Hidden tests often repeat a visible one, but a comment is no test.
    let visible = files.iter().filter(|(path, _)| path.contains("tests/"));
    let visible = visible.map(|(path, text)| {
        if path.ends_with(".rs") {
            code_of(text)
        } else {
            text.clone()
        }
    });
    let tests = tests.without(visible.chain(given.clone()));
    let answers = answers.without(given.into_iter());

    let mut found = Vec::new();
    for (secrets, what) in [(answers, "the answer"), (tests, "a hidden test")] {
        let index = secrets.index();
        for (path, text) in &files {
            let stretches = secrets.stretches(&index, text).into_iter();
            let mut leaks = stretches.filter(|it| secrets.0[it.secret].is_given_away(it));
            found.extend(leaks.next().map(|it| {
                let (path, line) = (source_of(path), text::line_at(text, it.first_byte));
                format!("{path}:{line} has {what} at {}", secrets.0[it.secret].place)
            }));
        }
    }
    let what = format!(
        "No handout was written, as it would give these away. Take each out. If students are meant to \
         see it, start that file with `// {MEANT}`:"
    );
    if let Some(refusal) = listed(&what, found) {
        bail!(refusal);
    }
    let named = files
        .iter()
        .filter(|(path, text)| is_named_hidden(exercises, path, text));
    let what = "No handout was written, as students would need these files, which are hidden by their \
                names. Rename each, or move it to the hidden tests:";
    listed(what, named.map(|(path, _)| source_of(path)).collect()).map_or(Ok(()), |it| bail!(it))
}

fn is_meant(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.contains(MEANT))
}

/// A module may well be about hidden things, and an exercise be named after them.
fn is_named_hidden(exercises: &[&Exercise], path: &str, text: &str) -> bool {
    let is_an_exercise = |name: &str| {
        exercises
            .iter()
            .any(|it| Some(&*it.name) == name.split('.').next())
    };
    let is_listed = |it: &&Exercise| {
        it.hand_out
            .iter()
            .any(|own| has_hidden_name(own) && path.contains(own))
    };
    let is_a_module = path.contains("/src/") && path.ends_with(".rs") && !text.contains("test]");
    let mut names = path.split('/').filter(|name| !is_an_exercise(name));
    names.any(has_hidden_name) && !is_a_module && !exercises.iter().any(is_listed)
}

/// Where the author edits a file of the handout.
fn source_of(path: &str) -> String {
    path.replacen(EXERCISES, SOLUTIONS, path.starts_with(EXERCISES).into())
}

/// The bodies and values of the whole reference, as a handout must not give away another assignment.
fn answers(course_files: &CourseFiles) -> Secrets {
    let mut secrets = Secrets(Vec::new());
    for exercise in &course_files.course.exercises {
        let files = course_files
            .reference
            .iter()
            .flat_map(|it| exercise.files_in(it));
        for (file, source) in files.filter(|(file, _)| file.ends_with(".rs")) {
            let path = format!("{}/src/{file}", exercise.crate_in(SOLUTIONS));
            secrets.add_bodies(&path, source, false);
        }
    }
    secrets
}

fn hidden_tests(course_files: &CourseFiles) -> Secrets {
    let (suite, mut secrets) = (&course_files.suite, Secrets(Vec::new()));
    let shared = suite
        .files
        .iter()
        .map(|(path, it)| (path.clone(), it.as_bytes()));
    let shared = shared.chain(suite.data.iter().map(|(path, it)| (path.clone(), &it[..])));
    let own = course_files.packages.values().flat_map(|package| {
        let hidden = package
            .files
            .iter()
            .filter(|(path, _)| package.is_hidden(path));
        hidden.map(|(path, it)| (format!("{}/{path}", package.folder), &it[..]))
    });
    for (path, bytes) in shared
        .filter(|it| it.0.starts_with("tests/hidden/"))
        .chain(own)
    {
        let text = text::decode(bytes);
        if path.ends_with(".rs") {
            secrets.add_bodies(&path, &text, true);
        } else {
            // The start of a large file is enough to know it by.
            let words = Vec::from_iter(words_of(&text).take(2000).map(|it| it.1.to_string()));
            let (place, counts) = (format!("{path}:1"), vec![true; words.len()]);
            secrets.0.push(Secret {
                place,
                words,
                counts,
            });
        }
    }
    secrets
}

/// What the author has written for students, or has marked or listed as given.
fn given_code(course_files: &CourseFiles, exercises: &[&Exercise]) -> Vec<String> {
    let mut given = Vec::new();
    for exercise in exercises {
        for (file, stub) in exercise.files_in(&course_files.stubs) {
            let key = exercise.key_of(file);
            let is_in_reference = course_files
                .reference
                .iter()
                .any(|it| it.contains_key(&key));
            match course_files.derived.get(&key) {
                Some(derived) => given.push(derived.given_code.clone()),
                // A starter may have a stray copy of the answer under another name.
                None => given.extend(is_in_reference.then(|| stub.into())),
            }
        }
        if let Some(package) = course_files.packages.get(&exercise.name) {
            let code = package.text_with(exercise, &course_files.stubs);
            let root = format!("src/{}", exercise.file);
            let modules = module_files::of_crate(&code, &root);
            let modules = modules.iter().filter(|it| {
                package.has_written_stub || package.given.iter().any(|own| own == it.path)
            });
            given.extend(modules.map(|it| code_of(it.structure.source)));
        }
    }
    given.extend(course_files.given.values().map(|it| code_of(it)));
    given
}

fn code_of(source: &str) -> String {
    let tokens = tokens::tokenize(source).unwrap_or_default();
    tokens.iter().flat_map(|it| [&it.text, " "]).collect()
}

/// The words and signs of `text` with their offsets, apart from those that comments, strings and
/// formatters add.
fn words_of(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    let next = move || {
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() || "/\\\"#,;{}".contains(it));
        let first = rest.chars().next()?;
        let length = rest.find(|it| !text::is_in_word(it)).unwrap_or(rest.len());
        let (start, word) = (
            text.len() - rest.len(),
            &rest[..length.max(first.len_utf8())],
        );
        rest = &rest[word.len()..];
        Some((start, word))
    };
    std::iter::from_fn(next)
}

/// Words of a secret that a text has in a row.
struct Stretch {
    secret: usize,
    words: std::ops::Range<usize>,
    /// Where it starts in that text.
    first_byte: usize,
}

struct Index<'a> {
    vocabulary: HashSet<&'a str>,
    /// For each run of words, the secrets that have it, and where.
    runs: HashMap<Vec<&'a str>, Vec<(usize, usize)>>,
}

impl Secret {
    fn is_given_away(&self, stretch: &Stretch) -> bool {
        let length = self.counts[stretch.words.clone()]
            .iter()
            .filter(|&&it| it)
            .count();
        length >= PART_OF_A_BODY
            || (length >= WHOLE_BODY && stretch.words.len() == self.words.len())
    }
}

impl Secrets {
    /// A test's secret is in its literals. The reference's are just what its tests expect.
    fn add_bodies(&mut self, path: &str, source: &str, is_test: bool) {
        let structure = Structure::of(source);
        for item in structure
            .items
            .iter()
            .filter(|it| is_test || !structure.is_in_tests(it))
        {
            let start = match item.keyword.as_str() {
                "fn" => item.brace,
                "const" | "static" | "macro_rules" | "!" => Some(item.head),
                _ => None,
            };
            let (mut words, mut counts) = (Vec::new(), Vec::new());
            for token in start
                .iter()
                .flat_map(|&at| &structure.tokens[at..item.tokens.end])
            {
                words.extend(words_of(&token.text).map(|it| it.1.to_string()));
                counts.resize(words.len(), is_test || token.kind != Kind::Literal);
            }
            let place = format!("{path}:{}", structure.tokens[item.head].line);
            self.0.push(Secret {
                place,
                words,
                counts,
            });
        }
    }

    /// Makes what any of `texts` has count for nothing, unless that is only a phrase.
    fn without(mut self, texts: impl Iterator<Item = String>) -> Secrets {
        let index = self.index();
        let known = Vec::from_iter(texts.flat_map(|text| self.stretches(&index, &text)));
        let known = Vec::from_iter(
            known
                .into_iter()
                .filter(|it| self.0[it.secret].is_given_away(it)),
        );
        for Stretch { secret, words, .. } in known {
            self.0[secret].counts[words].fill(false);
        }
        self
    }

    fn index(&self) -> Index<'_> {
        let mut runs = HashMap::<_, Vec<_>>::new();
        for (secret, Secret { words, .. }) in self.0.iter().enumerate() {
            for (start, run) in words.windows(RUN).enumerate() {
                let places = runs
                    .entry(run.iter().map(String::as_str).collect())
                    .or_default();
                // Bounds the time for data that repeats itself.
                places.extend((places.len() < 64).then_some((secret, start)));
            }
        }
        let vocabulary = self
            .0
            .iter()
            .flat_map(|it| &it.words)
            .map(String::as_str)
            .collect();
        Index { vocabulary, runs }
    }

    fn stretches(&self, index: &Index, text: &str) -> Vec<Stretch> {
        let (offsets, words): (Vec<_>, Vec<_>) = words_of(text).unzip();
        let (mut stretches, mut known) = (Vec::new(), 0);
        for (last, word) in words.iter().enumerate() {
            known = if index.vocabulary.contains(word) {
                known + 1
            } else {
                0
            };
            let Some(first) = (known >= RUN).then(|| last + 1 - RUN) else {
                continue;
            };
            for &(secret, start) in index.runs.get(&words[first..=last]).into_iter().flatten() {
                // A stretch is measured from its first run.
                let own = &self.0[secret].words;
                let is_new = first == 0 || start == 0 || own[start - 1] != words[first - 1];
                if is_new {
                    let length = own[start..]
                        .iter()
                        .zip(&words[first..])
                        .take_while(|(a, b)| a == *b)
                        .count();
                    stretches.push(Stretch {
                        secret,
                        words: start..start + length,
                        first_byte: offsets[first],
                    });
                }
            }
        }
        stretches
    }
}
