//! Small blocks that were just let go, kept to hold the next ones.
//!
//! They are still in the cache. The allocator would hand out memory that was freed long ago, and wait for it.

/// Blocks of fewer words are kept, up to so many words of each length: half a megabyte in all.
const SMALL_WORDS: usize = 128;
const WORDS_PER_LENGTH: usize = 512;

pub(super) struct Spares {
    by_length: [Vec<Box<[u64]>>; SMALL_WORDS],
}

impl Default for Spares {
    fn default() -> Self {
        Self {
            by_length: [const { Vec::new() }; SMALL_WORDS],
        }
    }
}

impl Spares {
    /// A block of so many words, which may hold anything.
    #[inline(always)]
    pub fn take(&mut self, words: usize) -> Box<[u64]> {
        let spare = self.by_length.get_mut(words).and_then(Vec::pop);
        spare.unwrap_or_else(|| vec![0; words].into())
    }

    #[inline(always)]
    pub fn copy_of(&mut self, words: &[u64]) -> Box<[u64]> {
        match self.by_length.get_mut(words.len()).and_then(Vec::pop) {
            Some(mut spare) => {
                spare.copy_from_slice(words);
                spare
            }
            None => words.into(),
        }
    }

    #[inline(always)]
    pub fn give(&mut self, block: Box<[u64]>) {
        if let Some(spares) = self.by_length.get_mut(block.len())
            && (1..WORDS_PER_LENGTH).contains(&((spares.len() + 1) * block.len()))
        {
            spares.push(block);
        }
    }
}
