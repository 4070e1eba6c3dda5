//! Choosing among what was found, and saying where a person should look.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::layout::{self, Layout, Role, is_under_exercises};
use super::names::{self, Likeness, shown, some_of};
use super::search::{Find, Findings, Spot, What};
use super::systems;
use crate::course::rust::tokens;
use crate::course::{Exercise, Work};
use crate::files::MAX_TEXT_BYTES;
use crate::grading::hand_in::Contents;
use crate::text;

/// One copy of an exercise file.
struct Candidate<'a> {
    exercise: usize,
    spot: &'a Spot,
    likeness: Likeness,
    text: &'a str,
    role: Role,
}

pub fn choose(findings: &Findings, exercises: &[&Exercise], stubs: &Work) -> Contents {
    let stub = |index: usize| stubs.get(&exercises[index].name).map_or("", String::as_str);
    let layout = Layout::of(&findings.finds);
    let mut candidates = Vec::new();
    for Find { spot, what } in &findings.finds {
        if let What::Source {
            exercise,
            likeness,
            ref text,
        } = *what
            && (likeness > Likeness::Loose || layout::resembles(text, stub(exercise)))
        {
            let role = layout.role_of_source(spot, text, exercises[exercise], stub(exercise));
            candidates.push(Candidate {
                exercise,
                spot,
                likeness,
                text,
                role,
            });
        }
    }
    let has_work = candidates.iter().any(|copy| copy.role == Role::Work);
    candidates.retain(|copy| copy.role == if has_work { Role::Work } else { Role::Aside });
    if is_a_whole_class(&candidates) {
        let cause = "This is a course system's download with several students in it, not one submission. Grade it as a class of its own.";
        return Contents::Unreadable {
            cause: cause.into(),
        };
    }

    let flaws: Vec<_> = findings
        .finds
        .iter()
        .filter(|find| !layout.is_aside(&find.spot))
        .collect();
    let (mut work, mut concerns, mut notes) = (Work::new(), Vec::new(), Vec::new());
    for (index, exercise) in exercises.iter().enumerate() {
        let copies: Vec<_> = candidates
            .iter()
            .filter(|copy| copy.exercise == index)
            .collect();
        let file = names::last_part(&exercise.file);
        let choice = Choice::among(&copies, exercise, stub(index));
        for Find { spot, what } in &flaws {
            let matters = |likeness| {
                choice
                    .as_ref()
                    .is_none_or(|choice| choice.is_challenged_by(spot, likeness))
            };
            let path = shown(&spot.path);
            match *what {
                What::Oversize { exercise, likeness } if exercise == index && matters(likeness) => {
                    let limit = MAX_TEXT_BYTES >> 20;
                    let cause =
                        format!("{path} is over the limit of {limit} MiB for a source file.");
                    return Contents::Unreadable { cause };
                }
                What::Unusable {
                    exercise,
                    likeness,
                    ref cause,
                } if exercise == index && matters(likeness) => {
                    concerns.push(format!("{path} {cause}, so it was not graded."));
                }
                What::Source {
                    exercise, ref text, ..
                } if exercise == index && choice.is_none() && layout::is_test(text) => {
                    concerns.push(format!(
                        "{path} holds the tests, not the exercise, so it was not graded."
                    ));
                }
                _ => {}
            }
        }
        let Some(choice) = choice else {
            notes.push(format!(
                "{file} was not handed in, so it counts as its stub."
            ));
            continue;
        };
        concerns.extend(choice.concern(file));
        notes.extend(choice.note(file));
        work.insert(exercise.name.clone(), choice.chosen.text.to_string());
    }

    let closed = flaws.iter().filter_map(|find| match &find.what {
        What::Closed { cause } => Some(format!("{} {cause}.", shown(&find.spot.path))),
        _ => None,
    });
    let closed = sorted(closed);
    if work.values().all(|text| text.trim().is_empty()) {
        let cause = if !closed.is_empty() {
            some_of(&closed, " ")
        } else if !work.is_empty() {
            "Every exercise file is empty.".into()
        } else if !concerns.is_empty() {
            some_of(&sorted(concerns), " ")
        } else {
            what_came_instead(findings, exercises)
        };
        return Contents::Unreadable { cause };
    }
    if !closed.is_empty() {
        concerns.push(format!(
            "Some work may not have been seen: {}",
            some_of(&closed, " ")
        ));
    }
    let concerns = sorted(concerns);
    Contents::Readable {
        work,
        concerns,
        notes,
    }
}

/// The copy of one exercise file that is graded, and the different ones that are not.
struct Choice<'a> {
    chosen: &'a Candidate<'a>,
    is_untouched: bool,
    /// Whether the chosen code is what lies under `exercises/`.
    is_in_place: bool,
    /// With whether each is untouched.
    losers: Vec<(&'a Candidate<'a>, bool)>,
}

impl<'a> Choice<'a> {
    fn among(copies: &[&'a Candidate<'a>], exercise: &Exercise, stub: &str) -> Option<Choice<'a>> {
        // Most submissions have one copy, and tokens take longer to compare than text.
        let all_alike = copies.iter().all(|copy| copy.text == copies[0].text);
        let code_of = |text: &str| {
            if all_alike {
                text.to_string()
            } else {
                code_in(text)
            }
        };
        let untouched = [code_of(stub), code_of("")];
        let codes: Vec<String> = copies.iter().map(|copy| code_of(copy.text)).collect();
        let is_untouched = |index: usize| untouched.contains(&codes[index]);

