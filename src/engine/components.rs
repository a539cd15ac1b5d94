//! A job on a graph that falls apart, or has squares that no walk can use, as the sum of the same job
//! on each component. Components that a symmetry exchanges are counted once.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Control, Inconsistent, Layout, Partial, Prepared, Split, Stopped, Unit};
use crate::graph::Square;
use crate::table::{Answer, Question};

/// A component's partial has an index for each length, so this many keep the components apart.
const INDICES_EACH: u32 = 1 << 15;

pub(super) struct Component {
    pub prepared: Arc<Prepared>,
    /// The job's question, less the lengths that do not fit the component.
    pub question: Question,
    /// How many components it stands for.
    pub copies: usize,
}

/// None if there is nothing to simplify.
pub(super) fn components(prepared: &Prepared, question: Question) -> Option<Vec<Component>> {
    let instance = &prepared.instance;
    let graph = &instance.graph;
    let (first, last) = match question {
        Question::Column { first, last, .. } => (first as usize, last as usize),
        Question::Total { .. } => (2, graph.len()),
        _ => return None,
    };
    let mut left = instance.components(last);
    if left.first().is_some_and(|squares| squares.len() == graph.len()) {
        return None;
    }
    left.retain(|squares| squares.len() >= first);
    let mut components = Vec::new();
    while let Some(squares) = left.pop() {
        let point = graph.point(squares[0]);
        let images: Vec<Square> = instance
            .automorphisms()
            .iter()
            .filter_map(|map| graph.square_at(map.apply(point)))
            .collect();
        let is_image =
            |other: &mut Vec<Square>| images.iter().any(|image| other.binary_search(image).is_ok());
        let copies = 1 + left.extract_if(.., is_image).count();
        let question = match question {
            Question::Column { board, first, last } => Question::Column {
                board,
                first,
                last: last.min(squares.len() as u64),
            },
            total => total,
        };
        components.push(Component {
            prepared: prepared.component(&squares),
            question,
            copies,
        });
    }
    Some(components)
}

pub(super) struct SumOfComponents {
    question: Question,
    lone_squares: usize,
    /// Each with its number of copies.
    splits: Vec<(Box<dyn Split>, usize)>,
    /// For each unit, its component and what it is there.
    units: Vec<(usize, Unit)>,
}

impl SumOfComponents {
    pub fn new(prepared: &Prepared, question: Question, splits: Vec<(Box<dyn Split>, usize)>) -> Self {
        let mut units = Vec::new();
        for (component, (split, _)) in splits.iter().enumerate() {
            units.extend(split.units().into_iter().map(|unit| (component, unit)));
        }
        Self {
            question,
            lone_squares: prepared.instance.lone_squares(),
            splits,
            units,
        }
    }
}

impl Split for SumOfComponents {
    fn units(&self) -> Vec<Unit> {
        (0..)
            .zip(&self.units)
            .map(|(id, (_, unit))| Unit { id, cost: unit.cost })
            .collect()
    }

    fn layout(&self) -> Layout {
        Layout::Components(self.splits.iter().map(|(split, _)| split.layout()).collect())
    }

    fn fingerprints(&self) -> Option<Vec<u32>> {
        let parts: Vec<u32> = self
            .splits
            .iter()
            .filter_map(|(split, _)| split.fingerprints())
            .flatten()
            .collect();
        Some(parts).filter(|parts| !parts.is_empty())
    }

    fn units_are_parallel(&self) -> bool {
        true
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let (component, unit) = self.units[id as usize];
        let mut partial = Partial::default();
        for (index, value) in self.splits[component].0.run(unit.id, control)?.into_components() {
            partial.add(component as u32 * INDICES_EACH + index, value);
        }
        Ok(partial)
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        let mut by_length = vec![BigUint::ZERO; INDICES_EACH as usize];
        for (component, (split, copies)) in (0..).zip(&self.splits) {
            let own = sum.range(component * INDICES_EACH, INDICES_EACH);
            for (quantity, count) in split.finish(&own)?.values() {
                // A total has all its lengths in one count, which stands in as the length 2.
                by_length[quantity.length().unwrap_or(2) as usize] += count * copies;
            }
        }
        by_length[1] = self.lone_squares.into();
        Ok(Answer::of_lengths(self.question, 2, |n| by_length[n].clone()))
    }
}
