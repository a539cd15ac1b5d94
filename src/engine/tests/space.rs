//! Series, and boards with more than two sides, against a naive counter of their own.

use std::collections::BTreeSet;

use super::*;
use crate::board::Lattice;
use crate::table::Statistic;

type Site = Vec<i32>;

const ENDLESS: [(Method, Order); 3] = [
    (Method::Prefix, Order::First),
    (Method::Lattice, Order::First),
    (Method::Lattice, Order::Second),
];

/// Random moves, closed under a random group of signed permutations.
fn spatial_moves(dimensions: std::ops::RangeInclusive<usize>) -> impl Strategy<Value = Vec<Site>> {
    let step = |dimensions| {
        proptest::collection::vec(prop_oneof![3 => Just(0), 6 => -1..=1, 1 => -2..=2], dimensions)
    };
    let steps =
        dimensions.prop_flat_map(move |dimensions| proptest::collection::vec(step(dimensions), 1..=3));
    let closed = (steps, 0..32_u32).prop_map(|(mut waiting, generators)| {
        let maps: [fn(&mut Site); 5] = [
            |step| step.iter_mut().for_each(|along| *along = -*along),
            |step| step[0] = -step[0],
            |step| step.swap(0, 1),
            |step| step.rotate_left(1),
            |step| (step[0], step[1]) = (-step[1], step[0]),
        ];
        let mut moves = BTreeSet::new();
        while let Some(step) = waiting.pop() {
            if step.iter().any(|&along| along != 0) && moves.insert(step.clone()) {
                for map in (0..maps.len())
                    .filter(|at| generators >> at & 1 != 0)
                    .map(|at| maps[at])
                {
                    waiting.push(step.clone());
                    waiting.last_mut().map(map);
                }
            }
        }
        Vec::from_iter(moves)
    });
    closed.prop_filter("a few moves", |moves| (2..=12).contains(&moves.len()))
}

fn problem_with(moves: &[Site]) -> Problem {
    let text = format!("{moves:?}");
    Piece::parse_moves_in(&text, false, moves[0].len())
        .unwrap()
        .into()
}

/// Calls `visit` with every walk of up to `longest` sites that goes on from `path`.
fn each_walk(
    path: &mut Vec<Site>,
    longest: usize,
    onward: &dyn Fn(&Site) -> Vec<Site>,
    visit: &mut dyn FnMut(&[Site]),
) {
    visit(path);
    if path.len() < longest {
        for next in onward(&path[path.len() - 1]) {
            if !path.contains(&next) {
                path.push(next);
                each_walk(path, longest, onward, visit);
                path.pop();
            }
        }
    }
}

fn landings(moves: &[Site], from: &Site) -> Vec<Site> {
    moves
        .iter()
        .map(|step| step.iter().zip(from).map(|(a, b)| a + b).collect())
        .collect()
}

