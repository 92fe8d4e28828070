//! The flags and words that name targets.

use crate::cli::options::read_objects;
use anyhow::{Result, bail};
use clap::builder::NonEmptyStringValueParser;
use kubehale::Target;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Targets")]
pub struct TargetOptions {
    /// As for kubectl: TYPE/NAME…, TYPE NAME…, or TYPE[,TYPE…] with -l or --all
    #[arg(value_name = "TYPE[/NAME]", value_parser = NonEmptyStringValueParser::new())]
    words: Vec<String>,

    /// The live objects that these manifests name; may be repeated
    #[arg(short, long, value_name = "FILE|DIR|-")]
    filename: Vec<PathBuf>,

    /// Directories are always read whole.
    #[arg(short = 'R', long, hide = true)]
    recursive: bool,

    /// The objects of TYPE with these labels, also those that appear later
    #[arg(short = 'l', long, value_name = "SELECTOR")]
    selector: Option<String>,

    /// All objects of TYPE
    #[arg(long, conflicts_with = "selector")]
    all: bool,

    /// The objects of this Helm release's latest revision; may be repeated
    #[arg(long, value_name = "NAME")]
    helm_release: Vec<String>,

    /// All that this Zarf package has deployed, and its healthChecks; may be repeated
    #[arg(long, value_name = "NAME")]
    zarf_package: Vec<String>,

    /// What a zarf.yaml, a Flux Kustomization or a list of references waits for; may be repeated
    #[arg(long, value_name = "FILE")]
    pub from: Vec<PathBuf>,

    /// Only these components of the zarf.yaml
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', requires = "from", alias = "components")]
    component: Vec<String>,

    /// Pass only once Helm, Zarf, Flux or Argo CD reports this revision
    #[arg(long, value_name = "REVISION", value_parser = NonEmptyStringValueParser::new())]
    pub revision: Option<String>,

    /// With no target, also judge objects whose controller is judged
    #[arg(long)]
    include_owned: bool,

    /// The namespace of targets that name none [default: the kubeconfig's]
    #[arg(short, long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub namespace: Option<String>,

    /// Select and sweep in all namespaces
    #[arg(short = 'A', long)]
    all_namespaces: bool,
}

impl TargetOptions {
    pub fn read(&self) -> Result<Vec<Target>> {
        let mut targets = self.of_words()?;
        let names_none = targets.is_empty()
            && [&self.filename, &self.from].iter().all(|files| files.is_empty())
            && [&self.helm_release, &self.zarf_package].iter().all(|names| names.is_empty());
        targets.extend(names_none.then(|| Target::sweep(self.include_owned)));
        if self.all_namespaces {
            targets = targets.into_iter().map(Target::in_all_namespaces).collect();
        }
        targets.extend(read_objects(&self.filename)?.iter().map(Target::manifest));
        targets.extend(self.helm_release.iter().map(|name| Target::helm_release(name)));
        targets.extend(self.zarf_package.iter().map(|name| Target::zarf_package(name)));
        for path in &self.from {
            targets.extend(Target::read_file(path, &self.component)?);
        }
        Ok(targets)
    }

    fn of_words(&self) -> Result<Vec<Target>> {
        let selector = self.selector.as_deref().or(self.all.then_some(""));
        let (mut targets, mut types, mut is_used) = (Vec::new(), None, false);
        for word in &self.words {
            match (word.split_once('/'), types, selector) {
                (Some((of_type, name)), ..) if !of_type.is_empty() && !name.is_empty() && !name.contains('/') => {
                    targets.push(Target::named(of_type, name));
                }
                (Some(_), ..) => {
                    bail!("{word:?} is not TYPE/NAME; write it as in deploy/web or certificates.cert-manager.io/tls")
                }
                (None, None, _) => {
                    types = Some(word);
                    for (of_type, selector) in each(word).filter_map(|of_type| Some((of_type, selector?))) {
                        targets.push(Target::selected(of_type, selector)?);
                        is_used = true;
                    }
                }
                (None, Some(types), None) => {
                    targets.extend(each(types).map(|of_type| Target::named(of_type, word)));
                    is_used = true;
                }
                (None, Some(types), Some(_)) => {
                    bail!("-l and --all take types and no names; write {types},{word} for two types, or {types}/{word}")
                }
            }
        }
        match types {
            Some(path) if !is_used && Path::new(path).exists() => {
                bail!("for the objects that {path} names, write -f {path}")
            }
            Some(types) if !is_used => bail!("which {types}? Add a name, -l SELECTOR or --all"),
            None if self.selector.is_some() => {
                bail!("-l needs a type, as in `deploy,sts -l app=shop`")
            }
            None if self.all && !targets.is_empty() => bail!("--all takes a type and no names, as in `deploy --all`"),
            _ => Ok(targets),
        }
    }
}

fn each(types: &str) -> impl Iterator<Item = &str> {
    types.split(',').filter(|of_type| !of_type.is_empty())
}
