//! Walks of up to five squares, from the squares' degrees. A search is slow where one square has many moves, and
//! this is not.
//!
//! Sums over the moves give the sequences that never step straight back. Those that still come to a square twice go
//! round a triangle or a quadrangle, and are taken off. Each such cycle is found from its busiest square, as by Chiba
//! and Nishizeki, so on a sparse graph the time is about that of its moves. All the arithmetic is checked.

use super::fitted::starts::MOVE_SECONDS;
use super::starts::is_large;
use super::{
    Context, Control, Cost, Engine, Inconsistent, Job, Look, Partial, Price, Quote, Split, SplitTerms,
    Stopped, Unsupported,
};
use crate::board::Problem;
use crate::graph::{Network, Node};
use crate::table::{Answer, Question};

const LONGEST: usize = 5;
const BASE_BYTES: f64 = 16e6;
const BYTES_PER_SQUARE: f64 = 24.0;

pub(super) struct Degrees;

struct Sums {
    network: Network,
    question: Question,
}

/// Notes on each square, which name the last square that wrote them.
struct Notes {
    /// The square in hand, if this one has a move to it and from it.
    neighbour_of: Vec<[Node; 2]>,
    /// The second square of a triangle, if this one has a move to it.
    leads_to: Vec<Node>,
    /// The ways to it in two moves from the square in hand, and the ways back.
    ways: Vec<[u32; 2]>,
}

impl Sums {
    fn new(context: &Context, job: Job) -> Result<Self, Unsupported> {
        let network = context.network(job.question)?;
        if network.closed || network.start.is_some() || network.end.is_some() {
            return Err(Unsupported::new("it counts open walks with free ends"));
        }
        Ok(Self {
            network,
            question: job.question,
        })
    }

    /// The moves to a square, and those from it.
    fn moves(&self, square: Node) -> [&[Node]; 2] {
        [
            &self.network.predecessors[square],
            &self.network.successors[square],
        ]
    }

    fn degrees(&self, square: Node) -> [i128; 2] {
        self.moves(square).map(|moves| moves.len() as i128)
    }

    fn busyness(&self, square: Node) -> (usize, Node) {
        let [arriving, leaving] = self.moves(square);
        (arriving.len() + leaving.len(), square)
    }

    /// Those of some squares that are less busy than `top`.
    fn below(&self, top: Node, squares: &[Node]) -> impl Iterator<Item = Node> {
        let most = self.busyness(top);
        squares
            .iter()
            .copied()
            .filter(move |&square| self.busyness(square) < most)
    }

    /// By their number of squares, the sequences with this one in the middle that never step straight back.
    fn without_returns(&self, middle: Node, notes: &Notes) -> [i128; LONGEST + 1] {
        let is_two_way = |square: Node| i128::from(notes.neighbour_of[square as usize] == [middle; 2]);
        let [arriving, leaving] = self.degrees(middle);
        let mut sums = [0, 1, leaving, arriving * leaving, 0, 0];
        let earlier = self.moves(middle)[0].iter();
        let arriving_in_two: i128 = earlier
            .map(|&from| self.degrees(from)[0] - is_two_way(from))
            .sum();
        for &next in self.moves(middle)[1] {
            let back = is_two_way(next);
            let [into_next, onward] = self.degrees(next).map(|degree| degree - back);
            sums[3] -= back;
            sums[4] += (arriving - back) * onward;
            sums[5] += (arriving_in_two - back * into_next) * onward;
        }
        sums
    }

    /// Of those sequences, the ones of four and of five squares that go round a triangle whose busiest square is `top`.
    fn round_triangles(&self, top: Node, notes: &mut Notes) -> [i128; 2] {
        let mut sums = [0; 2];
        for second in self.below(top, self.moves(top)[1]) {
            let [earlier, later] = self.moves(second);
            earlier
                .iter()
                .for_each(|&from| notes.leads_to[from as usize] = second);
            for third in self.below(top, later) {
                let [has_move_to_top, has_move_from_top] =
                    notes.neighbour_of[third as usize].map(|of| of == top);
                if !has_move_to_top {
                    continue;
                }
                let are_two_way = [
                    notes.neighbour_of[second as usize][0] == top,
                    notes.leads_to[third as usize] == second,
                    has_move_from_top,
                ];
                let steps_back: i128 = are_two_way.map(i128::from).iter().sum();
                let degrees: i128 = [top, second, third]
                    .iter()
                    .flat_map(|&square| self.degrees(square))
                    .sum();
                // It may be entered at each corner. A fifth square comes before or after, and abcab is both.
                sums[0] += 3;
                sums[1] += degrees - 2 * steps_back - 3;
            }
        }
        sums
    }

