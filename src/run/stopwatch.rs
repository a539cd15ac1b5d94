//! Wall time without the time that the process spent suspended, as by Ctrl-Z or `scontrol suspend`. A pause
//! says nothing of the pace, and would stay in the journal and in every later estimate.
//!
//! A process is not told of every suspension, but it shows as a long gap between two readings in which no
//! processor time was used. So a stopwatch must be read often, or else only around work that keeps a core busy.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use parking_lot::Mutex;

/// A gap between readings counts for at most its processor time and this much.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub(super) struct Stopwatch(Mutex<Reading>);

struct Reading {
    wall: Instant,
    processor: ProcessTime,
    elapsed: Duration,
}

impl Reading {
    fn advance(&mut self, wall_gap: Duration, processor_gap: Duration) {
        self.elapsed += wall_gap.min(processor_gap + LONGEST_WAIT);
    }
}

impl Stopwatch {
    pub fn start() -> Self {
        Self(Mutex::new(Reading {
            wall: Instant::now(),
            processor: ProcessTime::now(),
            elapsed: Duration::ZERO,
        }))
    }

    pub fn read(&self) -> Duration {
        let mut last = self.0.lock();
        let wall = Instant::now();
        let processor = ProcessTime::now();
        let wall_gap = wall.duration_since(last.wall);
        let processor_gap = processor
            .as_duration()
            .saturating_sub(last.processor.as_duration());
        last.advance(wall_gap, processor_gap);
        last.wall = wall;
        last.processor = processor;
        last.elapsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suspension_is_left_out_but_work_and_short_waits_are_not() {
        let seconds_counted = |wall_gap: f64, processor_gap: f64| {
            let mut reading = Stopwatch::start().0.into_inner();
            reading.advance(
                Duration::from_secs_f64(wall_gap),
                Duration::from_secs_f64(processor_gap),
            );
            reading.elapsed.as_secs_f64()
        };
        assert_eq!(seconds_counted(3600.0, 0.0), 1.0);
        assert_eq!(seconds_counted(30.0, 60.0), 30.0);
        assert_eq!(seconds_counted(0.5, 0.0), 0.5);
    }
}
