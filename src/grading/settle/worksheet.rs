//! Whether a worksheet speaks of the very work that the record has.
//!
//! A new upload changes both the work and the worksheet's time for it. If only one of the two has
//! changed, the other is out of date.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;

use crate::grading::model::{CourseSystem, Piece, ReportedTime, Roster, Terms, Timed};

#[derive(Clone, Copy, PartialEq)]
pub enum Older {
    Worksheet,
    Download,
}

/// Which is out of date, if either is. If neither, the pair is noted in `timed`.
pub fn compare(
    piece: &Piece,
    roster: &Roster,
    timed: &mut BTreeMap<String, Timed>,
) -> Option<Older> {
    let rows = piece.members.iter().flat_map(|member| &member.listed);
    let latest = rows.filter_map(|row| Some(row.timing?.handed_in)).max()?;
    let is_by_hand = piece.is_added && piece.hand_in.uploader.system == CourseSystem::None;
    if is_by_hand || piece.is_absent() {
        return None;
    }
    // On the clock, so that another `zone` in the deadline changes nothing.
    let zone = piece.scheme.terms().and_then(Terms::time_zone);
    let on_clock = |time| zone.as_ref().unwrap_or(&TimeZone::UTC).to_datetime(time);
    let now = Timed {
        work: piece.hand_in.work().into(),
        sheet: roster.gradebook.clone()?,
        handed_in: match latest {
            ReportedTime::Between(first, last) => {
                Some([first, last].map(|it| on_clock(it).to_string()))
            }
            ReportedTime::Absent | ReportedTime::Unread => None,
        },
    };
    let then = timed.entry(piece.id.clone()).or_insert(now.clone());
    let is_new_work = then.work != now.work;
    let is_new_time = match (&then.handed_in, &now.handed_in) {
        (Some([first, last]), Some([new_first, new_last])) => last < new_first || new_last < first,
        // Without times, any new worksheet is taken to know of the new work.
        _ => is_new_work && then.sheet != now.sheet,
    };
    match (is_new_work, is_new_time) {
        (true, false) => return Some(Older::Worksheet),
        (false, true) => return Some(Older::Download),
        _ => *then = now,
    }
    None
}
