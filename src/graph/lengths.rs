//! The numbers of squares that a walk may have, as far as the graph shows without counting. Blocks and
//! colours bound them. Between fixed ends, or round a cycle, they may also all leave one remainder: a
//! knight comes back to its square only after an even number of moves.

use num_integer::Integer;

use super::{Instance, Square};

/// A walk of any other length is proved not to exist.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PossibleLengths {
    /// It is at least 1.
    pub longest: u64,
    /// Every length differs from `offset` by a multiple of this, which may be 0.
    period: u64,
    offset: i64,
}

impl PossibleLengths {
    /// Only `longest` rules out walks this short, so a column that is whole has counted them.
    pub const ALWAYS_COUNTED: u64 = 2;

    pub fn up_to(longest: u64) -> Self {
        Self {
            longest,
            period: 1,
            offset: 0,
        }
    }

    pub fn contains(self, n: u64) -> bool {
        let is_in_step = (i128::from(n) - i128::from(self.offset))
            .unsigned_abs()
            .is_multiple_of(self.period.into());
        n <= self.longest && (is_in_step || n <= Self::ALWAYS_COUNTED)
    }

    /// Those of two squares or more, which make up a total.
    pub fn of_total(self) -> impl Iterator<Item = u64> {
        (2..=self.longest).filter(move |&n| self.contains(n))
    }
}

impl Instance {
    pub fn possible_lengths(&self) -> PossibleLengths {
        let components = self.components(usize::MAX);
        let bound = |component: &Vec<Square>| {
            if component.len() == self.graph.len() {
                self.bound_if_connected()
            } else {
                self.restricted(component).bound_if_connected()
            }
        };
        let longest = components.iter().map(bound).max().unwrap_or(1).max(1) as u64;
        if !self.closed && (self.start.is_none() || self.end.is_none()) {
            return PossibleLengths::up_to(longest);
        }
        let (levels, period) = self.levels(&components);
        let level = |square: Square| levels[usize::from(square)];
        let offset = match (self.start.and_then(level), self.end.and_then(level)) {
            _ if self.closed => 0,
            (Some(start), Some(end)) => end - start + 1,
            _ => return PossibleLengths::up_to(longest),
        };
        PossibleLengths {
            longest,
            period,
            offset,
        }
    }

    /// A level for each square of the components, and the greatest period modulo which every move between
    /// them goes up one level.
    fn levels(&self, components: &[Vec<Square>]) -> (Vec<Option<i64>>, u64) {
        let graph = &self.graph;
        let mut is_usable = vec![false; graph.len()];
        for &square in components.iter().flatten() {
            is_usable[usize::from(square)] = true;
        }
        let mut levels = vec![None; graph.len()];
        let mut period = 0;
        let mut waiting = Vec::new();
        for component in components {
            levels[usize::from(component[0])] = Some(0_i64);
            waiting.push((component[0], 0_i64));
            while let Some((square, level)) = waiting.pop() {
                let above = graph.successors[square].iter().map(|&to| (to, level + 1));
                let below = graph.predecessors[square].iter().map(|&from| (from, level - 1));
                for (other, wanted) in above.chain(below) {
                    match levels[usize::from(other)] {
                        Some(given) => period = wanted.abs_diff(given).gcd(&period),
                        None if is_usable[usize::from(other)] => {
                            levels[usize::from(other)] = Some(wanted);
                            waiting.push((other, wanted));
                        }
                        None => {}
                    }
                }
            }
        }
        (levels, period)
    }

    fn bound_if_connected(&self) -> usize {
        let graph = &self.graph;
        let by_blocks = self.bound_by_blocks();

        // Where every move changes the colour, a walk alternates between the two.
        let Some(colours) = graph.colours().filter(|_| self.is_reversible) else {
            return by_blocks;
        };
        let starting_on = |colour: bool| {
            let own = colours.iter().filter(|&&other| other == colour).count();
            let odd = (2 * own - 1).min(2 * (colours.len() - own) + 1);
            let even = 2 * own.min(colours.len() - own);
            match (self.start, self.end) {
                _ if self.closed => even,
                (Some(start), Some(end)) if colours[usize::from(start)] == colours[usize::from(end)] => odd,
                (Some(_), Some(_)) => even,
                _ => odd.max(even),
            }
        };
        let by_colours = match self.fixed_ends().next() {
            Some(end) => starting_on(colours[usize::from(end)]),
            None => starting_on(false).max(starting_on(true)),
        };
        by_blocks.min(by_colours)
    }
}
