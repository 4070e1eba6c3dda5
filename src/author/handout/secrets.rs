//! Finding stretches of secret code in a text.
//!
//! Texts are compared as words, so that a copy is found in a comment, in a string, or laid out anew.

use std::collections::{HashMap, HashSet};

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
    /// Adds each function body, constant and macro in `source` as a secret.
    pub fn add_bodies(&mut self, path: &str, source: &str, kind: SecretCode) {
        let is_test = kind == SecretCode::HiddenTest;
        let outline = Outline::of(source);
        for item in outline
            .items
            .iter()
            .filter(|it| is_test || !outline.is_in_tests(it))
        {
            let start = match item.keyword.as_str() {
                "fn" => item.brace,
                "const" | "static" | "macro_rules" | "!" => Some(item.head),
                _ => None,
            };
            let (mut words, mut counts) = (Vec::new(), Vec::new());
            for token in start
                .iter()
                .flat_map(|&at| &outline.tokens[at..item.tokens.end])
            {
                words.extend(words_of(&token.text).map(|(_, word)| word.to_string()));
                counts.resize(words.len(), is_test || token.kind != Kind::Literal);
            }
            let place = format!("{path}:{}", outline.tokens[item.head].line);
            self.0.push(Secret {
                place,
                words,
                counts,
            });
        }
    }

    pub fn add_data(&mut self, path: &str, text: &str) {
        // The start of a large file is enough to know it by.
        let words = Vec::from_iter(words_of(text).take(2000).map(|(_, word)| word.to_string()));
        let (place, counts) = (format!("{path}:1"), vec![true; words.len()]);
        self.0.push(Secret {
            place,
            words,
            counts,
        });
    }

    /// For each of `texts`, the line at which it first gives a secret away, and where that one is from.
    pub fn find_in<'a>(
        &self,
        texts: impl Iterator<Item = &'a String>,
    ) -> Vec<Option<(usize, &str)>> {
        let index = self.index();
        let first = |text: &String| {
            let mut stretches = self.stretches(&index, text).into_iter();
            let leak = stretches.find(|it| self.0[it.secret].is_given_away(it))?;
            Some((
                text::line_at(text, leak.first_byte),
                self.0[leak.secret].place.as_str(),
            ))
        };
        texts.map(first).collect()
    }

    /// These secrets without the stretches that any of `texts` has, as those are known anyway. A stretch that is too
    /// short to give a secret away stays secret.
    pub fn without(mut self, texts: impl Iterator<Item = String>) -> Secrets {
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
                // The limit bounds the time that data which repeats itself can take.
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

    /// Each stretch of at least [`RUN`] words that `text` shares with a secret.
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
                // Measure a stretch only at its first run, so that it is found once.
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
