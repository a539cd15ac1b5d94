//! Interleaving blocks as the lanes of vectors, and taking them apart again, a tile at a time.

use std::array::from_fn;

const TILE: usize = 8;

/// Blocks have an odd length, so the last tile overlaps the one before it.
#[inline(always)]
fn tiles(cells: usize) -> impl Iterator<Item = usize> {
    (0..cells.div_ceil(TILE)).map(move |tile| (tile * TILE).min(cells - TILE))
}

#[inline(always)]
pub(super) fn interleave<const LANES: usize>(blocks: [&[u16]; LANES], lanes: &mut [[u16; LANES]]) {
    if lanes.len() < TILE {
        return lanes
            .iter_mut()
            .enumerate()
            .for_each(|(cell, lanes)| *lanes = from_fn(|lane| blocks[lane][cell]));
    }
    for at in tiles(lanes.len()) {
        let tile: [[u16; TILE]; LANES] =
            from_fn(|lane| *blocks[lane][at..].first_chunk().expect("a tile is whole"));
        lanes[at..at + TILE]
            .as_flattened_mut()
            .copy_from_slice(shuffle(tile, LANES).as_flattened());
    }
}

#[inline(always)]
pub(super) fn separate<const LANES: usize>(
    lanes: &[[u16; LANES]],
    block_set: &mut [u16],
    blocks: [usize; LANES],
) {
    if lanes.len() < TILE {
        return lanes.iter().enumerate().for_each(|(cell, lanes)| {
            (0..LANES).for_each(|lane| block_set[blocks[lane] + cell] = lanes[lane])
        });
    }
    for at in tiles(lanes.len()) {
        let rows = lanes[at..at + TILE].as_flattened().as_chunks::<TILE>().0;
        let tile = shuffle::<LANES>(from_fn(|row| rows[row]), TILE);
        (0..LANES).for_each(|lane| block_set[blocks[lane] + at..][..TILE].copy_from_slice(&tile[lane]));
    }
}

/// The compiler takes two or four lanes apart one by one, unless it is shown the shuffle with zeros.
#[inline(always)]
pub(super) fn widen<const LANES: usize>(lanes: [u16; LANES]) -> [u32; LANES] {
    if cfg!(target_arch = "x86_64") && matches!(LANES, 2 | 4) {
        let padded = from_fn(|lane| if lane < LANES { lanes[lane] } else { 0 });
        let wide: [u32; 4] = bytemuck::cast(riffle(padded, [0; TILE], 0));
        from_fn(|lane| wide[lane])
    } else {
        from_fn(|lane| lanes[lane].into())
    }
}

/// Transposes a tile that is read as a matrix of `height` rows, by log2(height) perfect shuffles.
#[inline(always)]
fn shuffle<const LANES: usize>(mut tile: [[u16; TILE]; LANES], height: usize) -> [[u16; TILE]; LANES] {
    for _ in 0..if LANES == 1 { 0 } else { height.ilog2() } {
        tile = from_fn(|row| riffle(tile[row / 2], tile[(row + LANES) / 2], row % 2));
    }
    tile
}

/// One half of `a`, taking turns with the same half of `b`.
#[inline(always)]
fn riffle(a: [u16; TILE], b: [u16; TILE], half: usize) -> [u16; TILE] {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_mm_unpackhi_epi16, _mm_unpacklo_epi16};
        let a = bytemuck::cast(a);
        let b = bytemuck::cast(b);
        #[allow(unsafe_code)]
        // SAFETY: these need only SSE2, which every x86-64 processor has.
        bytemuck::cast(unsafe {
            if half == 0 {
                _mm_unpacklo_epi16(a, b)
            } else {
                _mm_unpackhi_epi16(a, b)
            }
        })
    }
    #[cfg(not(target_arch = "x86_64"))]
    from_fn(|i| [a, b][i % 2][(half * TILE + i) / 2])
}
