//! Which exercises are compiled together.

use itertools::Itertools;

use crate::course::Exercise;

/// Groups `exercises` by the crate that they are in. The groups are in the order of their first exercises.
pub fn by_crate<'a>(exercises: &[&'a Exercise]) -> Vec<Vec<&'a Exercise>> {
    let all = || exercises.iter().copied();
    let in_crate = |name| all().filter(|it| it.own_crate() == name).collect();
    all()
        .map(Exercise::own_crate)
        .unique()
        .map(in_crate)
        .collect()
}
