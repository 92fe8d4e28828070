//! A directory to run programs in, cut off from the developer's own settings.

use crate::{Ran, Running, binary, build_dir, search_path};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Workdir {
    dir: tempfile::TempDir,
    environment: Vec<(String, OsString)>,
}

impl Default for Workdir {
    fn default() -> Self {
        Self::new()
    }
}

impl Workdir {
    /// Its programs find no cluster, config or credentials, and share one cache of compiled rules.
    pub fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let nowhere = dir.path().join(".none");
        Self { dir, environment: Vec::new() }
            .env("PATH", search_path())
            .env("KUBEHALE_CACHE", build_dir().join("test-cache"))
            .env("KUBECONFIG", &nowhere)
            .env("DOCKER_CONFIG", &nowhere)
    }

    #[must_use]
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.environment.push((name.into(), value.as_ref().into()));
        self
    }

    /// With an empty cache of its own, in `cache/`.
    #[must_use]
    pub fn own_cache(self) -> Self {
        let cache = self.path("cache");
        self.env("KUBEHALE_CACHE", cache)
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.dir.path().join(path)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for name in ["KUBEHALE_CONFIG", "KUBERNETES_SERVICE_HOST", "NO_COLOR", "CLICOLOR_FORCE", "HELM_DRIVER"] {
            command.env_remove(name);
        }
        command.current_dir(self.dir.path()).envs(self.environment.iter().cloned());
        command
    }

    /// Starts kubehale. The arguments are split at spaces, except within single quotes.
    #[track_caller]
    pub fn start(&self, arguments: &str, stdin: impl AsRef<[u8]>) -> Running {
        Running::start(self.command(binary("kubehale")).args(words(arguments)), stdin.as_ref())
    }

    /// Runs kubehale with empty input.
    #[track_caller]
    pub fn kubehale(&self, arguments: &str) -> Ran {
        self.start(arguments, "").finish()
    }

    /// Runs `kubehale eval - -o json` with further arguments.
    #[track_caller]
    pub fn eval(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        self.start(&format!("eval - -o json {arguments}"), input).finish()
    }

    /// Runs another program, which must succeed. The first word names it.
    #[track_caller]
    pub fn run(&self, command_line: &str, stdin: impl AsRef<[u8]>) -> Ran {
        self.attempt(command_line, stdin).exits(0)
    }

    /// Runs another program, which may fail.
    #[track_caller]
    pub fn attempt(&self, command_line: &str, stdin: impl AsRef<[u8]>) -> Ran {
        let words = words(command_line);
        Running::start(self.command(&words[0]).args(&words[1..]), stdin.as_ref()).finish()
    }
}

fn words(line: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = line.split(|c| {
        is_quoted ^= c == '\'';
        c == ' ' && !is_quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace('\'', "")).collect()
}
