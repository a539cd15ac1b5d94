//! What the two searching engines count: the walks of one length, on a graph or on the endless board.
//! They name squares by their points, because the endless board has no numbers for them.

use std::sync::Arc;

use rayon::iter::Either;

use super::{Context, Prepared, Unsupported};
use crate::board::{Board, Piece, Symmetry};
use crate::graph::{Automorphism, Instance, Point};
use crate::table::{Question, Statistic};

/// The most squares that the bounding box of a row's walk may span along an axis. All its spans make one index.
pub(super) fn most_span(dimensions: usize) -> u32 {
    if dimensions == 2 {
        512
    } else {
        256.min(1 << (u32::BITS as usize / dimensions))
    }
}

#[derive(Clone)]
pub(super) enum Space {
    Endless(Piece),
    /// The board only labels the answer.
    Finite(Arc<Prepared>, Board),
}

#[derive(Clone)]
pub(super) struct Walks {
    pub n: usize,
    pub space: Space,
    /// What is summed over them, for a term of a series.
    pub statistic: Option<Statistic>,
}

/// A symmetry of the walks. On a graph, `symmetry` only says whether it reverses them.
#[derive(Clone)]
pub(super) struct Motion {
    pub symmetry: Symmetry,
    pub automorphism: Option<Automorphism>,
}

impl Motion {
    pub fn apply(&self, point: Point) -> Point {
        match &self.automorphism {
            Some(automorphism) => automorphism.apply(point),
            None => self.symmetry.apply(point),
        }
    }
}

impl Walks {
    pub fn of(context: &Context, question: Question) -> Result<Self, Unsupported> {
        const MOST_STEPS: u64 = 1000;
        let piece = &context.problem().piece;
        let endless = Space::Endless(piece.clone());
        let (n, space, statistic) = match question {
            Question::Row { n } => {
                context.problem().check_plane()?;
                let limit = u64::from((most_span(piece.dimensions()) - 1) / piece.leap() + 1);
                if n > limit {
                    return Err(Unsupported(format!(
                        "the limit for rows of the {piece} is n = {limit}"
                    )));
                }
                (n, endless, None)
            }
            Question::Series { steps, .. } if steps > MOST_STEPS => {
                return Err(Unsupported(format!(
                    "the limit for a series is {MOST_STEPS} steps"
                )));
            }
            Question::Series { statistic, steps } => {
                let n = steps + u64::from(statistic != Statistic::Polygons);
                (n, endless, Some(statistic))
            }
            Question::Cell { n, board } => (n, Space::Finite(context.prepared(question)?, board), None),
            _ => return Err(Unsupported::question()),
        };
        let n = n as usize;
        Ok(Self { n, space, statistic })
    }

    /// The same walks, each read from its other end.
    pub fn backwards(self) -> Result<Self, Unsupported> {
        let Space::Finite(prepared, board) = self.space else {
            return Err(Unsupported::new("it has one order on the endless board"));
        };
        let reversed = Prepared::new(prepared.instance.reversed(), prepared.thresholds);
        Ok(Self {
            n: self.n,
            space: Space::Finite(Arc::new(reversed), board),
            statistic: None,
        })
    }

    pub fn instance(&self) -> Option<&Instance> {
        match &self.space {
            Space::Endless(_) => None,
            Space::Finite(prepared, _) => Some(&prepared.instance),
        }
    }

    /// The piece, if its board is endless.
    pub fn piece(&self) -> Option<&Piece> {
        match &self.space {
            Space::Endless(piece) => Some(piece),
            Space::Finite(..) => None,
        }
    }

    pub fn dimensions(&self) -> usize {
        match &self.space {
            Space::Endless(piece) => piece.dimensions(),
            Space::Finite(_, board) => board.dimensions(),
        }
    }

    pub fn is_endless(&self) -> bool {
        self.instance().is_none()
    }

    pub fn is_closed(&self) -> bool {
        self.instance().is_some_and(|instance| instance.closed)
    }

    pub fn has_fixed_end(&self) -> bool {
        self.instance().is_some_and(Instance::has_fixed_end)
    }

    /// Whether each walk, read backwards, is one of the walks.
    pub fn has_reversals(&self) -> bool {
        match &self.space {
            Space::Endless(piece) => piece.is_reversible(),
            Space::Finite(prepared, _) => prepared.instance.is_reversible && !self.has_fixed_end(),
        }
    }

    /// The furthest that one move changes any coordinate of a point.
    pub fn leap(&self) -> usize {
        match &self.space {
            Space::Endless(piece) => piece.leap() as usize,
            Space::Finite(prepared, _) => prepared.instance.graph.leap() as usize,
        }
    }

    /// Every square; on the endless board, the one that stands for all.
    pub fn squares(&self) -> Vec<Point> {
        let Some(Instance { graph, .. }) = self.instance() else {
            return vec![Point::ORIGIN];
        };
        graph.squares().map(|square| graph.point(square)).collect()
    }

    /// The start and the end, where they are fixed.
    pub fn ends(&self) -> [Option<Point>; 2] {
        let Some(instance) = self.instance() else {
            return [None; 2];
        };
        [instance.start, instance.end].map(|end| end.map(|end| instance.graph.point(end)))
    }

    /// Where the moves from a square lead or, if `sign` is -1, where those to it come from.
    pub fn neighbours(&self, from: Point, sign: i32) -> impl Iterator<Item = Point> {
        match &self.space {
            Space::Endless(piece) => Either::Left(piece.neighbours(from, sign)),
            Space::Finite(prepared, _) => Either::Right(prepared.instance.graph.neighbours(from, sign)),
        }
    }

    /// The symmetries; on the endless board, those that fix the origin.
    pub fn symmetries(&self) -> Vec<Motion> {
        match &self.space {
            Space::Endless(piece) => piece
                .symmetries(None)
                .into_iter()
                .map(|symmetry| Motion {
                    symmetry,
                    automorphism: None,
                })
                .collect(),
            Space::Finite(prepared, _) => {
                let motion = |map: &Automorphism| Motion {
                    symmetry: Symmetry::identity(map.reverses),
                    automorphism: Some(map.clone()),
                };
                prepared.instance.automorphisms().iter().map(motion).collect()
            }
        }
    }
}
