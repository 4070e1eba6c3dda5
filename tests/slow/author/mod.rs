//! Writing a course, and handing it out.

mod add;
mod change_course;
mod course_file;
mod handout;
pub mod init;
mod verify;
mod warm_ups;
