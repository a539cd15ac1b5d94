//! A job on a graph that falls apart, or has squares that no walk can use, as the sum of the same job
//! on each component. Components that a symmetry exchanges are counted once.

use std::collections::HashMap;
use std::sync::Arc;

use num_bigint::BigUint;

use super::{
    Context, Control, Inconsistent, Job, Layout, Partial, Prepared, Price, Quote, Split, Stopped, Unit,
    Unsupported,
};
use crate::graph::Square;
use crate::table::{Answer, Question};

/// A component's partial has an index for each length, so this many keep the components apart.
const INDICES_EACH: u32 = 1 << 15;

struct Component {
    prepared: Arc<Prepared>,
    /// The whole graph's job, less the lengths that do not fit the component.
    job: Job,
    /// How many components it stands for.
    copies: usize,
}

/// The sum of what `quote` gives for each component.
pub(super) fn quote(
    context: &Context,
    job: Job,
    quote: impl Fn(&Prepared, Job) -> Result<Quote, Unsupported>,
) -> Result<Quote, Unsupported> {
    let prepared = context.prepared(job.question)?;
    let Some(components) = components(&prepared, job) else {
        return quote(&prepared, job);
    };
    let nothing = Quote::firm(Price {
        parallel: true,
        ..Price::default()
    });
    let add = |sum: Quote, part: &Component| Ok(sum.then(quote(&part.prepared, part.job)?));
    components.iter().try_fold(nothing, add)
}

/// The units that `split` gives for each component, with the component's own saved layout.
pub(super) fn split(
    context: &Context,
    job: Job,
    saved: Option<&Layout>,
    split: impl Fn(&Arc<Prepared>, Job, Option<&Layout>) -> Result<Box<dyn Split>, Unsupported>,
) -> Result<Box<dyn Split>, Unsupported> {
    let prepared = context.prepared(job.question)?;
    let (components, layouts) = match (components(&prepared, job), saved) {
        (Some(components), None) => (components, &[][..]),
        (Some(components), Some(Layout::Components(layouts))) if layouts.len() == components.len() => {
            (components, &layouts[..])
        }
        _ => return split(&prepared, job, saved),
    };
    let mut sum = SumOfComponents {
        question: job.question,
        lone_squares: prepared.instance.lone_squares(),
        splits: Vec::new(),
        units: Vec::new(),
    };
    for (at, component) in components.into_iter().enumerate() {
        let own = split(&component.prepared, component.job, layouts.get(at))?;
        sum.units.extend(own.units().into_iter().map(|unit| (at, unit)));
        sum.splits.push((own, component.copies));
    }
    Ok(Box::new(sum))
}

/// None if there is nothing to simplify. A pass weighs the unused squares, so it takes the graph whole.
fn components(prepared: &Prepared, job: Job) -> Option<Vec<Component>> {
    if let Question::Pass { .. } = job.question {
        return None;
    }
    let instance = &prepared.instance;
    let graph = &instance.graph;
    let (first, last) = job.question.wanted(graph.len()).lengths(graph.len()).into_inner();
    let mut left = instance.components(last);
    // A board that has been cut down may have fewer squares than the longest walk asked for.
    if last <= graph.len() && left.first().is_some_and(|squares| squares.len() == graph.len()) {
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
        let mut job = job;
        if let Question::Column { last, .. } = &mut job.question {
            *last = (*last).min(squares.len() as u64);
        }
        components.push(Component {
            prepared: prepared.component(&squares),
            job,
            copies,
        });
    }
    Some(components)
}

struct SumOfComponents {
    question: Question,
    lone_squares: usize,
    /// Each with its number of copies.
    splits: Vec<(Box<dyn Split>, usize)>,
    /// For each unit, its component and what it is there.
    units: Vec<(usize, Unit)>,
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
        let mut counts: HashMap<Option<u64>, BigUint> = [(Some(1), self.lone_squares.into())].into();
        for (component, (split, copies)) in (0..).zip(&self.splits) {
            let own = sum.range(component * INDICES_EACH, INDICES_EACH);
            for (quantity, count) in split.finish(&own)?.values() {
                if quantity.length() != Some(1) {
                    *counts.entry(quantity.length()).or_default() += count * copies;
                }
            }
        }
        let count = |n: Option<usize>| counts.get(&n.map(|n| n as u64)).cloned().unwrap_or_default();
        Ok(Answer::of_sweep(self.question, count))
    }
}
