//! Which functions call which.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::functions::{CallSite, Function, Receiver};
use super::outline::{Outline, Owner};

/// Code with more functions is not searched for a cycle, as that takes cubic time.
const MOST_FUNCTIONS_FOR_CYCLES: usize = 300;
/// Methods of the standard library. A call of one on an unknown value is taken to mean that, even if the code has a
/// method of the same name.
#[rustfmt::skip]
const LIBRARY_METHODS: [&str; 50] = [
    "abs", "add", "all", "any", "append", "chars", "clear", "clone", "cmp", "collect", "contains",
    "count", "drain", "entry", "eq", "extend", "filter", "find", "first", "flush", "fmt", "get",
    "get_mut", "insert", "into", "is_empty", "iter", "iter_mut", "join", "keys", "last", "len", "lines",
    "map", "max", "min", "next", "parse", "peek", "pop", "position", "push", "remove", "reverse", "sort",
    "split", "sum", "swap", "take", "values",
];

/// The functions of some files, and the calls between them. A function is identified by its index in `functions`.
pub struct CallGraph {
    pub functions: Vec<Function>,
    by_name: BTreeMap<String, Vec<usize>>,
    /// The names of the functions in the other code that these may call.
    foreign: BTreeSet<String>,
}

/// Functions of which each calls the next, and the last calls the first.
pub struct Cycle {
    pub functions: Vec<usize>,
    /// The line on which the first function calls the next.
    pub line: usize,
}