        let place = format!("/{}", exercise.work_path());
        // Of equals the last is taken, which is what unpacking a tar would leave.
        let best = (0..copies.len()).max_by_key(|&index| {
            let Candidate { spot, likeness, .. } = copies[index];
            let is_work = (!is_untouched(index), *likeness > Likeness::Loose);
            let is_placed = (is_under_exercises(spot), spot.path.ends_with(&place));
            let nearness = Reverse((spot.nesting, spot.path.len(), &spot.path));
            (is_work, spot.upload, is_placed, likeness, nearness)
        })?;
        let (same, different): (Vec<usize>, _) =
            (0..copies.len()).partition(|&index| codes[index] == codes[best]);
        let is_in_place =
            |copy: &Candidate| is_under_exercises(copy.spot) && copy.likeness > Likeness::Loose;
        Some(Choice {
            chosen: copies[best],
            is_untouched: is_untouched(best),
            is_in_place: same.into_iter().any(|index| is_in_place(copies[index])),
            losers: different
                .into_iter()
                .map(|index| (copies[index], is_untouched(index)))
                .collect(),
        })
    }

    /// Whether the student might have meant the file at `spot` in place of the chosen one.
    fn is_challenged_by(&self, spot: &Spot, likeness: Likeness) -> bool {
        match likeness {
            _ if self.is_untouched => true,
            Likeness::NotSource => false,
            _ if !self.is_in_place || spot.upload > self.chosen.spot.upload => true,
            _ => likeness > Likeness::Loose && is_under_exercises(spot),
        }
    }

    fn is_rival(&self, copy: &Candidate, is_untouched: bool) -> bool {
        match is_untouched {
            true => !self.is_in_place && !self.is_untouched,
            false => self.is_challenged_by(copy.spot, copy.likeness),
        }
    }

    fn concern(&self, file: &str) -> Option<String> {
        let path = shown(&self.chosen.spot.path);
        let rivals = self
            .losers
            .iter()
            .filter(|(copy, untouched)| self.is_rival(copy, *untouched));
        let rivals = sorted(rivals.map(|(copy, untouched)| self.describe(copy, *untouched)));
        if !rivals.is_empty() {
            let rivals = some_of(&rivals, ", ");
            Some(format!(
                "There are different copies of {file}: {path} was graded, and not {rivals}."
            ))
        } else if self.chosen.likeness == Likeness::Loose {
            Some(format!(
                "There is no {file}, so {path} was graded in its place."
            ))
        } else if self.chosen.role == Role::Aside {
            Some(format!(
                "{path} was graded, although it lies among the course's own files, as there is no other work."
            ))
        } else {
            None
        }
    }

    fn describe(&self, copy: &Candidate, is_untouched: bool) -> String {
        let path = shown(&copy.spot.path);
        if is_untouched {
            format!("{path} (untouched)")
        } else if copy.spot.upload < self.chosen.spot.upload {
            format!("{path} (uploaded earlier)")
        } else if copy.spot.path == self.chosen.spot.path {
            "an earlier entry with the same path".into()
        } else {
            path
        }
    }

    fn note(&self, file: &str) -> Option<String> {
        let path = shown(&self.chosen.spot.path);
        if self.chosen.text.trim().is_empty() {
            Some(format!("{path} is empty."))
        } else if self.losers.iter().any(|(_, is_untouched)| !is_untouched) {
            Some(format!(
                "Of the different copies of {file}, {path} was graded."
            ))
        } else {
            None
        }
    }
}

/// A hash that comments and layout do not change, as they change no mark.
fn code_in(source: &str) -> String {
    // Tokens take far more memory than text, and no honest file is this long.
    const MAX_TOKENIZED_BYTES: usize = 128 << 10;
    let tokens = (source.len() <= MAX_TOKENIZED_BYTES).then(|| tokens::tokenize(source));
    match tokens.flatten() {
        Some(tokens) => text::fingerprint(tokens.iter().map(|token| &token.text)),
        None => text::fingerprint([source]),
    }
}

fn is_a_whole_class(candidates: &[Candidate]) -> bool {
    let owners = candidates.iter().filter_map(|copy| {
        let mut inner_parts = copy.spot.path.split('/').skip(1);
        inner_parts.find_map(systems::label).map(|label| label.id)
    });
    owners.collect::<BTreeSet<_>>().len() > 1
}

fn what_came_instead(findings: &Findings, exercises: &[&Exercise]) -> String {
    let example = exercises
        .first()
        .map_or("", |first| names::last_part(&first.file));
    let others = findings
        .others
        .iter()
        .map(|(is_plain, other)| match is_plain {
            true => format!("{other} is not one"),
            false => other.clone(),
        });
    let others: Vec<String> = others.collect();
    let start = format!("There is no exercise file, such as {example}");
    if !others.is_empty() {
        format!("{start}: {}.", others.join("; "))
    } else if !findings.finds.is_empty() {
        format!("{start}, apart from the course's own tests and stubs.")
    } else if findings.has_clutter {
        format!("{start}, outside hidden folders, backups and target/, which are ignored.")
    } else {
        "The submission is empty.".into()
    }
}

/// So that the order of an archive's entries changes no message.
fn sorted(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    texts
        .into_iter()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}
