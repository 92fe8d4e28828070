//! A real control plane on loopback. It has no scheduler and no kubelet, so tests play those.

use crate::{Ran, Workdir, repo};
use serde_json::Value;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

pub struct Cluster {
    dir: PathBuf,
    /// Holds the files of a cluster that ends with this value.
    own: Option<Workdir>,
}

impl Cluster {
    /// The cluster that `cargo xtask e2e` started.
    pub fn shared() -> Self {
        let dir = std::env::var_os("KUBEHALE_TEST_CLUSTER").expect("run this test with `cargo xtask e2e`");
        Self { dir: dir.into(), own: None }
    }

    /// A cluster for a test that breaks it. `settings` are the variables of `cluster.sh`.
    pub fn start(settings: &[(&str, &str)]) -> Self {
        let workdir = settings.iter().fold(Workdir::new(), |workdir, (name, value)| workdir.env(name, value));
        let cluster = Self { dir: workdir.path("cluster"), own: Some(workdir) };
        cluster.script("up");
        cluster
    }

    /// Runs a verb of `cluster.sh`.
    pub fn script(&self, verb: &str) {
        let workdir = self.own.as_ref().expect("the shared cluster is not to be touched");
        workdir.run(&format!("bash '{}' {verb} '{}'", repo("tests/cluster.sh").display(), self.dir.display()), "");
    }

    /// A file of the cluster, such as `ca.crt`, or `user.kubeconfig` for a user with no rights.
    pub fn file(&self, name: &str) -> PathBuf {
        self.dir.join(name)
    }

    /// A new namespace, and a directory whose programs work in it as the administrator.
    pub fn namespace(&self) -> Namespace {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("t{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let workdir = Workdir::new();
        for user in ["admin", "user"] {
            let file = format!("{user}.kubeconfig");
            let config = std::fs::read_to_string(self.file(&file)).unwrap();
            workdir.write(&file, config.replace("namespace: default", &format!("namespace: {name}")));
        }
        let (kubeconfig, cache) = (workdir.path("admin.kubeconfig"), self.file("cache"));
        let workdir = workdir.env("KUBECONFIG", kubeconfig).env("KUBECACHEDIR", cache);
        workdir.run(&format!("kubectl create namespace {name}"), "");
        // Pods are refused until this exists, and the controller manager may be slower than the test.
        workdir.attempt("kubectl create serviceaccount default", "");
        Namespace { name, workdir }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if self.own.is_some() {
            self.script("down");
        }
    }
}

pub struct Namespace {
    pub name: String,
    workdir: Workdir,
}

impl std::ops::Deref for Namespace {
    type Target = Workdir;

    fn deref(&self) -> &Workdir {
        &self.workdir
    }
}

impl Namespace {
    #[track_caller]
    pub fn kubectl(&self, arguments: &str) -> Ran {
        self.run(&format!("kubectl {arguments}"), "")
    }

    /// Applies YAML or JSON.
    #[track_caller]
    pub fn apply(&self, manifests: impl ToString) {
        self.run("kubectl apply --validate=false -f -", manifests.to_string());
    }

    /// Merges `status` into that of `TYPE/NAME`, as its controller would.
    #[track_caller]
    pub fn set_status(&self, object: &str, status: Value) {
        let patch = serde_json::json!({"status": status});
        self.run(
            &format!("kubectl patch {object} --subresource status --type merge --patch-file /dev/stdin"),
            patch.to_string(),
        );
    }

    /// Repeats a kubectl command until its output is accepted, and gives that output.
    #[track_caller]
    pub fn until(&self, arguments: &str, accept: impl Fn(&str) -> bool) -> String {
        let start = std::time::Instant::now();
        loop {
            let ran = self.attempt(&format!("kubectl {arguments}"), "");
            if ran.code == Some(0) && accept(&ran.stdout) {
                return ran.stdout;
            }
            assert!(start.elapsed().as_secs() < 90, "kubectl {arguments} still gives\n{}{}", ran.stdout, ran.stderr);
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
    }
}
