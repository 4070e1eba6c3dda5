//! What the message of a panic means, as a tutor would say it.

use crate::runner::Trace;

/// One or two short sentences on a panic's `message`, or an empty text. `line` is the code that panicked, and is
/// empty if that is not known.
pub fn advice(message: &str, line: &str) -> String {
    const SIGNED: [&str; 5] = ["i8", "i16", "i32", "i64", "MIN"];
    let has = |part| message.contains(part);
    if let Some(advice) = on_an_index(message) {
        return advice;
    }
    let advice = if has("subtract with overflow") {
        if line.contains(".len() - 1") {
            "A `usize` cannot go below 0, as `len() - 1` does when there are no items."
        } else if SIGNED.iter().any(|it| line.contains(it)) {
            "The result is too low for its type. A `usize` or `u32` cannot go below 0."
        } else {
            "A `usize` or `u32` cannot go below 0. Compare first, or use `checked_sub`."
        }
    } else if has("shift") && has("with overflow") {
        "A number cannot be shifted by as many bits as its type has, or more."
    } else if has("with overflow") {
        "The result does not fit its type. Check the numbers first, or use a wider type."
    } else if has("divide by zero") || has("divisor of zero") {
        "The number after `/` or `%` was 0. Deal with that case before you divide."
    } else if has("on a `None` value") {
        "`unwrap` found `None`. Handle that case with `match` or `if let`."
    } else if has("on an `Err` value") {
        "`unwrap` found an `Err`. Handle it, or mend the call that was refused."
    } else if has("empty range") || has("EmptyRange") {
        "The range holds no number to pick: `0..0` is empty, while `0..=0` holds 0."
    } else if has("char boundary") {
        "A string's indices count bytes, and a letter can take several. Use `chars()`."
    } else if has("capacity overflow") {
        "The size asked for is huge. A negative number becomes so with `as usize`."
    } else if has("no entry found for key") {
        "`map[key]` panics if the key is missing. `get` gives an `Option` instead."
    } else if has("already") && has("borrowed") {
        "A `RefCell` allows one `borrow_mut` at a time, and no `borrow` beside it."
    } else if has("returned an error") && (has("Display") || has("formatting")) {
        "`fmt` returned an `Err` of its own. Return only what `write!` gives."
    } else if has("entered unreachable code") {
        "This case can happen after all, so it needs an answer."
    } else if line.contains(".expect(") && !line.contains("panic!") {
        "`expect` found `None` or an `Err`. Handle that case with `match` or `?`."
    } else if line.contains("panic!") {
        "`panic!` ends the program. Give this case an answer, or an `Err` or `None`."
    } else {
        ""
    };
    advice.into()
}

/// Advice if `message` is about an index or a range that is outside a Vec, an array, a slice or a string.
fn on_an_index(message: &str) -> Option<String> {
    // A message about a string ends with that string, which may have digits in it.
    let head = message
        .split('`')
        .find(|it| it.contains(char::is_numeric))?;
    let numbers = head.split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<u64> = numbers.filter_map(|it| it.parse().ok()).collect();
    let has = |part| message.contains(part);
    if has("Result::unwrap()") {
        return None;
    }
    Some(match numbers[..] {
        [length, index] if has("index out of bounds: the len") => {
            index_out_of_bounds(index, length)
        }
        [index, length] if has("remov") && has("index") => index_out_of_bounds(index, length),
        [index, length] if has("insertion index") || has("split index") => {
            out_of_bounds("position", index, length)
        }
        [start, length] if has("range start index") => {
            out_of_bounds("range's start", start, length)
        }
        [end, length] if has("range end index") => out_of_bounds("range's end", end, length),
        [start, end] if has("slice index starts at") => {
            format!("The range {start}..{end} runs backwards. Its start must not be after its end.")
        }
        [index, ..] if has("byte index") && has("out of bounds") => {
            format!("The string has fewer than {index} bytes. Check its `len()` first.")
        }
        _ => return None,
    })
}

/// For the index of an item, which must be less than `length`.
fn index_out_of_bounds(index: u64, length: u64) -> String {
    if is_huge(index) || length == 0 {
        return out_of_bounds("index", index, length);
    }
    let last = length - 1;
    if index == length {
        format!("Index {index} is one past the end: with a length of {length}, the last is {last}.")
    } else {
        format!("With a length of {length}, the indices run from 0 to {last}.")
    }
}

/// For a number that may be at most `length`, such as the end of a range. `what` names it in the sentence.
fn out_of_bounds(what: &str, number: u64, length: u64) -> String {
    if is_huge(number) {
        format!("The {what} is huge: a negative number becomes so with `as usize`.")
    } else if length == 0 {
        format!("There are no items at all, so the {what} cannot be {number}.")
    } else {
        format!("The {what} is {number}, but can be at most the length, {length}.")
    }
}

/// Whether `number` is what a negative number becomes with `as usize`.
fn is_huge(number: u64) -> bool {
    number > u64::MAX / 2
}

/// Advice on a stack overflow. It names the functions that call each other, if `trace` has them.
pub fn on_recursion(trace: &Trace) -> String {
    match &trace.cycle[..] {
        [] => "Look for a function that calls itself for ever, perhaps by way of another.".into(),
        [only] if only == "fmt" && !trace.line.contains("fmt(") => {
            "`fmt` calls itself here: to print `self` is to call `fmt`. Print its fields.".into()
        }
        [only] => format!("`{only}` calls itself here, and the calls never end."),
        [first, rest @ ..] => {
            let rest = rest.join("`, which calls `");
            format!("`{first}` calls `{rest}`, which calls `{first}` again, and so on for ever.")
        }
    }
}
