//! A CSV file as a course system or a spreadsheet saved it, and how to save it the same way.

use anyhow::{Result, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::cells::SheetRow;
use super::encoding::encoding_of;

/// How a sheet is saved.
#[derive(Clone, Copy, PartialEq)]
pub struct CsvFormat {
    pub separator: u8,
    encoding: &'static Encoding,
    has_bom: bool,
    has_crlf: bool,
    quotes_all: bool,
}

impl CsvFormat {
    /// The format of the sheets that Patience makes itself: commas and UTF-8.
    pub fn standard(has_bom: bool) -> CsvFormat {
        CsvFormat {
            separator: b',',
            encoding: UTF_8,
            has_bom,
            has_crlf: false,
            quotes_all: false,
        }
    }

    /// The text of a CSV file, and how it is saved, apart from its separator.
    pub(super) fn decode(bytes: &[u8]) -> Result<(String, CsvFormat)> {
        let encoding = encoding_of(bytes);
        let (content, _, is_damaged) = encoding.decode(bytes);
        if content.contains('\0') {
            bail!(
                "it has zero bytes in it, as UTF-16 without a byte order mark does. Save it as CSV \
                 in UTF-8."
            );
        }
        if is_damaged {
            let name = encoding.name();
            bail!("it starts as {name} text, but does not go on so. Export it again.");
        }
        let format = CsvFormat {
            encoding,
            has_crlf: (content.split_once('\n')).is_some_and(|(line, _)| line.ends_with('\r')),
            ..CsvFormat::standard(Encoding::for_bom(bytes).is_some())
        };
        // A CRLF that was converted a second time has become CR CR LF.
        Ok((content.replace("\r\r\n", "\r\n"), format))
    }

    /// What to append to the file `bytes`, so that it has these `rows` too.
    pub fn continuation(mut self, bytes: &[u8], rows: &[Vec<String>]) -> Result<Vec<u8>> {
        self.has_bom = false;
        let mut more = match self.encoding.decode(bytes).0.ends_with(['\r', '\n']) {
            true => Vec::new(),
            false => self.encode(if self.has_crlf { "\r\n" } else { "\n" }),
        };
        more.extend(self.save(rows)?);
        Ok(more)
    }

    /// This format, but with commas and in UTF-8.
    pub fn plain(self) -> CsvFormat {
        CsvFormat {
            separator: b',',
            encoding: UTF_8,
            ..self
        }
    }

    /// This format, but with quotes round every cell.
    pub fn quoted(self) -> CsvFormat {
        CsvFormat {
            quotes_all: true,
            ..self
        }
    }

    pub fn is_utf8(self) -> bool {
        self.encoding == UTF_8
    }

    /// The bytes of a file with these `rows`.
    pub fn save(self, rows: &[Vec<String>]) -> Result<Vec<u8>> {
        let line_end = match self.has_crlf {
            true => csv::Terminator::CRLF,
            false => csv::Terminator::Any(b'\n'),
        };
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.separator)
            .terminator(line_end)
            .flexible(true)
            .quote_style(match self.quotes_all {
                true => csv::QuoteStyle::Always,
                false => csv::QuoteStyle::Necessary,
            })
            .from_writer(Vec::from(if self.has_bom { "\u{feff}" } else { "" }));
        for row in rows {
            writer.write_record(row)?;
        }
        Ok(self.encode(&String::from_utf8(writer.into_inner()?)?))
    }

    fn encode(self, content: &str) -> Vec<u8> {
        // `encoding_rs` reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE {
            content.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            content.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(content).0.into_owned()
        }
    }
}

/// The rows that are not blank. Any text is valid CSV, so reading cannot fail.
pub(super) fn rows(content: &str, separator: u8) -> impl Iterator<Item = SheetRow> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(content.as_bytes());
    let (mut number, mut lines_in_cells) = (0, 0);
    let rows = reader.into_records().flatten().map(move |record| {
        let start = record.position().map(|at| (at.line(), at.byte()));
        let (line, byte) = start.unwrap_or((1, 0));
        // The reader reports the position before any blank lines that precede the record.
        let ahead = content.as_bytes()[byte as usize..].iter();
        let skipped = ahead.take_while(|byte| b"\r\n".contains(byte));
        let line = line as usize + skipped.filter(|&&byte| byte == b'\n').count();
        // Lines are not counted where they end in CR alone.
        number = line.saturating_sub(lines_in_cells).max(number + 1);
        lines_in_cells += record.as_slice().matches('\n').count();
        SheetRow {
            line,
            number,
            cells: record.iter().map(String::from).collect(),
        }
    });
    rows.filter(|row| !row.is_blank())
}
