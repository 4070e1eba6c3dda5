//! Spreading work over the processor's cores.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The stack size for threads. It is as large as that of a main thread, as parsing deeply nested code needs it.
pub const STACK_BYTES: usize = 8 << 20;

pub fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Calls `work` on each item, and returns the outputs in the items' order. Each of the `jobs` threads
/// has a `State` of its own.
pub fn map<Item: Sync, State: Default, Output: Send>(
    items: &[Item],
    jobs: usize,
    work: impl Fn(&mut State, &Item) -> Output + Sync,
) -> Vec<Output> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut state = State::default();
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let outputs = taken.map_while(|index| Some((index, work(&mut state, items.get(index)?))));
        outputs.collect::<Vec<_>>()
    };
    let mut outputs: Vec<(usize, Output)> = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.min(items.len()))
            .map(|_| {
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, worker)
            })
            .map(|spawned| spawned.expect("a job needs a thread"))
            .collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined
            .flat_map(|outputs| outputs.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    outputs.sort_by_key(|(index, _)| *index);
    outputs.into_iter().map(|(_, output)| output).collect()
}
