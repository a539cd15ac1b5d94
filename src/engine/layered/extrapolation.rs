//! The cost of a whole job, from that of its first steps.
//!
//! An engine has an outline of how its work is spread over the steps. The work that was seen is so many
//! times the outline's, and that ratio is taken to grow at its recent rate, falling evenly to nothing.

use crate::engine::Cost;

/// Growth that is seen to fall is taken to end up to this many times sooner than the outline says.
const MOST_HASTE: f64 = 5.0;
/// States multiply faster the more there are, and a guess that is too low can cost a night. So a step that
/// rises more than this above those that were seen is taken to do so twice over.
const TRUSTED_RISE: f64 = 16.0;
/// Keeps ratios finite.
const LEAST_SECONDS: f64 = 1e-9;
const MOST_RATIO: f64 = 1e50;

pub(super) struct Outline {
    /// The work of each step, in any unit.
    pub shape: Vec<f64>,
    /// Growth is measured over the steps that are done, divided by this.
    pub windows: usize,
    pub growth_end: GrowthEnd,
}

pub(super) enum GrowthEnd {
    AtStep(f64),
    /// At this multiple of the steps that are done.
    Relative(f64),
}

impl Outline {
    /// What the steps after the `known` ones take. Those took so many seconds each, in so much memory.
    pub fn rest(&self, known: &[f64], peak_bytes: f64) -> Cost {
        let done = known.len();
        let mut cost = Cost {
            seconds: 0.0,
            bytes: peak_bytes,
        };
        if done == 0 {
            return cost;
        }
        let window = done.div_ceil(self.windows);
        // In the window that ends so many windows ago.
        let ratio_before = |windows: usize| {
            let end = done.saturating_sub(windows * window).max(1);
            let steps = end.saturating_sub(window)..end;
            (known[steps.clone()].iter().sum::<f64>() + LEAST_SECONDS) / self.shape[steps].iter().sum::<f64>()
        };
        let growth_before =
            |windows| libm::log(ratio_before(windows) / ratio_before(windows + 1)) / window as f64;
        let growth = growth_before(0).max(0.0);
        let fall_per_step = (growth_before(1) - growth).max(f64::EPSILON) / window as f64;
        let growth_end = match self.growth_end {
            GrowthEnd::AtStep(step) => step,
            GrowthEnd::Relative(multiple) => multiple * done as f64,
        };
        let most_steps = (growth_end - done as f64).max(1.0);
        let growing_steps = (growth / fall_per_step).clamp(most_steps / MOST_HASTE, most_steps);

        let largest_known = known.iter().copied().fold(LEAST_SECONDS, f64::max);
        // A window's ratio is that of its middle.
        let mut ratio = ratio_before(0) * libm::exp(growth * (window - 1) as f64 / 2.0);
        for (ahead, share) in self.shape[done..].iter().enumerate() {
            let factor = libm::exp(growth * (1.0 - ahead as f64 / growing_steps).max(0.0));
            ratio = (ratio * factor).min(MOST_RATIO);
            let plain_rise = ratio * share / largest_known;
            let rise = plain_rise * (plain_rise / TRUSTED_RISE).max(1.0);
            cost.seconds += largest_known * rise;
            cost.bytes = cost.bytes.max(peak_bytes * rise);
        }
        cost
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(shape: Vec<f64>) -> Outline {
        Outline {
            shape,
            windows: 5,
            growth_end: GrowthEnd::Relative(1.5),
        }
    }

    #[test]
    fn work_that_follows_its_outline_is_taken_to_go_on_so() {
        let rest = outline(vec![1.0, 2.0, 4.0, 8.0, 8.0, 2.0]).rest(&[3.0, 6.0, 12.0], 100.0);
        assert!((rest.seconds - 54.0).abs() < 1e-3, "{rest:?}");
        assert!((rest.bytes - 200.0).abs() < 1e-3, "{rest:?}");
    }

    #[test]
    fn work_that_outgrows_its_outline_is_taken_to_grow_for_a_while() {
        let doubling: Vec<f64> = (0..10).map(|step| f64::from(1 << step)).collect();
        let mean_step = outline(vec![1.0; 110]).rest(&doubling, 1.0).seconds / 100.0;
        assert!((4.0 * 512.0..16.0 * 512.0).contains(&mean_step), "{mean_step}");
    }
}
