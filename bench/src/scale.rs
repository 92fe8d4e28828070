//! `eval` of large inputs: its memory, its use of a second core, and how its time grows.

use crate::child::{Usage, kubehale, measure};
use crate::figures::Figures;
use crate::objects::{custom, deployment, pod};
use crate::served;
use crate::timing::medians_of;
use anyhow::Result;
use kubehale_tests::{Workdir, binary};
use serde::Serialize;
use serde_json::{Value, json};
use std::fs::File;
use std::io::{BufWriter, Write};

const RUNS: usize = 9;

#[derive(Clone, Copy)]
enum Form {
    JsonLines,
    JsonArray,
    JsonList,
    YamlDocuments,
    YamlList,
}

impl Form {
    fn name(self) -> &'static str {
        match self {
            Self::JsonLines => "JSON Lines",
            Self::JsonArray => "JSON array",
            Self::JsonList => "JSON List",
            Self::YamlDocuments => "YAML documents",
            Self::YamlList => "YAML List",
        }
    }
}

pub fn run(figures: &mut Figures) -> Result<()> {
    let dir = Workdir::new();
    let eval = |file: &str| measure(&kubehale(&dir, &format!("eval {file}")), 1);

    let certificate = |n| custom("cert-manager.io/v1", "Certificate", n);
    let mixed = || (0..100_000).map(|n| [deployment, pod, certificate][n % 3](n));
    let mib = write(&dir, "input", Form::JsonLines, mixed())?;
    eval("input")?;
    let what = format!("100,000 objects as JSON Lines, {mib:.0} MiB: peak memory");
    figures.at_most(&what, eval("input")?.peak_mib, 200.0, "MiB");
    if cfg!(target_os = "linux") {
        second_core(figures, &dir, Form::JsonLines.name())?;
        for form in [Form::JsonList, Form::YamlList] {
            write(&dir, "input", form, mixed())?;
            second_core(figures, &dir, form.name())?;
        }
    }

    let mib = write(&dir, "input", Form::JsonList, (0..150_000).map(pod))?;
    let Usage { wall_ms, peak_mib, .. } = eval("input")?;
    let what = format!("150,000 pods as one List, {mib:.0} MiB, in {wall_ms:.0} ms: peak memory");
    figures.at_most(&what, peak_mib, mib.floor(), "MiB");

    for form in [Form::JsonLines, Form::JsonArray, Form::JsonList, Form::YamlDocuments, Form::YamlList] {
        for (file, workloads) in [("few", 1000), ("many", 10_000)] {
            write(&dir, file, form, (0..workloads).flat_map(workload).map(served::small))?;
        }
        let [few, many] = medians_of(RUNS, || Ok([eval("few")?.cpu_ms, eval("many")?.cpu_ms]))?;
        let what = format!("{}: 50,000 objects {many:.0} ms, 5,000 {few:.0} ms", form.name());
        figures.at_most(&what, many / few, 11.0, "times");
    }
    Ok(())
}

/// Also shows what the second core adds for two processes that share nothing, which is the most that it can.
fn second_core(figures: &mut Figures, dir: &Workdir, form: &str) -> Result<()> {
    let on = |cores: &str| {
        let mut command = dir.command("taskset");
        command.args(["--cpu-list", cores]).arg(binary("kubehale")).args(["eval", "input"]);
        measure(&command, 1).map(|usage| usage.wall_ms)
    };
    let side_by_side = || {
        std::thread::scope(|threads| {
            let other = threads.spawn(|| on("1"));
            anyhow::Ok(on("0")?.midpoint(other.join().expect("it does not panic")?))
        })
    };
    let [one, two, each] = medians_of(RUNS, || Ok([on("0")?, on("0,1")?, side_by_side()?]))?;
    figures.at_least(&format!("100,000 as {form}: 1 core {one:.0} ms, 2 cores {two:.0} ms"), one / two, 1.7, "times");
    figures.show("  the machine's own gain, with a process on each core", 2.0 * one / each, "times");
    Ok(())
}

