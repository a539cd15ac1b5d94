//! A cut worked out turn by turn: when each edge is decided, which degrees can still be completed,
//! and so the steps of each half.

use super::cut::{Cut, Pin, Site};
use super::cycles::{Cycles, End};
use super::step::Step;
use crate::engine::frontier::places::Places;
use crate::graph::Square;

/// When things happen to one square in one half.
#[derive(Clone, Debug, Default)]
pub(super) struct Timeline {
    /// The turns in which its edges to other squares are decided, in rising order.
    pub edges: Vec<usize>,
    /// Its own turn, if this half is its home.
    pub turn: Option<usize>,
}

/// What can still be done for a square's degree.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prospect {
    pub edges: usize,
    /// Whether it has a turn to come.
    pub turn: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Life {
    Dead,
    NeedsHub,
    Alive,
}

impl Prospect {
    /// Whether a square can get from one degree to another.
    pub fn life(self, cycles: &Cycles, square: usize, from: u8, to: u8) -> Life {
        let end = if self.turn {
            cycles.ends[square]
        } else {
            End::Never
        };
        match usize::from(to).checked_sub(usize::from(from) + usize::from(end == End::Always)) {
            Some(lacking) if lacking <= self.edges => Life::Alive,
            Some(2) if self.turn && cycles.is_optional(square) => Life::Alive,
            Some(lacking) if lacking == self.edges + 1 && end == End::Maybe => Life::NeedsHub,
            _ => Life::Dead,
        }
    }
}

impl Timeline {
    /// What happens in these turns.
    pub fn during(&self, turns: std::ops::Range<usize>) -> Prospect {
        Prospect {
            edges: self.edges.iter().filter(|turn| turns.contains(turn)).count(),
            turn: self.turn.is_some_and(|turn| turns.contains(&turn)),
        }
    }

    /// The turns that can change its degree.
    pub fn touches(&self) -> impl Iterator<Item = usize> {
        self.edges.iter().copied().chain(self.turn)
    }

    /// The turn in which the square joins the frontier.
    pub fn entry(&self) -> Option<usize> {
        self.touches().min()
    }
}

/// A cut, worked out turn by turn.
pub(super) struct Schedule<'a> {
    pub cycles: &'a Cycles,
    pub cut: &'a Cut,
    pub on_separator: Vec<bool>,
    /// For each half and turn, the other ends of the edges that are decided.
    pub decided: [Vec<Vec<usize>>; 2],
    /// For each half and square.
    pub timelines: [Vec<Timeline>; 2],
}

impl<'a> Schedule<'a> {
    pub fn new(cycles: &'a Cycles, cut: &'a Cut) -> Self {
        let mut on_separator = vec![false; cycles.len()];
        cut.separator
            .iter()
            .for_each(|&square| on_separator[usize::from(square)] = true);
        let timelines = [0, 1].map(|_| vec![Timeline::default(); cycles.len()]);
        let mut schedule = Self {
            cycles,
            cut,
            on_separator,
            decided: Default::default(),
            timelines,
        };
        (0..2).for_each(|half| schedule.reorder(half, &cut.orders[half]));
        schedule
    }

    /// Gives one half's turns another order.
    pub fn reorder(&mut self, half: usize, order: &[Square]) {
        let timelines = &mut self.timelines[half];
        let decided = &mut self.decided[half];
        timelines.iter_mut().for_each(|timeline| timeline.edges.clear());
        let mut waiting = vec![false; timelines.len()];
        order
            .iter()
            .for_each(|&square| waiting[usize::from(square)] = true);
        decided.resize(order.len(), Vec::new());
        for ((turn, &square), others) in order.iter().enumerate().zip(decided) {
            let at = usize::from(square);
            let is_own = |other: usize| {
                !self.on_separator[at]
                    || !self.on_separator[other]
                    || self.cut.second.contains(&[square, other as Square]) == (half == 1)
            };
            (waiting[at], timelines[at].turn) = (false, is_own(at).then_some(turn));
            others.clear();
            others.extend(
                self.cycles
                    .around(square)
                    .filter(|&other| waiting[other] && is_own(other)),
            );
            for &other in others.iter() {
                timelines[at].edges.push(turn);
                timelines[other].edges.push(turn);
            }
        }
    }

    pub fn turns(&self, half: usize) -> usize {
        self.decided[half].len()
    }

    /// Whether a square is on a half's frontier after so many turns.
    pub fn on_frontier(&self, half: usize, turns: usize, square: usize) -> bool {
        let timeline = &self.timelines[half][square];
        timeline.entry().is_some_and(|entry| entry < turns)
            && (self.on_separator[square] || timeline.turn.is_some_and(|turn| turn >= turns))
    }

