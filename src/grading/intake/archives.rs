//! Reading zip, tar and gzip files. No file is ever created under a name from an archive.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use flate2::bufread::GzDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::limits::{Budgeted, ByteBudget, MAX_PATH_BYTES, ReadError};
use super::names;

/// An open zip file. Clones are cheap, and each can read on its own thread.
pub type Zip = ZipArchive<Budgeted<FileSlice>>;

/// An entry of an archive or a folder, ready to be read.
pub enum Opened<'a> {
    File(Box<dyn Read + 'a>),
    Link,
    Folder,
}

/// Calls `visit` with the path and the content of each entry, in the archive's order. It fails at an entry that is
/// larger than what is left of `unpacked`.
pub fn each_in_tar(
    stream: &mut dyn Read,
    unpacked: &ByteBudget,
    visit: &mut dyn FnMut(String, Opened) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    // The tar crate reads a long name into memory, however long it is, so each header gets a limit of its own.
    const HEADER_BYTES: u64 = 1 << 20;
    let next_entry = ByteBudget::new(HEADER_BYTES, "1 MiB for a tar header".into());
    let mut archive = tar::Archive::new(next_entry.charge(FailAtEnd(&mut *stream)));
    for entry in archive.entries()? {
        let entry = entry?;
        let kind = entry.header().entry_type();
        let size = match kind.is_gnu_sparse() {
            true => entry.header().entry_size()?,
            false => entry.size(),
        };
        unpacked.check(size)?;
        next_entry.set(size.saturating_add(HEADER_BYTES));
        let path = checked_path(&String::from_utf8_lossy(&entry.path_bytes()))?;
        let is_special = kind.is_fifo() || kind.is_character_special() || kind.is_block_special();
        if kind.is_symlink() || kind.is_hard_link() || is_special {
            visit(path, Opened::Link)?;
        } else if kind.is_dir() || entry.path_bytes().ends_with(b"/") {
            visit(path, Opened::Folder)?;
        } else if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
            visit(path, Opened::File(Box::new(entry)))?;
        }
    }
    // Read on through the padding, so that a gzip or zip around the tar verifies its checksum.
    io::copy(&mut stream.take(16 << 20), &mut io::sink())?;
    Ok(())
}

/// Makes the end of the data an error. A whole tar has an end mark before that, and the tar crate
/// would not notice one that is cut between two entries.
struct FailAtEnd<R>(R);

impl<R: Read> Read for FailAtEnd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() => Err(io::ErrorKind::UnexpectedEof.into()),
            count => Ok(count),
        }
    }
}

/// Cleans the path of an archive's entry, or refuses it if it is too long.
pub fn checked_path(path: &str) -> Result<String, ReadError> {
    if path.len() > MAX_PATH_BYTES {
        return Err(ReadError::long_path());
    }
    Ok(names::clean_path(path))
}

/// Reads a zip's list of entries into memory, unless that takes more than `max_list_bytes`.
pub fn open_zip(file: FileSlice, max_list_bytes: u64) -> Result<Zip, ReadError> {
    let limit = format!("{} MiB for a zip's list of entries", max_list_bytes >> 20);
    let budget = ByteBudget::new(max_list_bytes, limit);
    let zip = ZipArchive::new(budget.charge(file))?;
    budget.set(u64::MAX);
    // If a zip has lost its end, the list of a zip inside it may be found instead.
    if zip.offset() > 4 {
        return Err(ReadError::damaged("its list of entries is missing"));
    }
    Ok(zip)
}

pub fn zip_content(zip: &mut Zip, index: usize) -> Result<impl Read, ReadError> {
    let content = zip.by_index(index)?;
    match content.compression() {
        CompressionMethod::Stored | CompressionMethod::Deflated => Ok(content),
        _ => Err(ReadError::BadFile(
            "is compressed in an unusual way, and only Deflate can be read".into(),
        )),
    }
}

/// Inflates every member of a gzip file. Unlike `MultiGzDecoder`, it accepts the padding that
/// macOS's `tar` leaves after the last one.
pub struct Gunzip<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> Gunzip<R> {
    pub fn new(stream: R) -> Gunzip<R> {
        Gunzip(Some(GzDecoder::new(BufReader::new(stream))))
    }

    /// The name that the file had before it was compressed.
    pub fn original_name(&self) -> Option<String> {
        let name = self.0.as_ref()?.header()?.filename()?;
        checked_path(&String::from_utf8_lossy(name)).ok()
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.0 {
            let count = decoder.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = decoder.get_mut().fill_buf()?.starts_with(b"\x1f");
            let done = self.0.take().filter(|_| has_more);
            self.0 = done.map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}

/// A range of a file. Each clone has its own position, so threads can share the file.
#[derive(Clone)]
pub struct FileSlice {
    file: Arc<Mutex<File>>,
    position: u64,
    end: u64,
}

impl FileSlice {
    pub fn whole(file: File) -> io::Result<FileSlice> {
        Ok(FileSlice {
            position: 0,
            end: file.metadata()?.len(),
            file: Arc::new(Mutex::new(file)),
        })
    }

    /// The bytes from `start` to `end`. Positions always count from the start of the whole file, even when seeking in a
    /// slice.
    pub fn slice(&self, start: u64, end: u64) -> FileSlice {
        FileSlice {
            file: Arc::clone(&self.file),
            position: start,
            end,
        }
    }
}

impl Read for FileSlice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.end {
            return Ok(0);
        }
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let count = (&*file).take(self.end - self.position).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for FileSlice {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.end.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// A file without a name, which disappears when it is closed.
pub fn temporary_file(scratch: &Path) -> Result<File, ReadError> {
    let file = std::fs::create_dir_all(scratch).and_then(|()| tempfile::tempfile_in(scratch));
    file.with_context(|| format!("cannot write in {}", scratch.display()))
        .map_err(ReadError::Grader)
}
