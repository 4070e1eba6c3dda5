//! Warm-up `own_struct`: a struct and its methods, from nothing.
//!
//! This file starts out with no code, so its tests cannot find what they need.
//! Write each thing below the comment that asks for it.
//! The lesson: `patience lesson own_struct`.

// 1. Declare a public struct `Tally`, with two public fields: `wins` and `losses`.
//    Both are whole numbers. The tests compare tallies, print them and copy them.

// 2. Give it three public functions:
//    - `new` takes nothing, and makes a tally with no games.
//    - `games` is a method that counts the wins and the losses together.
//    - `after` is a method that takes a bool: whether the next game was won.
//      It gives a new tally, with that game counted too.
