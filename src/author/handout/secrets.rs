//! Finding stretches of secret code in a text.
//!
//! Texts are compared as words, so that a copy is found in a comment, in a string, or laid out anew.

use std::collections::{HashMap, HashSet};
use std::iter::zip;
use std::ops::Range;

use crate::course::Tree;
use crate::source::outline::Outline;
use crate::source::tokens::Kind;
use crate::text;

/// The fewest words and signs that give a secret away, if they are its whole body. Shorter code is alike by chance.
const WHOLE_BODY: usize = 14;
/// The fewest words and signs that give a secret away, if they are only a part of its body.
const PART_OF_A_BODY: usize = 50;
/// Texts are looked up by runs of this many words.
const RUN: usize = 8;

/// A body in the reference, a hidden test, or a hidden test's data.
struct Secret {
    /// Where it is, as `path:line`.
    place: String,
    words: Vec<String>,
    /// For each word, whether it adds to the length of a stretch.
    counts: Vec<bool>,
}

/// The kinds of source file whose bodies are secret.
#[derive(Clone, Copy, PartialEq)]
pub enum SecretCode {
    /// Its unit tests are no secret. Neither are its literals, which are just what the tests expect.
    Reference,
    /// All of it is secret, with its literals.
    HiddenTest,
}

#[derive(Default)]
pub struct Secrets(Vec<Secret>);

/// Words of a secret that a text has in a row.
struct Stretch {
    secret: usize,
    words: Range<usize>,
    /// Where it starts in that text.
    first_byte: usize,
}

/// Secrets, ready to be looked for.
struct Index<'a> {
    secrets: &'a [Secret],
    vocabulary: HashSet<&'a str>,
    /// For each run of words, the secrets that have it, and where.
    runs: HashMap<Vec<&'a str>, Vec<(usize, usize)>>,
}

impl Secret {
    /// An empty secret that is at this place.
    fn at(path: &str, line: usize) -> Secret {
        Secret {
            place: format!("{path}:{line}"),
            words: Vec::new(),
            counts: Vec::new(),
        }
    }

    fn add<'a>(&mut self, words: impl Iterator<Item = (usize, &'a str)>, counts: bool) {
        self.words.extend(words.map(|(_, word)| word.to_string()));
        self.counts.resize(self.words.len(), counts);
    }

    fn is_given_away_by(&self, words: Range<usize>) -> bool {
        let is_whole = words.len() == self.words.len();
        let length = self.counts[words].iter().filter(|&&it| it).count();
        length >= PART_OF_A_BODY || (length >= WHOLE_BODY && is_whole)
    }
}

impl Secrets {
    /// Adds each function body, constant and macro in `source` as a secret.
    pub fn add_bodies(&mut self, path: &str, source: &str, kind: SecretCode) {
        let is_test = kind == SecretCode::HiddenTest;
        let outline = Outline::of(source);
        for item in &outline.items {
            let is_secret = is_test || !outline.is_in_tests(item);
            if let Some(code) = item.code().filter(|_| is_secret) {
                let mut secret = Secret::at(path, item.line);
                for token in &outline.tokens[code] {
                    let counts = is_test || token.kind != Kind::Literal;
                    secret.add(words_of(&token.text), counts);
                }
                self.0.push(secret);
            }
        }
    }

    pub fn add_data(&mut self, path: &str, text: &str) {
        let mut secret = Secret::at(path, 1);
        // The start of a large file is enough to know it by.
        secret.add(words_of(text).take(2000), true);
        self.0.push(secret);
    }

    /// Each of `files` that gives a secret away: its path, the first such line, and where that secret is from.
    pub fn find_in<'a>(&self, files: &'a Tree) -> Vec<(&'a String, usize, &str)> {
        let index = Index::of(&self.0);
        let first = |(path, text): (&'a String, &String)| {
            let leak = index.leaks_in(text).into_iter().next()?;
            let line = text::line_at(text, leak.first_byte);
            Some((path, line, self.0[leak.secret].place.as_str()))
        };
        files.iter().filter_map(first).collect()
    }

    /// These secrets without the stretches that any of `texts` has, as those are known anyway. A stretch that is too
    /// short to give a secret away stays secret.
    pub fn without<'a>(mut self, texts: impl Iterator<Item = &'a String>) -> Secrets {
        let index = Index::of(&self.0);
        let known = Vec::from_iter(texts.flat_map(|text| index.leaks_in(text)));
        for Stretch { secret, words, .. } in known {
            self.0[secret].counts[words].fill(false);
        }
        self
    }
}

impl Index<'_> {
    fn of(secrets: &[Secret]) -> Index<'_> {
        let (mut vocabulary, mut runs) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
        for (secret, Secret { words, .. }) in secrets.iter().enumerate() {
            let words = Vec::from_iter(words.iter().map(String::as_str));
            for (start, run) in words.windows(RUN).enumerate() {
                let places = runs.entry(run.to_vec()).or_default();
                // The limit bounds the time that data which repeats itself can take.
                places.extend((places.len() < 64).then_some((secret, start)));
            }
            vocabulary.extend(words);
        }
        Index {
            secrets,
            vocabulary,
            runs,
        }
    }

    /// Each stretch of `text` that gives a secret away.
    fn leaks_in(&self, text: &str) -> Vec<Stretch> {
        let (offsets, words): (Vec<_>, Vec<_>) = words_of(text).unzip();
        let (mut leaks, mut known) = (Vec::new(), 0);
        for (last, word) in words.iter().enumerate() {
            let is_known = self.vocabulary.contains(word);
            known = if is_known { known + 1 } else { 0 };
            if known < RUN {
                continue;
            }
            let first = last + 1 - RUN;
            for &(secret, start) in self.runs.get(&words[first..=last]).into_iter().flatten() {
                let own = &self.secrets[secret].words;
                // Measure a stretch only at its first run, so that it is found once.
                if first > 0 && start > 0 && own[start - 1] == words[first - 1] {
                    continue;
                }
                let shared = zip(&own[start..], &words[first..]).take_while(|(a, b)| a == *b);
                let end = start + shared.count();
                if self.secrets[secret].is_given_away_by(start..end) {
                    leaks.push(Stretch {
                        secret,
                        words: start..end,
                        first_byte: offsets[first],
                    });
                }
            }
        }
        leaks
    }
}

/// The words and signs of `text` with their offsets, apart from those that comments, strings and
/// formatters add.
fn words_of(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    let next = move || {
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() || "/\\\"#,;{}".contains(it));
        let first = rest.chars().next()?;
        let length = rest.find(|it| !text::is_in_word(it)).unwrap_or(rest.len());
        let start = text.len() - rest.len();
        let word = &rest[..length.max(first.len_utf8())];
        rest = &rest[word.len()..];
        Some((start, word))
    };
    std::iter::from_fn(next)
}