/// A Deployment with no pod ready, its ReplicaSet and its pods, so that their rules look each other up.
fn workload(n: usize) -> [Value; 5] {
    let mut deployment = deployment(n);
    deployment["metadata"]["namespace"] = "shop".into();
    deployment["metadata"]["annotations"] = json!({"deployment.kubernetes.io/revision": "1"});
    deployment["status"] = json!({"observedGeneration": 2, "replicas": 3, "updatedReplicas": 3});
    let owned = |mut object: Value, owner: &Value, suffix: usize| {
        let [name, uid] = ["name", "uid"].map(|key| owner["metadata"][key].as_str().unwrap_or_default());
        let metadata = &mut object["metadata"];
        (metadata["name"], metadata["uid"]) = (format!("{name}-{suffix}").into(), format!("{uid}{suffix}").into());
        (metadata["namespace"], metadata["labels"]) = ("shop".into(), owner["metadata"]["labels"].clone());
        metadata["ownerReferences"] =
            json!([{"apiVersion": "apps/v1", "kind": owner["kind"], "name": name, "uid": uid, "controller": true}]);
        object
    };
    let mut replica_set = owned(deployment.clone(), &deployment, 0);
    replica_set["kind"] = "ReplicaSet".into();
    let [a, b, c] = [0, 1, 2].map(|at| {
        let mut pod = owned(pod(3), &replica_set, at);
        pod["spec"] = deployment["spec"]["template"]["spec"].clone();
        pod["status"]["containerStatuses"][0]["state"] = json!({"waiting": {"reason": "CrashLoopBackOff"}});
        pod
    });
    [deployment, replica_set, a, b, c]
}

/// Writes a file as kubectl would print it, and gives its size in MiB.
fn write(dir: &Workdir, file: &str, form: Form, objects: impl Iterator<Item = Value>) -> Result<f64> {
    let (start, between, end) = match form {
        Form::JsonLines => ("", "\n", "\n"),
        Form::JsonArray => ("[", ",", "]"),
        Form::JsonList => {
            ("{\n    \"apiVersion\": \"v1\",\n    \"items\": [", ",", "\n    ],\n    \"kind\": \"List\"\n}\n")
        }
        Form::YamlDocuments => ("", "\n---", "\n"),
        Form::YamlList => ("apiVersion: v1\nitems:", "", "\nkind: List\n"),
    };
    let mut out = BufWriter::new(File::create(dir.path(file))?);
    for (at, object) in objects.enumerate() {
        let text = match form {
            Form::JsonLines | Form::JsonArray => object.to_string(),
            Form::JsonList => format!("\n{}", indented_json(&object)?).replace('\n', "\n        "),
            Form::YamlDocuments => yaml(&object, 0),
            Form::YamlList => yaml(&json!([object]), 0),
        };
        write!(out, "{}{text}", if at == 0 { start } else { between })?;
    }
    out.write_all(end.as_bytes())?;
    Ok(out.into_inner()?.metadata()?.len() as f64 / f64::from(1 << 20))
}

fn indented_json(value: &Value) -> Result<String> {
    let (mut text, formatter) = (Vec::new(), serde_json::ser::PrettyFormatter::with_indent(b"    "));
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut text, formatter))?;
    Ok(String::from_utf8(text)?)
}

/// Block style, each line begun with its line break. The objects' keys need no quotes.
fn yaml(value: &Value, indent: usize) -> String {
    let member = |(key, value): (&String, &Value)| {
        format!("\n{:indent$}{key}:{}", "", yaml(value, indent + if value.is_array() { 0 } else { 2 }))
    };
    let item = |item: &Value| format!("\n{:indent$}- {}", "", yaml(item, indent + 2).trim_start());
    match value {
        Value::Object(members) if !members.is_empty() => members.iter().map(member).collect(),
        Value::Array(items) if !items.is_empty() => items.iter().map(item).collect(),
        scalar => format!(" {scalar}"),
    }
}
