//! Times work in this process.

use anyhow::Result;
use std::time::Duration;

const ROUNDS: usize = 15;
const ROUND_LENGTH: Duration = Duration::from_millis(40);

/// The median of several [rounds](round), after one that warms up.
pub fn micros_each<T, R>(inputs: &[T], mut work: impl FnMut(&T) -> Result<R>) -> Result<f64> {
    round(inputs, &mut work)?;
    median_of(ROUNDS, || round(inputs, &mut work))
}

/// Microseconds of processor time for one call of `work` on one of `inputs`.
pub fn round<T, R>(inputs: &[T], mut work: impl FnMut(&T) -> Result<R>) -> Result<f64> {
    let (start, mut calls) = (processor_time(), 0);
    while processor_time() - start < ROUND_LENGTH {
        inputs.iter().try_for_each(|input| work(input).map(|done| drop(std::hint::black_box(done))))?;
        calls += inputs.len();
    }
    Ok((processor_time() - start).as_secs_f64() * 1e6 / calls as f64)
}

/// Keeps a new thread, and the programs that it starts, on one core. A virtual machine's cores differ in speed.
pub fn on_one_core<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pinned = || {
        // SAFETY: all zeroes is an empty set, and the calls touch nothing but it.
        #[cfg(target_os = "linux")]
        unsafe {
            let mut cores = std::mem::zeroed::<libc::cpu_set_t>();
            libc::CPU_SET(libc::sched_getcpu() as usize, &mut cores);
            libc::sched_setaffinity(0, size_of_val(&cores), &raw const cores);
        }
        work()
    };
    std::thread::scope(|threads| threads.spawn(pinned).join()).expect("a benchmark does not panic")
}

/// This process's, in all threads and in the kernel. Unlike the clock's, it leaves out other programs.
fn processor_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &raw mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The median of what `measure` returns in so many runs.
pub fn median_of(runs: usize, mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    medians_of(runs, || Ok([measure()?])).map(|[median]| median)
}

/// The medians of several measurements that take turns, so that a slow spell of the machine falls on them alike.
pub fn medians_of<const N: usize>(runs: usize, measure: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
    let mut values: Vec<[f64; N]> = std::iter::repeat_with(measure).take(runs).collect::<Result<_>>()?;
    Ok(std::array::from_fn(|at| {
        values.sort_by(|a, b| a[at].total_cmp(&b[at]));
        values[runs / 2][at]
    }))
}
