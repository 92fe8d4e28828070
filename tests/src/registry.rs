//! A real OCI registry on loopback.

use crate::{Running, Workdir, repo};
use std::path::PathBuf;

/// Dropping it stops it.
pub struct Registry {
    /// `localhost:PORT`
    pub host: String,
    pub port: u16,
    _process: Running,
    files: Workdir,
}

impl Registry {
    pub fn start() -> Self {
        Self::with("", "")
    }

    /// With further keys of its config: those of `http` in flow style, and whole sections.
    pub fn with(http: &str, sections: &str) -> Self {
        let files = Workdir::new();
        let storage = "storage: {filesystem: {rootdirectory: data}}";
        files
            .write("config.yml", format!("version: 0.1\n{storage}\nhttp: {{addr: '127.0.0.1:0', {http}}}\n{sections}"));
        let mut process = Running::start(files.command("docker-registry").args(["serve", "config.yml"]), b"");
        let output = process.until("listening on 127.0.0.1:").output();
        let digits =
            output.split("listening on 127.0.0.1:").nth(1).unwrap().split(|c: char| !c.is_ascii_digit()).next();
        let port = digits.unwrap().parse().unwrap();
        Self { host: format!("localhost:{port}"), port, _process: process, files }
    }

    /// Pushes the example rule for Widgets, and gives its reference by digest.
    #[track_caller]
    pub fn push_widget(&self, dir: &Workdir, name: &str) -> String {
        let rule = repo("examples/widget/rust/rule.wasm");
        let pushed = dir.kubehale(&format!("push '{}' oci://{}/{name}", rule.display(), self.host)).exits(0);
        pushed.stdout.lines().next().unwrap().into()
    }

    /// Where it keeps a blob or a manifest; `reference` ends with the digest.
    pub fn file_of(&self, reference: &str) -> PathBuf {
        let hex = reference.rsplit(':').next().unwrap();
        self.files.path(format!("data/docker/registry/v2/blobs/sha256/{}/{hex}/data", &hex[..2]))
    }
}
