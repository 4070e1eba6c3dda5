//! The reasons why a late penalty may be wrong.

use derive_more::Display;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    #[display(
        "It is not known when the work came. Only a course system's mark or time counts, \
        never a file's date."
    )]
    NotKnown,
    #[display("The work was added with --one, so it is not known when it came.")]
    Added,
    #[display(
        "Only Moodle's grading worksheet says whether the work was late. Give that with \
        --gradebook."
    )]
    NoWorksheet,
    #[display(
        "This work is newer than the worksheet that says when it came. Download the \
        worksheet again, and give it with --gradebook."
    )]
    WorksheetOlder,
    #[display(
        "The same code was downloaded before, when it had an earlier time. Check that this is the \
        newest download, and which time should count."
    )]
    Retimed,
    #[display(
        "The worksheet's status is missing or not understood. If it is not in English, give \
        --late-word the word that marks late work there."
    )]
    StatusUnread,
    #[display(
        "The whole course is graded at once, and each deadline belongs to one assignment. \
        Grade with --assignment NAME."
    )]
    SeveralDeadlines,
    #[display(
        "The work was late, and an extension in course.toml names nobody in this class. \
        Check its id against the first column of grades.csv."
    )]
    StrayExtension,
    #[display(
        "The time at which the work came cannot be read. Give the sheet as it was downloaded."
    )]
    TimeUnread,
    #[display(
        "A time is ambiguous: day and month could be swapped, or the hour is missing. Give \
        the sheet as it was downloaded."
    )]
    TimeAmbiguous,
    #[display(
        "The student's due time in the course system cannot be read. Give the sheet as it \
        was downloaded."
    )]
    DueUnread,
    #[display(
        "Neither course.toml nor the course system gives a due time: add `due` and `zone` \
        to the deadline."
    )]
    NoDue,
    #[display(
        "The last late day began under an hour before the work came, and a change of the \
        clocks cannot be allowed for. Add `zone` to the deadline in course.toml."
    )]
    NoZone,
    #[display(
        "Has an extension, and the course system marks the work late but gives no time: \
        check that the extension was kept."
    )]
    ExtensionUnchecked,
    #[display(
        "Has one due time in course.toml's extensions and another in the course system. \
        The later one was used: check which should count."
    )]
    TwoExtensions,
    #[display(
        "The student's own due time in the course system is earlier than the class's. If \
        it is an extension that is out of date, remove it."
    )]
    OwnDueEarlier,
    #[display(
        "Late by the due time in course.toml, though the course system does not mark the \
        work late. Check the due time and its zone, or add an extension."
    )]
    LateOnlyByCourse,
    #[display(
        "On time by the due time in course.toml, though the course system marks the work \
        late. Check the due time and its zone."
    )]
    LateOnlyBySystem,
    #[display(
        "Charged by the due time in course.toml, though the course system counts another \
        number of days. Check the due time and its zone."
    )]
    DaysDiffer,
    #[display("The course system's status does not fit the student's due time there.")]
    StatusDiffers,
    #[display(
        "The course system rounds the delay down to whole days. For an exact count, add \
        `due` and `zone` to the deadline."
    )]
    DaysRounded,
    #[display(
        "The penalty is for each day, and the course system says only that the work was \
        late. Look up how late it was."
    )]
    DaysUnknown,
    #[display(
        "The penalty depends on the course system's time zone, and the deadline names none, \
        or another than the receipt: set `zone` to the system's."
    )]
    ZoneUnknown,
    #[display(
        "The members of the team have different due times, or handed in the same work at \
        different times. If an extension is for them all, give it under the team's name."
    )]
    MembersDiffer,
    #[display(
        "The download has work, but the sheet says that there is none, or that the attempt \
        was reopened. Download the sheet again, or check when the work came."
    )]
    NotSubmitted,
}
