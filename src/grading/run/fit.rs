//! Checks for runs that would give most of a class a wrong mark. Such a run is refused before anything is saved.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use crate::grading::lms::Gradebook;
use crate::grading::model::names::is_spelt_like;
use crate::grading::model::{AssignmentOutline, Concern, CourseSystem, Download, HandIn, Scheme};

/// Fewer plain folders than this, with no gradebook, are taken for a trial. Where a class would be
/// refused, a trial is graded, and may be held with [`Concern::WholeCourse`].
const SMALLEST_CLASS: usize = 10;

/// Refuses to grade another assignment into the folder `out`. Its marks would get the adjustments, the markers and
/// the gradebook's column of the first. An assignment that was only renamed is accepted.
pub fn check_same_assignment(old: &Scheme, new: &Scheme, out: &Path) -> Result<()> {
    let is_still_there =
        (new.assignments.iter()).any(|it| Some(&it.name) == old.assignment.as_ref());
    let is_renamed = !is_still_there && old.exercise_names().eq(new.exercise_names());
    match (&old.assignment, &new.assignment) {
        _ if is_renamed && !new.assignments.is_empty() => Ok(()),
        (Some(old), Some(new)) if !old.eq_ignore_ascii_case(new) => bail!(
            "{} holds the results of the assignment `{old}`. Choose another --out.",
            out.display()
        ),
        _ => Ok(()),
    }
}

/// The ids of the uploaders in `old` who are not in `new`, not even under another id.
pub fn leavers<'a>(old: &'a Download, new: &Download) -> Vec<&'a str> {
    let mut newcomers: Vec<&HandIn> = new.hand_ins.values().collect();
    newcomers.retain(|it| !old.hand_ins.contains_key(&it.uploader.id));
    let mut gone = Vec::new();
    for (id, before) in &old.hand_ins {
        let is_renamed = |now: &&HandIn| {
            let mut entries = now.uploader.entries.iter();
            // Canvas lists a group's work under whichever member uploaded last.
            let is_canvas = now.uploader.system == CourseSystem::Canvas;
            entries.any(|it| before.uploader.entries.contains(it))
                || (is_canvas && now.uploader.name == before.uploader.name)
                || (now.has_code() && now.work() == before.work())
        };
        match newcomers.iter().position(is_renamed) {
            _ if new.hand_ins.contains_key(id) => {}
            Some(at) => drop(newcomers.swap_remove(at)),
            None => gone.push(id.as_str()),
        }
    }
    gone
}

/// Refuses a download that would put most of the earlier one aside.
pub fn check_same_class(old: &Download, new: &Download, out: &Path) -> Result<()> {
    let is_lost = |(id, old): &(&String, &HandIn)| {
        old.is_started() && new.hand_ins.get(*id).is_some_and(|it| !it.is_started())
    };
    let aside = leavers(old, new).len() + old.hand_ins.iter().filter(is_lost).count();
    let (all, out) = (old.hand_ins.len(), out.display());
    ensure!(
        aside * 2 <= all || (all == 1 && leavers(old, new).is_empty()),
        "this would put aside the work of {aside} of the {all} who are in {out}. Give the whole \
         class's download. To add one submission, use --one, and for another class, another --out."
    );
    Ok(())
}

/// Refuses to grade other exercises than the class has worked on.
pub fn check_work(
    download: &Download,
    scheme: &Scheme,
    gradebook: Option<&Gradebook>,
) -> Result<()> {
    let all = download.hand_ins.values().collect_vec();
    let workers = |assignment: &AssignmentOutline| {
        let has_worked = |hand_in: &&&HandIn| {
            let mut exercises = hand_in.started().iter().chain(other_work(hand_in));
            exercises.any(|name| assignment.exercises.contains(name))
        };
        all.iter().filter(has_worked).count()
    };
    let mut others = scheme.assignments.iter().collect_vec();
    others.retain(|other| Some(&other.name) != scheme.assignment.as_ref());
    let advice = match others.iter().max_by_key(|other| workers(other)) {
        Some(likeliest) => format!("give --assignment {}", likeliest.name),
        None => "give its --assignment".into(),
    };

    let elsewhere = all.iter().filter(|it| !other_work(it).is_empty()).count();
    let started = all.iter().filter(|it| it.is_started()).count();
    ensure!(
        elsewhere <= started,
        "{elsewhere} of {} submissions have no work on {}, but have work on other exercises. Check \
         the download. If it is for another assignment, {advice}, and an --out of its own.",
        all.len(),
        scheme.assignment.as_deref().unwrap_or("what is graded")
    );

    let is_class = gradebook.is_some()
        || started >= SMALLEST_CLASS
        || (all.iter()).any(|hand_in| hand_in.uploader.system != CourseSystem::None);
    others.retain(|other| other.exercises.len() < scheme.exercises.len());
    if let Some(AssignmentOutline { name, .. }) = others.iter().find(|it| workers(it) * 2 < started)
        && scheme.assignment.is_none()
        && is_class
    {
        bail!(
            "the whole course would be graded, but most of the class has no work on `{name}`. To \
             grade what they have worked on, {advice}. {ALL_AT_ONCE}"
        );
    }
    gradebook.map_or(Ok(()), |gradebook| check_column(gradebook, scheme))
}

/// The exercises that a hand-in has work on, if none of them is graded.
fn other_work(hand_in: &HandIn) -> &[String] {
    let found = hand_in.concerns.iter().find_map(|concern| match concern {
        Concern::OtherWork { exercises } => Some(&exercises[..]),
        _ => None,
    });
    found.unwrap_or_default()
}

const ALL_AT_ONCE: &str = "If one mark is meant for all of it, add an [[assignment]] with every \
    exercise to course.toml, and name that.";

/// Refuses a gradebook's column that is plainly another assignment's.
fn check_column(gradebook: &Gradebook, scheme: &Scheme) -> Result<()> {
    let column = gradebook.column();
    let is_whole_course = scheme.assignment.is_none() && f64::from(scheme.max()) != gradebook.max();
    let is_meant = |assignment: &&AssignmentOutline| {
        is_spelt_like(&assignment.name, gradebook.title())
            || (is_whole_course && f64::from(assignment.max) == gradebook.max())
    };
    let is_graded = |it: &AssignmentOutline| it.exercises.iter().eq(scheme.exercise_names());
    let meant: Vec<_> = scheme.assignments.iter().filter(is_meant).collect();
    match (meant.first(), &scheme.assignment) {
        _ if meant.iter().any(|assignment| is_graded(assignment)) => Ok(()),
        (None, _) => Ok(()),
        (Some(other), Some(own)) => bail!(
            "the marks of `{own}` would go into `{column}`, which is named like the assignment `{}`. \
             Correct --assignment or --column.",
            other.name
        ),
        (Some(_), None) => bail!(
            "the marks of the whole course would go into `{column}`, which is named like one \
             assignment, or is out of as many points. Say which with --assignment NAME. {ALL_AT_ONCE}"
        ),
    }
}
