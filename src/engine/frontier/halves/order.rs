//! The order of each half's turns. The search starts from the best of a few plain orders. The
//! order changes the cost of a slice and never its value.

use super::cut::Cut;
use super::cycles::Cycles;
use super::lengths::MOST_POINTS;
use super::model::Size;
use super::schedule::Schedule;
use crate::engine::frontier::matching::MAX_POINTS;
use crate::graph::{Square, anneal};
use crate::math::{least, power};

/// The share of a layer's states in the part that a usual state goes to, when it is split at one place.
const USUAL_SHARE: f64 = 0.42;

/// The time to try one move.
pub(super) fn trial_seconds(cycles: &Cycles) -> f64 {
    const TURN_SECONDS: f64 = 1.3e-6;
    TURN_SECONDS * (cycles.len() + 20) as f64
}

/// The moves that a search may try in each half: a small share of the seconds that it aims to
/// shorten, and under two seconds' worth.
pub(super) fn trials(cycles: &Cycles, seconds: f64) -> usize {
    /// No search rescues a cut that is predicted to take longer than this.
    const HOPELESS_SECONDS: f64 = 1e12;
    let affordable = if seconds < HOPELESS_SECONDS {
        (0.03 * seconds).min(1.6)
    } else {
        0.0
    };
    (affordable / trial_seconds(cycles)) as usize
}

/// The most squares that a frontier may have, besides the hub. `most_edges` is given if lengths are told apart.
pub(super) fn widest_allowed(most_edges: Option<usize>) -> usize {
    if most_edges.is_some() {
        MOST_POINTS
    } else {
        MAX_POINTS - 1
    }
}

/// What a search for orders aims at.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    /// Given if lengths are told apart.
    pub most_edges: Option<usize>,
    /// How many of the first places the units fix. Each unit repeats what comes before they settle.
    pub sliced: usize,
    pub memory: f64,
}

impl Goal {
    /// The time of a half in all the units, and more if a usual slice would need pins to fit. If
    /// `leading`, settled places that are nearly next count a little, which leads a search to them.
    fn score(self, sizes: &[Size], leading: bool) -> f64 {
        let mut seconds = 0.0;
        let mut peak = 0.0_f64;
        let mut share = 1.0;
        for size in sizes {
            // A layer is split only once it is whole.
            peak = peak.max(size.bytes * share);
            let nearly =
                (size.places.unbounded_shr(size.settled as u32) & 7).count_ones() * u32::from(leading);
            share = power(USUAL_SHARE, size.settled) * power(0.85, nearly as usize);
            seconds += size.seconds * power(2.0, self.sliced.saturating_sub(size.settled));
        }
        // A pin doubles the time and leaves over half of the memory, so the time goes as the power 5/4.
        let excess = 3.0 * peak / self.memory;
        let too_wide = sizes
            .iter()
            .filter(|size| size.width > widest_allowed(self.most_edges))
            .count();
        (seconds * (1.0 + excess * excess.max(1.0).sqrt().sqrt()) * (1 + 100 * too_wide) as f64).min(1e300)
    }

    fn score_of_both(self, cycles: &Cycles, cut: &Cut, leading: bool) -> f64 {
        let schedule = Schedule::new(cycles, cut);
        (0..2)
            .map(|half| self.score(&schedule.sizes(half, &cut.orders[half], self.most_edges), leading))
            .sum()
    }

    pub fn score_of(self, cycles: &Cycles, cut: &Cut) -> f64 {
        self.score_of_both(cycles, cut, false)
    }

    /// The time of all the units, given the memory that they like.
    pub fn seconds(self, cycles: &Cycles, cut: &Cut) -> f64 {
        Self {
            memory: f64::INFINITY,
            ..self
        }
        .score_of(cycles, cut)
    }

    /// Tries about so many moves in each half. The places stay as they are.
    pub fn reorder(self, cycles: &Cycles, cut: &Cut, trials: usize) -> Cut {
        let mut new = cut.clone();
        for half in 0..2 {
            new.orders[half] = self.order(cycles, &new, half, trials);
        }
        self.better(cycles, cut.clone(), new)
    }

