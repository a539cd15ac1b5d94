//! Depth-first search on a finite board. The visited squares are a bitboard, and the last move is
//! counted in bulk, as the population of the free neighbours. A walk that must end somewhere gives
//! up once it is too far away.

use multiversion::multiversion;

use crate::board::{Bitboard, Graph, Point, Square};
use crate::engine::{Control, Stopped, Walks};

pub(super) struct BoardSearch {
    graph: Graph,
    /// Each square's successors, as the words of a bitboard that are not empty.
    targets: Vec<Vec<(usize, u64)>>,
    end: Option<Square>,
    closed: bool,
}

/// Where the walks of one prefix may end.
struct Goal {
    squares: Bitboard,
    /// The fewest moves from each square to one of them.
    distances: Vec<u16>,
}

impl BoardSearch {
    pub fn new(walks: &Walks) -> Self {
        let graph = Graph::new(walks.squares(), |from, sign| walks.neighbours(from, sign));
        let words = |square| {
            let mut targets = Bitboard::empty(graph.len());
            graph.successors[square].iter().for_each(|&to| targets.toggle(to.into()));
            targets.occupied_words().collect()
        };
        let end = walks.ends()[1].and_then(|end| graph.square_at(end));
        Self { targets: graph.squares().map(words).collect(), end, closed: walks.problem.closed, graph }
    }

    fn goal(&self, start: Square) -> Goal {
        let ends = match self.end {
            Some(end) => vec![end],
            None if self.closed => self.graph.predecessors[start].to_vec(),
            None => self.graph.squares().collect(),
        };
        let mut squares = Bitboard::empty(self.graph.len());
        ends.iter().for_each(|&end| squares.toggle(end.into()));
        Goal { squares, distances: self.graph.predecessors.distances(&ends) }
    }

    /// The ways to go on from `prefix` for `moves` more moves.
    pub fn completions(
        &self,
        prefix: &[Point],
        moves: usize,
        control: &Control<'_>,
    ) -> Result<u128, Stopped> {
        let square = |&point| self.graph.square_at(point).expect("a prefix stays on the board");
        let mut visited = Bitboard::empty(self.graph.len());
        prefix.iter().for_each(|point| visited.toggle(square(point).into()));
        let (goal, end) = (self.goal(square(&prefix[0])), square(&prefix[prefix.len() - 1]));
        match moves {
            0 => Ok(goal.squares.contains(end.into()).into()),
            1 => Ok(self.last_moves(&goal, &visited, end.into()).into()),
            _ => extend(self, &goal, &mut visited, end, moves, control),
        }
    }

    #[inline(always)]
    fn last_moves(&self, goal: &Goal, visited: &Bitboard, from: usize) -> u32 {
        let open = |&(index, word): &(usize, u64)| word & goal.squares.word(index) & !visited.word(index);
        self.targets[from].iter().map(|target| open(target).count_ones()).sum()
    }
}

/// The sum fits: each step of the search adds less than 2^12, and no search takes 2^116 steps.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn extend(
    search: &BoardSearch,
    goal: &Goal,
    visited: &mut Bitboard,
    end: Square,
    moves: usize,
    control: &Control<'_>,
) -> Result<u128, Stopped> {
    control.check()?;
    let mut walks = 0;
    for &(index, word) in &search.targets[usize::from(end)] {
        let mut free = word & !visited.word(index);
        while free != 0 {
            let next = index * 64 + free.trailing_zeros() as usize;
            free &= free - 1;
            if moves == 2 {
                // No move stays on its square, so `next` need not be marked.
                walks += u128::from(search.last_moves(goal, visited, next));
            } else if usize::from(goal.distances[next]) < moves && search.end != Some(next as Square) {
                visited.toggle(next);
                walks += extend(search, goal, visited, next as Square, moves - 1, control)?;
                visited.toggle(next);
            }
        }
    }
    Ok(walks)
}
