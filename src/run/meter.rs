//! The progress of the work in hand, and its time left.

use std::time::Duration;

use super::stopwatch::Stopwatch;

/// The expected pace weighs as much as this share of a run's work, or at most so many predicted seconds.
/// After a few minutes a night then goes by its measured pace, as `status` does.
const EXPECTED_PACE_SHARE: f64 = 0.01;
const EXPECTED_PACE_MOST_SECONDS: f64 = 120.0;

/// The pace of the work in hand.
pub(super) struct Meter {
    /// It starts with the first unit. The planning before that says nothing of the pace.
    stopwatch: Option<Stopwatch>,
    /// In predicted seconds.
    pub done: f64,
    /// Wall seconds for each predicted second, as expected before any are measured.
    pub expected_pace: f64,
}

impl Meter {
    pub fn new(threads: usize) -> Self {
        Self {
            stopwatch: None,
            done: 0.0,
            expected_pace: 1.0 / threads as f64,
        }
    }

    pub fn start(&mut self) {
        self.stopwatch.get_or_insert_with(Stopwatch::start);
    }

    /// The share that is done and the wall time left, given the predicted seconds under way and to come.
    pub fn read(&self, under_way: f64, left: f64) -> (f64, f64) {
        let done = self.done + under_way;
        let whole = done + left + 1e-9;
        // The expected pace counts as some work done, so the first units do not swing it.
        let prior = (EXPECTED_PACE_SHARE * whole).min(EXPECTED_PACE_MOST_SECONDS);
        let elapsed = self.stopwatch.as_ref().map_or(Duration::ZERO, Stopwatch::read);
        let pace = (elapsed.as_secs_f64() + prior * self.expected_pace) / (done + prior);
        (done / whole, left * pace)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_before_the_first_unit_does_not_slow_the_pace() {
        let meter = Meter::new(2);
        std::thread::sleep(Duration::from_millis(5));
        assert_eq!(meter.read(0.0, 10.0), (0.0, 5.0));
    }

    #[test]
    fn the_first_minutes_of_a_night_outweigh_the_expected_pace() {
        let night = 100_000.0;
        // Twenty minutes of work have taken no time at all.
        let (_, seconds_left) = Meter::new(1).read(1200.0, night);
        assert!(seconds_left < 0.1 * night, "{seconds_left}");
    }
}
