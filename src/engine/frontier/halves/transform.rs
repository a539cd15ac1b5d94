//! Multiplying by the matrix M that says which pairs of matchings form one cycle.
//!
//! The matchings that pair the first point with c all see a vector v with those two points joined, which is a
//! problem of the same kind on two points fewer. With j points that takes about j²/4 additions a matching, where
//! the matrix would take (j-1)!!.

use std::sync::OnceLock;

use multiversion::multiversion;

use super::block::{WEIGHT_BITS, rank_bits};
use super::ranks;
use crate::engine::frontier::matching::{Rewiring, matchings};
use crate::math::proved;

/// So many vectors are transformed at a time.
pub(super) const TRANSFORM_LANES: usize = 8;
/// The most points of a vector that has a weight for every matching.
pub(super) const DENSE: usize = 12;

/// A lane only ever holds a sum of the weights of distinct matchings, and those fit a word together.
pub(super) type Lanes = [u64; TRANSFORM_LANES];
const _: () = assert!(rank_bits(DENSE) + WEIGHT_BITS <= u64::BITS);

/// Working memory for transforms.
#[derive(Default)]
pub(super) struct Transformer {
    transformed: Vec<Lanes>,
    scratch: Vec<Lanes>,
}

impl Transformer {
    /// Mv, by rank. It leaves v all zero.
    pub fn transform(&mut self, v: &mut [Lanes], points: usize) -> &[Lanes] {
        for buffer in [&mut self.transformed, &mut self.scratch] {
            buffer.resize(buffer.len().max(v.len()), [0; TRANSFORM_LANES]);
        }
        let transformed = &mut self.transformed[..v.len()];
        transform(v, points, transformed, &mut self.scratch);
        v.fill([0; TRANSFORM_LANES]);
        transformed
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
                let mut three = [[0; TRANSFORM_LANES]; 3];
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
    std::array::from_fn(|lane| proved::sum(a[lane], b[lane]))
}

#[inline(always)]
fn gather<const N: usize>(v: &[Lanes], sources: &[u16], out: &mut [Lanes]) {
    for (out, sources) in out.iter_mut().zip(sources.as_chunks::<N>().0) {
        let mut sum = [0; TRANSFORM_LANES];
        for &rank in sources {
            sum = plus(sum, v[usize::from(rank)]);
        }
        *out = sum;
    }
}
