//! Judging the objects of a live cluster.
//!
//! A *feed* keeps a *mirror* of some objects by list and watch. A *round* turns the targets into
//! objects and judges them from the mirrors. The *driver* runs a round after each change, and a
//! wait or a monitor takes its snapshots.

mod api;
mod catalog;
mod cluster;
mod discovery;
mod driver;
mod events;
mod expiry;
mod feed;
mod flux;
mod helm;
mod judges;
mod memo;
mod mirror;
mod monitor;
mod plan;
mod references;
mod resource;
mod round;
mod source;
mod target;
mod type_ref;
mod verdicts;
mod view;
mod wait;
mod zarf;

pub use cluster::Cluster;
pub use monitor::Monitor;
pub use target::Target;
pub use wait::Wait;

use crate::{Candidate, Checker, Error, ErrorKind, Report, Result};
use catalog::Absence;
use source::{Narrowing, Source};
use type_ref::Type;

/// What is asked of the targets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Goal {
    Healthy,
    Created,
    Deleted,
}

#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub fn helm_release(record: &crate::Object) -> Option<(crate::Status, Vec<crate::ObjectRef>)> {
    let release = helm::Release::read(record).ok()?;
    Some((release.verdict().0, release.objects.into_iter().map(|listed| listed.id).collect()))
}

fn forbidden(right: &str) -> Error {
    Error::new(ErrorKind::Cluster, format_args!("forbidden: not allowed to {right}; grant get, list and watch on it"))
}

/// These need a Tokio runtime with its timers on. Rules run on its blocking threads.
impl Checker {
    /// Judges the targets as they are now.
    ///
    /// # Errors
    /// If the cluster cannot be reached, a target is forbidden or cannot exist, or a rule cannot be loaded.
    pub async fn check(
        &self,
        cluster: impl Into<Cluster>,
        targets: impl IntoIterator<Item = Target>,
    ) -> Result<Report> {
        self.wait(cluster, targets).once().await
    }

    /// Waits until all targets pass at the same moment, or one fails.
    ///
    /// ```no_run
    /// # async fn deploy(checker: kubehale::Checker, client: kube::Client) -> kubehale::Result<()> {
    /// let targets = [kubehale::Target::helm_release("shop")];
    /// let report = checker.wait(client, targets).timeout(std::time::Duration::from_secs(60)).await?;
    /// for outcome in report.outcomes().iter().filter(|outcome| !outcome.passes()) {
    ///     println!("{} is {}: {}", outcome.id(), outcome.status(), outcome.reason());
    /// }
    /// # Ok(()) }
    /// ```
    pub fn wait(&self, cluster: impl Into<Cluster>, targets: impl IntoIterator<Item = Target>) -> Wait {
        Wait::new(self.clone(), cluster.into(), targets.into_iter().collect())
    }

    /// Follows the targets' health.
    ///
    /// ```no_run
    /// # async fn follow(checker: kubehale::Checker, client: kube::Client) -> kubehale::Result<()> {
    /// use futures::TryStreamExt;
    ///
    /// let mut monitor = checker.monitor(client, [kubehale::Target::selected("deploy", "app=shop")?]);
    /// let mut last = kubehale::Report::default();
    /// while let Some(report) = monitor.try_next().await? {
    ///     report.changes_since(&last).for_each(|outcome| println!("{} is {}", outcome.id(), outcome.status()));
    ///     last = report;
    /// }
    /// # Ok(()) }
    /// ```
    pub fn monitor(&self, cluster: impl Into<Cluster>, targets: impl IntoIterator<Item = Target>) -> Monitor {
        Monitor::new(self.clone(), cluster.into(), targets.into_iter().collect())
    }

    /// Like [`which`](Self::which) for a type as kubectl writes it, with the rule that its CRD names.
    ///
    /// # Errors
    /// If the cluster cannot be reached; of kind [`ErrorKind::Input`] if it has no such type.
    pub async fn which_in(&self, cluster: impl Into<Cluster>, of_type: &str) -> Result<Vec<Candidate>> {
        let cluster = cluster.into();
        let catalog = cluster.catalog(None).await?;
        let resource = catalog.find(&Type::Written(of_type.into()));
        let resource = resource
            .map_err(|(Absence::Never(why) | Absence::NotYet(why) | Absence::Broken(why))| Error::input(why))?;
        let mut kind = resource.as_kind();
        let crds = catalog.exact(judges::CRD.0, judges::CRD.1).filter(|_| resource::is_extensible(resource.group()));
        if let Some(crds) = crds.cloned() {
            let (namespace, narrowing) = (String::new(), Narrowing::None);
            let source = Source { resource: crds, namespace, narrowing, metadata_only: false };
            match source.get(cluster.api(), &resource.to_string(), api::patience(0)).await {
                Ok(found) => kind = found.objects.iter().fold(kind, |kind, crd| kind.defined_by(crd)),
                Err(failure) => kind.crd_unreadable = Some(failure.to_string()),
            }
        }
        let checker = self.clone();
        cluster.judging(move || checker.which_kind(&kind)).await
    }
}
