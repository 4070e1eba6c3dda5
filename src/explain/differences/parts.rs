//! How the numbers and the fields in a wrong value differ from those of the right one.

use crate::explain::notation::read_variant;

/// In a value of up to this many bytes, a reader sees the one part that differs without being told.
const SHORT_VALUE: usize = 24;

/// Compares the contents of two `Err`s. `arguments` are those of the call, as an error often repeats one.
pub fn of_errors(arguments: &[&str], expected: &str, actual: &str) -> Option<String> {
    let numbers = Vec::from_iter(arguments.iter().flat_map(|it| split_at_numbers(it).1));
    let is_another_argument = arguments.len() > 1
        && matches!(differing_numbers(expected, actual)[..], [(a, b)] if numbers.contains(&a) && numbers.contains(&b));
    let is_same_error = read_variant(expected)?.0 == read_variant(actual)?.0;
    if let Some(clause) = of_order(expected, actual) {
        Some(clause)
    } else if is_another_argument {
        Some("the error is the right one, but holds the number of another argument".into())
    } else {
        let is_worth_saying = is_same_error && expected.len() > SHORT_VALUE;
        is_worth_saying.then(|| "the error is the right one, but what it holds is not".into())
    }
}

/// Says so if the values have the same words in another order, as when two fields are swapped.
pub fn of_order(expected: &str, actual: &str) -> Option<String> {
    let [mut wanted, mut given] = [expected, actual].map(words);
    let differ = wanted != given;
    wanted.sort_unstable();
    given.sort_unstable();
    (differ && wanted == given)
        .then(|| "the right values are there, but in each other's places".into())
}

/// Says by how much the numbers are off, if nothing else differs and all are off by the same amount.
pub fn of_numbers(expected: &str, actual: &str) -> Option<String> {
    let pairs = differing_numbers(expected, actual).into_iter();
    let offsets =
        Vec::from_iter(pairs.map(|(wanted, given)| i128::from(given) - i128::from(wanted)));
    let what = match offsets[..] {
        [_] if expected.len() > SHORT_VALUE => "only one number differs, and it is",
        [first, _, ..] if offsets.iter().all(|&it| it == first) => {
            "only numbers differ, and each of those is"
        }
        _ => return None,
    };
    let way = if offsets[0] > 0 { "high" } else { "low" };
    Some(format!("{what} {} too {way}", offsets[0].abs()))
}

/// The words and numbers of `text`, without the punctuation between them.
pub fn words(text: &str) -> Vec<&str> {
    let pieces = text.split(|it: char| !it.is_alphanumeric() && it != '-');
    Vec::from_iter(pieces.filter(|it| it.contains(char::is_alphanumeric)))
}

/// Each expected number that differs, with the actual one. It is empty if anything but numbers differs.
fn differing_numbers(expected: &str, actual: &str) -> Vec<(i64, i64)> {
    let [(frame, wanted), (other_frame, given)] = [expected, actual].map(split_at_numbers);
    let pairs = wanted.into_iter().zip(given);
    Vec::from_iter(pairs.filter(|(one, other)| one != other && frame == other_frame))
}

/// `text` with `\0` in place of each whole number, and those numbers.
fn split_at_numbers(text: &str) -> (String, Vec<i64>) {
    let (mut frame, mut numbers) = (String::new(), Vec::new());
    let is_part = |it: char| it.is_alphanumeric() || ['-', '.', '_'].contains(&it);
    for piece in text.split_inclusive(|it| !is_part(it)) {
        let word = piece.trim_end_matches(|it| !is_part(it));
        match word.parse::<i64>() {
            Ok(number) if number.to_string() == word => {
                numbers.push(number);
                frame.extend(["\0", &piece[word.len()..]]);
            }
            _ => frame.push_str(piece),
        }
    }
    (frame, numbers)
}
