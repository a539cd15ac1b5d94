//! Perfect matchings by rank, and what one new link does to them.
//!
//! The rank of a matching on the points 0..j is (partner of point 0, less 1) times (j-3)!!, plus
//! the rank of the matching on the other points. A link acts on the ranks as a fixed map. Splitting
//! on the partner of point 0 writes each map as shifted copies of maps on fewer points, so only
//! small maps are ever tabulated.

use super::places::Places;

/// The most points on a frontier, the hub included.
pub(super) const MAX_POINTS: usize = 22;

/// (points - 1)!!, for an even number of points.
#[inline(always)]
pub(super) const fn matchings(points: usize) -> usize {
    const COUNTS: [usize; MAX_POINTS / 2 + 1] = {
        let mut counts = [1_usize; MAX_POINTS / 2 + 1];
        let mut pairs = 1;
        while pairs < counts.len() {
            counts[pairs] = counts[pairs - 1].saturating_mul(2 * pairs - 1);
            pairs += 1;
        }
        counts
    };
    COUNTS[points / 2]
}

/// A change to a matching. Points keep their order, and are numbered by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rewiring {
    Keep,
    /// A new fragment, whose ends become the points p < q.
    Insert(usize, usize),
    /// The inverse of `Insert`, on the matchings that pair p with q.
    Extract(usize, usize),
    /// A fragment grows: its end leaves the first place and takes the second.
    Move(usize, usize),
    /// The ends p < q of two fragments are joined. Matchings that pair them are dropped.
    Join(usize, usize),
}

/// A smaller map within a map: source offset, target offset, rewiring, number of points.
type Part = (usize, usize, Rewiring, usize);

impl Rewiring {
    /// What linking the two places of `link`, if any, does to the matching of the degree-one places.
    #[inline(always)]
    pub fn of_link(before: Places, link: Places) -> Self {
        let point = |place: Places, ones: Places| (ones & (place - 1)).count_ones() as usize;
        let low = link & link.wrapping_neg();
        let high = link & link.wrapping_sub(1);
        let after = before ^ link;
        match (link & before).count_ones() {
            _ if link == 0 => Self::Keep,
            0 => Self::Insert(point(low, after), point(high, after)),
            1 => Self::Move(point(link & before, before), point(link & after, after)),
            _ => Self::Join(point(low, before), point(high, before)),
        }
    }

    #[inline(always)]
    pub fn points_after(self, points: usize) -> usize {
        match self {
            Self::Keep | Self::Move(..) => points,
            Self::Insert(..) => points + 2,
            Self::Extract(..) | Self::Join(..) => points - 2,
        }
    }

    /// A number below `SLOTS` that only maps which are the same share.
    #[inline(always)]
    pub fn slot(self, points: usize) -> usize {
        let (kind, p, q) = match self {
            Self::Keep => (0, 0, 0),
            Self::Move(p, q) => (0, p, q),
            Self::Insert(p, q) => (1, p, q),
            Self::Extract(p, q) => (1, q, p),
            Self::Join(p, q) => (2, p, q),
        };
        ((points / 2 * 3 + kind) * MAX_POINTS + p) * MAX_POINTS + q
    }

    #[inline(always)]
    pub fn keeps(self) -> bool {
        matches!(self, Self::Keep) || matches!(self, Self::Move(p, q) if p == q)
    }

    /// Splits the map until each part keeps its order or is `small`.
    pub fn descend(
        self,
        source: usize,
        target: usize,
        points: usize,
        small: &dyn Fn(Self, usize) -> bool,
        visit: &mut dyn FnMut(Part),
    ) {
        if self.keeps() || small(self, points) {
            return visit((source, target, self, points));
        }
        for (from, to, rewiring, points) in self.parts(points) {
            rewiring.descend(source + from, target + to, points, small, visit);
        }
    }

    /// One level of the split, by the partner c of point 0.
    pub fn parts(self, points: usize) -> Vec<Part> {
        // The first rank, on `points` points, in which point 0 has this partner.
        let block = |partner: usize, points: usize| (partner - 1) * matchings(points - 2);
        // A point's number once point 0 and its partner are set aside.
        let rest = |point: usize, partner: usize| point - 1 - usize::from(partner < point);
        let fewer = points.saturating_sub(2);
        let partners = 1..points;
        match self {
            Self::Keep => vec![(0, 0, self, points)],
            Self::Insert(0, q) => vec![(0, block(q, points + 2), Self::Keep, points)],
            Self::Insert(p, q) => partners
                .map(|c| {
                    let d = c + usize::from(c >= p);
                    let d = d + usize::from(d >= q);
                    (
                        block(c, points),
                        block(d, points + 2),
                        Self::Insert(rest(p, d), rest(q, d)),
                        fewer,
                    )
                })
                .collect(),
            Self::Extract(p, q) => inverted(Self::Insert(p, q).parts(fewer)),
            Self::Move(0, q) => {
                let moved = |point: usize| point - usize::from(point <= q);
                let mut parts = vec![(0, block(q, points), Self::Keep, fewer)];
                // Old point 1 becomes point 0. With its partner d set aside, the pair of old point 0
                // is inserted among the others.
                for (c, d) in (2..points)
                    .flat_map(|c| (2..points).map(move |d| (c, d)))
                    .filter(|(c, d)| c != d)
                {
                    let a = rest(q, moved(d));
                    let b = rest(moved(c), moved(d));
                    let source = block(c, points) + block(rest(d, c), fewer);
                    parts.push((
                        source,
                        block(moved(d), points),
                        Self::Insert(a.min(b), a.max(b)),
                        fewer - 2,
                    ));
                }
                parts
            }
            Self::Move(p, 0) => inverted(Self::Move(0, p).parts(points)),
            Self::Move(p, q) => partners
                .map(|c| {
                    if c == p {
                        return (block(p, points), block(q, points), Self::Keep, fewer);
                    }
                    let d = c - usize::from(c > p);
                    let d = d + usize::from(d >= q);
                    (
                        block(c, points),
                        block(d, points),
                        Self::Move(rest(p, c), rest(q, d)),
                        fewer,
                    )
                })
                .collect(),
            Self::Join(0, q) => partners
                .filter(|&c| c != q)
                .map(|c| (block(c, points), 0, Self::Move(rest(q, c), rest(c, q)), fewer))
                .collect(),
            Self::Join(p, q) => partners
                .map(|c| {
                    if c == p || c == q {
                        return (block(c, points), 0, Self::Move(rest(p + q - c, c), 0), fewer);
                    }
                    let d = c - usize::from(c > p) - usize::from(c > q);
                    (
                        block(c, points),
                        block(d, fewer),
                        Self::Join(rest(p, c), rest(q, c)),
                        fewer,
                    )
                })
                .collect(),
        }
    }
}

pub(super) const SLOTS: usize = (MAX_POINTS / 2 + 1) * 3 * MAX_POINTS * MAX_POINTS;

fn inverted(parts: Vec<Part>) -> Vec<Part> {
    let invert = |(source, target, rewiring, points)| match rewiring {
        Rewiring::Insert(p, q) => (target, source, Rewiring::Extract(p, q), points + 2),
        Rewiring::Keep => (target, source, rewiring, points),
        _ => unreachable!("only insertions and moves of point 0 are inverted"),
    };
    parts.into_iter().map(invert).collect()
}
