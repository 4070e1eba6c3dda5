//! The file that a student hands in.

use anyhow::Result;

use crate::course::{Exercise, Work};

pub fn archive(work: &Work, exercises: &[&Exercise]) -> Result<Vec<u8>> {
    let files = exercises.iter();
    crate::course::archive::pack(files.filter_map(|it| Some((it.work_path(), work.get(&it.name)?))))
}
