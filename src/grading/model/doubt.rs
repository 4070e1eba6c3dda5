//! Why it is not sure what work should be charged for lateness.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    NotKnown,
    Added,
    NoWorksheet,
    WorksheetOlder,
    StatusUnread,
    SeveralDeadlines,
    StrayExtension,
    TimeUnread,
    TimeAmbiguous,
    DueUnread,
    NoDue,
    NoZone,
    ExtensionUnchecked,
    TwoExtensions,
    OwnDueEarlier,
    LateOnlyByCourse,
    LateOnlyBySystem,
    DaysDiffer,
    StatusDiffers,
    DaysRounded,
    DaysUnknown,
    NotSubmitted,
    ZoneUnknown,
    MembersDiffer,
}

impl Doubt {
    pub fn in_words(self) -> &'static str {
        match self {
            Doubt::NotKnown => {
                "It is not known when the work came. Only a course system's mark or time counts, \
                 never a file's date."
            }
            Doubt::Added => "The work was added with --one, so it is not known when it came.",
            Doubt::NoWorksheet => {
                "Only Moodle's grading worksheet says whether the work was late. Give that with \
                 --gradebook."
            }
            Doubt::WorksheetOlder => {
                "This work is newer than the worksheet that says when it came. Download the \
                 worksheet again, and give it with --gradebook."
            }
            Doubt::StatusUnread => {
                "The worksheet's status is missing or not understood. If it is not in English, give \
                 --late-word the word that marks late work there."
            }
            Doubt::SeveralDeadlines => {
                "The whole course is graded at once, and each deadline belongs to one assignment. \
                 Grade with --assignment NAME."
            }
            Doubt::StrayExtension => {
                "The work was late, and an extension in course.toml names nobody in this class. \
                 Check its id against the first column of grades.csv."
            }
            Doubt::TimeUnread => {
                "The time at which the work came cannot be read. Give the sheet as it was downloaded."
            }
            Doubt::TimeAmbiguous => {
                "A time is ambiguous: day and month could be swapped, or the hour is missing. Give \
                 the sheet as it was downloaded."
            }
            Doubt::DueUnread => {
                "The student's due time in the course system cannot be read. Give the sheet as it \
                 was downloaded."
            }
            Doubt::NoDue => {
                "Neither course.toml nor the course system gives a due time: add `due` and `zone` \
                 to the deadline."
            }
            Doubt::NoZone => {
                "The last late day began under an hour before the work came, and a change of the \
                 clocks cannot be allowed for. Add `zone` to the deadline in course.toml."
            }
            Doubt::ExtensionUnchecked => {
                "Has an extension, and the course system marks the work late but gives no time: \
                 check that the extension was kept."
            }
            Doubt::TwoExtensions => {
                "Has one due time in course.toml's extensions and another in the course system. \
                 The later one was used: check which should count."
            }
            Doubt::OwnDueEarlier => {
                "The student's own due time in the course system is earlier than the class's. If \
                 it is an extension that is out of date, remove it."
            }
            Doubt::LateOnlyByCourse => {
                "Late by the due time in course.toml, though the course system does not mark the \
                 work late. Check the due time and its zone, or add an extension."
            }
            Doubt::LateOnlyBySystem => {
                "On time by the due time in course.toml, though the course system marks the work \
                 late. Check the due time and its zone."
            }
            Doubt::DaysDiffer => {
                "Charged by the due time in course.toml, though the course system counts another \
                 number of days. Check the due time and its zone."
            }
            Doubt::StatusDiffers => {
                "The course system's status does not fit the student's due time there."
            }
            Doubt::DaysRounded => {
                "The course system rounds the delay down to whole days. For an exact count, add \
                 `due` and `zone` to the deadline."
            }
            Doubt::DaysUnknown => {
                "The penalty is for each day, and the course system says only that the work was \
                 late. Look up how late it was."
            }
            Doubt::ZoneUnknown => {
                "The penalty depends on the course system's time zone, and the deadline names none, \
                 or another than the receipt: set `zone` to the system's."
            }
            Doubt::MembersDiffer => {
                "The members of the team have different due times, or handed in the same work at \
                 different times. If an extension is for them all, give it under the team's name."
            }
            Doubt::NotSubmitted => {
                "The download has work, but the sheet says that there is none, or that the attempt \
                 was reopened. Download the sheet again, or check when the work came."
            }
        }
    }
}
