//! Warm-up `own_enum`: a type that you declare yourself.
//!
//! This file starts out with no code, so its tests cannot find what they need.
//! Write each thing below the comment that asks for it.
//! The lesson: `patience lesson own_enum`.

// 1. Declare a public enum `Throw`, with the variants `Rock`, `Paper` and
//    `Scissors`. The tests compare throws, print them and copy them.

// 2. Write a public function `answer_to`. It takes a throw, and gives the one
//    that beats it. Paper beats Rock, Scissors beat Paper, and Rock beats Scissors.
