//! Flags that say where rules may come from, and how to get there.

use crate::cli::output;
use anyhow::Result;
use kubehale::CheckerBuilder;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct FetchOptions {
    /// Let CRDs name rules from this source, such as oci://registry.example/acme/; may be repeated
    #[arg(long, value_name = "PREFIX")]
    trust: Vec<String>,

    /// Fetch nothing: use the store, and mirrors that are directories
    #[arg(long)]
    offline: bool,

    /// Fetch from this OCI layout or oci://HOST/PATH, in place of PREFIX or of every source; may be repeated
    #[arg(long, value_name = "[PREFIX=]TO")]
    mirror: Vec<String>,

    /// Accept this certificate authority for registries and web servers; may be repeated
    #[arg(long, value_name = "FILE")]
    ca_file: Vec<PathBuf>,

    /// Speak to registries without TLS
    #[arg(long)]
    plain_http: bool,
}

impl FetchOptions {
    pub fn apply(&self, builder: CheckerBuilder) -> Result<CheckerBuilder> {
        // A config, which is read later, has its own lock file.
        let builder = builder.lock_file("kubehale.lock").offline(self.offline);
        let builder = builder.on_download(output::downloading).on_registry_warning(output::warning);
        let builder = self.trust.iter().try_fold(builder, |builder, source| builder.trust(source))?;
        let builder = self.ca_file.iter().try_fold(builder, CheckerBuilder::ca_file)?;
        let builder = self.mirror.iter().try_fold(builder, |builder, mirror| match mirror.split_once('=') {
            Some((source, to)) if source.contains("://") => builder.mirror(Some(source), to),
            _ => builder.mirror(None, mirror),
        })?;
        Ok(if self.plain_http { builder.plain_http() } else { builder })
    }
}
