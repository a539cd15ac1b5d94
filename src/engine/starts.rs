//! A plain search from each square in turn, for boards and graphs that are large and have few walks: short ones, or
//! those of a tree. One search gives every length.
//!
//! Time: in proportion to the walks of one square less than the longest. Memory: the graph, and a byte for each square.

use num_bigint::BigUint;

use super::fitted::starts::MOVE_SECONDS;
use super::{
    Context, Control, Cost, Engine, Inconsistent, Job, Layout, Look, Order, Partial, Price, Quote, Split,
    SplitTerms, Stopped, Unit, Unsupported,
};
use crate::board::Problem;
use crate::graph::{Network, Node};
use crate::math::Random;
use crate::table::{Answer, Question};

/// On fewer squares than this, `memo` does the same and more.
const FEWEST_SQUARES: u128 = 1024;
/// A price is firm once so many starts have been searched.
const SAMPLED_STARTS: usize = 32;
const LONGEST_TRIAL: Look = Look(4);
const UNIT_SECONDS: f64 = 0.05;
const MOST_UNITS: usize = 4096;
const BASE_BYTES: f64 = 16e6;
/// A square with this many times as many moves as the walk has squares is not scanned for the visited ones.
const HUB_FACTOR: usize = 16;
const MOVES_BETWEEN_CHECKS: u64 = 1 << 16;

pub(super) struct EachStart;

pub(super) fn is_large(problem: &Problem, question: Question) -> bool {
    question
        .board()
        .is_some_and(|board| problem.squares(board) > FEWEST_SQUARES)
}

struct Searches {
    network: Network,
    question: Question,
    longest: usize,
    order: Order,
    /// The fewest moves from each square to the end, if that is fixed.
    to_go: Option<Vec<Node>>,
    /// Whether each square's moves are in rising order.
    is_sorted: bool,
    units: usize,
}

struct Walker {
    visited: Vec<bool>,
    /// Each square of the walk, and how many of its moves have been tried.
    path: Vec<(Node, usize)>,
    /// By the number of squares. No search adds up 2^128, at 2^22 a step.
    counts: Vec<u128>,
    tried_moves: u64,
}

impl Searches {
    fn new(context: &Context, job: Job) -> Result<Self, Unsupported> {
        let mut network = context.network(job.question)?;
        let is_backwards = match (network.start, network.end) {
            (None, Some(_)) => true,
            (Some(_), None) => false,
            _ => job.order == Order::Second,
        };
        if is_backwards {
            network = network.reversed();
        }
        Ok(Self {
            longest: *job.question.wanted(network.len()).lengths(network.len()).end(),
            to_go: network.end.map(|end| network.predecessors.distances(&[end])),
            is_sorted: network.nodes().all(|node| network.successors[node].is_sorted()),
            question: job.question,
            order: job.order,
            units: 1,
            network,
        })
    }

    fn starts(&self) -> std::ops::Range<Node> {
        self.network
            .start
            .map_or(self.network.nodes(), |start| start..start + 1)
    }

    fn walker(&self) -> Walker {
        Walker {
            visited: vec![false; self.network.len()],
            path: Vec::new(),
            counts: vec![0; self.longest.max(2) + 1],
            tried_moves: 0,
        }
    }

    /// Where every walk can be taken back, the second order counts each from its lesser end alone, twice over.
    fn takes_one_direction(&self) -> bool {
        let network = &self.network;
        self.order == Order::Second && network.is_reversible && !network.closed && network.start.is_none()
    }

    /// How many walks there are that have these ends and so many squares.
    fn weight(&self, start: Node, end: Node, squares: usize) -> u128 {
        match self.network.end {
            Some(fixed) => (fixed == end).into(),
            None if self.network.closed => (squares > 2 && self.is_move(end, start)).into(),
            None if self.takes_one_direction() && squares > 1 => 2 * u128::from(start < end),
            None => 1,
        }
    }

    fn is_move(&self, from: Node, to: Node) -> bool {
        let moves = &self.network.successors[from];
        if self.is_sorted {
            moves.binary_search(&to).is_ok()
        } else {
            moves.contains(&to)
        }
    }

    /// Adds the walks from a start. False if the walker came to have tried `most_moves` first.
    fn search(
        &self,
        start: Node,
        walker: &mut Walker,
        most_moves: u64,
        control: &Control<'_>,
    ) -> Result<bool, Stopped> {
        let Walker {
            visited,
            path,
            counts,
            tried_moves,
        } = walker;
        let network = &self.network;
        let every_end_counts = network.end.is_none() && !network.closed && !self.takes_one_direction();
        // A cycle is found from its least square, or in the second order from its greatest.
        let is_barred = |square: Node| network.closed && (square < start) == (self.order == Order::First);
        counts[1] += self.weight(start, start, 1);
        visited[start as usize] = true;
        path.push((start, 0));
        while let Some(&(at, tried)) = path.last() {
            let squares = path.len();
            let moves = &network.successors[at];
            let mut next = moves
                .get(tried)
                .filter(|_| squares < self.longest && network.end != Some(at));
            if next.is_some() && every_end_counts && squares + 1 == self.longest {
                let is_hub = self.is_sorted && moves.len() > HUB_FACTOR * squares;
                let taken = match is_hub {
                    true => path
                        .iter()
                        .filter(|&&(square, _)| self.is_move(at, square))
                        .count(),
                    false => moves.iter().filter(|&&square| visited[square as usize]).count(),
                };
                counts[squares + 1] += (moves.len() - taken) as u128;
                next = None;
            }
            *tried_moves += 1;
            if tried_moves.is_multiple_of(MOVES_BETWEEN_CHECKS) {
                control.check()?;
                if *tried_moves > most_moves {
                    return Ok(false);
                }
            }
            let Some(&next) = next else {
                visited[at as usize] = false;
                path.pop();
                continue;
            };
            path[squares - 1].1 += 1;
            let is_too_far = self
                .to_go
                .as_ref()
                .is_some_and(|to_go| squares + to_go[next as usize] as usize >= self.longest);
            if !visited[next as usize] && !is_barred(next) && !is_too_far {
                counts[squares + 1] += self.weight(start, next, squares + 1);
                visited[next as usize] = true;
                path.push((next, 0));
            }
        }
        Ok(true)
    }

