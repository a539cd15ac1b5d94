//! What counting needs of a graphics card: buffers of 32-bit words by name, and kernels that run in order.

use std::ops::Range;

use crate::engine::Stopped;

/// A buffer's purpose, and its level in a recursion.
pub(crate) type Buffer = (&'static str, usize);

pub(crate) struct Kernel<'a> {
    pub name: &'static str,
    /// Which of its forms.
    pub variant: u32,
    /// Its WGSL, which is asked for only once.
    pub source: &'a dyn Fn() -> String,
}

/// Why a card did not finish some units.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("was stopped")]
    Stopped,
    #[error("is out of memory")]
    OutOfMemory,
    #[error("was lost ({0})")]
    Lost(String),
    #[error("gave another count than the processor")]
    Wrong,
}

impl From<Stopped> for Failure {
    fn from(Stopped: Stopped) -> Self {
        Self::Stopped
    }
}

pub(crate) trait Card: Send {
    /// Makes sure of a buffer's size. One that has to grow starts again as zeros.
    fn reserve(&mut self, buffer: Buffer, bytes: u64) -> Result<(), Failure>;

    /// Frees every buffer.
    fn release(&mut self);

    fn swap(&mut self, a: Buffer, b: Buffer);

    /// Sets the words from `first` on. This and `zero` reserve what they need.
    fn write(&mut self, buffer: Buffer, first: usize, words: &[u32]) -> Result<(), Failure>;

    fn zero(&mut self, buffer: Buffer, words: Range<usize>) -> Result<(), Failure>;

    /// Starts so many workgroups, and does not wait for them.
    fn run(
        &mut self,
        kernel: Kernel<'_>,
        groups: u32,
        arguments: &[u32],
        buffers: &[Buffer],
    ) -> Result<(), Failure>;

    /// Waits for all that has been started, and gives a buffer's first words.
    fn read(&mut self, buffer: Buffer, words: usize) -> Result<Vec<u32>, Failure>;
}

/// A card that has just been opened.
pub(super) struct Adapter {
    pub card: Box<dyn Card>,
    pub name: String,
    pub most_buffer_bytes: u64,
}
