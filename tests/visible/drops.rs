//! The rules of the warm-up `drops`.

use pretty_assertions::assert_eq;
use subject::warm_ups::drops::cupboard::diary;
use subject::warm_ups::drops::{keep_go, tea_after_chess, tea_beside_ludo};

/// In `tea_after_chess`, the game is put away before tea.
#[test]
fn chess_is_put_away_before_tea() {
    tea_after_chess();
    let expected = ["take out chess", "play chess", "put away chess", "tea"];
    assert_eq!(diary(), expected, "the diary after tea_after_chess()");
}

/// In `tea_beside_ludo`, the game is put away after tea.
#[test]
fn ludo_is_put_away_after_tea() {
    tea_beside_ludo();
    let expected = ["take out ludo", "tea", "put away ludo"];
    assert_eq!(diary(), expected, "the diary after tea_beside_ludo()");
}

/// `keep_go` takes each game out once, and the caller gets go.
#[test]
fn go_stays_out() {
    let _go = keep_go();
    let expected = [
        "take out go",
        "take out dominoes",
        "play go",
        "play dominoes",
        "put away dominoes",
    ];
    assert_eq!(diary(), expected, "the diary after keep_go()");
}
