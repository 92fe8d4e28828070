//! The time and memory that another program takes.

use anyhow::{Context, Result, ensure};
use kubehale_tests::{Workdir, binary};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

/// A child's peak memory starts at its parent's, so a fresh copy of this program is the parent.
const MEASURE: &str = "--measure";

#[derive(Debug, Clone, Copy)]
pub struct Usage {
    pub wall_ms: f64,
    pub cpu_ms: f64,
    pub peak_mib: f64,
}

/// The `kubehale` beside this program, with arguments that are split at spaces.
pub fn kubehale(dir: &Workdir, arguments: &str) -> Command {
    let mut command = dir.command(binary("kubehale"));
    command.args(arguments.split_whitespace());
    command
}

/// Runs the command with its output discarded. It must exit with `code`.
pub fn measure(command: &Command, code: i32) -> Result<Usage> {
    let mut parent = Command::new(std::env::current_exe()?);
    parent.arg(MEASURE).arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => parent.env(name, value),
            None => parent.env_remove(name),
        };
    }
    if let Some(dir) = command.get_current_dir() {
        parent.current_dir(dir);
    }
    let output = parent.output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.code() == Some(code), "{command:?} ended with {}: {stderr}", output.status);
    let [wall_ms, cpu_ms, peak_mib] = serde_json::from_slice(&output.stdout).context(stderr.into_owned())?;
    Ok(Usage { wall_ms, cpu_ms, peak_mib })
}

/// The other end of [`measure`]; `None` if the arguments do not ask for it.
pub fn serve(arguments: &[String]) -> Result<Option<ExitCode>> {
    let [flag, program, arguments @ ..] = arguments else { return Ok(None) };
    if flag != MEASURE {
        return Ok(None);
    }
    let start = Instant::now();
    let status = Command::new(program).args(arguments).stdout(Stdio::null()).status();
    let wall_ms = start.elapsed().as_secs_f64() * 1e3;
    let status = status.with_context(|| format!("cannot run {program}"))?;
    // SAFETY: all zeroes is a valid `rusage`, and `getrusage` writes only to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
        usage
    };
    let milliseconds = |time: libc::timeval| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3;
    let cpu_ms = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
    let per_mib = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
    println!("{:?}", [wall_ms, cpu_ms, usage.ru_maxrss as f64 / f64::from(per_mib)]);
    Ok(Some(ExitCode::from(status.code().unwrap_or(255) as u8)))
}
