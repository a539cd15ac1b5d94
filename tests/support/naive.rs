//! The simplest counter there is, and random pieces for it. It shares no code with the engines.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub type Step = (i32, i32);

pub const KNIGHT: [Step; 8] = [
    (1, 2),
    (2, 1),
    (-1, 2),
    (-2, 1),
    (1, -2),
    (2, -1),
    (-1, -2),
    (-2, -1),
];

/// The walks of 1, 2, ..., `longest` squares on the board, over all starts.
pub fn walks(moves: &[Step], width: i32, height: i32, longest: usize) -> Vec<u64> {
    fn grow(moves: &[Step], size: Step, path: &mut Vec<Step>, counts: &mut [u64]) {
        counts[path.len() - 1] += 1;
        let (x, y) = path[path.len() - 1];
        for (dx, dy) in moves
            .iter()
            .filter(|_| path.len() < counts.len())
            .collect::<Vec<_>>()
        {
            let next = (x + dx, y + dy);
            if (0..size.0).contains(&next.0) && (0..size.1).contains(&next.1) && !path.contains(&next) {
                path.push(next);
                grow(moves, size, path, counts);
                path.pop();
            }
        }
    }
    let mut counts = vec![0; longest];
    for start in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        grow(moves, (width, height), &mut vec![start], &mut counts);
    }
    counts
}

/// Random moves, closed under a random subgroup of the square's symmetries.
pub fn move_sets() -> impl Strategy<Value = Vec<Step>> {
    let step = (-3..=3, -3..=3).prop_filter("a move goes somewhere", |&step| step != (0, 0));
    (proptest::collection::vec(step, 1..=4), 0..32_u32).prop_map(|(mut moves, generators)| {
        let maps: [fn(Step) -> Step; 5] = [
            |(x, y)| (-x, -y),
            |(x, y)| (y, x),
            |(x, y)| (-x, y),
            |(x, y)| (-y, x),
            |(x, y)| (-y, -x),
        ];
        let chosen: Vec<_> = (0..5)
            .filter(|at| generators >> at & 1 != 0)
            .map(|at| maps[at])
            .collect();
        moves.truncate(if chosen.len() > 1 { 2 } else { 4 });
        for _ in 0..4 {
            moves.extend(
                moves
                    .clone()
                    .into_iter()
                    .flat_map(|step| chosen.iter().map(move |map| map(step))),
            );
            moves.sort_unstable();
            moves.dedup();
        }
        moves
    })
}