    /// After how many turns of a half a site is, if it is in that half.
    pub fn due(&self, half: usize, site: Site) -> Option<usize> {
        site.moment.map_or(Some(self.turns(half)), |(own, turns)| {
            (own == half).then_some(turns)
        })
    }

    /// Whether a square of this degree, after so many turns of a half, can still be completed.
    pub fn life(&self, half: usize, turns: usize, square: usize, degree: u8, pins: &[Pin]) -> Life {
        let timeline = &self.timelines[half][square];
        let own = timeline.during(turns..usize::MAX);
        let other = &self.timelines[1 - half][square];
        let both = Prospect {
            edges: own.edges + other.edges.len(),
            turn: own.turn || other.turn.is_some(),
        };
        let pins = pins.iter().filter(|(site, _)| site.square == square);
        let meets = |due: usize, to| timeline.during(turns..due).life(self.cycles, square, degree, to);
        pins.filter_map(|&(site, pinned)| {
            let due = self.due(half, site).filter(|&due| due >= turns)?;
            pinned.allowed(half).iter().map(|&to| meets(due, to)).max()
        })
        .fold(both.life(self.cycles, square, degree, 2), Life::min)
    }

    /// Whether the pins can hold at all. The steps heed only squares that are on the frontier.
    pub fn allows(&self, pins: &[Pin]) -> bool {
        pins.iter()
            .all(|(site, _)| (0..2).all(|half| self.life(half, 0, site.square, 0, pins) != Life::Dead))
    }

    /// For each place of the separator, the turns of a half that settle it and the places before it.
    pub fn settling(&self, half: usize) -> Vec<usize> {
        let turns = |latest: &mut usize, &square: &Square| {
            let timeline = &self.timelines[half][usize::from(square)];
            *latest = timeline
                .touches()
                .fold(*latest, |latest, turn| latest.max(turn + 1));
            Some(*latest)
        };
        self.cut.separator.iter().scan(0, turns).collect()
    }

    /// The places of the separator and the hub, which are the same in both halves.
    pub fn shared_places(&self) -> Places {
        (1 << (self.cut.separator.len() + usize::from(self.cycles.open))) - 1
    }

    /// The hub's place, or none for cycles.
    pub fn hub(&self) -> Places {
        Places::from(self.cycles.open) << self.cut.separator.len()
    }

    /// Each square's place in a half. Going back from the end, a square takes the first that is free.
    fn places(&self, half: usize) -> Vec<Places> {
        let mut places = vec![0; self.cycles.len()];
        (0..)
            .zip(&self.cut.separator)
            .for_each(|(at, &square)| places[usize::from(square)] = 1 << at);
        let mut taken = self.shared_places();
        for (turn, &square) in self.cut.orders[half].iter().enumerate().rev() {
            let square = usize::from(square);
            if !self.on_separator[square] {
                places[square] = !taken & (taken + 1);
                taken |= places[square];
            }
            for &other in self.decided[half][turn].iter().chain([&square]) {
                if self.timelines[half][other].entry() == Some(turn) {
                    taken &= !places[other];
                }
            }
        }
        places
    }

    pub fn steps(&self, half: usize, pins: &[Pin]) -> Vec<Step> {
        let places = self.places(half);
        let hub = self.hub();
        let mut frontier = Vec::<usize>::new();
        let settling = self.settling(half);
        let step = |(turn, &square): (usize, &Square)| {
            let square = usize::from(square);
            let others = &self.decided[half][turn];
            let at_home = self.timelines[half][square].turn.is_some();
            let end = if at_home {
                self.cycles.ends[square]
            } else {
                End::Never
            };
            let mut step = Step {
                square: places[square],
                neighbours: others.iter().map(|&other| places[other]).sum::<Places>()
                    | if end == End::Never { 0 } else { hub },
                forced: if end == End::Always { hub } else { 0 },
                hub,
                freed: if self.on_separator[square] {
                    0
                } else {
                    places[square]
                },
                may_be_unused: at_home && self.cycles.is_optional(square),
                compared: settling
                    .iter()
                    .rposition(|&turns| turns == turn + 1)
                    .map_or(0, |place| place + 1),
                ..Step::default()
            };
            frontier.extend(
                others
                    .iter()
                    .chain([&square])
                    .filter(|&&at| self.timelines[half][at].entry() == Some(turn)),
            );
            frontier.retain(|&at| self.on_frontier(half, turn + 1, at));
            for (&at, degree) in frontier.iter().flat_map(|at| [(at, 0), (at, 1), (at, 2)]) {
                match self.life(half, turn + 1, at, degree, pins) {
                    Life::Dead => step.dead[usize::from(degree)] |= places[at],
                    Life::NeedsHub => step.need_hub[usize::from(degree)] |= places[at],
                    Life::Alive => {}
                }
            }
            step
        };
        self.cut.orders[half].iter().enumerate().map(step).collect()
    }
}
