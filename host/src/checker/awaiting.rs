//! Judging single objects from async code.

use crate::json::Json;
use crate::kind::Kind;
use crate::object::{Identified, ItemType};
use crate::{Checker, Object, Outcome, Result};
use kube::runtime::wait::Condition;
use serde::Serialize;

/// These need a Tokio runtime.
impl Checker {
    /// Like [`evaluate`](Self::evaluate), on one of the runtime's blocking threads, so that fetching or
    /// compiling a rule holds up no other task.
    ///
    /// # Errors
    /// As for [`evaluate`](Self::evaluate).
    pub async fn evaluate_async<T: Serialize + ?Sized>(&self, object: &T) -> Result<Outcome> {
        let (checker, object) = (self.clone(), Object::new(object)?);
        off_the_runtime(move || checker.evaluate_object(&object, None)).await
    }

    /// A condition for kube's `await_condition`: the object exists and passes.
    ///
    /// `of_type` is `&()` for a typed resource, and the `ApiResource` for a `DynamicObject`. The rule is
    /// loaded here, so matching only runs it. It sees the object alone, and a failed object just does
    /// not match; [`wait`](Self::wait) also finds causes, and ends early.
    ///
    /// ```no_run
    /// # async fn deploy(checker: kubehale::Checker, client: kube::Client) -> Result<(), Box<dyn std::error::Error>> {
    /// use k8s_openapi::api::apps::v1::Deployment;
    /// use kube::{Api, runtime::wait::await_condition};
    ///
    /// let passing = checker.passing::<Deployment>(&()).await?;
    /// await_condition(Api::default_namespaced(client), "web", passing).await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the kind's rule cannot be loaded.
    pub async fn passing<K: kube::Resource + Serialize>(
        &self,
        of_type: &K::DynamicType,
    ) -> Result<impl Condition<K> + use<K>> {
        // The items of a list do not state their type, and a `DynamicObject` does not add it.
        let implied = ItemType { api_version: K::api_version(of_type).into(), kind: K::kind(of_type).into() };
        let (checker, kind) = (self.clone(), Kind::new(&implied.api_version, &implied.kind));
        let (checker, judge) = off_the_runtime(move || checker.judge_for(&kind).map(|judge| (checker, judge))).await?;
        Ok(move |object: Option<&K>| {
            let Some(text) = object.and_then(|object| serde_json::to_string(object).ok()) else { return false };
            match Object::identify(Json(&text), &implied) {
                Ok(Identified::Object(object)) => judge.judge(&object, None, checker.now()).passes(),
                _ => false,
            }
        })
    }
}

/// Runs what may fetch, compile or run a rule on a blocking thread.
pub(crate) async fn off_the_runtime<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let span = tracing::Span::current();
    match tokio::task::spawn_blocking(move || span.in_scope(work)).await {
        Ok(result) => result,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and will drop this task too.
        Err(_) => std::future::pending().await,
    }
}
