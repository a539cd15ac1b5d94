//! Depth-first search on a finite board. The visited squares are a bitboard, and the last move is
//! counted in bulk, as the population of the free neighbours. A walk that must end somewhere gives
//! up once it is too far away.

use std::sync::Arc;

use multiversion::multiversion;

use crate::engine::{Control, Stopped};
use crate::graph::{Bitboard, Graph, Instance, Point, Square};
use crate::math::ones;

pub(super) struct BoardSearch {
    graph: Arc<Graph>,
    /// Each square's successors, as the words of a bitboard that are not empty.
    targets: Vec<Vec<(usize, usize)>>,
    end: Option<Square>,
    closed: bool,
    /// Whether a cycle is found only from its least square, and then counted once for each of its squares.
    is_rooted: bool,
}

/// Where the walks of one prefix may end.
struct Goal {
    squares: Bitboard,
    /// The fewest moves from each square to one of them.
    distances: Vec<u16>,
}

impl BoardSearch {
    pub fn new(instance: &Instance, is_rooted: bool) -> Self {
        let graph = Arc::clone(&instance.graph);
        let words = |square| {
            let targets = Bitboard::from_iter(graph.successors[square].iter().map(|&to| usize::from(to)));
            let words = targets.as_slice().iter().copied().enumerate();
            words.filter(|&(_, word)| word != 0).collect()
        };
        Self {
            targets: graph.squares().map(words).collect(),
            end: instance.end,
            closed: instance.closed,
            is_rooted,
            graph,
        }
    }

    fn goal(&self, start: Square) -> Goal {
        let ends = match self.end {
            Some(end) => vec![end],
            None if self.closed => self.graph.predecessors[start].to_vec(),
            None => self.graph.squares().collect(),
        };
        let mut squares = Bitboard::with_capacity(self.graph.len());
        ends.iter().for_each(|&end| squares.toggle(end.into()));
        let is_anywhere = ends.len() == self.graph.len();
        let distances = if is_anywhere {
            vec![0; ends.len()]
        } else {
            self.graph.predecessors.distances(&ends)
        };
        Goal { squares, distances }
    }

    /// The ways to go on from `prefix` for `moves` more moves.
    pub fn completions(
        &self,
        prefix: &[Point],
        moves: usize,
        control: &Control<'_>,
    ) -> Result<u128, Stopped> {
        let square = |&point| self.graph.square_at(point).expect("a prefix stays on the board");
        let mut visited = Bitboard::with_capacity(self.graph.len());
        prefix
            .iter()
            .for_each(|point| visited.toggle(square(point).into()));
        let goal = self.goal(square(&prefix[0]));
        let end = square(&prefix[prefix.len() - 1]);
        let barred = if self.is_rooted {
            0..usize::from(square(&prefix[0]))
        } else {
            0..0
        };
        if barred.clone().any(|lesser| visited.contains(lesser)) {
            return Ok(0);
        }
        barred.for_each(|lesser| visited.toggle(lesser));
        let completions = match moves {
            0 => goal.squares.contains(end.into()).into(),
            1 => self.last_moves(&goal, &visited, end.into()).into(),
            _ => extend(self, &goal, &mut visited, end, moves, control)?,
        };
        Ok(if self.is_rooted {
            completions * (prefix.len() + moves) as u128
        } else {
            completions
        })
    }

    #[inline(always)]
    fn last_moves(&self, goal: &Goal, visited: &Bitboard, from: usize) -> u32 {
        let open = |&(index, word): &(usize, usize)| {
            word & goal.squares.as_slice()[index] & !visited.as_slice()[index]
        };
        self.targets[from]
            .iter()
            .map(|target| open(target).count_ones())
            .sum()
    }
}

/// The sum fits: each step of the search adds at most 2^14, and no search takes 2^100 steps.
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
        let free = word & !visited.as_slice()[index];
        for next in ones(free as u64).map(|bit| index * usize::BITS as usize + bit) {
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
