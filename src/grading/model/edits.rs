//! All that was done on the marking page, and which of it still counts.
//!
//! The edits may come from any number of files, in any order. An edit *stands* if it was neither undone nor replaced.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

use super::edit::{Edit, EditKind, PageComment, PageMarks, Wording};
use super::mark::Comment;
use crate::course::{Criterion, Points};
use crate::text;

/// How the id of a shared comment starts, so that it is never a student's.
const COMMENT_PREFIX: &str = "comment/";

#[derive(Default)]
pub struct Edits {
    by_id: HashMap<String, Edit>,
    /// By [`EditKind::subject`], the ids of its edits.
    by_subject: BTreeMap<String, Vec<String>>,
    undone: HashSet<String>,
    /// By a shared comment's id, when it was first given, and its wording then.
    shared: HashMap<String, (i64, Wording)>,
    /// The time of the latest edit.
    pub latest: i64,
}

impl Edits {
    /// The id of a shared comment, which is made from `parts`.
    pub fn comment_id<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
        format!("{COMMENT_PREFIX}{}", text::fingerprint(parts))
    }

    /// Adds an edit. One that was added before, as from a copy of its file, is ignored.
    pub fn add(&mut self, edit: Edit) {
        if self.by_id.contains_key(&edit.id) {
            return;
        }
        match &edit.change {
            EditKind::Undo { edit } => drop(self.undone.insert(edit.clone())),
            EditKind::Marks { marks, .. } => {
                for comment in &marks.comments {
                    if let Some(id) = &comment.shared
                        && self.shared.get(id).is_none_or(|(at, _)| edit.at < *at)
                    {
                        let first = (edit.at, comment.wording.clone());
                        self.shared.insert(id.clone(), first);
                    }
                }
            }
            EditKind::Wording { .. } | EditKind::Adjustment { .. } => {}
        }
        if let Some(subject) = edit.change.subject() {
            let ids = self.by_subject.entry(subject.into()).or_default();
            ids.push(edit.id.clone());
        }
        self.latest = self.latest.max(edit.at);
        self.by_id.insert(edit.id.clone(), edit);
    }

    pub fn get(&self, id: &str) -> Option<&Edit> {
        self.by_id.get(id)
    }

    pub fn is_undone(&self, edit: &Edit) -> bool {
        self.undone.contains(&edit.id)
    }

    /// Every edit of these subjects, the oldest first.
    pub fn history(&self, subjects: &[&str]) -> Vec<&Edit> {
        let subjects = subjects.iter().unique();
        let ids = subjects.filter_map(|it| self.by_subject.get(*it)).flatten();
        let edits = ids.map(|id| &self.by_id[id]);
        edits.sorted_by_key(|it| (it.at, &it.id)).collect()
    }

    /// The edits of these subjects that were neither undone nor replaced, the oldest first.
    pub fn standing(&self, subjects: &[&str]) -> Vec<&Edit> {
        let mut edits = self.history(subjects);
        edits.retain(|it| !self.is_undone(it));
        let replaced: HashSet<&String> = edits.iter().flat_map(|it| it.change.replaces()).collect();
        edits.retain(|it| !replaced.contains(&it.id));
        edits
    }

    /// The ids of the students and teams that have at least one standing edit.
    pub fn students(&self) -> impl Iterator<Item = &str> {
        let subjects = self.by_subject.keys().map(String::as_str);
        subjects.filter(|it| !it.starts_with(COMMENT_PREFIX) && !self.standing(&[it]).is_empty())
    }

    /// The marks that stand for any of these ids. There are several if people disagree.
    pub fn versions(&self, students: &[&str]) -> Vec<(&Edit, &PageMarks)> {
        let mut versions: Vec<(&Edit, &PageMarks)> = Vec::new();
        for edit in self.standing(students) {
            if let EditKind::Marks { marks, .. } = &edit.change
                && versions.iter().all(|(_, other)| *other != marks)
            {
                versions.push((edit, marks));
            }
        }
        versions
    }

    /// The changes to a shared comment that stand. There are several if people disagree.
    pub fn rewordings(&self, comment: &str) -> Vec<(&Edit, &Wording)> {
        let edits = self.standing(&[comment]).into_iter();
        let mut all = Vec::from_iter(edits.filter_map(|edit| match &edit.change {
            EditKind::Wording { wording, .. } => Some((edit, wording)),
            _ => None,
        }));
        all.dedup_by(|(_, one), (_, other)| one == other);
        all
    }

    /// Each shared comment, by its id: the course's, and then the markers' from the oldest on.
    pub fn rubric(&self, criteria: &[Criterion]) -> Vec<(String, Wording)> {
        let given = self.shared.iter().sorted_by_key(|(id, (at, _))| (at, *id));
        let given = given.map(|(id, (_, wording))| (id.clone(), wording.clone()));
        let all = course_comments(criteria).chain(given);
        let present = |(id, first): (String, _)| (id.clone(), self.reworded(&id).unwrap_or(first));
        all.unique_by(|(id, _)| id.clone()).map(present).collect()
    }

    /// What `comment` says now. A shared comment may have been reworded since it was given, on the page or in the
    /// course.
    pub fn wording_of(&self, comment: &PageComment, criteria: &[Criterion]) -> Wording {
        let shared = comment.shared.as_ref().and_then(|id| {
            let mut in_course = course_comments(criteria).filter(|(other, _)| other == id);
            self.reworded(id).or_else(|| Some(in_course.next()?.1))
        });
        shared.unwrap_or_else(|| comment.wording.clone())
    }

    fn reworded(&self, comment: &str) -> Option<Wording> {
        let (_, latest) = self.rewordings(comment).pop()?;
        Some(latest.clone())
    }

    /// The comments in their present words. One that is given on several lines costs points once.
    pub fn comments_in(&self, marks: &PageMarks, criteria: &[Criterion]) -> Vec<Comment> {
        let mut charged = HashSet::new();
        let present = |comment: &PageComment| {
            let Wording { text, costs } = self.wording_of(comment, criteria);
            Comment {
                text,
                costs: costs.filter(|_| comment.shared.clone().is_none_or(|id| charged.insert(id))),
                line: comment.line.clone(),
                work: comment.work.clone(),
            }
        };
        marks.comments.iter().map(present).collect()
    }

    /// Each criterion's mark: what was typed, or else what the comments leave of its points.
    pub fn points_in(&self, marks: &PageMarks, criteria: &[Criterion]) -> BTreeMap<String, Points> {
        let comments = self.comments_in(marks, criteria);
        let mark = |Criterion { name, points, .. }: &Criterion| {
            let costs = comments.iter().flat_map(|it| &it.costs);
            let costs = costs.filter(|(criterion, _)| criterion == name);
            let left = *points - costs.map(|(_, points)| *points).sum();
            (name.clone(), marks.typed.get(name).copied().unwrap_or(left))
        };
        criteria.iter().map(mark).collect()
    }
}

/// The comments that the course lists for its criteria, each with its id. The id comes from the criterion's name and
/// the text alone, so the course can change what a comment costs.
fn course_comments(criteria: &[Criterion]) -> impl Iterator<Item = (String, Wording)> {
    criteria.iter().flat_map(|criterion| {
        criterion.comments.iter().map(|comment| {
            let costs =
                (comment.costs > Points::ZERO).then(|| (criterion.name.clone(), comment.costs));
            let text = comment.text.clone();
            let id = Edits::comment_id([&*criterion.name, &text]);
            (id, Wording { text, costs })
        })
    })
}
