//! Times work in this process.

use anyhow::Result;
use std::time::{Duration, Instant};

const ROUNDS: usize = 15;
const ROUND_LENGTH: Duration = Duration::from_millis(40);

/// Microseconds for one call of `work` on one of `inputs`: the median of several rounds, after one
/// pass that warms up.
pub fn micros_each<T, R>(inputs: &[T], mut work: impl FnMut(&T) -> Result<R>) -> Result<f64> {
    let mut pass = || inputs.iter().try_for_each(|input| work(input).map(|done| drop(std::hint::black_box(done))));
    pass()?;
    median_of(ROUNDS, || {
        let (start, mut calls) = (Instant::now(), 0);
        while start.elapsed() < ROUND_LENGTH {
            pass()?;
            calls += inputs.len();
        }
        Ok(start.elapsed().as_secs_f64() * 1e6 / calls as f64)
    })
}

/// The median of what `measure` returns in so many runs.
pub fn median_of(runs: usize, measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut values: Vec<f64> = std::iter::repeat_with(measure).take(runs).collect::<Result<_>>()?;
    values.sort_by(f64::total_cmp);
    Ok(values[runs / 2])
}
