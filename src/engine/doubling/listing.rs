//! Listing the half-walks of a term.

use super::bitboards::{self, Bitboards};
use super::collector::Collector;
use super::course::Course;
use super::list::{Entry, Reach};
use super::middle::Middle;
use super::search::{Halt, Search, Wanted};
use super::set::SquareSet;
use super::terms::Term;
use crate::engine::{Control, Stopped};

impl<'a> Course<'a> {
    /// A half is searched out from the middle or, if its end is fixed, in from there. A search towards the end
    /// would find, again and again, that it had walked over it or walled it in. Inwards, it stops one move short of the middle.
    pub fn of(middle: &'a Middle, half: usize) -> Self {
        let [outwards, inwards] = middle.steps(half);
        let end = middle.ends[half];
        let moves = middle.moves[half];
        let barred = middle
            .graph
            .squares()
            .filter(|&square| middle.is_barred(half, square))
            .collect();
        match &middle.goals[half] {
            Some((goal, distances)) if moves > 0 => Self {
                start: *goal,
                moves: moves - 1,
                steps: [inwards, outwards],
                barred,
                lasts: if middle.is_barred(half, *goal) {
                    Vec::new()
                } else {
                    outwards[end].to_vec()
                },
                distances: distances.clone(),
            },
            _ => Self {
                start: end,
                moves,
                steps: [outwards, inwards],
                barred,
                lasts: middle
                    .graph
                    .squares()
                    .filter(|&last| middle.can_finish(half, last, 0))
                    .collect(),
                distances: middle.distances[half]
                    .iter()
                    .map(|&distance| distance.into())
                    .collect(),
            },
        }
    }
}

pub(super) fn list<S: SquareSet, R: Reach>(
    middle: &Middle,
    half: usize,
    term: &Term,
    control: &Control<'_>,
) -> Result<Vec<Entry<S, R>>, Stopped> {
    let graph = &middle.graph;
    let course = Course::of(middle, half);
    let wanted = Wanted {
        required: &term.stem.required,
        order: &term.stem.order,
        ranks: term.ranks.clone(),
        most_entries: usize::MAX,
        stride: 1,
    };
    let landings = Vec::from_iter(graph.squares().map(|square| (R::of(graph.point(square)), 1)));
    let [first_end, second_end] = middle.ends.map(|end| R::of(graph.point(end)));
    let found = Collector::new(term.cost.seconds, middle.model.first_merge_bytes);
    let mut search = Search::new(
        &course,
        wanted,
        first_end.join(second_end),
        &landings,
        found,
        control,
    );
    let moves = course.moves as u8;
    // With no limit on the entries, only a stop halts the search.
    let stopped = |_: Halt| Stopped;
    if term.stem.is_symmetric_root(middle) && moves > 1 {
        return list_by_symmetry(&mut search, middle, term, moves).map_err(stopped);
    }
    if !middle.endless && graph.len() <= bitboards::SQUARES && moves > 1 {
        let ranked = &term.stem.order[..term.ranks.end];
        let boards = Bitboards::new(&course, ranked, &search.demands);
        boards.list(course.start, search.start.demands, &mut search.found, control)?;
    } else {
        search.complete(search.start, moves, 1).map_err(stopped)?;
    }
    Ok(search.found.finish())
}

/// A root is symmetric, so one first move of each class is searched and the rest are images.
fn list_by_symmetry<S: SquareSet, R: Reach>(
    search: &mut Search<'_, S, R>,
    middle: &Middle,
    term: &Term,
    moves: u8,
) -> Result<Vec<Entry<S, R>>, Halt> {
    let mut all = Collector::new(0.0, middle.model.first_merge_bytes);
    let mut covered = middle.ends.to_vec();
    for &first in &search.steps[search.start.at] {
        if covered.contains(&first) {
            continue;
        }
        let stub = search.then(search.start, first);
        search.visiting(first, |search| search.complete(stub, moves - 1, 1))?;
        let list = search.found.finish();
        for (symmetry, images) in middle
            .symmetries
            .iter()
            .filter(|(symmetry, _)| !symmetry.reverses)
        {
            if !covered.contains(&images[usize::from(first)]) {
                covered.push(images[usize::from(first)]);
                let image =
                    |rank: usize| search.ranks[usize::from(images[usize::from(term.stem.order[rank])])];
                for entry in &list {
                    let set = entry
                        .set
                        .ranks()
                        .fold(S::EMPTY, |set, rank| set.with(image(rank).into()));
                    all.add(Entry {
                        reach: entry.reach.image(*symmetry),
                        set,
                        weight: entry.weight,
                    });
                }
            }
        }
    }
    Ok(all.finish())
}
