//! Each engine, form and order against the naive counter, with no planner to choose another.

mod doubling;
#[cfg(feature = "gpu")]
mod gpu;
mod naive_counter;
mod space;
mod sweeps;

use std::cell::RefCell;
use std::rc::Rc;

use num_bigint::BigUint;
use proptest::prelude::*;

use super::*;
use crate::board::{Board, Piece, Problem};
use crate::engine::{Job, Method, Order};
use crate::graph::NamedGraph;
use crate::naive::{self, Case, KNIGHT, affordable, cases, move_sets, seeded};
use crate::table::{Answer, Quantity, Question};
use crate::table::{Knowledge, Side};

const SEARCHES: [(Method, Order); 3] = [
    (Method::Prefix, Order::First),
    (Method::Doubling, Order::First),
    (Method::Doubling, Order::Second),
];
const HALVES: [(Method, Order); 2] = [(Method::Halves, Order::First), (Method::Halves, Order::Second)];

/// The engines that give a column, and take one-way moves.
const ANY_MOVES: [(Method, Order); 6] = [
    (Method::Memo, Order::First),
    (Method::Memo, Order::Second),
    (Method::Sparse, Order::First),
    (Method::Sparse, Order::Second),
    (Method::Starts, Order::First),
    (Method::Starts, Order::Second),
];

/// With thresholds so low that small jobs reach the code for large ones.
fn new_engines(problem: &Problem) -> Context {
    let mut engines = Context::new(problem, Default::default());
    let doubling = DoublingModel {
        most_in_one_list: 2e5,
        long_root_bytes: 2e5,
        cluster_seconds: 0.5,
        first_merge_bytes: 1 << 13,
        long_list_bytes: 1 << 12,
        ..DoublingModel::CURRENT
    };
    engines.thresholds = Thresholds {
        doubling,
        slice_seconds: 1e-4,
        longest_slice_seconds: 4e-3,
        most_repeated: 5.0,
        small_layer_bytes: 2e3,
        least_room: 2e4,
    };
    engines
}

/// The same engines for as long as a test stays with one problem, so that each search is made once.
fn engines(problem: &Problem) -> Rc<Context> {
    thread_local!(static LAST: RefCell<Option<Rc<Context>>> = RefCell::default());
    LAST.with_borrow_mut(|last| {
        last.take_if(|engines| engines.problem() != problem);
        Rc::clone(last.get_or_insert_with(|| Rc::new(new_engines(problem))))
    })
}

fn split(problem: &Problem, job: Job, memory: u64) -> Box<dyn Split> {
    engines(problem).split_afresh(job, memory).unwrap()
}

fn split_as_saved(problem: &Problem, job: Job, memory: u64, layout: &Layout) -> Box<dyn Split> {
    let (saved, known) = (Some(layout), &Knowledge::new(problem));
    engines(problem)
        .split(job, SplitTerms { memory, saved, known })
        .unwrap()
}

fn by_doubling(question: Question, order: Order) -> Job {
    Job {
        order,
        ..Job::new(question, Method::Doubling)
    }
}

/// The units are those of the job's layout, as a journal would give it back.
fn partials(problem: &Problem, job: Job, memory: u64) -> (Vec<Partial>, Answer) {
    let layout = split(problem, job, memory).layout();
    let split = split_as_saved(problem, job, memory, &layout);
    assert_eq!(split.layout(), layout);
    let partials: Vec<_> = split
        .units()
        .iter()
        .map(|unit| split.run(unit.id, &Control::default()).unwrap())
        .collect();
    let components: Vec<_> = partials
        .iter()
        .rev()
        .flat_map(|partial| partial.clone().into_components())
        .collect();
    let answer = split.finish(&Partial::of(&components)).unwrap();
    (partials, answer)
}

fn answer_to(problem: &Problem, question: Question, way: (Method, Order)) -> Answer {
    let (method, order) = way;
    partials(
        problem,
        Job {
            question,
            method,
            order,
        },
        u64::MAX,
    )
    .1
}

fn answer(piece: &Piece, question: Question, way: (Method, Order)) -> Answer {
    answer_to(&piece.clone().into(), question, way)
}

fn counts(answer: &Answer) -> Vec<BigUint> {
    answer.values().into_iter().map(|(_, count)| count).collect()
}

fn problem_of(case: &Case) -> Problem {
    let place = |at: Option<(i32, i32)>| at.map(|(x, y)| format!("{},{}", x + 1, y + 1).parse().unwrap());
    Problem {
        piece: Piece::with_moves(&case.moves).unwrap(),
        map: (!case.holes.is_empty()).then(|| case.drawing().parse().unwrap()),
        wrap: [
            None,
            Some(crate::Wrap::X),
            Some(crate::Wrap::Y),
            Some(crate::Wrap::Xy),
        ][usize::from(case.wraps[0]) + 2 * usize::from(case.wraps[1])],
        start: place(case.start),
        end: place(case.end),
        closed: case.closed,
        ..Problem::default()
    }
}

fn board(width: i32, height: i32) -> Board {
    Board::new(width as u64, height as u64).unwrap()
}

/// The count on the board itself.
fn cell(piece: &Piece, n: usize, board: Board, way: (Method, Order)) -> BigUint {
    answer(piece, Question::Cell { n: n as u64, board }, way)
        .values()
        .remove(0)
        .1
}
