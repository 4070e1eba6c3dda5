//! The rules of the warm-up `mutexes`.

use std::sync::Barrier;
use std::thread;

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::mutexes::{Scoreboard, Totals};

/// `report` counts each game, and keeps the best score.
#[rstest]
#[case::no_game(&[], Totals { games: 0, best: 0 })]
#[case::the_best_in_the_middle(&[5, 30, 12], Totals { games: 3, best: 30 })]
fn games_are_counted(#[case] scores: &[u32], #[case] expected: Totals) {
    let board = Scoreboard::blank();
    for &score in scores {
        board.report(score);
    }
    assert_eq!(board.totals(), expected, "totals() after {scores:?}");
}

/// What other threads report on a shared board is all counted, so `report` must look and
/// change under one lock.
#[test]
fn no_report_is_lost() {
    let board = Scoreboard::blank();
    let all_have_started = &Barrier::new(4);
    thread::scope(|scope| {
        for best in [10, 52, 30, 20] {
            let shared = board.share();
            scope.spawn(move || {
                all_have_started.wait();
                (0..20_000).for_each(|_| shared.report(best));
            });
        }
    });
    let (games, best) = (80_000, 52);
    assert_eq!(board.totals(), Totals { games, best });
}
