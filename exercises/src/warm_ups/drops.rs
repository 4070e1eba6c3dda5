//! Warm-up `drops`: when a value goes away.
//!
//! A `Game` is put away at the moment when it is dropped, and the tests keep a diary
//! of that. These functions compile, but things happen in the wrong order. Mend them.
//! `Game` and the rest are given, in `drops/cupboard.rs`.
//! The lesson: `patience lesson drops`.

pub mod cupboard;

use cupboard::{Game, have_tea, take_out};

/// Takes out chess, puts it away, and only then has tea.
pub fn tea_after_chess() {
    let chess = take_out("chess");
    chess.play();
    have_tea();
}

/// Takes out ludo, and has tea while it is still on the table. Nobody plays.
pub fn tea_beside_ludo() {
    take_out("ludo");
    have_tea();
}

/// Takes out go and then dominoes, and plays them in that order.
///
/// The dominoes are put away at the end. Go stays out, as the caller gets it.
pub fn keep_go() -> Game {
    take_out("go").play();
    take_out("dominoes").play();
    take_out("go")
}
