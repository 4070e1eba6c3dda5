//! Numbers as sheets spell them: `87.5`, `87,50`, `1,000.00`, `1.000,00`.

/// The value of a cell, and its decimal mark if it has one.
///
/// `1,000` and `1.000` are not read: each means one in some countries and a thousand in others.
pub fn read(cell: &str) -> Option<(f64, Option<char>)> {
    // A space or an apostrophe may only come before a group of three digits: `1\n2\n3` is a list.
    let is_spacing = |c: char| matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’');
    let cell = cell.trim().trim_start_matches('\'');
    let groups: Vec<&str> = cell.split(is_spacing).collect();
    let digits = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count();
    if groups[1..].iter().any(|group| digits(group) != 3) {
        return None;
    }
    let cell = groups.concat();
    let unsigned = cell.strip_prefix('-').unwrap_or(&cell);
    if !unsigned.chars().all(|c| matches!(c, '0'..='9' | '.' | ',')) {
        return None;
    }
    let Some(at) = cell.rfind(['.', ',']) else {
        return Some((cell.parse().ok()?, None));
    };
    let (whole, fraction) = (&cell[..at], &cell[at + 1..]);
    let decimal_mark = char::from(cell.as_bytes()[at]);
    let could_group = fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
    if could_group || whole.contains(decimal_mark) {
        return None;
    }
    let plain = format!("{}.{fraction}", whole.replace(['.', ','], ""));
    Some((plain.parse().ok()?, Some(decimal_mark)))
}

/// Writes a number with two decimals, as the course systems write marks.
pub fn write(value: f64, decimal_mark: char) -> String {
    format!("{value:.2}").replace('.', &decimal_mark.to_string())
}

/// A number whose decimal mark is `old`, written with `new` instead.
pub fn with_decimal_mark(cell: &str, old: char, new: char) -> String {
    match old == new {
        true => cell.into(),
        false => cell.replace(new, "").replace(old, &new.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("100", Some((100.0, None)))]
    #[case(" 87.50 ", Some((87.5, Some('.'))))]
    #[case("87,5", Some((87.5, Some(','))))]
    #[case("100.00000", Some((100.0, Some('.'))))]
    #[case("1,000.00", Some((1000.0, Some('.'))))]
    #[case("1.000,00", Some((1000.0, Some(','))))]
    #[case("1\u{a0}000,00", Some((1000.0, Some(','))))]
    #[case("1,000", None)]
    #[case("1.000", None)]
    #[case("1.3.2027", None)]
    #[case("1\n2\n3", None)]
    #[case("0 5 10", None)]
    #[case("EX", None)]
    #[case("inf", None)]
    #[case("-", None)]
    #[case("", None)]
    fn a_number_is_read_only_if_it_has_one_meaning(
        #[case] cell: &str,
        #[case] expected: Option<(f64, Option<char>)>,
    ) {
        assert_eq!(super::read(cell), expected);
    }
}