    /// The cycles of four squares whose busiest is `top`, in each direction that they can be taken.
    fn quadrangles(&self, top: Node, notes: &mut Notes) -> i128 {
        let mut cycles = 0;
        let mut reached = Vec::new();
        for direction in 0..2 {
            for between in self.below(top, self.moves(top)[direction]) {
                for opposite in self.below(top, self.moves(between)[direction]) {
                    let ways = &mut notes.ways[opposite as usize];
                    reached.extend((*ways == [0; 2]).then_some(opposite));
                    ways[direction] += 1;
                }
            }
        }
        for opposite in reached {
            let [back, there] = std::mem::take(&mut notes.ways[opposite as usize]);
            cycles += i128::from(back) * i128::from(there);
        }
        // The way back must not be the way there.
        for between in self.below(top, self.moves(top)[1]) {
            if notes.neighbour_of[between as usize][0] == top {
                let [earlier, later] = self.moves(between);
                earlier
                    .iter()
                    .for_each(|&from| notes.leads_to[from as usize] = between);
                let is_two_way = |&opposite: &Node| notes.leads_to[opposite as usize] == between;
                cycles -= self.below(top, later).filter(is_two_way).count() as i128;
            }
        }
        cycles
    }
}

impl Engine for Degrees {
    fn name(&self) -> &'static str {
        "degrees"
    }

    fn restate(&self, problem: &Problem, wanted: Question) -> Option<Question> {
        let is_short = matches!(wanted, Question::Column { last, .. } if last <= LONGEST as u64);
        (is_short && is_large(problem, wanted)).then(|| wanted.with_short_walks(problem))
    }

    fn quote(&self, context: &Context, job: Job, memory: u64, _: Look) -> Result<Quote, Unsupported> {
        const SCANS: f64 = 2.0;
        let board = job.question.board().ok_or_else(Unsupported::question)?;
        let bytes = context.problem().check_room_for_network(board, memory)?;
        let sums = Sums::new(context, job)?;
        let scanned = |top: Node| {
            let less_busy = sums.below(top, sums.moves(top)[1]);
            less_busy
                .map(|square| sums.busyness(square).0 as f64)
                .sum::<f64>()
        };
        Ok(Quote::firm(Price {
            cost: Cost {
                seconds: SCANS * MOVE_SECONDS * sums.network.nodes().map(scanned).sum::<f64>(),
                bytes: BASE_BYTES + bytes as f64 + BYTES_PER_SQUARE * sums.network.len() as f64,
            },
            units: 1,
            parallel: false,
        }))
    }

    fn split(&self, context: &Context, job: Job, _: SplitTerms<'_>) -> Result<Box<dyn Split>, Unsupported> {
        Ok(Box::new(Sums::new(context, job)?))
    }

    fn has_second_order(&self, _: &Problem, _: Question) -> bool {
        false
    }
}

impl Split for Sums {
    fn run(&self, _: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let squares = self.network.len();
        let mut notes = Notes {
            neighbour_of: vec![[Node::MAX; 2]; squares],
            leads_to: vec![Node::MAX; squares],
            ways: vec![[0; 2]; squares],
        };
        let mut counts = [0; LONGEST + 1];
        for square in self.network.nodes() {
            control.check()?;
            for (direction, others) in self.moves(square).into_iter().enumerate() {
                others
                    .iter()
                    .for_each(|&other| notes.neighbour_of[other as usize][direction] = square);
            }
            for (count, sum) in counts.iter_mut().zip(self.without_returns(square, &notes)) {
                *count += sum;
            }
            let [of_four, of_five] = self.round_triangles(square, &mut notes);
            counts[4] -= of_four;
            counts[5] -= of_five + 4 * self.quadrangles(square, &mut notes);
        }
        Ok(Partial::numbered(counts))
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        let counts = sum.counts(LONGEST + 1)?;
        Ok(Answer::of_sweep(self.question, |n| {
            counts[n.expect("it counts no total")].clone()
        }))
    }
}
