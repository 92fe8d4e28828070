//! Finds the cluster as kubectl does.

use anyhow::{Context, Result, anyhow, bail};
use hyper_util::client::legacy::{self, connect::HttpConnector};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::{Body, ConfigExt};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use kubehale::ErrorKind;
use std::path::PathBuf;
use tower::{BoxError, ServiceBuilder};

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct ConnectionOptions {
    /// The kubeconfig file [default: those of $KUBECONFIG, else ~/.kube/config, else the pod's own account]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,

    /// The kubeconfig's context to use
    #[arg(long, value_name = "NAME", alias = "kube-context")]
    context: Option<String>,

    /// Act as this user or service account
    #[arg(long = "as", value_name = "USER")]
    as_user: Option<String>,

    /// Act as a member of this group; may be repeated
    #[arg(long, value_name = "GROUP", requires = "as_user")]
    as_group: Vec<String>,
}

/// The address of the API server, for errors.
pub struct Server(String);

impl Server {
    pub fn blame(&self, error: kubehale::Error) -> anyhow::Error {
        if error.kind() == ErrorKind::Cluster { anyhow!("{}: {error}", self.0) } else { error.into() }
    }
}

/// Runs the work, and does not wait for what it leaves behind, such as a rule being compiled.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    result
}

impl ConnectionOptions {
    /// Whether the user has asked for a cluster, and not just got one from the environment.
    pub fn is_explicit(&self) -> bool {
        self.kubeconfig.is_some() || self.context.is_some() || self.as_user.is_some()
    }

    pub fn is_configured(&self) -> bool {
        self.is_explicit() || !self.files().is_empty() || is_in_a_pod()
    }

    pub async fn connect(&self, namespace: Option<&str>) -> Result<(Client, Server)> {
        let mut config = self.config().await?;
        if let Some(namespace) = namespace {
            config.default_namespace = namespace.into();
        }
        if self.as_user.is_some() {
            config.auth_info.impersonate.clone_from(&self.as_user);
            config.auth_info.impersonate_groups = Some(self.as_group.clone());
        }
        // The library retries by itself, and says meanwhile what is wrong.
        config.default_retry = false;
        let server = Server(config.cluster_url.to_string().trim_end_matches('/').into());
        let client = client(config).map_err(|error| anyhow!("cannot connect to {}: {error}", server.0))?;
        Ok((client, server))
    }

    /// A file that `$KUBECONFIG` names need not exist.
    fn files(&self) -> Vec<PathBuf> {
        if let Some(path) = &self.kubeconfig {
            return vec![path.clone()];
        }
        let listed: Vec<PathBuf> = match std::env::var_os("KUBECONFIG").filter(|paths| !paths.is_empty()) {
            Some(paths) => std::env::split_paths(&paths).collect(),
            None => std::env::home_dir().map(|home| home.join(".kube/config")).into_iter().collect(),
        };
        listed.into_iter().filter(|path| path.exists()).collect()
    }

    async fn config(&self) -> Result<Config> {
        let mut merged = Kubeconfig::default();
        for path in self.files() {
            let read = Kubeconfig::read_from(&path).and_then(|next| merged.merge(next));
            merged = read.map_err(|error| {
                // Further lines quote the file, and with it perhaps a token.
                let problem = error.to_string().lines().next().unwrap_or_default().to_owned();
                anyhow!("cannot read the kubeconfig {}: {problem}", path.display())
            })?;
        }
        let Some(context) = self.context.as_ref().or(merged.current_context.as_ref()).filter(|it| !it.is_empty())
        else {
            if is_in_a_pod() {
                return Config::incluster().context("cannot use the pod's service account");
            }
            bail!("no cluster is set; pass --kubeconfig or --context, or judge files with `kubehale eval`");
        };
        let names: Vec<&str> = merged.contexts.iter().map(|context| context.name.as_str()).collect();
        if !names.contains(&context.as_str()) {
            bail!("the kubeconfig has no context {context:?}; it has: {}", names.join(", "));
        }
        let options = KubeConfigOptions { context: Some(context.clone()), ..KubeConfigOptions::default() };
        let states_a_proxy = states_a_proxy(&merged, context);
        let config = Config::from_custom_kubeconfig(merged, &options).await;
        let mut config = config.map_err(|error| anyhow!("in the kubeconfig: {error}"))?;
        // As for kubectl, `$HTTPS_PROXY` does not apply to a local cluster.
        if !states_a_proxy && config.cluster_url.host().is_some_and(is_loopback) {
            config.proxy_url = None;
        }
        Ok(config)
    }
}

fn states_a_proxy(config: &Kubeconfig, context: &str) -> bool {
    let context = config.contexts.iter().find(|named| named.name == context).and_then(|named| named.context.as_ref());
    let clusters = config.clusters.iter().filter(|named| context.is_some_and(|context| context.cluster == named.name));
    clusters
        .flat_map(|named| &named.cluster)
        .any(|cluster| cluster.proxy_url.as_ref().is_some_and(|url| !url.is_empty()))
}

fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: std::net::IpAddr| address.is_loopback())
}

/// kube's own client leaves Nagle's algorithm on, which holds back each connection's first request for 40 ms.
fn client(config: Config) -> kube::Result<Client> {
    if config.proxy_url.is_some() {
        return Client::try_from(config);
    }
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let tls = config.rustls_https_connector_with_connector(tcp)?;
    let http = legacy::Builder::new(TokioExecutor::new()).pool_timer(TokioTimer::new()).build::<_, Body>(tls);
    let layers = ServiceBuilder::new().layer(config.base_uri_layer()).option_layer(config.auth_layer()?);
    let service = layers.layer(config.extra_headers_layer()?).map_err(BoxError::from).service(http);
    Ok(Client::new(service, config.default_namespace))
}

fn is_in_a_pod() -> bool {
    std::env::var_os("KUBERNETES_SERVICE_HOST").is_some_and(|host| !host.is_empty())
}
