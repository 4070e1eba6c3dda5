//! The warm-ups' tests, run on the reference: `cargo test -p solutions --test warm_ups`.
//!
//! A warm-up is no module of the library, so each is listed here, and so are its tests.

extern crate self as subject;

// The third part uses the games.
pub use solutions::klondike;

#[path = "../solutions/src/warm_ups"]
pub mod warm_ups {
    pub mod board_text;
    pub mod borrowing;
    pub mod card_sets;
    pub mod channels;
    pub mod compile_errors;
    pub mod conditions;
    pub mod conversions;
    pub mod display;
    pub mod drops;
    pub mod enums;
    pub mod enums_with_data;
    pub mod first_async;
    pub mod first_tests;
    pub mod functions;
    pub mod generics;
    pub mod high_scores;
    pub mod iterators;
    pub mod lifetimes;
    pub mod loops;
    pub mod macros;
    pub mod matching;
    pub mod move_parser;
    pub mod mut_self;
    pub mod mutexes;
    pub mod nested_vectors;
    pub mod one_of_a_kind;
    pub mod operators;
    pub mod options;
    pub mod own_enum;
    pub mod own_iterator;
    pub mod own_struct;
    pub mod own_trait;
    pub mod ownership;
    pub mod question_mark;
    pub mod receivers;
    pub mod results;
    pub mod rollback;
    pub mod seeded_generator;
    pub mod shared_sheet;
    pub mod slices;
    pub mod snapshot_tests;
    pub mod solver;
    pub mod strategies;
    pub mod strings;
    pub mod structs;
    pub mod test_cases;
    pub mod threads;
    pub mod trait_objects;
    pub mod traits;
    pub mod tuples;
    pub mod undo;
    pub mod usize_arithmetic;
    pub mod variables;
    pub mod vectors;
}

mod visible {
    mod board_text;
    mod borrowing;
    mod card_sets;
    mod channels;
    mod compile_errors;
    mod conditions;
    mod conversions;
    mod display;
    mod drops;
    mod enums;
    mod enums_with_data;
    mod first_async;
    mod functions;
    mod generics;
    mod high_scores;
    mod iterators;
    mod lifetimes;
    mod loops;
    mod macros;
    mod matching;
    mod move_parser;
    mod mut_self;
    mod mutexes;
    mod nested_vectors;
    mod one_of_a_kind;
    mod operators;
    mod options;
    mod own_enum;
    mod own_iterator;
    mod own_struct;
    mod own_trait;
    mod ownership;
    mod question_mark;
    mod receivers;
    mod results;
    mod rollback;
    mod seeded_generator;
    mod shared_sheet;
    mod slices;
    mod solver;
    mod strategies;
    mod strings;
    mod structs;
    mod threads;
    mod trait_objects;
    mod traits;
    mod tuples;
    mod undo;
    mod usize_arithmetic;
    mod variables;
    mod vectors;
}
