//! How the pages name students: openly, or for blind marking by a made-up name.

use std::collections::HashSet;

use itertools::Itertools;

use super::holds;
use crate::grading::model::names::{self, file_stem, one_line};
use crate::grading::model::{Concern, Piece, Sources, Student, file_names};
use crate::text;

/// What is shown in place of a hidden word.
const BLOT: &str = "▒▒▒";
/// Words that downloads and the pages themselves use. They identify nobody, even where an entry or a name has them.
const COMMON_WORDS: &str = "add assignsubmission attempt class code comment done file gz late line lines mark \
    next page rs set src student submission tar team test tests tgz txt work zip";
/// A name of at least this many letters is hidden inside a longer word too, as in `AdaLovelace`.
const DISTINCTIVE_LETTERS: usize = 5;

pub enum Naming {
    Open,
    /// Holds the words that anyone's files may have: those of the stubs, and [`COMMON_WORDS`].
    Blind(HashSet<String>),
}

/// Hides the words that would tell whose work a piece is, even in the student's own code.
#[derive(Default)]
pub struct Mask {
    /// Words that are hidden wherever they stand, in lower case.
    telling: HashSet<String>,
    /// Parts of names that are ordinary words too, such as `King`. They are hidden only beside another part of a
    /// name.
    ordinary: HashSet<String>,
}

impl Naming {
    pub fn blind(stubs: &Sources) -> Naming {
        let files = stubs.files.iter();
        let texts = files.flat_map(|it| [&*it.exercise, &it.path, &it.text]);
        Naming::Blind(texts.chain([COMMON_WORDS]).flat_map(words).collect())
    }

    pub fn is_blind(&self) -> bool {
        matches!(self, Naming::Blind(_))
    }

    /// What stands for the id of a student or a team in an address.
    pub fn key(&self, id: &str) -> String {
        const LETTERS: &[u8; 16] = b"bcdfghkmnprstvwz";
        let letter = |digit: char| char::from(LETTERS[digit.to_digit(16).unwrap_or(0) as usize]);
        match self {
            Naming::Open => file_stem(id),
            Naming::Blind(_) => {
                let hash = text::fingerprint(["blind", id]);
                hash.chars().take(8).map(letter).collect()
            }
        }
    }

    /// The student's label on a page.
    pub fn student(&self, student: &Student) -> String {
        match self {
            Naming::Open => names::label(student.full_name(), &student.id),
            Naming::Blind(_) => format!("Student {}", self.key(&student.id)),
        }
    }

    /// The label of the student or the team whose work this is.
    pub fn piece(&self, piece: &Piece) -> String {
        match (self, &piece.members[..]) {
            (_, [only]) if only.id == piece.id => self.student(only),
            (Naming::Open, _) => one_line(&format!("Team {}", piece.name)),
            (Naming::Blind(_), _) => format!("Team {}", self.key(&piece.id)),
        }
    }

    /// The concern's words, unless they could give a name away in blind marking.
    pub fn concern(&self, concern: &Concern) -> String {
        match self.is_blind() && holds::names_others(concern) {
            true => {
                "There is a doubt that cannot be shown without names. Look at it without --blind."
                    .into()
            }
            false => text::printable(&concern.to_string()),
        }
    }

    /// The mask for the page of `piece`. It hides nothing unless marking is blind.
    pub fn mask(&self, piece: &Piece) -> Mask {
        let Naming::Blind(common) = self else {
            return Mask::default();
        };
        let uploaders = piece.uploads.iter().map(|(uploader, _)| *uploader);
        let uploaders = uploaders.chain([&piece.hand_in.uploader]);
        let listed = piece.members.iter().flat_map(|it| &it.listed);
        let names = (piece.members.iter().flat_map(|it| [&it.id, &it.name]))
            .chain(listed.flat_map(|it| it.other_ids.iter().chain([&it.name])))
            .chain(uploaders.clone().flat_map(|it| [&it.id, &it.name]))
            .chain(&piece.team);
        let (ordinary, mut telling): (HashSet<_>, HashSet<_>) =
            names.flat_map(words).partition(|it| common.contains(it));
        let entries = uploaders.flat_map(|it| &it.entries).flat_map(words);
        telling.extend(entries.filter(|it| !common.contains(it)));
        // A short number is more likely a mark or a line.
        let max = piece.scheme.max().to_string();
        telling.retain(|word| {
            let shortest = if names::is_number(word) { 3 } else { 2 };
            word.chars().count() >= shortest && *word != max
        });
        Mask { telling, ordinary }
    }
}

impl Mask {
    /// `text` with a blot in place of each word that would identify the student.
    pub fn text(&self, text: &str) -> String {
        if self.telling.is_empty() && self.ordinary.is_empty() {
            return text.into();
        }
        let runs = text.chars().chunk_by(|it| it.is_alphanumeric());
        let runs: Vec<String> = runs.into_iter().map(|(_, run)| run.collect()).collect();
        let is_telling = |word: &str| {
            let mut long = self.telling.iter().filter(|name| {
                name.chars().count() >= DISTINCTIVE_LETTERS && !names::is_number(name)
            });
            self.telling.contains(word) || long.any(|name| word.contains(name))
        };
        let lower = runs.iter().map(|it| it.to_lowercase()).collect_vec();
        let is_of_a_name = |word: &String| is_telling(word) || self.ordinary.contains(word);
        let shown = runs.iter().enumerate().map(|(at, run)| {
            // Words alternate with what is between them.
            let beside = [at.wrapping_sub(2), at + 2].map(|at| lower.get(at));
            let is_hidden = is_telling(&lower[at])
                || (self.ordinary.contains(&lower[at])
                    && beside.into_iter().flatten().any(is_of_a_name));
            if is_hidden { BLOT } else { run }
        });
        shown.collect()
    }

    /// Like [`Mask::text`], for the text between the tags of `html`. Every `<` and `>` in that text must be escaped.
    pub fn html(&self, html: &str) -> String {
        let part = |part: &str| match part.split_once('>') {
            Some((tag, text)) => format!("{tag}>{}", self.text(text)),
            None => part.into(),
        };
        html.split('<').map(part).join("<")
    }
}

fn words(text: impl AsRef<str>) -> Vec<String> {
    let words = file_names::words(text.as_ref());
    words.into_iter().map(str::to_lowercase).collect()
}
