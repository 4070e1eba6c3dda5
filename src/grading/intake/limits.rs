//! How much one submission may hold, and what it means when reading stops.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;
use std::{error, fmt};

use zip::result::ZipError;

/// Files and folders. What is in a `target` folder counts only inside an archive.
pub const MAX_ENTRIES: usize = 100_000;
/// Entries of a class's own archive, not counting those that are ignored.
pub const MAX_CLASS_ENTRIES: usize = 500_000;
/// What has to be inflated to get at the exercise files. A tar.gz must be inflated whole.
pub const MAX_UNPACKED_BYTES: u64 = 4 << 30;
/// Archives inside one another. A tar.gz is one.
pub const MAX_NESTING: usize = 5;
pub const MAX_PATH_BYTES: usize = 4096;
/// Copies of exercise files, and files that could not be read.
pub const MAX_FINDS: usize = 2000;
/// All copies of exercise files together.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;
/// A zip's list of its entries, which is held in memory.
pub const MAX_ZIP_INDEX_BYTES: u64 = 24 << 20;

/// Why reading stopped. A text goes on from a file's name: "is damaged".
#[derive(Debug)]
pub enum Fault {
    /// This file is of no use, but the rest of the submission may be.
    File(String),
    /// The submission is refused as a whole.
    Limit(String),
    /// No fault of the student's, such as a full disk.
    Grader(io::Error),
}

impl Fault {
    pub fn damaged(detail: impl fmt::Display) -> Fault {
        Fault::File(format!("is damaged or cut short ({detail})"))
    }

    pub fn over(limit: impl fmt::Display) -> Fault {
        Fault::Limit(format!("is over the limit of {limit}"))
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        // What a decoder makes of bad data never has an error number of the system's.
        if error.raw_os_error().is_some() {
            return Fault::Grader(error);
        }
        match error.downcast::<Spent>() {
            Ok(Spent(limit)) => Fault::over(limit),
            Err(error) => Fault::damaged(error),
        }
    }
}

impl From<ZipError> for Fault {
    fn from(error: ZipError) -> Fault {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                Fault::File("is encrypted with a password".into())
            }
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Fault::File(format!("is a kind of zip that cannot be read ({error})"))
            }
            _ => Fault::damaged(error),
        }
    }
}

/// A number of bytes that several readers draw on.
#[derive(Clone)]
pub struct Ration {
    left: Rc<Cell<u64>>,
    /// The limit in words.
    limit: String,
}

impl Ration {
    pub fn new(bytes: u64, limit: String) -> Ration {
        let left = Rc::new(Cell::new(bytes));
        Ration { left, limit }
    }

    pub fn refill(&self, bytes: u64) {
        self.left.set(bytes);
    }

    /// Refuses at once what would use the ration up.
    pub fn expect(&self, bytes: u64) -> io::Result<()> {
        if bytes > self.left.get() {
            return Err(io::Error::other(Spent(self.limit.clone())));
        }
        Ok(())
    }

    pub fn meter<R>(&self, reader: R) -> Metered<R> {
        let ration = self.clone();
        Metered { reader, ration }
    }
}

pub struct Metered<R> {
    reader: R,
    ration: Ration,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.ration.expect(count as u64)?;
        self.ration.refill(self.ration.left.get() - count as u64);
        Ok(count)
    }
}

impl<R: Seek> Seek for Metered<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}

#[derive(Debug)]
struct Spent(String);

impl fmt::Display for Spent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "over the limit of {}", self.0)
    }
}

impl error::Error for Spent {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_share_a_ration_and_the_limit_is_named() {
        let ration = Ration::new(10, "10 bytes".into());
        let read = |bytes| {
            io::copy(
                &mut ration.meter(io::repeat(0).take(bytes)),
                &mut io::sink(),
            )
        };
        assert_eq!(read(6).unwrap(), 6);
        assert_eq!(read(4).unwrap(), 4);
        let fault = Fault::from(read(1).unwrap_err());
        assert!(matches!(fault, Fault::Limit(text) if text == "is over the limit of 10 bytes"));
    }

    #[test]
    fn a_full_disk_is_the_graders_fault_and_bad_data_is_not() {
        let full_disk = ZipError::Io(io::Error::from_raw_os_error(28));
        assert!(matches!(full_disk.into(), Fault::Grader(_)));
        let cut_short = io::Error::from(io::ErrorKind::UnexpectedEof);
        assert!(matches!(cut_short.into(), Fault::File(_)));
    }
}