/// The longest walks that the naive counter can list quickly.
pub fn affordable(moves: &[Step]) -> usize {
    match moves.len() {
        0..=4 => 11,
        5..=8 => 7,
        _ => 5,
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(186_851),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Any problem on one board. Squares count from 0.
#[derive(Clone, Debug)]
pub struct Case {
    pub moves: Vec<Step>,
    pub size: Step,
    pub holes: Vec<Step>,
    pub wraps: [bool; 2],
    pub start: Option<Step>,
    pub end: Option<Step>,
    pub closed: bool,
}

impl Case {
    fn squares(&self) -> Vec<Step> {
        (0..self.size.0)
            .flat_map(|x| (0..self.size.1).map(move |y| (x, y)))
            .filter(|at| !self.holes.contains(at))
            .collect()
    }

    pub fn drawing(&self) -> String {
        let rank = |y| {
            (0..self.size.0)
                .map(|x| if self.holes.contains(&(x, y)) { 'x' } else { '.' })
                .chain(['\n'])
                .collect::<String>()
        };
        (0..self.size.1).rev().map(rank).collect()
    }

    fn leads(&self, from: Step, to: Step) -> bool {
        let lands = |gap: i32, side: i32, wraps: bool| if wraps { gap % side == 0 } else { gap == 0 };
        let does = |&(dx, dy): &Step| {
            lands(from.0 + dx - to.0, self.size.0, self.wraps[0])
                && lands(from.1 + dy - to.1, self.size.1, self.wraps[1])
        };
        self.moves.iter().any(does)
    }

    /// The directed walks of 1, 2, ... squares, as far as they can be listed quickly.
    pub fn walks(&self) -> Vec<u64> {
        let squares = self.squares();
        let mut paths: Vec<_> = squares
            .iter()
            .filter(|&&at| self.start.is_none_or(|start| start == at))
            .map(|&at| vec![at])
            .collect();
        let mut counts = Vec::new();
        while counts.len() < squares.len().min(16) && paths.len() < 20_000 {
            let counts_as_one = |path: &&Vec<Step>| match self.closed {
                true => {
                    path.len() > 2
                        && path.iter().min() == path.first()
                        && self.leads(path[path.len() - 1], path[0])
                }
                false => self.end.is_none_or(|end| path.last() == Some(&end)),
            };
            counts.push(paths.iter().filter(counts_as_one).count() as u64);
            let longer = |path: &Vec<Step>| {
                let free = squares
                    .iter()
                    .filter(|&&to| !path.contains(&to) && self.leads(path[path.len() - 1], to));
                free.map(|&to| [&path[..], &[to]].concat()).collect::<Vec<_>>()
            };
            paths = paths.iter().flat_map(longer).collect();
        }
        counts
    }
}

/// Random pieces, maps, wraps and ends, on boards down to one square.
pub fn cases() -> impl Strategy<Value = Case> {
    let square = || (0..60, 0..60);
    let holes = prop_oneof![Just(Vec::new()), proptest::collection::vec(square(), 1..4)];
    (
        move_sets(),
        (1..=5, 1..=4),
        holes,
        0..7_u8,
        0..5_u8,
        square(),
        square(),
        0..4_u8,
    )
        .prop_map(|(mut moves, size, holes, wrap, ends, start, end, one_way)| {
            if one_way > 0 {
                moves.extend(moves.clone().into_iter().map(|(x, y)| (-x, -y)));
                moves.sort_unstable();
                moves.dedup();
            }
            let on_board = |(x, y): Step| (x % size.0, y % size.1);
            let start = on_board(start);
            let end = on_board(end);
            let holes = holes
                .into_iter()
                .map(on_board)
                .filter(|at| ![start, end].contains(at))
                .collect();
            let start = [1, 3].contains(&ends).then_some(start);
            let end = [2, 3].contains(&ends).then_some(end);
            Case {
                moves,
                size,
                holes,
                wraps: [[1, 3, 4].contains(&wrap), [2, 3, 4].contains(&wrap)],
                start,
                end,
                closed: ends == 4,
            }
        })
}

/// Any problem on a small graph.
#[derive(Clone, Debug)]
pub struct GraphCase {
    pub vertices: usize,
    pub arcs: Vec<[usize; 2]>,
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub closed: bool,
}

impl GraphCase {
    /// The directed walks of each length.
    pub fn walks(&self) -> Vec<u64> {
        self.walks_up_to(self.vertices)
    }

    pub fn walks_up_to(&self, longest: usize) -> Vec<u64> {
        let mut counts = vec![0; longest];
        let successors_of =
            |from| Vec::from_iter((0..self.vertices).filter(|&to| self.arcs.contains(&[from, to])));
        let successors = Vec::from_iter((0..self.vertices).map(successors_of));
        let starts = (0..self.vertices).filter(|&first| self.start.is_none_or(|start| start == first));
        let mut paths: Vec<Vec<usize>> = starts.map(|first| vec![first]).collect();
        while let Some(path) = paths.pop() {
            let last = path[path.len() - 1];
            let is_cycle =
                path.len() > 2 && path.iter().min() == path.first() && self.arcs.contains(&[last, path[0]]);
            counts[path.len() - 1] += u64::from(if self.closed {
                is_cycle
            } else {
                self.end.is_none_or(|end| end == last)
            });
            let onward = successors[last]
                .iter()
                .filter(|next| path.len() < longest && !path.contains(next));
            paths.extend(onward.map(|&next| [&path[..], &[next]].concat()));
        }
        counts
    }
}

/// Sparse and dense graphs, one-way or not, with loops and doubled edges.
pub fn graphs() -> impl Strategy<Value = GraphCase> {
    let arcs = proptest::collection::vec([0..840_usize, 0..840_usize], 0..26);
    (1..=8_usize, arcs, 0..4_u8, 0..5_u8, 0..840_usize, 0..840_usize).prop_map(
        |(vertices, arcs, one_way, ends, start, end)| {
            let mut arcs: Vec<[usize; 2]> = arcs
                .into_iter()
                .map(|arc| arc.map(|vertex| vertex % vertices))
                .collect();
            if one_way > 0 {
                arcs.extend(arcs.clone().into_iter().map(|[from, to]| [to, from]));
            }
            GraphCase {
                vertices,
                arcs,
                start: [1, 3].contains(&ends).then_some(start % vertices),
                end: [2, 3].contains(&ends).then_some(end % vertices),
                closed: ends == 4,
            }
        },
    )
}
