//! Listing walks. A search that prefers squares with few ways on, which is Warnsdorff's rule, finds most
//! tours at once. Where it goes long without a find, the rest are drawn at random, which counting guides.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::time::Duration;

use super::Drawer;
use super::grower::{Grower, Stub};
use crate::board::Board;
use crate::error::{ErrorKind, Result};
use crate::graph::{Instance, Square};
use crate::math::Random;
use crate::run::{Options, Session, Stop};
use crate::table::Quantity;

/// The search is stuck after this many steps without a find.
const PATIENCE: u64 = 1_000_000;
/// It gives way to drawing only if the count takes no longer than this, and it has found fewer walks.
const QUICK_COUNT: Duration = Duration::from_secs(60);
const MOST_REMEMBERED: usize = 1_000_000;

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
    visit: &'a mut dyn FnMut(&[Square]) -> ControlFlow<()>,
}

impl Search<'_> {
    fn found(&mut self, walk: &[Square]) -> Result<(), Halt> {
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
        self.grower
            .starts()
            .into_iter()
            .try_for_each(|start| self.extend(&mut self.grower.begin(start)))
    }

    fn extend(&mut self, stub: &mut Stub) -> Result<(), Halt> {
        if self.stop.is_requested() {
            return Err(Halt::Stopped);
        }
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Halt::Stuck)?;
        let Grower { graph, n, closed, .. } = &self.grower;
        if stub.squares.len() == *n {
            let is_reverse =
                self.undirected && *n > 1 && stub.squares[usize::from(*closed)] > stub.squares[n - 1];
            return if self.grower.is_whole(stub) && !is_reverse {
                self.found(&stub.squares)
            } else {
                Ok(())
            };
        }
        let mut choices = Vec::new();
        self.grower.choices(stub, &mut choices);
        // Of equals, the one further from where the walk must end, and then from the middle.
        let corner = graph.point(graph.len() as Square - 1);
        choices.sort_by_key(|&next| {
            let off_centre = graph.point(next) * 2 - corner;
            let to_go = stub.to_go[usize::from(next)];
            let remoteness = i64::from(off_centre.x).pow(2) + i64::from(off_centre.y).pow(2);
            (
                stub.exits[usize::from(next)] + u16::from(to_go == 0),
                Reverse((to_go, remoteness)),
            )
        });
        choices.into_iter().try_for_each(|next| {
            self.grower.push(stub, next);
            let outcome = self.extend(stub);
            self.grower.pop(stub);
            outcome
        })
    }

    /// Draws the walks that are not listed yet. False if counting them would take too long.
    fn draw_the_rest(&mut self, session: &Session, board: Board, instance: &Instance) -> Result<bool> {
        let n = self.grower.n as u64;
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
            if self.found(&walk).is_err() {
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
    instance: &Instance,
    n: u64,
    visit: &mut dyn FnMut(&[Square]) -> ControlFlow<()>,
) -> Result<()> {
    let mut search = Search {
        grower: Grower::new(instance, n),
        undirected: session.problem().undirected,
        stop: &session.stop,
        steps_left: 0,
        patience: PATIENCE,
        listed: HashSet::new(),
        visit,
    };
    loop {
        match search.run() {
            Ok(()) | Err(Halt::Enough) => return Ok(()),
            Err(Halt::Stopped) => return Err(session.stop.error(false)),
            Err(Halt::Stuck) if search.draw_the_rest(session, board, instance)? => return Ok(()),
            Err(Halt::Stuck) => search.patience = u64::MAX,
        }
    }
}
