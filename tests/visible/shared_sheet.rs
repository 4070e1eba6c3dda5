//! The rules of the warm-up `shared_sheet`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::shared_sheet::Table;

/// `record` tells whether a score is higher than all before it.
#[rstest]
#[case::higher(21, true)]
#[case::the_same(20, false)]
#[case::in_between(10, false)]
fn a_record_is_told(#[case] score: u32, #[case] expected: bool) {
    let table = Table::first();
    table.record(20);
    table.record(5);
    let answer = table.record(score);
    assert_eq!(answer, expected, "record({score}) after 20 and 5");
}

/// What one table writes, the others see.
#[test]
fn tables_share_one_sheet() {
    let one = Table::first();
    let other = one.open_another();
    one.record(12);
    other.record(7);
    assert_eq!(one.scores(), [12, 7]);
    assert_eq!(other.scores(), [12, 7]);
    assert_eq!(Table::first().scores(), []);
}

/// `tables_open` counts the tables that have not been dropped.
#[test]
fn open_tables_are_counted() {
    let one = Table::first();
    let other = one.open_another();
    assert_eq!(one.tables_open(), 2);
    drop(one);
    assert_eq!(other.tables_open(), 1);
}
