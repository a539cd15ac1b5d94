//! Listing walks. A search that prefers squares with few ways on, which is Warnsdorff's rule, finds most
//! tours at once. Where it goes long without a find, tours are patched together; and failing that, the rest are drawn
//! at random, which counting guides.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::time::Duration;

use super::grower::{Grower, Stub};
use super::{Drawer, patching};
use crate::board::Board;
use crate::error::{ErrorKind, Result};
use crate::graph::{Network, Node};
use crate::math::Random;
use crate::run::{Options, Session, Stop};
use crate::table::{Knowledge, Quantity};

/// The search is stuck after this many steps without a find.
const PATIENCE: u64 = 1_000_000;
/// It gives way to drawing only if the count takes no longer than this, and it has found fewer walks.
const QUICK_COUNT: Duration = Duration::from_secs(60);
const MOST_REMEMBERED: usize = 1_000_000;
/// Longer tours are patched before any search.
const MOST_SEARCHED_FIRST: u64 = 2500;
/// Patching ends once so many tries in a row have given no new tour.
const MOST_FAILURES: usize = 8;

enum Halt {
    Enough,
    Stuck,
    Stopped,
}

struct Search<'a> {
    grower: Grower,
    undirected: bool,
    stop: &'a Stop,
    /// The steps that are left until it is stuck, and what a find restores them to.
    steps_left: u64,
    patience: u64,
    /// The hashes of the first walks that were listed.
    listed: HashSet<u64>,
    visit: &'a mut dyn FnMut(&[Node]) -> ControlFlow<()>,
}

impl Search<'_> {
    fn found(&mut self, walk: &[Node]) -> Result<(), Halt> {
        let hash = self.listed.hasher().hash_one(walk);
        if self.listed.contains(&hash) {
            return Ok(());
        }
        if self.listed.len() < MOST_REMEMBERED {
            self.listed.insert(hash);
        } else {
            self.patience = u64::MAX;
        }
        self.steps_left = self.patience;
        if (self.visit)(walk).is_break() {
            Err(Halt::Enough)
        } else {
            Ok(())
        }
    }

    fn run(&mut self) -> Result<(), Halt> {
        self.steps_left = self.patience;
        let mut stub = self.grower.empty();
        // The squares that are still to be tried, the next last, each with the length of the walk that it goes on.
        let mut waiting: Vec<(usize, Node)> = self
            .grower
            .starts()
            .into_iter()
            .rev()
            .map(|start| (0, start))
            .collect();
        let mut choices = Vec::new();
        while let Some((length, square)) = waiting.pop() {
            if self.stop.is_requested() {
                return Err(Halt::Stopped);
            }
            self.steps_left = self.steps_left.checked_sub(1).ok_or(Halt::Stuck)?;
            while stub.squares.len() > length {
                self.grower.pop(&mut stub);
            }
            if length == 0 {
                self.grower.begin(&mut stub, square);
            } else {
                self.grower.push(&mut stub, square);
            }
            if stub.squares.len() < self.grower.n {
                self.grower.choices(&stub, &mut choices);
                choices.sort_by_key(|&next| self.reluctance(&stub, next));
                waiting.extend(choices.iter().rev().map(|&next| (length + 1, next)));
            } else if self.grower.is_whole(&stub) && !self.is_reverse(&stub.squares) {
                self.found(&stub.squares)?;
            }
        }
        Ok(())
    }

    /// Squares with few ways on come first. Of equals, the one further from where the walk must end, and then from the middle.
    fn reluctance(&self, stub: &Stub, next: Node) -> (u32, Reverse<(u32, i64)>) {
        let points = &self.grower.graph.points;
        let off_centre = points[next as usize] * 2 - points[points.len() - 1];
        let to_go = stub.to_go[next as usize];
        (
            stub.exits[next as usize] + u32::from(to_go == 0),
            Reverse((to_go, off_centre.squared_length())),
        )
    }

    /// Whether a walk is listed the other way round.
    fn is_reverse(&self, walk: &[Node]) -> bool {
        self.undirected
            && walk.len() > 1
            && walk[usize::from(self.grower.graph.closed)] > walk[walk.len() - 1]
    }

    /// Lists patched tours, for as long as new ones keep coming.
    fn patch_tours(&mut self) -> Result<(), Halt> {
        let mut failures = 0;
        let mut seed = 0;
        while failures < MOST_FAILURES
            && self.grower.is_tour
            && self.grower.n > 2
            && self.listed.len() < MOST_REMEMBERED
        {
            if self.stop.is_requested() {
                return Err(Halt::Stopped);
            }
            let listed = self.listed.len();
            if let Some(mut tour) = patching::tour(&self.grower, seed) {
                if self.is_reverse(&tour) {
                    tour.reverse();
                }
                self.found(&tour)?;
            }
            failures = if self.listed.len() > listed {
                0
            } else {
                failures + 1
            };
            seed += 1;
        }
        Ok(())
    }

    /// Draws the walks that are not listed yet. False if counting them would take too long.
    fn draw_the_rest(&mut self, session: &Session, board: Board) -> Result<bool> {
        let n = self.grower.n as u64;
        let Ok(instance) = &session.problem().instance(board) else {
            return Ok(false);
        };
        let options = Options {
            longest_unsaved: Some(QUICK_COUNT),
            ..session.options.clone()
        };
        let hurried = Session::new(session.problem(), &options)?;
        let count = match hurried.count(&[Quantity::Cell { n, board }]) {
            Err(limit) if limit.kind == ErrorKind::Limit => return Ok(false),
            known => known?.count(n, board).expect("it was just counted"),
        };
        if count == self.listed.len().into() {
            return Ok(true);
        }
        let mut drawer = Drawer::new(&hurried, board, instance, n)?;
        let mut random = Random::new(0);
        while count > self.listed.len().into() && self.listed.len() < MOST_REMEMBERED {
            let walk = drawer.draw(&mut random)?.expect("there are walks");
            if self
                .found(&Vec::from_iter(walk.into_iter().map(Node::from)))
                .is_err()
            {
                return Ok(true);
            }
        }
        Ok(count == self.listed.len().into())
    }
}

/// Gives each walk of `n` squares to `visit` once, until that breaks off.
pub(crate) fn list(
    session: &Session,
    board: Board,
    network: &Network,
    n: u64,
    visit: &mut dyn FnMut(&[Node]) -> ControlFlow<()>,
) -> Result<()> {
    let problem = session.problem();
    let is_possible = Knowledge::new(problem).possible_lengths(board).contains(n);
    let mut search = Search {
        grower: Grower::new(network.clone(), n, is_possible),
        undirected: problem.undirected,
        stop: &session.stop,
        steps_left: 0,
        patience: PATIENCE + n,
        listed: HashSet::new(),
        visit,
    };
    let is_large_tour =
        search.grower.is_tour && n > MOST_SEARCHED_FIRST && !search.grower.starts().is_empty();
    let mut outcome = if is_large_tour {
        Err(Halt::Stuck)
    } else {
        search.run()
    };
    if let Err(Halt::Stuck) = outcome {
        outcome = search.patch_tours().and(Err(Halt::Stuck));
    }
    if let Err(Halt::Stuck) = outcome {
        if search.draw_the_rest(session, board)? {
            return Ok(());
        }
        search.patience = u64::MAX;
        outcome = search.run();
    }
    match outcome {
        Err(Halt::Stopped) => Err(session.stop.error(false)),
        _ => Ok(()),
    }
}
