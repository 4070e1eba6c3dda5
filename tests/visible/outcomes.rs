//! A `Result` as text.

use std::fmt::Display;

/// `Ok`, or the error's message.
pub fn outcome<T>(result: Result<T, impl Display>) -> String {
    match result {
        Ok(_) => String::from("Ok"),
        Err(error) => error.to_string(),
    }
}
