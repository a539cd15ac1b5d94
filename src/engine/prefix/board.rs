//! Depth-first search on a real board. The visited squares are a bitboard, and the last move is
//! counted in bulk, as the population of the free neighbours.

use multiversion::multiversion;

use crate::board::{Bitboard, Board, Graph, Piece, Point, Square};
use crate::engine::{Stopped, Watch};

pub(super) struct BoardSearch {
    graph: Graph,
    /// Each square's successors, as the words of a bitboard that are not empty.
    targets: Vec<Vec<(usize, u64)>>,
}

impl BoardSearch {
    pub fn new(piece: &Piece, board: Board) -> Self {
        let graph = Graph::of_board(piece, board);
        let words = |square| {
            let mut targets = Bitboard::empty(graph.len());
            graph.successors[square].iter().for_each(|&to| targets.toggle(to.into()));
            targets.occupied_words().collect()
        };
        Self { targets: graph.squares().map(words).collect(), graph }
    }

    /// The ways to go on from `prefix` for `moves` more moves.
    pub fn completions(&self, prefix: &[Point], moves: usize, watch: &Watch<'_>) -> Result<u128, Stopped> {
        let mut visited = Bitboard::empty(self.graph.len());
        let mut end = 0;
        for &point in prefix {
            end = self.graph.square_at(point).expect("a prefix stays on the board");
            visited.toggle(end.into());
        }
        match moves {
            0 => Ok(1),
            1 => Ok(self.free_moves(&visited, end.into()).into()),
            _ => extend(self, &mut visited, end, moves, watch),
        }
    }

    #[inline(always)]
    fn free_moves(&self, visited: &Bitboard, from: usize) -> u32 {
        self.targets[from].iter().map(|&(index, word)| (word & !visited.word(index)).count_ones()).sum()
    }
}

/// The sum fits: each step of the search adds less than 2^12, and no search takes 2^116 steps.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn extend(
    search: &BoardSearch,
    visited: &mut Bitboard,
    end: Square,
    moves: usize,
    watch: &Watch<'_>,
) -> Result<u128, Stopped> {
    watch.check()?;
    let mut walks = 0;
    for &(index, word) in &search.targets[usize::from(end)] {
        let mut free = word & !visited.word(index);
        while free != 0 {
            let next = index * 64 + free.trailing_zeros() as usize;
            free &= free - 1;
            if moves == 2 {
                // No move stays on its square, so `next` need not be marked.
                walks += u128::from(search.free_moves(visited, next));
            } else {
                visited.toggle(next);
                walks += extend(search, visited, next as Square, moves - 1, watch)?;
                visited.toggle(next);
            }
        }
    }
    Ok(walks)
}
