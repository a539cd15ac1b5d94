//! Joining the halves across the separator.
//!
//! Two states fit if their degrees add up to two everywhere, and their matchings together form one
//! cycle. For blocks v and w that sum is w · Mv, where M says which matchings form one cycle. M is
//! applied like a fast transform. The matchings of w that pair the first point with c all see v with
//! those two points joined, which is a problem of the same kind on two points fewer. With j points
//! that takes about j²/4 additions a matching, where the matrix would take (j-1)!!.

use std::rc::Rc;
use std::sync::OnceLock;

use multiversion::multiversion;
use rayon::prelude::*;

use super::block::{Block, Overflow, WEIGHT_BITS, planes, push_plane, rank_bits};
use super::cut::Cut;
use super::layer::{Halt, Layer, Weights};
use super::lengths::to_planes;
use super::ranks;
use super::step::{CLOSED, Pattern};
use super::sum::{Adder, Term};
use crate::engine::Control;
use crate::engine::frontier::matching::{Rewiring, matchings};
use crate::engine::frontier::places::Places;

/// Planes are transformed this many at a time, as the lanes of a vector.
const LANES: usize = 8;
/// Blocks of more points are split while they are still sparse.
const DENSE: usize = 12;

/// A lane only ever holds a sum of distinct weights of one plane, and those fit a word together.
type Lanes = [u64; LANES];
const _: () = assert!(rank_bits(DENSE) + WEIGHT_BITS <= u64::BITS);

/// The cycles that the two last layers form, by their number of edges.
pub(super) fn join(
    [mut first, mut second]: [Layer; 2],
    separator: Places,
    cut: &Cut,
    weights: Weights,
    control: &Control<'_>,
) -> Result<Vec<u128>, Halt> {
    let most_edges = weights.most_edges.unwrap_or(0);
    let modulus = weights.modulus;
    first.par_sort_unstable_by_key(|(pattern, _)| pattern.key());
    for (Pattern { ones, twos }, _) in &mut second {
        // With no fragment open, one half has the whole cycle.
        *twos ^= separator & !*ones | if *ones == 0 { CLOSED } else { 0 };
    }
    second.par_sort_unstable_by_key(|(pattern, _)| pattern.key());
    let chunk_len = second.len().div_ceil(16 * rayon::current_num_threads()).max(64);
    let sums = second.par_chunks_mut(chunk_len).with_max_len(1).map(|chunk| {
        let mut joiner = Joiner {
            sums: vec![0; most_edges + 1],
            modulus,
            ..Joiner::default()
        };
        let mut rest = &first[first.partition_point(|(pattern, _)| pattern.key() < chunk[0].0.key())..];
        for (pattern, w) in chunk {
            control.check()?;
            rest = &rest[rest
                .iter()
                .take_while(|(other, _)| other.key() < pattern.key())
                .count()..];
            if let Some((_, v)) = rest.first().filter(|(other, _)| other == pattern)
                && let Some(times) = cut.orbit_size(pattern.ones, usize::MAX)
            {
                let w = std::mem::take(w);
                let points = pattern.points();
                match weights.most_edges {
                    None => joiner.add(v, w, points, times)?,
                    Some(_) => joiner.add(&to_planes(v, points), to_planes(&w, points), points, times)?,
                }
            }
        }
        (0..=DENSE / 2).try_for_each(|pairs| joiner.flush(2 * pairs))?;
        Ok(joiner.sums)
    });
    sums.try_reduce(|| vec![0; most_edges + 1], add)
}

pub(super) fn add(a: Vec<u128>, b: Vec<u128>) -> Result<Vec<u128>, Halt> {
    a.iter()
        .zip(b)
        .map(|(a, b)| a.checked_add(b).ok_or(Halt::Overflow))
        .collect()
}

/// Planes of v that wait to be transformed.
#[derive(Default)]
struct Batch {
    /// By rank.
    weights: Vec<Lanes>,
    /// For each lane, its number of edges, its w, and how many patterns it stands for.
    partners: Vec<(usize, Rc<Block>, u8)>,
}

#[derive(Default)]
struct Joiner {
    sums: Vec<u128>,
    modulus: Option<u64>,
    batches: [Batch; DENSE / 2 + 1],
    transformed: Vec<Lanes>,
    scratch: Vec<Lanes>,
    adder: Adder,
}

impl Joiner {
    fn add(&mut self, v: &[u64], w: Block, points: usize, times: u8) -> Result<(), Overflow> {
        if points > DENSE {
            return self.split(v, &w, points, times);
        }
        let w = Rc::new(w);
        for (edges, plane) in planes(v) {
            let Batch { weights, partners } = &mut self.batches[points / 2];
            weights.resize(matchings(points), [0; LANES]);
            plane.for_each(points, |rank, weight| weights[rank][partners.len()] = weight);
            partners.push((edges, w.clone(), times));
            if partners.len() == LANES {
                self.flush(points)?;
            }
        }
        Ok(())
    }

