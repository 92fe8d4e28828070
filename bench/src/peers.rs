//! kubehale beside the libraries of other tools, on the same objects, from JSON text to verdict.

use crate::figures::Figures;
use crate::objects::{custom, deployment, pod, texts, widget};
use crate::served;
use crate::timing::{medians_of, on_one_core, round};
use anyhow::{Context, Result, ensure};
use kubehale::{Binding, Checker, Rule, Status};
use kubehale_tests::{Workdir, build_dir, repo};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

const OBJECTS: usize = 400;
const TURNS: usize = 51;

const LUA: &str = include_str!("../peers/widget.lua");
const CEL: &str =
    "status.conditions.exists(c, c.type == 'Ready' && c.status == 'True') && status.readyReplicas >= spec.replicas";

pub fn run(figures: &mut Figures) -> Result<()> {
    let mut build = Command::new("go");
    build.args(["build", "-buildvcs=false", "-o"]).arg(build_dir().join("peers")).current_dir(repo("bench/peers"));
    ensure!(build.status().context("the peers need Go: https://go.dev/dl")?.success(), "cannot build bench/peers");

    let widget_rule = Rule::from_file(repo("examples/widget/rust/rule.wasm"), None)?;
    let rust = Checker::builder().bind(Binding::new(widget_rule)).build()?;
    for serve in [served::small, served::large] {
        let certificate = |n| custom("cert-manager.io/v1", "Certificate", n);
        for make in [deployment, pod, certificate] {
            let objects = Objects::new(|n| serve(make(n)));
            objects.compare(figures, ("built-in rule", &rust), &["kstatus"], Some(3.0))?;
        }
        let widgets = Objects::new(|n| serve(widget(n)));
        widgets.compare(figures, ("Rust rule", &rust), &["kstatus"], Some(1.0))?;
        widgets.compare(figures, ("Rust rule", &rust), &["gopher-lua", LUA], Some(10.0))?;
    }
    let (lua, cel) = (interpreting("lua", json!(LUA))?, interpreting("cel", json!({"current": CEL}))?);
    for serve in [served::small, served::large] {
        let widgets = Objects::new(|n| serve(widget(n)));
        widgets.compare(figures, ("Lua script", &lua), &["gopher-lua", LUA], Some(1.5))?;
        widgets.compare(figures, ("CEL expression", &cel), &["cel-go", CEL], None)?;
    }
    Ok(())
}

fn interpreting(language: &str, source: Value) -> Result<Checker> {
    let dir = Workdir::new();
    let config = json!({"rules": [{"match": {"group": "acme.example", "kind": "Widget"}, language: source}]});
    Ok(Checker::builder().config_file(dir.write("config", config.to_string()).path("config"))?.build()?)
}

struct Objects {
    /// Their kind and size.
    label: String,
    texts: Vec<String>,
}

impl Objects {
    fn new(make: impl Fn(usize) -> Value) -> Self {
        let (first, texts) = (make(0), texts(OBJECTS, &make));
        let bytes = texts.iter().map(String::len).sum::<usize>() / OBJECTS;
        Self { label: format!("{} of {:.1} KB", first["kind"].as_str().unwrap_or_default(), bytes as f64 / 1e3), texts }
    }

    /// `peer` is its name, and its script if it takes one. Both must find the same objects healthy.
    fn compare(&self, figures: &mut Figures, ours: (&str, &Checker), peer: &[&str], target: Option<f64>) -> Result<()> {
        let (rule, checker) = ours;
        let dir = Workdir::new();
        dir.write("objects.jsonl", self.texts.join("\n"));
        let is_healthy = |text: &String| Ok(checker.evaluate(text)?.status() == Status::Healthy);
        let healthy: Vec<bool> = self.texts.iter().map(is_healthy).collect::<Result<_>>()?;
        let [theirs, ours, ratio] = on_one_core(|| {
            let mut command = dir.command(build_dir().join("peers"));
            command
                .arg("objects.jsonl")
                .args(peer)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::inherit());
            let mut child = command.spawn()?;
            let (mut requests, answers) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
            let mut answers = BufReader::new(answers).lines();
            let mut turn = || {
                writeln!(requests)?;
                let answer: Value = answers.next().with_context(|| format!("{} failed", peer[0]))??.parse()?;
                ensure!(answer["healthy"] == json!(healthy), "{} and the {rule} disagree on a {}", peer[0], self.label);
                let (theirs, ours) = (answer["micros"].as_f64().context("no time")?, round(&self.texts, is_healthy)?);
                Ok([theirs, ours, theirs / ours])
            };
            let medians = turn().and_then(|_warming_up| medians_of(TURNS, turn));
            drop(requests);
            child.wait()?;
            medians
        })?;
        let what = format!("{}: {rule} {ours:.1} µs, {} {theirs:.1} µs", self.label, peer[0]);
        match target {
            Some(target) => figures.at_least(&what, ratio, target, "times"),
            None => figures.show(&what, ratio, "times"),
        }
        Ok(())
    }
}
