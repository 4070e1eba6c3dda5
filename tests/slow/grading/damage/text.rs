//! Each function returns every version of a text that has one slip of its kind.

/// The lines that have some text and are `wanted`, each with what comes before and after it.
fn lines(text: &str, wanted: impl Fn(&str) -> bool) -> Vec<(&str, &str, &str)> {
    let mut start = 0;
    let mut found = Vec::new();
    for line in text.split_inclusive('\n') {
        if !line.trim().is_empty() && wanted(line) {
            found.push((&text[..start], line, &text[start + line.len()..]));
        }
        start += line.len();
    }
    found
}

pub fn dropped_lines(text: &str, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let lines = lines(text, wanted).into_iter();
    lines
        .map(|(before, _, after)| [before, after].concat())
        .collect()
}

pub fn doubled_lines(text: &str, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let lines = lines(text, wanted).into_iter();
    lines
        .map(|(before, line, after)| [before, line, line, after].concat())
        .collect()
}

/// A letter is dropped, or a letter or a digit becomes an `x`. So no number becomes another.
pub fn typos(text: &str, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut versions = Vec::new();
    for (before, line, after) in lines(text, wanted) {
        for (at, found) in line.match_indices(char::is_alphanumeric) {
            let with = |new| [before, &line[..at], new, &line[at + found.len()..], after].concat();
            if found != "x" {
                versions.push(with("x"));
            }
            if found.starts_with(char::is_alphabetic) {
                versions.push(with(""));
            }
        }
    }
    versions
}

/// The same, but only in the keys and table names of a TOML file.
pub fn typos_in_keys(text: &str) -> Vec<String> {
    let mut versions = Vec::new();
    for (before, line, after) in lines(text, |line| line.contains(" = ") || line.starts_with('[')) {
        let (key, value) = line.split_at(line.find(" = ").unwrap_or(line.len()));
        let keys = typos(key, |_| true).into_iter();
        versions.extend(keys.map(|key| [before, &key, value, after].concat()));
    }
    versions
}

/// One `old` becomes one of `new`.
pub fn replacements(text: &str, old: char, new: &[&str]) -> Vec<String> {
    let mut versions = Vec::new();
    for (at, found) in text.match_indices(old) {
        let (before, after) = (&text[..at], &text[at + found.len()..]);
        versions.extend(new.iter().map(|new| [before, new, after].concat()));
    }
    versions
}

/// The text as Notepad, PowerShell and Excel save it.
pub fn encodings(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let with_bom = format!("\u{feff}{crlf}");
    vec![
        with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(&crlf).0.into(),
        with_bom.into(),
    ]
}

/// These rows as a sheet, with no slip.
pub fn csv(rows: &[Vec<String>], separator: u8) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .from_writer(Vec::new());
    rows.iter()
        .for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}
