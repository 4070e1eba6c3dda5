//! Which of the hand-ins of a student or a team counts. `docs/submissions.md` has the rules.

use itertools::Itertools;

use crate::grading::model::{Added, Concern, HandIn, Named, Reading};
use crate::text;

/// A hand-in of a student, of a team, or of one of its members.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub hand_in: &'a HandIn,
    pub owner: Named,
    pub added: Option<&'a Added>,
}

pub struct Choice<'a> {
    pub chosen: Candidate<'a>,
    /// The other candidates that rank as high as the chosen one, but have different code.
    pub differing: Vec<Candidate<'a>>,
    pub concerns: Vec<Concern>,
}

/// Chooses the hand-in to grade. Added work comes before the download's, work before a stub, and a stub before what
/// cannot be read. There must be at least one candidate.
pub fn choose<'a>(added: &[Candidate<'a>], downloaded: &[Candidate<'a>]) -> Choice<'a> {
    let has_code = |them: &[Candidate]| them.iter().any(|it| it.hand_in.has_code());
    let (all, mut concerns) = match !added.is_empty() && (has_code(added) || !has_code(downloaded))
    {
        true => (added, Vec::from_iter(rival(added, downloaded))),
        false => (downloaded, Vec::new()),
    };
    let rank = |it: &Candidate| (it.hand_in.is_started(), it.hand_in.has_code());
    let top = all.iter().map(rank).max();
    let (mut best, rest): (Vec<Candidate>, Vec<_>) =
        all.iter().partition(|it| Some(rank(it)) == top);
    concerns.extend(rest.iter().flat_map(|it| signs_of_work(it.hand_in)));

    // A team's own entry comes first.
    best.sort_by_key(|it| (matches!(it.owner, Named::Student(_)), it.owner));
    let chosen = best[0];
    best.retain(|other| !other.hand_in.has_same_code(chosen.hand_in));
    if !best.is_empty() {
        let all = || [&chosen].into_iter().chain(&best).map(|it| it.hand_in);
        concerns.push(Concern::DifferentWork {
            entries: all().map(HandIn::entries_in_words).join(" and "),
            version: text::fingerprint(all().map(HandIn::work)),
        });
    }
    Choice {
        chosen,
        differing: best,
        concerns,
    }
}

/// Any reason to think that a hand-in which is passed over held work on what is graded.
fn signs_of_work(hand_in: &HandIn) -> Vec<Concern> {
    let mut concerns = hand_in.concerns.clone();
    concerns.retain(|concern| !matches!(concern, Concern::OtherWork { .. }));
    let unopened = match hand_in.reading.clone() {
        Reading::Failed { cause } | Reading::Unreadable { cause } => Some(cause),
        Reading::Code { .. } | Reading::NoCode { .. } => None,
    };
    concerns.extend(unopened.map(|what| Concern::Unopened { what }));
    concerns
}

/// A concern if the download has work that the instructor had not seen when they added other work in its place.
fn rival(added: &[Candidate], downloaded: &[Candidate]) -> Option<Concern> {
    let added = added.iter().filter_map(|it| it.added).collect_vec();
    let mut unknown = downloaded.iter().map(|it| it.hand_in.work()).collect_vec();
    for added in &added {
        let is_replaced = |work: &str| added.replaces.iter().any(|it| it == work);
        unknown.retain(|&work| work != added.hand_in.work() && !is_replaced(work));
    }
    Some(Concern::Rival {
        added_file: added.first().filter(|_| !unknown.is_empty())?.file(),
        version: text::fingerprint(unknown),
    })
}
