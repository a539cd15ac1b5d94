//! Listing a stem's half-walks, one for each class under its group, weighed by the size of the class.

use super::super::collector::Collector;
use super::super::course::Course;
use super::super::fields::Fields;
use super::super::list::{Entry, Reach, Weight};
use super::super::search::{Halt, SAMPLED_MOVES, Search, Stub, Wanted};
use super::ball::{Ball, ORIGIN, Turn};
use super::stem::Stem;
use crate::engine::Control;

/// The last so many moves are not worth the search for their classes.
const MOVES_WITHOUT_SYMMETRY: u8 = SAMPLED_MOVES;
/// It gives the collector a cache that is quick to clear, since most lists are short.
const CACHE_SECONDS: f64 = 1e-3;

pub(super) fn list<const N: usize, R: Reach, W: Weight>(
    ball: &Ball,
    half: usize,
    stem: &Stem,
    wanted: Wanted<'_>,
    landings: &[(R, W)],
    control: &Control<'_>,
) -> Result<Vec<Entry<Fields<N>, R, W>>, Halt> {
    let steps = ball.steps(half);
    // A half with a goal is searched up to the square before it.
    let course = Course {
        start: ORIGIN,
        moves: ball.moves[half] - usize::from(stem.goal.is_some()),
        steps,
        lasts: stem
            .goal
            .map_or_else(|| ball.graph.squares().collect(), |goal| steps[1][goal].to_vec()),
        barred: Vec::from_iter(stem.goal),
        distances: ball.distances[half].clone(),
    };
    let first_merge_bytes = wanted.most_entries / 2 * size_of::<Entry<Fields<N>, R, W>>();
    let found = Collector::new(CACHE_SECONDS, first_merge_bytes);
    let mut search = Search::new(&course, wanted, R::default(), landings, found, control);
    let start = search.start;
    complete_classes(&mut search, ball, start, course.moves as u8, &stem.group, 1)?;
    Ok(search.found.finish())
}

/// `group` fixes each square of the stub, which stands for so many.
fn complete_classes<const N: usize, R: Reach, W: Weight>(
    search: &mut Search<'_, Fields<N>, R, W>,
    ball: &Ball,
    stub: Stub<Fields<N>, R>,
    moves: u8,
    group: &[Turn],
    class_size: u64,
) -> Result<(), Halt> {
    if group.len() == 1 || moves <= MOVES_WITHOUT_SYMMETRY {
        return search.complete(stub, moves, class_size);
    }
    for &next in &search.steps[stub.at] {
        let is_greatest = || group.iter().all(|&turn| ball.images(turn)(next) <= next);
        if search.is_open(&stub, moves)(next) && is_greatest() {
            let stabiliser = ball.stabiliser(group, next);
            let class_size = class_size * (group.len() / stabiliser.len()) as u64;
            let longer = search.then(stub, next);
            search.visiting(next, |search| {
                complete_classes(search, ball, longer, moves - 1, &stabiliser, class_size)
            })?;
        }
    }
    Ok(())
}
