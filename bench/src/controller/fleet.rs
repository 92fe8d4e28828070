//! The objects and checks of the controller's benchmark. Check number N selects ten objects of its own.

use anyhow::{Context, Result, bail};
use futures::stream::{self, BoxStream, StreamExt, TryStreamExt};
use kube::api::{Api, ApiResource, DeleteParams, DynamicObject, GroupVersionKind, Patch, PatchParams, PostParams};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Client, Config, ResourceExt};
use kubehale_tests::Namespace;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};
use tokio::time::{sleep, timeout};

pub const CHECKS: usize = 1000;
pub const OBJECTS: usize = CHECKS * OBJECTS_OF_A_CHECK;
const OBJECTS_OF_A_CHECK: usize = 10;
const CHECKS_IN_A_NAMESPACE: usize = 10;

const REQUESTS_AT_ONCE: usize = 8;
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Fleet<'a> {
    ns: &'a Namespace,
    client: Client,
    checks: BoxStream<'static, Result<DynamicObject, watcher::Error>>,
    /// By name, what each check was last seen to say of its current generation.
    is_ready: HashMap<String, Option<bool>>,
}

fn resource(group: &str, version: &str, kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, kind))
}

fn health_checks() -> ApiResource {
    resource("kubehale.dev", "v1alpha1", "HealthCheck")
}

fn namespace_of(check: usize) -> String {
    format!("n{}", check / CHECKS_IN_A_NAMESPACE)
}

fn status(is_ready: bool) -> Value {
    json!({"conditions": [{"type": "Ready", "status": if is_ready { "True" } else { "False" }, "reason": "Probed"}]})
}

async fn create(api: Api<DynamicObject>, object: Value) -> Result<DynamicObject> {
    let object: DynamicObject = serde_json::from_value(object)?;
    Ok(api.create(&PostParams::default(), &object).await?)
}

