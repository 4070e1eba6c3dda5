//! Warm-up `drops`: when a value goes away.
//!
//! A `Game` is put away at the moment when it is dropped, and the tests keep a diary
//! of that. These functions compile, but things happen in the wrong order. Mend them.
//! `Game` and the rest are given, in `drops/cupboard.rs`.
//! The lesson: `patience lesson drops`.

// stub: given
pub mod cupboard;

use cupboard::{Game, have_tea, take_out};

/// Takes out chess, puts it away, and only then has tea.
pub fn tea_after_chess() {
    // stub: let chess = take_out("chess");
    // stub: chess.play();
    // stub: have_tea();
    let chess = take_out("chess");
    chess.play();
    drop(chess);
    have_tea();
}

/// Takes out ludo, and has tea while it is still on the table. Nobody plays.
pub fn tea_beside_ludo() {
    // stub: take_out("ludo");
    // stub: have_tea();
    let _ludo = take_out("ludo");
    have_tea();
}

/// Takes out go and then dominoes, and plays them in that order.
///
/// The dominoes are put away at the end. Go stays out, as the caller gets it.
pub fn keep_go() -> Game {
    // stub: take_out("go").play();
    // stub: take_out("dominoes").play();
    // stub: take_out("go")
    let go = take_out("go");
    let dominoes = take_out("dominoes");
    go.play();
    dominoes.play();
    go
}
