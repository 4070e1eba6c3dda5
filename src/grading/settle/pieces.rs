//! Who gets the mark of which work. `docs/submissions.md` has the rules.

use std::collections::{BTreeMap, HashSet};

use super::candidates::{self, Candidate};
use crate::grading::model::names::is_same_person;
use crate::grading::model::{
    Concern, CourseSystem, Facts, HandIn, Marking, Named, Piece, Reading, Roster, Student, Uploader,
};

/// A piece for each student or team that has handed something in, in this folder's parts.
pub fn form<'a>(facts: &'a Facts, roster: &Roster) -> Vec<Piece<'a>> {
    let downloaded = facts.download.hand_ins.values().map(|it| (it, None));
    let added = facts.counted_additions().map(|it| (&it.hand_in, Some(it)));
    let mut by_unit = BTreeMap::<_, Vec<_>>::new();
    for (hand_in, added) in downloaded.chain(added) {
        if let Some(owner) = roster.owner(&hand_in.uploader.id) {
            let candidates = by_unit.entry(roster.team_or_self(owner)).or_default();
            candidates.push(Candidate {
                hand_in,
                owner,
                added,
            });
        }
    }
    let mut pieces = Vec::new();
    for (unit, candidates) in by_unit {
        pieces.extend(of_unit(facts, roster, unit, &candidates));
    }
    // A Canvas upload under another name than the student's is taken for a group's. But Canvas has groups for a whole
    // assignment or not at all. If under half the uploads look like that, the names are merely different.
    if pieces.iter().filter(|it| it.is_group_upload).count() * 2 < pieces.len() {
        for piece in pieces.iter_mut().filter(|piece| piece.team.is_none()) {
            piece.is_group_upload = false;
        }
    }
    pieces.retain(|piece| piece.is_added || facts.is_in_these_parts(&piece.hand_in.uploader.id));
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
    for student in students.map(|at| with_shown_name(&roster.students[at], None)) {
        if !present.contains(&student.id) {
            let cause = "Nothing was handed in.".into();
            let uploader = Uploader::new(&student.id, &student.name);
            let hand_in = HandIn::new(uploader, Reading::NoCode { cause });
            pieces.push(new_piece(facts, &hand_in, vec![student]));
        }
    }
}

/// The pieces of one `unit`, which is a student or a team. There is one for the chosen hand-in, and one for each
/// member whose own work differs from it.
fn of_unit<'a>(
    facts: &'a Facts,
    roster: &Roster,
    unit: Named,
    all: &[Candidate<'a>],
) -> Vec<Piece<'a>> {
    let (added, downloaded): (Vec<Candidate>, Vec<_>) =
        all.iter().partition(|it| it.added.is_some());
    let choice = candidates::choose(&added, &downloaded);
    let (mut shares, mut rest) = (Vec::new(), roster.members(unit));
    for &other in &choice.differing {
        if let Named::Student(at) = other.owner
            && other.owner != choice.chosen.owner
            && rest.contains(&at)
        {
            rest.retain(|&member| member != at);
            shares.push((other, vec![at]));
        }
    }
    shares.push((choice.chosen, rest));

    let team = match unit {
        Named::Team(at) => Some(roster.teams[at].clone()),
        Named::Student(_) => None,
    };
    let member = |&at: &usize| {
        let own = all.iter().find(|it| it.owner == Named::Student(at));
        with_shown_name(&roster.students[at], own.map(|it| &it.hand_in.uploader))
    };
    let uploads = if downloaded.is_empty() {
        &added
    } else {
        &downloaded
    };
    let mut pieces = Vec::new();
    for (graded, members) in shares {
        let mut piece = new_piece(facts, graded.hand_in, members.iter().map(member).collect());
        let is_main = graded.owner == choice.chosen.owner;
        if let Some(team) = team.clone().filter(|_| is_main) {
            (piece.id, piece.name) = (roster.id_of(unit), team);
        }
        piece.team.clone_from(&team);
        piece.is_added = graded.added.is_some();
        piece.is_group_upload = is_group_upload(roster, unit, &downloaded);
        for Candidate { hand_in, owner, .. } in uploads {
            let member = match owner {
                Named::Student(at) if members.contains(at) => Some(roster.id_of(*owner)),
                Named::Team(_) if is_main => None,
                _ => continue,
            };
            piece.uploads.push((&hand_in.uploader, member));
        }
        piece.concerns.extend_from_slice(&choice.concerns);
        piece.concerns.extend(not_kept(&graded, facts));
        piece.concerns.extend(owner_concern(&piece, roster));
        pieces.push(piece);
    }
    pieces
}

/// A concern if an exercise has joined the assignment since the work was added, as its files were not kept then.
fn not_kept(candidate: &Candidate, facts: &Facts) -> Option<Concern> {
    let kept = &candidate.added?.exercises;
    let mut graded = facts.scheme.exercise_names().map(String::from);
    let exercise = graded.find(|name| !kept.contains(name))?;
    Some(Concern::NotKept { exercise })
}

/// A concern if it is not known whose work this is, or if the gradebook lacks one of its members.
fn owner_concern(piece: &Piece, roster: &Roster) -> Option<Concern> {
    if piece.members.iter().any(|member| member.is_unknown) {
        let entries = piece.hand_in.entries_in_words();
        return Some(Concern::UnknownOwner { entries });
    }
    let is_unlisted = piece.members.iter().any(|member| member.listed.is_none());
    (roster.gradebook.is_some() && is_unlisted).then_some(Concern::NotOnGradebook)
}

/// Whether the course system takes any of the `downloaded` work for a group's. Moodle gives such an upload the
/// group's number. Canvas gives it one member's id, and the group's name.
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
fn new_piece<'a>(facts: &'a Facts, hand_in: &HandIn, members: Vec<Student>) -> Piece<'a> {
    let result = facts.result_of(hand_in);
    let failure = facts.failures.get(&hand_in.uploader.id).cloned();
    let mut concerns = Vec::from_iter(match (hand_in.reading.clone(), result) {
        (Reading::Unreadable { cause } | Reading::NoCode { cause }, _) => {
            Some(Concern::Unreadable { cause })
        }
        (Reading::Failed { cause }, _) => Some(Concern::GraderFailed { cause }),
        (_, None) => {
            Some(failure.map_or(Concern::NotGraded, |cause| Concern::GraderFailed { cause }))
        }
        (_, Some(result)) => (!result.is_by(&facts.scheme)).then_some(Concern::TestsChanged),
    });
    let has_passed = |name: &String| {
        let mut exercises = result.iter().flat_map(|it| &it.exercises);
        exercises.any(|it| it.name == *name && it.rules.iter().all(|rule| rule.passed))
    };
    let is_harmless =
        |it: &&Concern| matches!(it, Concern::StubChanged { exercise } if has_passed(exercise));
    let of_hand_in = hand_in.concerns.iter().filter(|it| !is_harmless(it));
    concerns.extend(of_hand_in.cloned());
    concerns.extend(result.iter().flat_map(|result| result.concerns.clone()));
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

/// The student with the name to show, which may be that of their own `upload`.
fn with_shown_name(student: &Student, upload: Option<&Uploader>) -> Student {
    let name = match upload {
        Some(upload) if student.team.is_none() && !student.is_unknown => &upload.name,
        _ if !student.name.is_empty() => &student.name,
        // A Canvas upload may have the team's name, and not the student's.
        Some(upload) if upload.system != CourseSystem::Canvas => &upload.name,
        _ => &student.id,
    };
    Student {
        name: name.clone(),
        ..student.clone()
    }
}