    /// By a search from some starts, for up to so many seconds.
    fn quote(&self, look: Look, control: &Control<'_>) -> Result<Quote, Stopped> {
        let allowance = look.min(LONGEST_TRIAL).trial_seconds();
        let most_moves = (allowance / MOVE_SECONDS) as u64;
        let starts = self.starts();
        let mut random = Random::new(0);
        let mut walker = self.walker();
        let mut searched = 0;
        while searched < starts.len()
            && self.search(
                starts.start + random.below(starts.len()) as Node,
                &mut walker,
                most_moves,
                control,
            )?
        {
            searched += 1;
        }
        let is_guess = searched < SAMPLED_STARTS.min(starts.len());
        // Of the search in hand, about this share of the moves at each square has been tried.
        let branching = |&(square, tried): &(Node, usize)| {
            (self.network.successors[square].len() as f64 - 1.0).max(1.0) / tried.max(1) as f64
        };
        let unfinished = if searched == 0 {
            walker
                .path
                .iter()
                .map(branching)
                .map(|factor| factor.max(1.0))
                .product()
        } else {
            1.0
        };
        let seconds = MOVE_SECONDS * walker.tried_moves as f64 * unfinished * starts.len() as f64
            / searched.max(1) as f64;
        Ok(Quote {
            tried_seconds: if is_guess { allowance } else { 0.0 },
            is_guess,
            next_look_seconds: (is_guess && look < LONGEST_TRIAL).then(|| look.next().trial_seconds()),
            ..Quote::firm(Price {
                cost: Cost {
                    seconds: seconds.min(f64::MAX),
                    bytes: BASE_BYTES,
                },
                units: ((seconds / UNIT_SECONDS) as usize).clamp(1, MOST_UNITS.min(starts.len())),
                parallel: false,
            })
        })
    }
}

impl Engine for EachStart {
    fn name(&self) -> &'static str {
        "starts"
    }

    fn restate(&self, problem: &Problem, wanted: Question) -> Option<Question> {
        let question = wanted.with_short_walks(problem);
        (is_large(problem, question) && matches!(question, Question::Column { .. } | Question::Total { .. }))
            .then_some(question)
    }

    fn quote(&self, context: &Context, job: Job, memory: u64, look: Look) -> Result<Quote, Unsupported> {
        let bytes = context
            .problem()
            .check_room_for_network(job.question.board().ok_or_else(Unsupported::question)?, memory)?;
        let mut quote = Searches::new(context, job)?.quote(look, &context.control())?;
        quote.price.cost.bytes += bytes as f64;
        Ok(quote)
    }

    fn split(
        &self,
        context: &Context,
        job: Job,
        terms: SplitTerms<'_>,
    ) -> Result<Box<dyn Split>, Unsupported> {
        let units = match terms.saved {
            None => context.quote(job, terms.memory, Look::FIRST)?.price.units,
            Some(&Layout::Starts { units }) => units,
            Some(_) => return Err(Layout::unusable()),
        };
        Ok(Box::new(Searches {
            units,
            ..Searches::new(context, job)?
        }))
    }

    /// With just one end fixed, the search has to begin there.
    fn has_second_order(&self, problem: &Problem, _: Question) -> bool {
        let [start, end] = problem.end_names();
        start.is_some() == end.is_some()
    }
}

impl Split for Searches {
    fn units(&self) -> Vec<Unit> {
        (0..self.units as u32).map(Unit::without_cost).collect()
    }

    fn layout(&self) -> Layout {
        Layout::Starts { units: self.units }
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let starts = self.starts();
        let boundary = |unit: usize| starts.start + (starts.len() * unit / self.units) as Node;
        let mut walker = self.walker();
        for start in boundary(id as usize)..boundary(id as usize + 1) {
            self.search(start, &mut walker, u64::MAX, control)?;
        }
        if let Question::Total { .. } = self.question {
            walker.counts = vec![0, walker.counts[1], walker.counts[2..].iter().sum()];
        }
        Ok(Partial::numbered(walker.counts))
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        let counts = sum.counts(self.longest.max(2) + 1)?;
        Ok(Answer::of_sweep(self.question, |n| {
            counts[n.unwrap_or(2)].clone()
        }))
    }
}

/// The walks of `n` squares from each square of a large board, unless that would take more than so many seconds.
pub(crate) fn counts_by_start(
    context: &Context,
    job: Job,
    memory: u64,
    most_seconds: f64,
) -> Result<Option<Vec<BigUint>>, Stopped> {
    let is_quick = |quote: Quote| !quote.is_guess && quote.price.cost.seconds <= most_seconds;
    let searches = context
        .quote(job, memory, Look::FIRST)
        .is_ok_and(is_quick)
        .then(|| Searches::new(context, job).ok());
    // A search that has a fixed end runs backwards from there.
    let Some(searches) = searches
        .flatten()
        .filter(|searches| searches.network.start.is_none())
    else {
        return Ok(None);
    };
    let mut walker = searches.walker();
    let count = |start| {
        searches.search(start, &mut walker, u64::MAX, &context.control())?;
        Ok(std::mem::take(&mut walker.counts[searches.longest]).into())
    };
    searches.starts().map(count).collect::<Result<_, _>>().map(Some)
}
