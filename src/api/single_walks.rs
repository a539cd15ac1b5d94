//! Single walks, and estimates from them.

use std::ops::ControlFlow;

use super::Counter;
use crate::board::Board;
use crate::error::{Error, Result};
use crate::graph::Instance;
use crate::math::Random;
use crate::walks::{self, Drawer, Estimate, Walk};

impl Counter {
    fn instance_for(&self, n: u64, board: Board) -> Result<Instance> {
        if n == 0 {
            Err(Error::input("a walk has at least one square"))
        } else {
            self.problem.instance(board)
        }
    }

    /// Gives each walk of `n` squares to `visit` once, until that breaks off.
    pub fn walks(&self, n: u64, board: Board, mut visit: impl FnMut(Walk) -> ControlFlow<()>) -> Result<()> {
        let instance = self.instance_for(n, board)?;
        walks::list(&self.session()?, board, &instance, n, &mut |squares| {
            visit(Walk::new(&self.problem, board, &instance, squares))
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
        let instance = self.instance_for(n, board)?;
        let session = self.session()?;
        let mut drawer = Drawer::new(&session, board, &instance, n)?;
        let mut random = Random::new(seed);
        while let Some(squares) = drawer.draw(&mut random)? {
            if visit(Walk::new(&self.problem, board, &instance, &squares)).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Estimates the walks of `n` squares from so many random ones, or from fewer if it is stopped first.
    pub fn estimate(&self, n: u64, board: Board, samples: u64, seed: u32) -> Result<Estimate> {
        walks::estimate(
            &self.session()?,
            &self.instance_for(n, board)?,
            n,
            samples.max(2),
            seed,
        )
    }
}
