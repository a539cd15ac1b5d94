//! The simplest counter there is, and random pieces for it. It shares no code with the engines.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub type Step = (i32, i32);

pub const KNIGHT: [Step; 8] = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)];

/// The walks of 1, 2, ..., `longest` squares on the board, over all starts.
pub fn walks(moves: &[Step], width: i32, height: i32, longest: usize) -> Vec<u64> {
    fn grow(moves: &[Step], size: Step, path: &mut Vec<Step>, counts: &mut [u64]) {
        counts[path.len() - 1] += 1;
        let (x, y) = path[path.len() - 1];
        for (dx, dy) in moves.iter().filter(|_| path.len() < counts.len()).collect::<Vec<_>>() {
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
        let maps: [fn(Step) -> Step; 5] =
            [|(x, y)| (-x, -y), |(x, y)| (y, x), |(x, y)| (-x, y), |(x, y)| (-y, x), |(x, y)| (-y, -x)];
        let chosen: Vec<_> = (0..5).filter(|at| generators >> at & 1 != 0).map(|at| maps[at]).collect();
        moves.truncate(if chosen.len() > 1 { 2 } else { 4 });
        for _ in 0..4 {
            moves.extend(moves.clone().into_iter().flat_map(|step| chosen.iter().map(move |map| map(step))));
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
