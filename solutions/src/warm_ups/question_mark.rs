//! Warm-up `question_mark`: passing an error on with `?`.
//!
//! The lesson: `patience lesson question_mark`.

/// Given: why cards cannot be counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CountError {
    NoCards,
    BadValue(i32),
}

// stub: given
/// Given: a card's points, or `BadValue` unless the value is 1 to 13.
pub fn points(value: i32) -> Result<i32, CountError> {
    match value {
        1..=10 => Ok(value),
        11..=13 => Ok(10),
        _ => Err(CountError::BadValue(value)),
    }
}

/// The points of two cards together, or the error of the first bad one.
pub fn pair_points(first: i32, second: i32) -> Result<i32, CountError> {
    // stub: todo!("add points({first}) and points({second})")
    let total = points(first)? + points(second)?;
    Ok(total)
}

/// Takes the last card off the pile, and gives its points or its error.
/// An empty pile is the error `NoCards`.
pub fn draw_points(mut pile: Vec<i32>) -> Result<i32, CountError> {
    // stub: todo!("turn {:?} into a card or an error", pile.pop())
    let card = pile.pop().ok_or(CountError::NoCards)?;
    points(card)
}