impl<'a> Fleet<'a> {
    pub async fn connect(ns: &'a Namespace) -> Result<Self> {
        let kubeconfig = Kubeconfig::read_from(ns.path("admin.kubeconfig"))?;
        let client =
            Client::try_from(Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await?)?;
        for check in (0..CHECKS).step_by(CHECKS_IN_A_NAMESPACE) {
            let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace_of(check)}});
            create(Api::all_with(client.clone(), &resource("", "v1", "Namespace")), namespace).await?;
        }
        let all = Api::<DynamicObject>::all_with(client.clone(), &health_checks());
        let checks = watcher(all, watcher::Config::default()).applied_objects().boxed();
        Ok(Self { ns, client, checks, is_ready: HashMap::new() })
    }

    fn widgets_of(&self, check: usize) -> Api<DynamicObject> {
        Api::namespaced_with(self.client.clone(), &namespace_of(check), &resource(&self.ns.group(), "v1", "Widget"))
    }

    fn api_of(&self, check: usize) -> Api<DynamicObject> {
        Api::namespaced_with(self.client.clone(), &namespace_of(check), &health_checks())
    }

    fn widget(&self, check: usize, number: usize) -> Value {
        let mut widget = self.ns.custom("Widget", &format!("w{check}-{number}"));
        widget["metadata"]["labels"]["check"] = check.to_string().into();
        (widget["spec"]["notes"], widget["status"]) = ("x".repeat(2500).into(), status(true));
        widget
    }

    /// Gives the size of one.
    pub async fn create_objects(&self, checks: Range<usize>) -> Result<usize> {
        let all = checks.flat_map(|check| (0..OBJECTS_OF_A_CHECK).map(move |number| (check, number)));
        let created =
            stream::iter(all).map(|(check, number)| create(self.widgets_of(check), self.widget(check, number)));
        let mut created = created.buffer_unordered(REQUESTS_AT_ONCE);
        let first = created.try_next().await?.context("no objects")?;
        while created.try_next().await?.is_some() {}
        Ok(kubehale::Object::new(&first)?.as_json().len())
    }

    /// Returns when all are ready.
    pub async fn create_checks(&mut self, checks: Range<usize>) -> Result<()> {
        for check in checks.clone() {
            let target = json!({"apiVersion": format!("{}/v1", self.ns.group()), "kind": "Widget",
                "selector": {"matchLabels": {"check": check.to_string()}}});
            create(self.api_of(check), self.ns.health_check(&format!("c{check}"), json!({"targets": [target]})))
                .await?;
        }
        for check in checks {
            self.until(check, true).await?;
        }
        Ok(())
    }

    /// Changes whether one of a check's objects is ready. Gives the time from sending that until a
    /// watch shows the check's new condition.
    pub async fn flip(&mut self, check: usize) -> Result<Duration> {
        let is_ready = !self.until_judged(check).await?;
        let (patch, start) = (Patch::Merge(json!({"status": status(is_ready)})), Instant::now());
        self.widgets_of(check).patch(&format!("w{check}-0"), &PatchParams::default(), &patch).await?;
        self.until(check, is_ready).await?;
        Ok(start.elapsed())
    }

    /// Makes an object of a new name, raises the check's revision, and deletes the object again.
    pub async fn redeploy(&self, check: usize, revision: usize) -> Result<()> {
        let made = create(self.widgets_of(check), self.widget(check, OBJECTS_OF_A_CHECK + revision)).await?;
        let patch = Patch::Merge(json!({"spec": {"revision": revision}}));
        self.api_of(check).patch(&format!("c{check}"), &PatchParams::default(), &patch).await?;
        self.widgets_of(check).delete(&made.name_any(), &DeleteParams::default()).await?;
        Ok(())
    }

    async fn until(&mut self, check: usize, is_ready: bool) -> Result<()> {
        while self.until_judged(check).await? != is_ready {
            self.see_next().await?;
        }
        Ok(())
    }

    async fn until_judged(&mut self, check: usize) -> Result<bool> {
        loop {
            if let Some(is_ready) = self.is_ready.get(&format!("c{check}")).copied().flatten() {
                return Ok(is_ready);
            }
            self.see_next().await?;
        }
    }

    async fn see_next(&mut self) -> Result<()> {
        let next = timeout(PATIENCE, self.checks.try_next()).await.context("no check changes")?;
        // The watcher lists anew by itself after an error.
        let Ok(Some(check)) = next else { return Ok(()) };
        let status = &check.data["status"];
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        let is_ready = conditions.any(|it| it["type"] == "Ready" && it["status"] == "True");
        let is_current = status["observedGeneration"].as_i64() == check.metadata.generation;
        self.is_ready.insert(check.name_any(), is_current.then_some(is_ready));
        Ok(())
    }

    /// How many requests to change a check or an Event the API server has counted.
    pub async fn writes(&self) -> Result<f64> {
        let request = kube::core::Request::new("").get("metrics", &Default::default())?;
        let metrics = self.client.request_text(request).await?;
        let has_any = |line: &str, label: &str, values: &[&str]| {
            values.iter().any(|it| line.contains(&format!("{label}=\"{it}\"")))
        };
        let samples = metrics.lines().filter(|line| {
            line.starts_with("apiserver_request_total{")
                && has_any(line, "resource", &["healthchecks", "events"])
                && has_any(line, "verb", &["POST", "PUT", "PATCH", "APPLY"])
        });
        let total: f64 = samples.filter_map(|line| line.rsplit(' ').next()?.parse::<f64>().ok()).sum();
        if total < CHECKS as f64 {
            bail!("the API server's metrics lack the writes that made the checks");
        }
        Ok(total)
    }

    /// Events follow the status that they tell of.
    pub async fn writes_once_events_are_out(&self) -> Result<f64> {
        let mut last = self.writes().await?;
        for _ in 0..60 {
            sleep(Duration::from_secs(2)).await;
            let now = self.writes().await?;
            if std::mem::replace(&mut last, now) == now {
                break;
            }
        }
        Ok(last)
    }
}
