//! Puts `Healthy`, `Progressing` and `Installed` on each App of its namespace, from the Deployments
//! that are labelled `app=NAME`. Apply `crd.yaml` first.

use futures::StreamExt;
use k8s_openapi::api::apps::v1::Deployment;
use kube::api::{Api, ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::runtime::controller::{Action, Controller};
use kube::runtime::{reflector::ObjectRef, watcher};
use kube::{Client, ResourceExt};
use kubehale::{Checker, Cluster, Condition, Target};
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;

struct Context {
    apps: Api<DynamicObject>,
    checker: Checker,
    cluster: Cluster,
}

async fn reconcile(app: Arc<DynamicObject>, context: Arc<Context>) -> anyhow::Result<Action> {
    // A real operator applies the App's objects here.
    let deployments = Target::selected("deployments.apps", &format!("app={}", app.name_any()))?;
    let report = context.checker.check(context.cluster.clone(), [deployments]).await?;

    let mut conditions = app.data["status"]["conditions"].as_array().cloned().unwrap_or_default();
    let mut has_changed = false;
    for condition in [Condition::healthy(&report), Condition::progressing(&report), Condition::installed(&report)] {
        has_changed |= condition.set_in(&mut conditions, app.metadata.generation.unwrap_or_default())?;
    }
    if has_changed {
        let patch =
            json!({"metadata": {"resourceVersion": app.resource_version()}, "status": {"conditions": conditions}});
        context.apps.patch_status(&app.name_any(), &PatchParams::default(), &Patch::Merge(patch)).await?;
    }
    // A pod can get worse with no change to its Deployment.
    Ok(Action::requeue(Duration::from_secs(30)))
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let client = Client::try_default().await?;
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk("operator.example", "v1", "App"));
    let apps: Api<DynamicObject> = Api::default_namespaced_with(client.clone(), &resource);
    let checker = Checker::builder().user_cache().build()?;
    let context = Arc::new(Context { apps: apps.clone(), checker, cluster: Cluster::new(client.clone()) });

    let controller = Controller::new_with(apps, watcher::Config::default(), resource.clone());
    let app_of = move |deployment: Deployment| {
        let app = ObjectRef::<DynamicObject>::new_with(deployment.labels().get("app")?, resource.clone());
        Some(app.within(&deployment.namespace()?))
    };
    let reconciled = controller.watches(Api::default_namespaced(client), watcher::Config::default(), app_of).run(
        |app, context| async { reconcile(app, context).await.map_err(std::io::Error::other) },
        |app, error, _| {
            eprintln!("{}: {error}", app.name_any());
            Action::requeue(Duration::from_secs(5))
        },
        context,
    );
    reconciled.for_each(|_| async {}).await;
    Ok(())
}
