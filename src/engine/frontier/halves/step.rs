//! The rules of one step, whatever the weights: which patterns of degrees an old one leads to.
//!
//! A square takes none, one or two of the edges that it decides. Either way of taking some links two
//! places: the square and a neighbour, or two neighbours through the square. A square that stays
//! unused is marked as having degree two, so that in the end every square has.

use crate::engine::frontier::places::Places;

/// The degrees on the frontier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pattern {
    pub ones: Places,
    /// With [`CLOSED`].
    pub twos: Places,
}

/// Not a place: the cycle is complete, and no more edges may be taken.
pub(super) const CLOSED: Places = 1 << 31;

impl Pattern {
    #[inline(always)]
    pub fn key(self) -> u64 {
        u64::from(self.ones) << 32 | u64::from(self.twos)
    }

    #[inline(always)]
    pub fn points(self) -> usize {
        self.ones.count_ones() as usize
    }

    pub fn degree(self, place: usize) -> u8 {
        (self.ones >> place & 1) as u8 + 2 * (self.twos >> place & 1) as u8
    }

    /// Forgets the degrees of some places, and whether the cycle is complete.
    #[inline(always)]
    pub fn without(self, places: Places) -> Self {
        Self {
            ones: self.ones & !places,
            twos: self.twos & !(places | CLOSED),
        }
    }
}

impl std::hash::Hash for Pattern {
    #[inline(always)]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.key());
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Step {
    pub square: Places,
    /// The other ends of the edges that it decides.
    pub neighbours: Places,
    /// Those that it must take: the hub, at a fixed end.
    pub forced: Places,
    /// No place, for cycles.
    pub hub: Places,
    /// The square's place, unless it is on the separator and so stays.
    pub freed: Places,
    pub may_be_unused: bool,
    /// For each degree, the places where it cannot be completed after this step.
    pub dead: [Places; 3],
    /// For each degree, the places where only an edge to the hub can complete it.
    pub need_hub: [Places; 3],
    /// If this step settles more of the first places of the separator, how many are then settled.
    pub compared: usize,
}

impl Step {
    /// A step that changes no pattern, and so only adds up the blocks of equal ones.
    pub fn standing_still(hub: Places) -> Self {
        Self {
            hub,
            ..Self::default()
        }
    }

    /// Whether there is nothing to decide.
    pub fn is_idle(&self) -> bool {
        self.neighbours | self.freed == 0 && !self.may_be_unused
    }

    pub fn touched(&self) -> Places {
        self.square | self.neighbours
    }

    #[inline(always)]
    pub fn open_neighbours(&self, pattern: Pattern) -> Places {
        if pattern.twos & (self.square | CLOSED) == 0 {
            self.neighbours & !pattern.twos
        } else {
            0
        }
    }

    /// The square takes its edges to `taken`, which are open neighbours that it has room for.
    /// Gives the new pattern, and the two places that are linked unless that completes the cycle.
    #[inline(always)]
    pub fn take(&self, Pattern { ones, twos }: Pattern, taken: Places) -> Option<(Pattern, Places)> {
        let (ends, through) = match taken.count_ones() {
            0 => (0, 0),
            1 => (taken | self.square, 0),
            _ => (taken, self.square),
        };
        let new = Pattern {
            ones: ones ^ ends,
            twos: twos | ones & ends | through,
        };
        if self.forced & !taken != 0 || new.twos & self.freed != self.freed {
            None
        } else if ends != 0 && ends == ones {
            (new.twos & self.hub == self.hub).then_some((
                Pattern {
                    twos: new.twos | CLOSED,
                    ..new
                },
                0,
            ))
        } else {
            Some((new, ends))
        }
    }

    #[inline(always)]
    pub fn leave_unused(&self, Pattern { ones, twos }: Pattern) -> Option<Pattern> {
        (self.may_be_unused && (ones | twos) & self.square == 0).then_some(Pattern {
            ones,
            twos: twos | self.square,
        })
    }

    /// The pattern as the next step sees it, unless it is dead.
    #[inline(always)]
    pub fn admit(&self, Pattern { ones, twos }: Pattern) -> Option<Pattern> {
        let among = |places: &[Places; 3]| !(ones | twos) & places[0] | ones & places[1] | twos & places[2];
        let lives =
            among(&self.dead) == 0 && among(&self.need_hub).count_ones() <= self.free_ends(ones, twos);
        lives.then_some(Pattern {
            ones,
            twos: twos & !self.freed,
        })
    }

    /// The edges that the hub still lacks.
    #[inline(always)]
    fn free_ends(&self, ones: Places, twos: Places) -> u32 {
        2 * (self.hub & !twos).count_ones() - (self.hub & ones).count_ones()
    }

    /// The fewest edges between squares that can join up a pattern's fragments.
    #[inline(always)]
    pub fn edges_to_come(&self, Pattern { ones, twos }: Pattern) -> usize {
        (ones & !self.hub)
            .count_ones()
            .saturating_sub(self.free_ends(ones, twos))
            .div_ceil(2) as usize
    }
}
