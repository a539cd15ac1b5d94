//! Gathering a graph's vertices and edges within a limit on memory, and noting what a walk cannot tell apart.

use bytesize::ByteSize;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::NamedGraph;
use crate::error::{Error, Result};
use crate::words::plural;

/// What a name takes besides its text, in the index and in the reader's notes.
const BYTES_PER_VERTEX: u64 = 96;
/// An edge takes a place in a list that may be half empty, and then two arcs.
const BYTES_PER_EDGE: u64 = 32;
const SHARES_OF_ROOM: u64 = 8;

/// What a graph's source had that plays no part in the count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Dropped {
    /// Edges from a vertex to itself.
    pub loops: usize,
    /// Edges that repeat an earlier one.
    pub doubled: usize,
    /// Whether edges or vertices had weights or other data.
    pub weights: bool,
    /// Pairs of vertices with a one-way edge in each direction. Those are kept, but are no cycles.
    pub two_way_pairs: usize,
}

impl std::iter::Sum for Dropped {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, one| Self {
            loops: sum.loops + one.loops,
            doubled: sum.doubled + one.doubled,
            weights: sum.weights || one.weights,
            two_way_pairs: sum.two_way_pairs + one.two_way_pairs,
        })
    }
}

impl Dropped {
    /// Each thing in words, for a count of open or of `closed` walks.
    pub fn describe(self, closed: bool) -> Vec<String> {
        let mut things = Vec::new();
        things.extend((self.loops > 0).then(|| plural(self.loops, "loop")));
        things.extend((self.doubled > 0).then(|| plural(self.doubled, "doubled edge")));
        things.extend(self.weights.then(|| "weights or other data".into()));
        if closed && self.two_way_pairs > 0 {
            things.push(format!(
                "{} (a cycle has 3 vertices or more)",
                plural(self.two_way_pairs, "two-way pair")
            ));
        }
        things
    }
}

#[derive(Clone, Default)]
pub(super) struct Builder {
    names: IndexSet<String, FxBuildHasher>,
    /// The two-way edges, each with its lesser vertex first, and then the one-way edges.
    lists: [Vec<[u32; 2]>; 2],
    pub dropped: Dropped,
    /// The bytes that the names take, with all of the graphs that are finished.
    bytes: u64,
    most_bytes: u64,
}

impl Builder {
    pub fn within(most_bytes: u64) -> Self {
        Self {
            most_bytes,
            ..Self::default()
        }
    }

    pub fn vertices(&self) -> usize {
        self.names.len()
    }

    fn check_memory(&self) -> Result<()> {
        let edges = self.lists.iter().map(Vec::len).sum::<usize>() as u64;
        if self.bytes + BYTES_PER_EDGE * edges > self.most_bytes {
            return Err(Error::limit(format!(
                "the graph needs more than the {} of memory that the limit leaves for it; give more `memory`",
                ByteSize(self.most_bytes)
            )));
        }
        Ok(())
    }

    /// The position of a vertex, which is added if it is new.
    pub fn vertex(&mut self, name: &str) -> Result<usize> {
        if let Some(position) = self.names.get_index_of(name) {
            return Ok(position);
        }
        NamedGraph::check_size(self.vertices() + 1)?;
        self.bytes += BYTES_PER_VERTEX + name.len() as u64;
        self.check_memory()?;
        Ok(self.names.insert_full(name.into()).0)
    }

    /// Adds so many vertices, named by the numbers from `first` on.
    pub fn number_vertices(&mut self, first: usize, vertices: usize) -> Result<()> {
        NamedGraph::check_size(vertices)?;
        (first..first + vertices).try_for_each(|number| self.vertex(&number.to_string()).map(drop))
    }

    pub fn join(&mut self, [from, to]: [usize; 2], is_one_way: bool) -> Result<()> {
        if from == to {
            self.dropped.loops += 1;
            return Ok(());
        }
        let room = self.most_bytes.saturating_sub(self.bytes) / BYTES_PER_EDGE;
        let list = &mut self.lists[usize::from(is_one_way)];
        // Repeats are left until the end, unless the list could outgrow its room before it is next full.
        if list.len() == list.capacity() && list.len() as u64 >= room / SHARES_OF_ROOM {
            self.dropped.doubled += remove_repeats(list);
            list.reserve_exact(list.len());
        }
        let edge = if is_one_way {
            [from, to]
        } else {
            [from.min(to), from.max(to)]
        };
        list.push(edge.map(|vertex| vertex as u32));
        self.check_memory()
    }

    /// The graph so far. The builder then starts on another, with the memory that is left.
    pub fn finish(&mut self) -> Result<NamedGraph> {
        NamedGraph::check_size(self.vertices())?;
        let mut dropped = std::mem::take(&mut self.dropped);
        let [mut edges, mut arcs] = std::mem::take(&mut self.lists);
        dropped.doubled += remove_repeats(&mut edges) + remove_repeats(&mut arcs);
        let is_half_of_a_pair =
            |&&[from, to]: &&[u32; 2]| from < to && arcs.binary_search(&[to, from]).is_ok();
        dropped.two_way_pairs = arcs.iter().filter(is_half_of_a_pair).count();
        let is_undirected = arcs.len() == 2 * dropped.two_way_pairs;
        arcs.reserve_exact(2 * edges.len());
        arcs.extend(edges.into_iter().flat_map(|[from, to]| [[from, to], [to, from]]));
        dropped.doubled += remove_repeats(&mut arcs);
        self.bytes += size_of_val(&arcs[..]) as u64;
        let names = std::mem::take(&mut self.names).into_iter().collect();
        Ok(NamedGraph::of_sorted_arcs(names, arcs, dropped, is_undirected))
    }
}

/// Sorts a list, and returns how many repeats it had. The arcs are first dealt out by where they start, in linear time.
fn remove_repeats(list: &mut Vec<[u32; 2]>) -> usize {
    let listed = list.len();
    let vertices = list.iter().map(|&[from, _]| from as usize + 1).max().unwrap_or(0);
    let mut places = vec![0; vertices + 1];
    list.iter().for_each(|&[from, _]| places[from as usize + 1] += 1);
    (0..vertices).for_each(|vertex| places[vertex + 1] += places[vertex]);
    let mut ends = vec![0; listed];
    for [from, to] in list.drain(..) {
        ends[places[from as usize]] = to;
        places[from as usize] += 1;
    }
    let mut start = 0;
    for (from, &end) in (0..).zip(&places[..vertices]) {
        let own = &mut ends[std::mem::replace(&mut start, end)..end];
        own.sort_unstable();
        list.extend(own.iter().map(|&to| [from, to]));
    }
    list.dedup();
    listed - list.len()
}
