//! The last project, `scorebook`: a program that keeps the scores of your games.
//!
//! All of `src` is yours, and only the behaviour is given. The lesson,
//! `patience lesson scorebook`, shows arguments, the keyboard and files.
//!
//! # Starting
//! `scorebook FILE` reads the games so far from the file. With no such file, there are none.
//!
//! The file has a line for each game, the oldest first: a name, a space and the score.
//! Each line ends in a newline.
//!
//! # Commands
//! It then reads commands, one on each line, until `quit` or the end of the input, and ends
//! with status 0. It prints no prompt. Any spaces may stand around the words.
//!
//! | Typed | It does | It prints |
//! |---|---|---|
//! | `add Ada 52` | adds a game | `Added Ada 52` |
//! | `undo` | removes the latest game, even one from the file | `Removed Ada 52`, or `No games` |
//! | `top` | nothing | the best score of each player, or `No games` |
//! | `quit` | ends | nothing |
//! | an empty line | nothing | nothing |
//! | anything else | nothing | `Commands: add NAME SCORE, undo, top, quit` |
//!
//! A name is one word. A score is a whole number from 0 to 52. For any other score, `add`
//! changes nothing, and prints `A score is from 0 to 52`.
//!
//! `top` has the highest score first, and equal scores in the order of the names:
//!
//! ```text
//! 1. Ada 52
//! 2. Tim 7
//! 3. Zoe 7
//! ```
//!
//! Each change is saved in the file before its message is printed.
//!
//! # Trouble
//! These messages go to `eprintln!`, and the program ends at once.
//!
//! | Trouble | Message | Status |
//! |---|---|---|
//! | Not exactly one argument | `Usage: scorebook FILE` | 2 |
//! | Line 3 of the file is no game | `Line 3 is no game`, and the file stays as it is | 1 |
//! | The file cannot be read or written | any | 1 |

fn main() {
    todo!("read the lesson, and start with the arguments")
}