fn term(
    problem: &Problem,
    statistic: Statistic,
    steps: u64,
    (method, order): (Method, Order),
    memory: u64,
) -> BigUint {
    let question = Question::Series { statistic, steps };
    counts(
        &partials(
            problem,
            Job {
                question,
                method,
                order,
            },
            memory,
        )
        .1,
    )
    .remove(0)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn series_and_rows_equal_the_naive_counter(moves in spatial_moves(2..=5), shorter in 0..3_usize, memory in prop_oneof![Just(1), Just(u64::MAX)]) {
        let problem = problem_with(&moves);
        let dimensions = moves[0].len();
        let steps = [11, 9, 7, 6, 5, 5][(moves.len() - 1) / 2] - shorter;
        let origin = vec![0; dimensions];
        let [mut walks, mut distances, mut cycles, mut on_cube] = [0_u64; 4];
        const SIDE: i32 = 5;
        each_walk(&mut vec![origin.clone()], steps + 1, &|from| landings(&moves, from), &mut |walk| {
            let end = &walk[walk.len() - 1];
            cycles += u64::from(walk.len() == steps && landings(&moves, end).contains(&origin));
            if walk.len() == steps + 1 {
                walks += 1;
                distances += end.iter().map(|&along| (along * along) as u64).sum::<u64>();
                let span = |axis: usize| walk.iter().map(|at| at[axis]).max().unwrap() - walk.iter().map(|at| at[axis]).min().unwrap();
                on_cube += (0..dimensions).map(|axis| (SIDE - span(axis)).max(0) as u64).product::<u64>();
            }
        });
        let polygons = cycles / steps as u64 / if problem.is_reversible() { 2 } else { 1 };
        for way in ENDLESS {
            let found = Statistic::ALL.map(|statistic| term(&problem, statistic, steps as u64, way, memory));
            prop_assert_eq!(found, [walks, distances, polygons].map(BigUint::from), "{:?}", way);
            let n = steps as u64 + 1;
            let row = partials(&problem, Job { question: Question::Row { n }, method: way.0, order: way.1 }, memory).1;
            prop_assert_eq!(row.get(Quantity::Cell { n, board: Board::cube(SIDE as u64, dimensions) }), Some(on_cube.into()), "{:?}", way);
        }
    }

    #[test]
    fn boards_with_more_sides_equal_the_naive_counter(
        moves in spatial_moves(3..=4),
        sides in prop_oneof![Just(vec![3, 3, 3, 1]), Just(vec![2; 4]), proptest::collection::vec(1..=3, 4)],
        wrap in proptest::sample::select(&["", "", "z", "xy", "xyz"][..]),
        (closed, has_start) in (any::<bool>(), any::<bool>()),
    ) {
        const LONGEST: usize = 6;
        let sides = &sides[..moves[0].len()];
        let board = Board::with_sides(&Vec::from_iter(sides.iter().map(|&side: &i32| side as u64))).unwrap();
        let start = (has_start && !closed).then(|| "a1".parse().unwrap());
        let problem = Problem { wrap: wrap.parse().ok(), closed, start, ..problem_with(&moves) };
        let onward = |from: &Site| {
            let wrapped = |to: Site| Site::from_iter(to.iter().zip(sides).zip("xyzw".chars()).map(|((at, side), axis)| if wrap.contains(axis) { at.rem_euclid(*side) } else { *at }));
            let distinct = BTreeSet::from_iter(landings(&moves, from).into_iter().map(wrapped));
            Vec::from_iter(distinct.into_iter().filter(|to| to.iter().zip(sides).all(|(at, &side)| (0..side).contains(at))))
        };
        let last = LONGEST.min(board.squares() as usize);
        let mut expected = vec![0_usize; last];
        for point in board.points().take(if start.is_some() { 1 } else { usize::MAX }) {
            each_walk(&mut vec![point.coordinates()[..sides.len()].to_vec()], last, &onward, &mut |walk| {
                let is_least_of_cycle = walk.len() > 2 && onward(&walk[walk.len() - 1]).contains(&walk[0]) && walk.iter().min() == walk.first();
                expected[walk.len() - 1] += usize::from(!closed || is_least_of_cycle);
            });
        }
        let expected = Vec::from_iter(expected.into_iter().map(BigUint::from));
        for way in SEARCHES.into_iter().filter(|way| !closed || way.0 == Method::Prefix) {
            let cell = |n| counts(&answer_to(&problem, Question::Cell { n, board }, way)).remove(0);
            prop_assert_eq!(&Vec::from_iter((1..=last as u64).map(cell)), &expected, "{:?}", way);
        }
        let sweeps = [HALVES[0], (Method::Frontier, Order::First)].into_iter().filter(|_| problem.is_reversible() && board.squares() <= 16);
        for way in ANY_MOVES.into_iter().chain(sweeps) {
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: 1, last: last as u64 }, way)), &expected, "{:?}", way);
        }
    }
}

/// Lists this long are dealt, and cut to fit.
#[test]
fn long_series_equal_the_rows_of_the_flat_engine() {
    for (name, n) in [
        ("knight", 14),
        ("king", 15),
        ("one-way-king-c", 22),
        ("asymmetric-queen", 13),
    ] {
        let piece = Piece::named(name).unwrap();
        let expected = answer(&piece, Question::Row { n }, SEARCHES[1]).get(Quantity::Plane { n });
        for (way, memory) in [(ENDLESS[1], u64::MAX), (ENDLESS[2], 70_000_000)] {
            assert_eq!(
                Some(term(&piece.clone().into(), Statistic::Walks, n - 1, way, memory)),
                expected,
                "{name}"
            );
        }
    }
}

#[test]
fn doubling_equals_enumeration_on_every_lattice() {
    let longest = [
        (Lattice::Honeycomb, 18),
        (Lattice::Diamond, 12),
        (Lattice::Triangular, 9),
        (Lattice::Bcc, 8),
    ];
    for (lattice, longest) in longest {
        let problem = Problem::from(Piece::of_lattice(lattice));
        for (statistic, steps) in Statistic::ALL
            .into_iter()
            .flat_map(|statistic| [0, 1, 2, 3, longest - 1, longest].map(|steps| (statistic, steps)))
        {
            let [plain, first, second] = ENDLESS.map(|way| term(&problem, statistic, steps, way, u64::MAX));
            assert_eq!(
                [&first, &second],
                [&plain; 2],
                "{lattice:?} {statistic:?} {steps}"
            );
        }
    }
}
