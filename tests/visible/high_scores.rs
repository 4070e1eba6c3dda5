//! The rules of the warm-up `high_scores`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::high_scores::{HighScores, count_wins};

fn table_after(games: &[(&str, u32)]) -> HighScores {
    let mut table = HighScores::default();
    for &(player, score) in games {
        table.record(player, score);
    }
    table
}

/// `record` tells whether a game is the player's new best.
#[rstest]
#[case::a_first_game("Tim", 0, true)]
#[case::higher("Ada", 21, true)]
#[case::the_same("Ada", 20, false)]
#[case::lower("Ada", 19, false)]
fn a_new_best_is_told(#[case] player: &str, #[case] score: u32, #[case] expected: bool) {
    let answer = table_after(&[("Ada", 20)]).record(player, score);
    let call = format!("record({player:?}, {score}), after Ada has scored 20");
    assert_eq!(answer, expected, "{call}");
}

/// `best_of` gives a player's highest score, whenever it was made.
#[rstest]
#[case::in_the_middle("Ada", Some(30))]
#[case::never_played("Grace", None)]
fn the_best_is_kept(#[case] player: &str, #[case] expected: Option<u32>) {
    let games = [("Ada", 10), ("Tim", 40), ("Ada", 30), ("Ada", 20)];
    let answer = table_after(&games).best_of(player);
    assert_eq!(answer, expected, "best_of({player:?}) after {games:?}");
}

/// `ranking` has the highest score first, and equal scores in the order of the names.
#[rstest]
#[case::by_score(&[("Ada", 5), ("Tim", 40), ("Zoe", 7)], &[("Tim", 40), ("Zoe", 7), ("Ada", 5)])]
#[case::by_name(
    &[("Tim", 9), ("Ada", 9), ("Zoe", 9), ("Max", 9), ("Eve", 9)],
    &[("Ada", 9), ("Eve", 9), ("Max", 9), ("Tim", 9), ("Zoe", 9)]
)]
fn the_table_is_sorted(#[case] games: &[(&str, u32)], #[case] expected: &[(&str, u32)]) {
    let rows = table_after(games).ranking();
    let rows: Vec<(&str, u32)> = rows.iter().map(|row| (row.0.as_str(), row.1)).collect();
    assert_eq!(rows, expected, "ranking() after {games:?}");
}

/// `count_wins` counts each name.
#[rstest]
#[case::once_each(&["Tim", "Ada"], &[("Ada", 1), ("Tim", 1)])]
#[case::again_and_again(&["Ada", "Tim", "Ada", "Ada"], &[("Ada", 3), ("Tim", 1)])]
fn wins_are_counted(#[case] winners: &[&str], #[case] expected: &[(&str, u32)]) {
    let wins = count_wins(winners);
    let mut wins: Vec<(&str, u32)> = wins.iter().map(|row| (row.0.as_str(), *row.1)).collect();
    wins.sort();
    assert_eq!(wins, expected, "count_wins({winners:?}), sorted");
}
