//! What a process and all that it has started are using, as Linux shows it in `/proc`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::Duration;

use super::usage::{Extent, Usage};

/// The kernel's flag for a process that still runs the program of its parent.
const FORKED_WITHOUT_EXEC: u64 = 0x40;

/// The process `root`, and as many of those that it has started as `extent` asks for.
pub struct Family {
    root: u32,
    extent: Extent,
    /// For each process on the machine, whether it belongs to the family. Remembering this saves reading an unrelated
    /// process twice.
    belongs: BTreeMap<u32, bool>,
}

/// The parts of a `stat` file that matter here.
struct Stat {
    state: char,
    parent: u32,
    group: u32,
    /// Whether the process was forked, and has not yet started a program of its own.
    is_copy: bool,
    /// The processor time, including that of the children that the process has waited for.
    clock_ticks: u64,
    threads: u64,
}

impl Family {
    pub fn new(root: u32, extent: Extent) -> Family {
        Family {
            root,
            extent,
            belongs: BTreeMap::from([(root, true)]),
        }
    }

    /// Takes a sample, or returns `None` if the root process cannot be read in `/proc`.
    pub fn usage(&mut self) -> Option<Usage> {
        Stat::of(&self.root.to_string())?;
        if self.extent != Extent::Alone {
            self.find_members();
        }
        let members = self.belongs.iter().filter(|(_, belongs)| **belongs);
        let members = members.filter_map(|(&id, _)| Some((id, Stat::of(&id.to_string())?)));
        let mut members: BTreeMap<u32, Stat> = members.collect();
        let clock_ticks: u64 = members.values().map(|stat| stat.clock_ticks).sum();
        if self.extent == Extent::BelowKeeper {
            // The keeper and the init process are copies of this program, with all its memory.
            members.retain(|&id, stat| !(stat.is_copy && [id, stat.parent].contains(&self.root)));
        }
        let memory: BTreeMap<u32, u64> = members.keys().map(|&id| (id, memory_kb(id))).collect();
        // A child that is about to start another program shows the memory of its parent.
        let own_memory = members.iter().filter_map(|(id, stat)| {
            let is_shared = stat.is_copy && memory.get(&stat.parent) == memory.get(id);
            memory.get(id).filter(|_| !is_shared)
        });
        let milliseconds = clock_ticks * 1000 / rustix::param::clock_ticks_per_second();
        Some(Usage {
            processor_time: Duration::from_millis(milliseconds),
            is_asleep: !members.is_empty() && members.keys().all(|&id| self.is_asleep(id)),
            memory_mb: own_memory.sum::<u64>() / 1024,
            processes: members.len() as u64,
            threads: members.values().map(|stat| stat.threads).sum(),
        })
    }

    /// Brings `belongs` up to date. A process belongs if its parent does, or if it is in the root's process group. Once
    /// it belongs, it stays a member until it ends.
    fn find_members(&mut self) {
        let present = ids_in("/proc");
        self.belongs.retain(|id, _| present.contains(id));
        for id in present {
            if !self.belongs.contains_key(&id)
                && let Some(stat) = Stat::of(&id.to_string())
            {
                // If nothing is known of its parent yet, the next sample decides.
                let belongs = match stat {
                    Stat { group, .. } if group == self.root => Some(true),
                    Stat { parent: 0, .. } => Some(false),
                    Stat { parent, .. } => self.belongs.get(&parent).copied(),
                };
                self.belongs.extend(belongs.map(|belongs| (id, belongs)));
            }
        }
    }

    fn is_asleep(&self, id: u32) -> bool {
        // The states that count as asleep. In a family, a member may also be stopped (`T`), or have ended (`Z`).
        let idle = match self.extent {
            Extent::Alone => "S",
            Extent::Family | Extent::BelowKeeper => "STZ",
        };
        ids_in(&format!("/proc/{id}/task")).iter().all(|thread| {
            Stat::of(&format!("{id}/task/{thread}")).is_some_and(|stat| idle.contains(stat.state))
        })
    }
}

impl Stat {
    /// Reads `/proc/{folder}/stat`.
    fn of(folder: &str) -> Option<Stat> {
        let stat = fs::read(format!("/proc/{folder}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The second field is a name, which may hold spaces.
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').take(18).collect();
        // Fields are asked for by their numbers in proc(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Stat {
            state: fields[0].chars().next()?,
            parent: field(4)? as u32,
            group: field(5)? as u32,
            is_copy: field(9)? & FORKED_WITHOUT_EXEC != 0,
            clock_ticks: (14..=17).filter_map(field).sum(),
            threads: field(20)?,
        })
    }
}

fn ids_in(folder: &str) -> BTreeSet<u32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

/// The memory that the process has written to. The code of programs and libraries is not counted.
fn memory_kb(id: u32) -> u64 {
    let status = fs::read(format!("/proc/{id}/status")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let lines = status.lines().filter_map(|line| line.split_once(':'));
    let counted = lines.filter(|(name, _)| ["RssAnon", "RssShmem", "VmSwap"].contains(name));
    counted
        .filter_map(|(_, size)| size.split_whitespace().next()?.parse::<u64>().ok())
        .sum()
}
