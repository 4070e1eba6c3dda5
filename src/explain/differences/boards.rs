//! How a wrong state differs from the right one, and from the one before the call.

use std::collections::BTreeSet;

use super::lists;
use crate::explain::notation::{read_grid, read_list};
use crate::runner::Call;
use crate::text;

/// Describes a wrong state after `call`, by comparing it with the state before. `question` is what the test asked
/// for, such as "the board afterwards".
pub fn of_change(call: &Call, question: &str, expected: &str, actual: &str) -> Option<String> {
    let [before, expected, actual] =
        [&call.before, expected, actual].map(|it| it.trim_end_matches('\n'));
    // A question such as "top() afterwards" is about a getter's value, which cannot be compared with the state
    // before.
    if before.is_empty() || expected == actual || question.contains('(') {
        return None;
    }
    let state = question.strip_suffix(" afterwards");
    let state = state.filter(|it| it.starts_with("the ") && !it.contains(" and "));
    let state = state.unwrap_or("the state");
    if before == actual {
        return Some(match call.answer.starts_with("Ok(") {
            true => format!("the call answered `Ok`, but did not change {state} at all"),
            false => format!("the call did not change {state} at all"),
        });
    }
    if before == expected {
        return Some(match call.answer.starts_with("Err(") {
            true => format!("the call was rightly refused, but it changed {state} all the same"),
            false => format!("the call changed {state}, where it should change nothing"),
        });
    }
    match [before, expected, actual].map(read_grid) {
        [Some(before), Some(expected), Some(actual)] => {
            of_changed_cells(&before, &expected, &actual)
        }
        _ => of_changed_lines([before, expected, actual].map(|it| it.lines().collect())),
    }
}

/// Says whether the call changed too few or too many cells of a grid.
fn of_changed_cells(
    before: &[Vec<char>],
    expected: &[Vec<char>],
    actual: &[Vec<char>],
) -> Option<String> {
    let keeps_its_size = size(before) == size(expected) && size(expected) == size(actual);
    // If the cells have only moved, `compare` has a better description.
    if !keeps_its_size || moved(expected, actual).is_some() {
        return None;
    }
    let wrong = cells_that_differ(expected, actual);
    let as_before = |grid: &[Vec<char>]| {
        wrong
            .iter()
            .all(|&(row, col)| grid[row][col] == before[row][col])
    };
    let it = if wrong.len() == 1 { "it" } else { "they" };
    let unchanged = format!("left {} as {it} stood", place_of(&wrong));
    match as_before(actual) {
        true => Some(format!(
            "the call changed too little: it {unchanged}, and the rest is right"
        )),
        false => as_before(expected)
            .then(|| format!("the call changed too much: it should have {unchanged}")),
    }
}

/// Says whether the call changed too few or too many lines of a state that is no grid.
fn of_changed_lines([before, expected, actual]: [Vec<&str>; 3]) -> Option<String> {
    if before.len() < 2 || before.len() != expected.len() || expected.len() != actual.len() {
        return None;
    }
    let wrong = lists::places_that_differ(&expected, &actual);
    let names = lists::quoted(&Vec::from_iter(wrong.iter().map(|&at| before[at])))?;
    let as_before = |lines: &[&str]| wrong.iter().all(|&at| lines[at] == before[at]);
    if as_before(&actual) {
        return Some(format!(
            "the call did only a part of its work: it left {names} unchanged"
        ));
    }
    as_before(&expected).then(|| format!("the call did its work, but changed {names} too"))
}

/// Compares two lists as grids, if the items of each are lists of one length.
pub fn of_nested_lists(expected: &[&str], actual: &[&str]) -> Option<String> {
    fn grid<'a>(rows: &[&'a str]) -> Option<Vec<Vec<&'a str>>> {
        let rows: Vec<Vec<&str>> = rows.iter().map(|it| read_list(it)).collect::<Option<_>>()?;
        let width = rows.first()?.len();
        (width > 0 && rows.iter().all(|row| row.len() == width)).then_some(rows)
    }
    compare(&grid(expected)?, &grid(actual)?)
}

