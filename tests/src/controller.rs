//! Runs `kubehale-controller` as the kubelet would: with the arguments and the account that its chart gives it.

use crate::{Namespace, Running, binary, repo};
use serde_json::{Value, json};
use std::sync::Mutex;

/// Each namespace has a shard of its own name, so that tests can share a cluster.
const SHARD_LABEL: &str = "kubehale.dev/shard";

impl Namespace {
    /// Applies the chart, with further flags for `helm template`. The controller may read this namespace's CRDs' kinds.
    #[track_caller]
    pub fn install_controller(&self, helm_flags: &str) {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let turn = ONE_AT_A_TIME.lock();
        self.apply(self.run("kubehale-controller crds", "").stdout);
        drop(turn);
        self.until("get healthchecks,clusterhealthchecks", |_| true);

        let (name, chart) = (&self.name, repo("controller/chart"));
        let values = json!({"shards": [name, format!("{name}-b")], "replicas": 0,
            "rbac": {"extraRead": [{"apiGroups": [self.group()], "resources": ["*"]}]}});
        self.write("values.json", values.to_string()).write("rules/kubehale.yaml", "");
        let template = format!("helm template {name} '{}' -n {name} -f values.json {helm_flags}", chart.display());
        self.apply(self.run(&template, "").stdout);

        let token = self.kubectl(&format!("create token {name}")).stdout;
        self.write("controller.kubeconfig", std::fs::read(self.path("user.kubeconfig")).unwrap());
        self.kubectl(&format!(
            "--kubeconfig controller.kubeconfig config set-credentials user --token {}",
            token.trim()
        ));
        self.until("--kubeconfig controller.kubeconfig get healthchecks", |_| true);
    }

    /// Starts a replica of this namespace's shard; of the second one with the suffix `-b`. Its config is
    /// `rules/kubehale.yaml`.
    #[track_caller]
    pub fn start_controller(&self, suffix: &str) -> Replica {
        let deployment = self.kubectl(&format!("get deployment {0}-{0}{suffix} -o json", self.name)).json();
        let arguments = deployment["spec"]["template"]["spec"]["containers"][0]["args"].as_array().unwrap();
        let mut command = self.command(binary("kubehale-controller"));
        command.env("KUBECONFIG", self.path("controller.kubeconfig"));
        command.args(arguments.iter().map(|argument| argument.as_str().unwrap()));
        command.args(["--listen=127.0.0.1:0", "--config=rules/kubehale.yaml"]);
        let mut process = Running::start(&mut command, b"");
        let log = process.until("listening on 127.0.0.1:").until("\n").output();
        let address = log.split_whitespace().find(|word| word.starts_with("127.0.0.1:")).unwrap().to_owned();
        Replica { process, address }
    }

    /// A HealthCheck in this namespace's shard.
    pub fn health_check(&self, name: &str, spec: Value) -> Value {
        json!({"apiVersion": "kubehale.dev/v1alpha1", "kind": "HealthCheck",
            "metadata": {"name": name, "labels": {SHARD_LABEL: self.name}}, "spec": spec})
    }
}

pub struct Replica {
    pub process: Running,
    address: String,
}

impl Replica {
    /// The whole HTTP response for a path.
    pub fn get(&self, path: &str) -> String {
        use std::io::Write;
        let mut stream = std::net::TcpStream::connect(&self.address).unwrap();
        stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes()).unwrap();
        std::io::read_to_string(stream).unwrap()
    }

    /// The sum of the samples whose name and labels start so.
    pub fn metric(&self, start: &str) -> i64 {
        let metrics = self.get("/metrics");
        let samples = metrics.lines().filter(|line| line.starts_with(start));
        samples.map(|line| line.rsplit(' ').next().unwrap().parse::<i64>().unwrap()).sum()
    }
}

/// The log is what explains a failed test.
impl Drop for Replica {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the controller's log:\n{}", self.process.output());
        }
    }
}
