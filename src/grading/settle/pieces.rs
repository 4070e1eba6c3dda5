//! Which hand-in counts, and for whom. `docs/submissions.md` has the rules.

use std::collections::{BTreeMap, HashSet};

use crate::grading::model::names::is_same_person;
use crate::grading::model::{
    Added, Concern, CourseSystem, Facts, HandIn, Marking, Named, Piece, Reading, Roster, Student,
    Uploader,
};
use crate::text;

/// A hand-in of a student, of a team, or of one of its members.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    hand_in: &'a HandIn,
    owner: Named,
    added: Option<&'a Added>,
}

/// A piece for each student or team that has handed something in, in this folder's parts.
pub fn form<'a>(facts: &'a Facts, roster: &Roster) -> Vec<Piece<'a>> {
    let downloaded = facts.download.hand_ins.values().map(|it| (it, None));
    let added = facts.counted_additions().map(|it| (&it.hand_in, Some(it)));
    let mut by_unit = BTreeMap::<_, Vec<_>>::new();
    for (hand_in, added) in downloaded.chain(added) {
        if let Some(owner) = roster.owner(&hand_in.uploader.id) {
            let candidate = Candidate {
                hand_in,
                owner,
                added,
            };
            by_unit
                .entry(roster.unit(owner))
                .or_default()
                .push(candidate);
        }
    }
    let units = by_unit.into_iter();
    let mut pieces: Vec<_> = units
        .flat_map(|(unit, all)| of_unit(facts, roster, unit, &all))
        .collect();
    pieces.retain(|it| it.is_added || facts.is_in_these_parts(&it.hand_in.uploader.id));
    pieces
}

/// Adds a piece with nothing in it for each of `students` who has none, so that a row can give a mark.
pub fn add_absent<'a>(
    pieces: &mut Vec<Piece<'a>>,
    facts: &'a Facts,
    roster: &Roster,
    students: impl Iterator<Item = usize>,
) {
    let members = pieces.iter().flat_map(|piece| &piece.members);
    let present: HashSet<String> = members.map(|member| member.id.clone()).collect();
    for student in students.map(|at| &roster.students[at]) {
        if !present.contains(&student.id) {
            let hand_in = HandIn {
                uploader: Uploader::new(&student.id, name_of(student, None)),
                reading: Reading::Unreadable {
                    cause: "Nothing was handed in.".into(),
                    may_hold_work: false,
                },
                concerns: Vec::new(),
                notes: Vec::new(),
            };
            pieces.push(piece(
                facts,
                &hand_in,
                vec![named(student, &hand_in.uploader.name)],
            ));
        }
    }
}

/// One piece for the student or the team, and one for each member whose work differs from it.
fn of_unit<'a>(
    facts: &'a Facts,
    roster: &Roster,
    unit: Named,
    all: &[Candidate<'a>],
) -> Vec<Piece<'a>> {
    let (added, downloaded): (Vec<Candidate>, Vec<_>) =
        all.iter().partition(|it| it.added.is_some());
    let has_code = |them: &[Candidate]| them.iter().any(|it| it.hand_in.has_code());
    let is_added = !added.is_empty() && (has_code(&added) || !has_code(&downloaded));
    let mut concerns = Vec::from_iter(rival(&added, &downloaded).filter(|_| is_added));
    let candidates = best(if is_added { &added } else { &downloaded }, &mut concerns);
    let (chosen, mut differing) = (candidates[0], candidates.clone());
    differing.retain(|it| !it.hand_in.has_same_code(chosen.hand_in));
    if !differing.is_empty() {
        let all = || [&chosen].into_iter().chain(&differing).map(|it| it.hand_in);
        concerns.push(Concern::DifferentWork {
            entries: all().map(HandIn::source).collect::<Vec<_>>().join(" and "),
            version: text::fingerprint(all().map(HandIn::work)),
        });
    }

    let (mut pieces, mut members) = (Vec::new(), roster.members(unit));
    let team = match unit {
        Named::Team(at) => Some(roster.teams[at].clone()),
        Named::Student(_) => None,
    };
    let member = |at: usize| {
        let student = &roster.students[at];
        let own = all.iter().find(|it| it.owner == Named::Student(at));
        match own.map(|it| &it.hand_in.uploader) {
            Some(uploader) if team.is_none() && !student.is_unknown => {
                named(student, &uploader.name)
            }
            uploader => named(student, name_of(student, uploader)),
        }
    };
    let mut add = |candidate: Candidate<'a>, members: Vec<Student>| {
        let mut piece = piece(facts, candidate.hand_in, members);
        piece.concerns.extend_from_slice(&concerns);
        piece
            .concerns
            .extend(candidate.added.iter().flat_map(|it| not_kept(it, facts)));
        (piece.team, piece.is_added) = (team.clone(), is_added);
        let is_theirs = |it: &&Candidate| match it.owner {
            Named::Student(at) => piece
                .members
                .iter()
                .any(|member| member.id == roster.students[at].id),
            Named::Team(_) => piece.members.len() != 1 || candidate.owner == chosen.owner,
        };
        let upload = |it: &Candidate<'a>| {
            let member = matches!(it.owner, Named::Student(_)).then(|| roster.id_of(it.owner));
            (&it.hand_in.uploader, member)
        };
        let named_by_system = added.iter().filter(|_| downloaded.is_empty());
        piece.uploads = downloaded
            .iter()
            .chain(named_by_system)
            .filter(is_theirs)
            .map(upload)
            .collect();
        piece.is_group_upload = is_group_upload(roster, unit, &downloaded);
        pieces.push(piece);
    };
    for other in differing.iter().filter(|it| it.owner != chosen.owner) {
        if let Named::Student(at) = other.owner
            && members.contains(&at)
        {
            members.retain(|&it| it != at);
            add(*other, vec![member(at)]);
        }
    }
    add(chosen, members.into_iter().map(member).collect());
    if let (Some(whole), Some(team)) = (pieces.last_mut(), team) {
        (whole.id, whole.name) = (roster.id_of(unit), team);
    }
    for piece in &mut pieces {
        let is_unlisted = |it: &Student| roster.has_gradebook && it.listed.is_none();
        if piece.members.iter().any(|member| member.is_unknown) {
            let entries = piece.hand_in.source();
            piece.concerns.push(Concern::UnknownOwner { entries });
        } else if piece.members.iter().any(is_unlisted) {
            piece.concerns.push(Concern::NotOnGradebook);
        }
    }
    pieces
}

