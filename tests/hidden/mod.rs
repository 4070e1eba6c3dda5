//! The tests that only the grader runs, with one file for each exercise.
