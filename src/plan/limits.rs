//! The threads and memory that this process may use: the least that the machine, its control
//! groups, `ulimit` and Slurm allow.

use std::num::NonZero;
use std::path::Path;

use rayon::{ThreadPool, ThreadPoolBuilder};
use sysinfo::System;

use crate::error::{Error, Result};

/// Each thread has its own stack, scratch space and share of the allocator's pages, so a limit on memory
/// allows one for so many bytes.
const BYTES_PER_THREAD: u64 = 32 << 20;

/// What a count may use of the machine.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How many threads.
    pub threads: usize,
    /// The peak memory, in bytes.
    pub memory: u64,
}

impl Limits {
    /// What is not given is found out.
    pub fn new(threads: Option<usize>, memory: Option<u64>) -> Self {
        let slurm = |name: &str| {
            std::env::var(name)
                .ok()?
                .parse::<u64>()
                .ok()
                .filter(|&value| value > 0)
        };
        let cpus = slurm("SLURM_CPUS_PER_TASK").or_else(|| slurm("SLURM_CPUS_ON_NODE"));
        let threads = threads.unwrap_or_else(|| {
            // This already heeds affinity masks and control groups.
            let available = std::thread::available_parallelism().map_or(1, NonZero::get);
            cpus.map_or(available, |cpus| available.min(cpus as usize))
        });
        let memory = memory.unwrap_or_else(|| {
            let mut system = System::new();
            system.refresh_memory();
            let mebibytes = slurm("SLURM_MEM_PER_NODE")
                .or_else(|| Some(slurm("SLURM_MEM_PER_CPU")?.saturating_mul(cpus.unwrap_or(1))));
            let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
            let limits = [
                Some(system.total_memory()).filter(|&bytes| bytes > 0),
                cgroup_memory(Path::new("/sys/fs/cgroup"), &groups),
                // Stacks, code and the allocator's reserves take address space too.
                soft_limit("Max address space").map(|bytes| bytes / 2),
                soft_limit("Max data size").map(|bytes| bytes / 2),
                mebibytes.map(|mebibytes| mebibytes.saturating_mul(1 << 20)),
            ];
            // A tenth is left for the system and for errors in the predictions.
            limits.into_iter().flatten().min().unwrap_or(u64::MAX) / 10 * 9
        });
        let fitting = usize::try_from(memory / BYTES_PER_THREAD).unwrap_or(usize::MAX);
        Self {
            threads: threads.min(fitting.max(1)),
            memory,
        }
    }

    /// For planning and timing: a plan may be for a larger machine, and more threads than cores only wait.
    pub(crate) fn on_real_cores(self) -> Self {
        let threads = self.threads.min(Self::new(None, Some(u64::MAX)).threads);
        Self { threads, ..self }
    }

    pub(crate) fn pool(self) -> Result<ThreadPool> {
        // A search recurses once for each square of a walk, of which there may be 16,384.
        let pool = ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .stack_size(8 << 20)
            .build();
        pool.map_err(|cause| Error::failed(format!("cannot start {} threads: {cause}", self.threads)))
    }
}

/// A limit of `ulimit`, by its name in `/proc/self/limits`.
fn soft_limit(name: &str) -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let values = limits.lines().find_map(|line| line.strip_prefix(name))?;
    values.split_whitespace().next()?.parse().ok()
}

/// The tightest limit on the groups in `membership`, version 1 or 2, or on any group above them.
fn cgroup_memory(root: &Path, membership: &str) -> Option<u64> {
    let limits = membership.lines().filter_map(|line| {
        let mut fields = line.splitn(3, ':').skip(1);
        let (base, files): (_, &[&str]) = match fields.next()? {
            "" => (root.to_owned(), &["memory.max", "memory.high"]),
            controllers if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), &["memory.limit_in_bytes"])
            }
            _ => return None,
        };
        let read = |path| std::fs::read_to_string(path).ok()?.trim().parse::<u64>().ok();
        let limit = |group: &Path| {
            files
                .iter()
                .filter_map(|file| read(base.join(group).join(file)))
                .min()
        };
        Path::new(fields.next()?.trim_start_matches('/'))
            .ancestors()
            .filter_map(limit)
            .min()
    });
    limits.min()
}

#[cfg(test)]
mod tests {
    use super::cgroup_memory;

    #[test]
    fn little_memory_allows_few_threads() {
        let threads = |memory| super::Limits::new(Some(8), Some(memory)).threads;
        assert_eq!([1, 64 << 20, 1 << 30].map(threads), [1, 2, 8]);
    }

    #[test]
    fn the_tightest_enclosing_control_group_sets_the_limit() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("job/memory.max", "1000\n"),
            ("job/step/memory.max", "max\n"),
            ("soft/memory.high", "900\n"),
            ("memory/old/memory.limit_in_bytes", "700\n"),
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, limit).unwrap();
        }
        assert_eq!(cgroup_memory(root.path(), "0::/job/step\n"), Some(1000));
        assert_eq!(
            cgroup_memory(root.path(), "3:cpu:/job\n4:memory:/old\n"),
            Some(700)
        );
        assert_eq!(cgroup_memory(root.path(), "0::/other\n"), None);
        assert_eq!(cgroup_memory(root.path(), "0::/soft\n"), Some(900));
    }
}