    /// Like `reorder`, but the places also follow the order in which the turns settle them. Where a symmetry exchanges
    /// the halves, the search is for one order and its image.
    pub fn rearrange(self, cycles: &Cycles, cut: &Cut, trials: usize) -> Cut {
        let mirrors = cycles
            .symmetries
            .iter()
            .filter(|images| image(images, cut, 1).is_some());
        let mut mirrors: Vec<_> = mirrors.map(Some).collect();
        mirrors.extend(mirrors.is_empty().then_some(None));
        let with = |mirror: Option<&Vec<Square>>, order: &[Square]| {
            let mut cut = cut.clone();
            cut.orders[0] = order.to_vec();
            if let Some(image) = mirror.and_then(|images| image(images, &cut, 1)) {
                cut.orders[1] = image;
            }
            let timelines = Schedule::new(cycles, &cut).timelines;
            let halves = &timelines[..1 + usize::from(mirror.is_some())];
            cut.sort_places(|square| {
                halves
                    .iter()
                    .map(|half| half[usize::from(square)].touches().max())
                    .max()
            });
            cut
        };
        let led = mirrors.iter().map(|&mirror| {
            let score = |order: &[Square]| {
                let cut = with(mirror, order);
                self.score(
                    &Schedule::new(cycles, &cut).sizes(0, order, self.most_edges),
                    true,
                )
            };

            let led = with(
                mirror,
                &anneal(cut.orders[0].clone(), trials / mirrors.len(), score),
            );
            self.reorder(cycles, &led, if mirror.is_some() { 0 } else { trials / 2 })
        });
        let best = led.fold(self.reorder(cycles, cut, trials / 8), |a, b| {
            self.better(cycles, a, b)
        });
        self.reorder(cycles, &best, trials / 8)
    }

    fn better(self, cycles: &Cycles, a: Cut, b: Cut) -> Cut {
        if self.score_of(cycles, &b) < self.score_of(cycles, &a) {
            b
        } else {
            a
        }
    }

    fn order(self, cycles: &Cycles, cut: &Cut, half: usize, trials: usize) -> Vec<Square> {
        let mut schedule = Schedule::new(cycles, cut);
        let mut score = |order: &[Square]| {
            schedule.reorder(half, order);
            self.score(&schedule.sizes(half, order, self.most_edges), true)
        };
        let (_, seed) =
            least(plain_orders(cycles, cut, half), |order| score(order)).expect("there are seeds");
        anneal(seed, trials, score)
    }
}

/// The order as it is, images of the other half's, and sweeps along either axis that take the squares of a line by colour or not.
fn plain_orders(cycles: &Cycles, cut: &Cut, half: usize) -> impl Iterator<Item = Vec<Square>> {
    let sweeps = [[0, 1], [0, -1], [1, 0], [-1, 0]]
        .into_iter()
        .flat_map(|axis| [(axis, 1), (axis, 2)]);
    let sorted = sweeps.map(move |([dx, dy], colours)| {
        let mut order = cut.orders[half].clone();
        order.sort_by_key(|&square| {
            let [x, y] = cycles.points[usize::from(square)];
            (dx * x + dy * y, (x + y) % colours, x + y)
        });
        order
    });
    // The first few places of the separator may be settled before all else.
    let early = move |order: Vec<Square>| {
        [0, 2, 4, 6].map(|places| {
            let mut order = order.clone();
            order.sort_by_key(|square| !cut.separator.iter().take(places).any(|first| first == square));
            order
        })
    };
    let images = cycles
        .symmetries
        .iter()
        .filter_map(move |images| image(images, cut, half));
    sorted
        .chain([cut.orders[half].clone()])
        .flat_map(early)
        .chain(images)
}

/// The other half's order under a symmetry, if that takes it to this half.
fn image(images: &[Square], cut: &Cut, half: usize) -> Option<Vec<Square>> {
    let order = Vec::from_iter(
        cut.orders[1 - half]
            .iter()
            .map(|&square| images[usize::from(square)]),
    );
    let own = &cut.orders[half];
    (order.len() == own.len() && order.iter().all(|square| own.contains(square))).then_some(order)
}