/// Says how the cells of a grid have moved, or else where the wrong ones are, if they are few or in one line.
pub fn compare<T: Ord + Copy>(expected: &[Vec<T>], actual: &[Vec<T>]) -> Option<String> {
    if let Some(how) = moved(expected, actual) {
        return Some(how.into());
    } else if size(expected) != size(actual) || expected == actual {
        return None;
    }
    let wrong = cells_that_differ(expected, actual);
    let is_narrow = wrong.len() <= 2 || line_of(&wrong).is_some();
    is_narrow.then(|| format!("the difference is only in {}", place_of(&wrong)))
}

/// How the cells of `expected` were moved to give `actual`, if they were.
fn moved<T: Ord + Copy>(expected: &[Vec<T>], actual: &[Vec<T>]) -> Option<&'static str> {
    let (rows, cols) = size(expected);
    let transposed = |grid: &[Vec<T>]| {
        let column = |col: usize| Vec::from_iter(grid.iter().map(|row| row[col]));
        Vec::from_iter((0..size(grid).1).map(column))
    };
    if rows != cols && size(actual) == (cols, rows) {
        return Some(match transposed(expected) == actual {
            true => "rows and columns have changed places",
            false => "the numbers of rows and of columns have changed places",
        });
    }
    // With only one or two wrong cells, almost any move could fit by chance.
    if size(actual) != (rows, cols) || cells_that_differ(expected, actual).len() < 3 {
        return None;
    }
    let (wanted, given) = (transposed(expected), transposed(actual));
    let is_shifted =
        |from: &[Vec<T>], to: &[Vec<T>]| from.len() > 2 && from[..from.len() - 1] == to[1..];
    let sorted = |grid: &[Vec<T>]| {
        let mut rows = grid.to_vec();
        rows.sort();
        rows
    };
    Some(if wanted == actual {
        "rows and columns have changed places"
    } else if expected.iter().rev().eq(actual) {
        "the rows are the right ones, but in reverse order"
    } else if wanted.iter().rev().eq(&given) {
        "each row is right, but from right to left"
    } else if is_shifted(expected, actual) {
        "everything stands one row too low"
    } else if is_shifted(actual, expected) {
        "everything stands one row too high"
    } else if is_shifted(&wanted, &given) {
        "everything stands one column too far right"
    } else if is_shifted(&given, &wanted) {
        "everything stands one column too far left"
    } else if sorted(expected) == sorted(actual) {
        "the rows are the right ones, but in another order"
    } else {
        return None;
    })
}

fn size<T>(grid: &[Vec<T>]) -> (usize, usize) {
    (grid.len(), grid.first().map_or(0, Vec::len))
}

fn cells_that_differ<T: PartialEq>(one: &[Vec<T>], other: &[Vec<T>]) -> Vec<(usize, usize)> {
    let (rows, cols) = size(one);
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    Vec::from_iter(cells.filter(|&(row, col)| one[row][col] != other[row][col]))
}

/// The one row or column that all the cells are in.
fn line_of(cells: &[(usize, usize)]) -> Option<String> {
    let (rows, cols): (BTreeSet<usize>, BTreeSet<usize>) = cells.iter().copied().unzip();
    match (rows.len(), cols.len()) {
        (1, _) => Some(format!("row {}", rows.first()?)),
        (_, 1) => Some(format!("column {}", cols.first()?)),
        _ => None,
    }
}

/// Names `cells` for a sentence, as in "3 cells of row 2".
fn place_of(cells: &[(usize, usize)]) -> String {
    let pairs = cells.iter().map(|(row, col)| format!("({row}, {col})"));
    match (cells, line_of(cells)) {
        ([(row, col)], _) => format!("the cell in row {row}, column {col}"),
        (_, Some(line)) => format!("{} cells of {line}", cells.len()),
        _ if cells.len() <= 4 => format!("the cells {}", text::listed(pairs)),
        _ => format!("{} cells", cells.len()),
    }
}