    /// One level of the transform, on the sparse blocks.
    fn split(&mut self, v: &[u64], w: &[u64], points: usize, times: u8) -> Result<(), Overflow> {
        let size = matchings(points - 2);
        let bits = rank_bits(points - 2);
        let mut parts = vec![Vec::new(); points - 1];
        let mut states = vec![Vec::new(); points - 1];
        for (edges, plane) in planes(w) {
            states.iter_mut().for_each(Vec::clear);
            plane.for_each(points, |rank, weight| {
                states[rank / size].push(weight << bits | (rank % size) as u64)
            });
            parts
                .iter_mut()
                .zip(&states)
                .for_each(|(part, states)| push_plane(part, edges, states));
        }
        for (partner, w) in (1..).zip(parts).filter(|(_, w)| !w.is_empty()) {
            let mut joined = Vec::new();
            for (edges, block) in planes(v) {
                let term = Term {
                    block,
                    points,
                    rewiring: Rewiring::Join(0, partner),
                    edges: 0,
                    factor: 1,
                };
                push_plane(
                    &mut joined,
                    edges,
                    self.adder.plane(&[term], points - 2, self.modulus)?,
                );
            }
            self.add(&joined, w.into(), points - 2, times)?;
        }
        Ok(())
    }

    fn flush(&mut self, points: usize) -> Result<(), Overflow> {
        let Batch { weights, partners } = &mut self.batches[points / 2];
        if partners.is_empty() {
            return Ok(());
        }
        for buffer in [&mut self.transformed, &mut self.scratch] {
            buffer.resize(buffer.len().max(weights.len()), [0; LANES]);
        }
        let transformed = &mut self.transformed[..weights.len()];
        transform(weights, points, transformed, &mut self.scratch);
        weights.fill([0; LANES]);
        for (lane, (edges, w, times)) in partners.drain(..).enumerate() {
            for (more, plane) in planes(&w) {
                let Some(sum) = self.sums.get_mut(edges + more) else {
                    break;
                };
                // The weights of a plane add up to less than 2^64, so this fits.
                let mut products = 0_u128;
                plane.for_each(points, |rank, weight| {
                    products += u128::from(weight) * u128::from(transformed[rank][lane]);
                });
                let cycles = products.checked_mul(times.into());
                *sum = cycles
                    .and_then(|cycles| sum.checked_add(cycles))
                    .ok_or(Overflow)?;
            }
        }
        Ok(())
    }
}

/// For each partner c of the first point, and each matching of the others, the `points - 2` matchings
/// that become it when the first point is joined with c.
fn sources(points: usize) -> &'static [u16] {
    static SOURCES: [OnceLock<Vec<u16>>; DENSE / 2 + 1] = [const { OnceLock::new() }; DENSE / 2 + 1];
    SOURCES[points / 2].get_or_init(|| {
        let of_partner = |partner| {
            let table = ranks::table(Rewiring::Join(0, partner), points);
            let mut ranks: Vec<u16> = (0..table.len() as u16).collect();
            ranks.sort_by_key(|&rank| table[usize::from(rank)]);
            ranks.into_iter().take((points - 2) * matchings(points - 2))
        };
        (1..points).flat_map(of_partner).collect()
    })
}

/// Sets `out` to Mv.
#[multiversion(targets(
    "x86_64+avx512f+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn transform(v: &[Lanes], points: usize, out: &mut [Lanes], scratch: &mut [Lanes]) {
    if points <= 2 {
        return out.copy_from_slice(v);
    }
    let size = matchings(points - 2);
    let (joined, scratch) = scratch.split_at_mut(size);
    for (out, sources) in out
        .chunks_exact_mut(size)
        .zip(sources(points).chunks_exact(size * (points - 2)))
    {
        match points {
            4 => gather::<2>(v, sources, out),
            6 => {
                let mut three = [[0; LANES]; 3];
                gather::<4>(v, sources, &mut three);
                // Of the three matchings of four points, any two that differ form one cycle.
                let [a, b, c] = three;
                out.copy_from_slice(&[plus(b, c), plus(a, c), plus(a, b)]);
            }
            _ => {
                match points {
                    8 => gather::<6>(v, sources, joined),
                    10 => gather::<8>(v, sources, joined),
                    _ => gather::<{ DENSE - 2 }>(v, sources, joined),
                }
                transform(joined, points - 2, out, scratch);
            }
        }
    }
}

#[inline(always)]
fn plus(a: Lanes, b: Lanes) -> Lanes {
    std::array::from_fn(|lane| a[lane] + b[lane])
}

#[inline(always)]
fn gather<const N: usize>(v: &[Lanes], sources: &[u16], out: &mut [Lanes]) {
    for (out, sources) in out.iter_mut().zip(sources.as_chunks::<N>().0) {
        let mut sum = [0; LANES];
        for &rank in sources {
            sum = plus(sum, v[usize::from(rank)]);
        }
        *out = sum;
    }
}
