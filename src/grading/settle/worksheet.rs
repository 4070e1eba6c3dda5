//! Whether Moodle's worksheet is about the same uploads as the record.
//!
//! A new upload changes both the work and the worksheet's time for it. If only one of the two has changed, the other
//! may be out of date.

use crate::grading::model::{CourseSystem, Decisions, Facts, Piece, ReportedTime, Roster, Timed};

#[derive(PartialEq)]
pub enum Mismatch {
    /// The work has changed, but its time has not.
    OldWorksheet,
    /// The time has changed, but the work has not. The text identifies the new time.
    OldDownload(String),
    /// The download has been read again since the time changed, and has the same work.
    Retimed,
}

/// Compares the piece's work and its time on the worksheet with those that `decisions` has. Notes the new pair there,
/// unless one of the two is out of date.
pub fn compare(
    piece: &Piece,
    facts: &Facts,
    roster: &Roster,
    decisions: &mut Decisions,
) -> Option<Mismatch> {
    let now = timed_now(piece, roster)?;
    let then = decisions.timed.entry(piece.id.clone()).or_insert_with(|| {
        // No pair has been noted yet. If a penalty has gone out as final, this very worksheet may have timed the work
        // that it was for, so start from that work.
        let charged = decisions.charged.get(&piece.id);
        let work = charged.unwrap_or(&now.work).clone();
        Timed {
            work,
            ..now.clone()
        }
    });
    let is_new_work = then.work != now.work;
    let is_new_time = match (&then.handed_in, &now.handed_in) {
        (Some([first, last]), Some([new_first, new_last])) => last < new_first || new_last < first,
        // Without times, any new worksheet is taken to know of the new work.
        _ => is_new_work && then.sheet != now.sheet,
    };
    let is_retimed = match (is_new_work, is_new_time) {
        (true, false) => return Some(Mismatch::OldWorksheet),
        (false, true) if facts.download.read_with != roster.gradebook => {
            return Some(Mismatch::OldDownload(now.handed_in?.concat()));
        }
        (false, _) => is_new_time || then.is_retimed,
        (true, true) => false,
    };
    *then = Timed { is_retimed, ..now };
    is_retimed.then_some(Mismatch::Retimed)
}

/// The piece's present work, and its time on the worksheet. Gives `None` if there is no worksheet, or if the work did
/// not come through the course system.
fn timed_now(piece: &Piece, roster: &Roster) -> Option<Timed> {
    let is_by_hand = piece.is_added && piece.hand_in.uploader.system == CourseSystem::None;
    let rows = piece.members.iter().flat_map(|member| &member.listed);
    let times = rows.filter_map(|row| Some((row.timing?.handed_in, &row.time_in_words)));
    let latest = times.max().filter(|_| !is_by_hand && !piece.is_absent())?;
    // Keep the times as the clock showed them, so that another `zone` in the deadline changes nothing.
    let zone = piece.scheme.time_zone();
    let on_clock = |time| zone.to_datetime(time).to_string();
    Some(Timed {
        work: piece.hand_in.work().into(),
        sheet: roster.gradebook.clone()?,
        handed_in: match latest {
            (ReportedTime::Between(first, last), _) => Some([first, last].map(on_clock)),
            (_, words) => words.clone().map(|words| [words.clone(), words]),
        },
        is_retimed: false,
    })
}
