//! A `Result`, written as in Rust. What is inside an `Ok` is left out, as its fields are your own.

use std::any::type_name;
use std::fmt::Debug;

use super::calls::check;

/// `Ok(())`, `Ok(..)`, or the error, as in `Err(InvalidRow)`.
pub fn outcome<T>(result: Result<T, impl Debug>) -> String {
    match result {
        Ok(_) => String::from(ok(type_name::<T>())),
        Err(error) => refusal(&error),
    }
}

/// What the announced call made, which only sets a test up. The test fails if the call was refused.
#[track_caller]
pub fn made<T>(result: Result<T, impl Debug>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => {
            check(&refusal(&error), ok(type_name::<T>()));
            unreachable!("an Err is no Ok")
        }
    }
}

fn ok(type_name: &str) -> &'static str {
    if type_name == "()" {
        "Ok(())"
    } else {
        "Ok(..)"
    }
}

fn refusal(error: &dyn Debug) -> String {
    format!("Err({error:?})")
}
