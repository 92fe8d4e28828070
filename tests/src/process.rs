//! Programs that a test has started.

use serde_json::Value;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Far more than anything needs, so that a hang fails its test and not the whole run.
const PATIENCE: Duration = Duration::from_secs(600);
const PATIENCE_FOR_OUTPUT: Duration = Duration::from_secs(90);

/// A program that has ended.
#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in\n{}\n{}", self.stdout, self.stderr))
    }

    /// One field of each of the report's results; `field` is a JSON pointer without its first slash.
    #[track_caller]
    pub fn results(&self, field: &str) -> Vec<Value> {
        let report = self.json();
        let results = report["results"].as_array().expect("a report");
        results.iter().map(|result| result.pointer(&format!("/{field}")).cloned().unwrap_or_default()).collect()
    }
}

/// A program that is running. Dropping it kills it.
pub struct Running {
    child: Child,
    streams: [Arc<Mutex<Vec<u8>>>; 2],
    readers: Vec<JoinHandle<()>>,
}

impl Running {
    #[track_caller]
    pub fn start(command: &mut Command, stdin: &[u8]) -> Self {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
        let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.to_vec());
        std::thread::spawn(move || pipe.write_all(&stdin));
        let streams: [Arc<Mutex<Vec<u8>>>; 2] = Default::default();
        let readers = vec![
            collect(child.stdout.take().unwrap(), &streams[0]),
            collect(child.stderr.take().unwrap(), &streams[1]),
        ];
        Self { child, streams, readers }
    }

    fn text(&self, stream: usize) -> String {
        String::from_utf8_lossy(&self.streams[stream].lock().unwrap()).into_owned()
    }

    /// All that it has printed so far.
    pub fn output(&self) -> String {
        self.text(0) + &self.text(1)
    }

    /// Waits until it has printed `text`.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> &mut Self {
        let start = Instant::now();
        loop {
            let has_ended = self.readers.iter().all(JoinHandle::is_finished);
            if self.output().contains(text) {
                return self;
            }
            assert!(!has_ended && start.elapsed() < PATIENCE_FOR_OUTPUT, "no {text:?} in\n{}", self.output());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Asserts that it is still running after this long.
    #[track_caller]
    pub fn keeps_running(&mut self, duration: Duration) -> &mut Self {
        std::thread::sleep(duration);
        assert!(self.child.try_wait().unwrap().is_none(), "it ended early:\n{}", self.output());
        self
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends it a signal, such as `INT`.
    pub fn signal(&self, name: &str) {
        Self::start(Command::new("kill").args(["-s", name, &self.id().to_string()]), b"").finish().exits(0);
    }

    #[track_caller]
    pub fn finish(mut self) -> Ran {
        let start = Instant::now();
        while !self.readers.iter().all(JoinHandle::is_finished) {
            assert!(start.elapsed() < PATIENCE, "it does not end:\n{}", self.output());
            std::thread::sleep(Duration::from_millis(1));
        }
        Ran { code: self.child.wait().unwrap().code(), stdout: self.text(0), stderr: self.text(1) }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn collect(mut pipe: impl Read + Send + 'static, into: &Arc<Mutex<Vec<u8>>>) -> JoinHandle<()> {
    let into = Arc::clone(into);
    std::thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            into.lock().unwrap().extend_from_slice(&buffer[..length]);
        }
    })
}