/// Work comes before a stub, and a stub before what cannot be read. A team's own entry comes first.
/// Any reason to think that one which is passed over held work goes into `concerns`.
fn best<'a>(all: &[Candidate<'a>], concerns: &mut Vec<Concern>) -> Vec<Candidate<'a>> {
    let rank = |it: &Candidate| (it.hand_in.is_started(), it.hand_in.has_code());
    let top = all.iter().map(rank).max();
    let (mut best, rest): (Vec<Candidate>, Vec<_>) =
        all.iter().partition(|it| Some(rank(it)) == top);
    for Candidate { hand_in, .. } in rest {
        let hides_work = |it: &&Concern| !matches!(it, Concern::OtherWork { .. });
        concerns.extend(hand_in.concerns.iter().filter(hides_work).cloned());
        if let Reading::Failed { cause }
        | Reading::Unreadable {
            cause,
            may_hold_work: true,
        } = &hand_in.reading
        {
            let what = cause.clone();
            concerns.push(Concern::Unopened { what });
        }
    }
    best.sort_by_key(|it| (matches!(it.owner, Named::Student(_)), it.owner));
    best
}

/// Work in the download that the instructor had not seen when they added other work in its place.
fn rival(added: &[Candidate], downloaded: &[Candidate]) -> Option<Concern> {
    let added: Vec<&Added> = added.iter().filter_map(|it| it.added).collect();
    let is_known = |work: &&str| {
        let mut known = added.iter().flat_map(|it| {
            it.replaces
                .iter()
                .map(String::as_str)
                .chain([it.hand_in.work()])
        });
        known.any(|it| it == *work)
    };
    let works = downloaded.iter().map(|it| it.hand_in.work());
    let unknown: Vec<&str> = works.filter(|work| !is_known(work)).collect();
    Some(Concern::Rival {
        added_file: added.first().filter(|_| !unknown.is_empty())?.file(),
        version: text::fingerprint(unknown),
    })
}

fn not_kept(added: &Added, facts: &Facts) -> Option<Concern> {
    let mut graded = facts.scheme.exercise_names();
    let exercise = graded
        .find(|name| !added.exercises.iter().any(|it| it == name))?
        .into();
    Some(Concern::NotKept { exercise })
}

/// Moodle gives a group's upload the group's number. Canvas gives it one member's id, and the group's name.
fn is_group_upload(roster: &Roster, unit: Named, downloaded: &[Candidate]) -> bool {
    downloaded.iter().any(|Candidate { hand_in, owner, .. }| {
        let Uploader { system, name, .. } = &hand_in.uploader;
        match (system, *owner) {
            (CourseSystem::Moodle, Named::Team(_)) => true,
            (CourseSystem::Canvas, Named::Student(at)) => {
                let listed = roster.students[at].listed.as_ref();
                let has_other_name = listed.is_some_and(|it| !is_same_person(&it.name, name));
                let mut teams = roster.teams_named(name).into_iter();
                teams.any(|team| Named::Team(team) == unit)
                    || (has_other_name && downloaded.len() == 1)
            }
            _ => false,
        }
    })
}

/// A piece that is named after its first member, with the concerns of the hand-in and its result.
fn piece<'a>(facts: &'a Facts, hand_in: &HandIn, members: Vec<Student>) -> Piece<'a> {
    let result = facts.result_of(hand_in);
    let failure = facts.failures.get(&hand_in.uploader.id).cloned();
    let mut concerns = Vec::from_iter(match (&hand_in.reading, result) {
        (Reading::Unreadable { cause, .. }, _) => Some(Concern::Unreadable {
            cause: cause.clone(),
        }),
        (Reading::Failed { cause }, _) => Some(Concern::NotGraded {
            cause: Some(cause.clone()),
        }),
        (_, None) => Some(Concern::NotGraded { cause: failure }),
        (_, Some(result)) => (!result.is_by(&facts.scheme)).then_some(Concern::TestsChanged),
    });
    concerns.extend(
        hand_in
            .concerns
            .iter()
            .chain(result.iter().flat_map(|it| &it.concerns))
            .cloned(),
    );
    let Student { id, name, .. } = members.first().cloned().unwrap_or_default();
    Piece {
        scheme: &facts.scheme,
        id,
        name,
        team: None,
        members,
        hand_in: hand_in.clone(),
        is_added: false,
        uploads: Vec::new(),
        is_group_upload: false,
        result,
        marking: Marking::default(),
        concerns,
    }
}

/// The sheets' name for the student, or else the download's, or else the id.
fn name_of<'a>(student: &'a Student, uploader: Option<&'a Uploader>) -> &'a str {
    // Canvas may give the team's name.
    let uploader = uploader.filter(|it| it.system != CourseSystem::Canvas);
    match uploader {
        _ if !student.name.is_empty() => &student.name,
        Some(uploader) => &uploader.name,
        None => &student.id,
    }
}

fn named(student: &Student, name: &str) -> Student {
    Student {
        name: name.into(),
        ..student.clone()
    }
}
