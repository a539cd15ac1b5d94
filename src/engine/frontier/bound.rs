//! A bound on the counts, which says how many primes their residues need.

use num_bigint::BigUint;

use crate::graph::Graph;

/// A bound on the undirected paths, and on the cycles, by Bregman's theorem on permanents.
///
/// A path with given ends is a permutation of the squares: each of its squares goes to the next, the
/// last goes to the first, and the others stay. A permanent of zeros and ones is at most the product
/// over its rows of (r!)^(1/r), for row sums r, and the last square's row has only one entry. Each
/// root is rounded up.
pub(super) fn bound_on_paths(graph: &Graph, fixed_ends: usize) -> BigUint {
    const FRACTION_BITS: usize = 16;
    let root = |r: usize| ((1..=r).product::<BigUint>() << (FRACTION_BITS * r)).nth_root(r as u32) + 1_u8;
    let mut sums: Vec<usize> = graph
        .squares()
        .map(|square| graph.successors[square].len() + 1)
        .collect();
    sums.sort_unstable();
    let rows = sums[1..]
        .chunk_by(|a, b| a == b)
        .map(|equal| root(equal[0]).pow(equal.len() as u32));
    // A cycle without one of its edges is a path, and no two cycles give the same one.
    let ends = [graph.len() * (graph.len() - 1) / 2, graph.len(), 1][fixed_ends];
    (rows.product::<BigUint>() * ends) >> (FRACTION_BITS * (graph.len() - 1))
}

/// The same, for those of any one length up to `most_edges`, if that is given. A path has a first square,
/// a first move, and then moves that do not go straight back.
pub(super) fn bound_within(graph: &Graph, most_edges: Option<usize>) -> BigUint {
    let on_all = bound_on_paths(graph, 0);
    let Some(most_edges) = most_edges else {
        return on_all;
    };
    let degrees = graph.squares().map(|square| graph.successors[square].len());
    let onward = degrees.max().unwrap_or(0).max(2) - 1;
    let later_moves = most_edges.saturating_sub(1) as u32;
    on_all.min(BigUint::from(onward).pow(later_moves) * graph.moves())
}
