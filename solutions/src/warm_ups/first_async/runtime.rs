//! Given: the smallest runtime that will do. A real one, such as tokio, sleeps until there
//! is work. This one has a clock of its own, which it moves on whenever everything waits.
//!
//! You need only `pause` and `join`.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

thread_local! {
    static NOW: Cell<u32> = const { Cell::new(0) };
}

/// Is ready once so many ticks have gone by.
pub async fn pause(ticks: u32) {
    let end = NOW.get() + ticks;
    poll_fn(|_| match NOW.get() >= end {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

/// Works on two futures at once, and is ready when both are.
pub async fn join<A: Future, B: Future>(first: A, second: B) -> (A::Output, B::Output) {
    let (mut one, mut other) = (None, None);
    {
        let mut first = pin!(async { one = Some(first.await) });
        let mut second = pin!(async { other = Some(second.await) });
        let mut is_done = (false, false);
        poll_fn(|context| {
            is_done.0 = is_done.0 || first.as_mut().poll(context).is_ready();
            is_done.1 = is_done.1 || second.as_mut().poll(context).is_ready();
            match is_done {
                (true, true) => Poll::Ready(()),
                _ => Poll::Pending,
            }
        })
        .await;
    }
    one.zip(other).expect("both futures are done")
}

/// Runs a future to its end. It gives the answer, and the ticks that it took.
pub fn run<F: Future>(future: F) -> (F::Output, u32) {
    let mut future = pin!(future);
    let mut context = Context::from_waker(Waker::noop());
    NOW.set(0);
    loop {
        match future.as_mut().poll(&mut context) {
            Poll::Ready(answer) => return (answer, NOW.get()),
            Poll::Pending => NOW.set(NOW.get() + 1),
        }
    }
}
