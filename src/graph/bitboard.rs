//! A set of numbered squares, one bit each, for a board of any size.

#[derive(Clone, Debug)]
pub(crate) struct Bitboard(Vec<u64>);

impl Bitboard {
    pub fn empty(squares: usize) -> Self {
        Self(vec![0; squares.div_ceil(64)])
    }

    #[inline(always)]
    pub fn contains(&self, square: usize) -> bool {
        self.0[square / 64] >> (square % 64) & 1 != 0
    }

    /// Adds a square that is absent, or removes one that is present.
    #[inline(always)]
    pub fn toggle(&mut self, square: usize) {
        self.0[square / 64] ^= 1 << (square % 64);
    }

    /// Squares `64 * index` to `64 * index + 63`.
    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.0[index]
    }

    /// The words that hold a square, each after its index.
    pub fn occupied_words(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().copied().enumerate().filter(|&(_, word)| word != 0)
    }
}