impl CallGraph {
    /// Each file is a path and its source. `foreign` is the source of other code that they may call.
    pub fn of<'a>(
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
        foreign: Vec<String>,
    ) -> CallGraph {
        let mut functions = Vec::new();
        for (path, source) in files {
            let outline = Outline::of(source);
            let items = outline.items.iter().filter(|it| !outline.is_in_tests(it));
            functions.extend(items.filter_map(|item| Function::of(path, &outline, item)));
        }
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (index, Function { name, .. }) in functions.iter().enumerate() {
            by_name.entry(name.clone()).or_default().push(index);
        }
        let heads = foreign.iter().flat_map(|it| it.split("fn ").skip(1));
        CallGraph {
            functions,
            by_name,
            foreign: heads
                .filter_map(|it| Some(it.split_once('(')?.0.into()))
                .collect(),
        }
    }

    /// The functions with this name. `to_string` stands for `fmt`, which it calls.
    pub fn named(&self, name: &str) -> &[usize] {
        let name = if name == "to_string" { "fmt" } else { name };
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn function_at(&self, path: &str, line: usize) -> Option<usize> {
        let mut functions = self.functions.iter();
        functions.position(|it| it.path == path && it.lines.contains(&line))
    }

    /// The functions of these names and all that they may call, the nearest first. It goes by names
    /// alone, so it errs towards too many.
    pub fn may_reach(&self, names: &[&str]) -> Vec<usize> {
        let named = |name: &str| self.named(name).to_vec();
        let starts = names.iter().flat_map(|name| named(name));
        breadth_first(starts.collect(), |caller| {
            let calls = self.functions[caller].calls.iter();
            calls.flat_map(|call| named(&call.name)).collect()
        })
    }

    /// `start` and all that it is known to call, the nearest first. It errs towards too few.
    pub fn reaches(&self, start: usize) -> Vec<usize> {
        breadth_first(vec![start], |caller| self.callees(caller))
    }

    /// The functions that `caller` is known to call directly.
    pub fn callees(&self, caller: usize) -> Vec<usize> {
        let caller = &self.functions[caller];
        let calls = caller.calls.iter();
        calls.filter_map(|call| self.callee(caller, call)).collect()
    }

    /// The cycle of calls that overflowed the stack in a call of one of `names`, if just one can have done so. A
    /// cycle whose calls are all unconditional is preferred.
    pub fn endless_cycle(&self, names: &[&str]) -> Option<Cycle> {
        if self.functions.len() > MOST_FUNCTIONS_FOR_CYCLES {
            return None;
        }
        let reached = self.may_reach(names);
        let all = Vec::from_iter(0..self.functions.len());
        for (starts, only_certain) in [(&reached, true), (&reached, false), (&all, true)] {
            let mut cycles = starts.iter().filter_map(|&it| self.cycle(it, only_certain));
            if let Some(first) = cycles.next() {
                let is_the_only_one = cycles.all(|it| first.functions.contains(&it.functions[0]));
                return is_the_only_one.then_some(first);
            }
        }
        None
    }

    /// The shortest chain of calls from `start` back to itself. With `only_certain`, only unconditional calls are
    /// followed.
    fn cycle(&self, start: usize, only_certain: bool) -> Option<Cycle> {
        let mut seen = BTreeSet::new();
        let mut unread = VecDeque::from([(vec![start], None)]);
        while let Some((functions, first_line)) = unread.pop_front() {
            let caller = &self.functions[functions[functions.len() - 1]];
            let calls = caller.calls.iter();
            for call in calls.filter(|it| it.is_certain || !only_certain) {
                let line = first_line.unwrap_or(call.line);
                match self.callee(caller, call) {
                    Some(callee) if callee == start => return Some(Cycle { functions, line }),
                    Some(callee) if seen.insert(callee) => {
                        unread.push_back(([&functions[..], &[callee]].concat(), Some(line)));
                    }
                    _ => {}
                }
            }
        }
        None
    }

    /// The function that `call` means, if tokens can tell.
    fn callee(&self, caller: &Function, call: &CallSite) -> Option<usize> {
        let own = &caller.owner;
        // The candidate with the lowest rank is the one that is meant. So a type's own method wins over that of a
        // trait.
        let rank = |candidate: &Function| {
            let (type_name, trait_name) = (&candidate.owner.type_name, &candidate.owner.trait_name);
            let is_free = candidate.owner == Owner::default();
            let is_own = !is_free && *type_name == own.type_name;
            let of_type = match trait_name {
                name if name.is_empty() => 0,
                name if *name == own.trait_name => 1,
                _ => 2,
            };
            match &call.receiver {
                Receiver::Nothing => is_free.then_some(usize::from(candidate.path != caller.path)),
                Receiver::OwnFormat(name) => (is_own && trait_name == name).then_some(0),
                Receiver::Own if is_own => Some(of_type),
                // A call on `self` may also mean a trait's provided method. From inside such a method, it may mean an
                // implementation of the trait.
                Receiver::Own if type_name.is_empty() => (!is_free).then_some(3),
                Receiver::Own => (own.type_name.is_empty() && of_type == 1).then_some(3),
                Receiver::Type(name) => (type_name == name).then_some(of_type),
                Receiver::Macro => None,
                Receiver::MadeBy(name) if type_name == name => Some(of_type),
                Receiver::MadeBy(_) | Receiver::Unknown => {
                    (!is_free && candidate.name != caller.name && !self.may_be_foreign(&call.name))
                        .then_some(4)
                }
            }
        };
        let named = self.by_name.get(&call.name)?.iter();
        let mut ranked =
            Vec::from_iter(named.filter_map(|&at| Some((rank(&self.functions[at])?, at))));
        ranked.sort_unstable();
        match ranked[..] {
            [(first, _), (second, _), ..] if first == second => None,
            _ => ranked.first().map(|&(_, at)| at),
        }
    }

    fn may_be_foreign(&self, method: &str) -> bool {
        LIBRARY_METHODS.contains(&method) || self.foreign.contains(method)
    }
}

/// `found` and all that `next` leads to from there, each once, the nearest first.
fn breadth_first(mut found: Vec<usize>, next: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
    let (mut seen, mut at) = (BTreeSet::new(), 0);
    found.retain(|&it| seen.insert(it));
    while let Some(&from) = found.get(at) {
        found.extend(next(from).into_iter().filter(|&it| seen.insert(it)));
        at += 1;
    }
    found
}
