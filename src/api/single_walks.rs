//! Single walks, and estimates from them.

use std::ops::ControlFlow;

use super::Counter;
use crate::board::Board;
use crate::error::{Error, Result};
use crate::graph::{Network, Node};
use crate::math::Random;
use crate::walks::{self, Drawer, Estimate, Walk};

impl Counter {
    fn check_walks(&self, n: u64, board: Board) -> Result<()> {
        if n == 0 {
            return Err(Error::input("a walk has at least one square"));
        }
        self.problem.check_on(board)
    }

    /// Gives each walk of `n` squares to `visit` once, until that breaks off.
    pub fn walks(&self, n: u64, board: Board, mut visit: impl FnMut(Walk) -> ControlFlow<()>) -> Result<()> {
        self.check_walks(n, board)?;
        let session = self.session()?;
        self.problem
            .check_room_for_network(board, session.limits.memory)?;
        let network = self.problem.network(board)?;
        walks::list(&session, board, &network, n, &mut |squares| {
            visit(Walk::new(&self.problem, board, &network, squares))
        })
    }

    /// Gives `visit` walks of `n` squares, each exactly uniform and independent of the others, until it breaks
    /// off. It is never called if there is no such walk. The same seed gives the same walks.
    pub fn random_walks(
        &self,
        n: u64,
        board: Board,
        seed: u64,
        mut visit: impl FnMut(Walk) -> ControlFlow<()>,
    ) -> Result<()> {
        self.check_walks(n, board)?;
        let instance = self.problem.instance(board)?;
        let network = Network::of(&instance);
        let session = self.session()?;
        let mut drawer = Drawer::new(&session, board, &instance, n)?;
        let mut random = Random::new(seed);
        while let Some(squares) = drawer.draw(&mut random)? {
            let squares = Vec::from_iter(squares.into_iter().map(Node::from));
            if visit(Walk::new(&self.problem, board, &network, &squares)).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Estimates the walks of `n` squares from so many random ones, or from fewer if it is stopped first.
    pub fn estimate(&self, n: u64, board: Board, samples: u64, seed: u32) -> Result<Estimate> {
        self.check_walks(n, board)?;
        walks::estimate(
            &self.session()?,
            &self.problem.instance_up_to(board, n)?,
            n,
            samples.max(2),
            seed,
        )
    }
}
