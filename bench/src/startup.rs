//! `eval` of one Deployment, from start to exit, beside `kubectl version --client`.

use crate::child::{kubehale, measure};
use crate::figures::Figures;
use crate::timing::median_of;
use anyhow::Result;
use kubehale_tests::Workdir;

const RUNS: usize = 21;

pub fn run(figures: &mut Figures) -> Result<()> {
    let dir = Workdir::new().own_cache();
    dir.write("web.json", crate::objects::deployment(0).to_string());
    let (eval, mut kubectl) = (kubehale(&dir, "eval web.json"), dir.command("kubectl"));
    kubectl.args(["version", "--client"]);

    let peer = median_of(RUNS, || Ok(measure(&kubectl, 0)?.wall_ms))?;
    let cold = median_of(RUNS, || {
        _ = std::fs::remove_dir_all(dir.path("cache"));
        Ok(measure(&eval, 0)?.wall_ms)
    })?;
    let warm = median_of(RUNS, || Ok(measure(&eval, 0)?.wall_ms))?;
    let usage = measure(&eval, 0)?;
    figures.show("kubectl version --client", peer, "ms");
    figures.show("eval of one Deployment, warm cache", warm, "ms");
    figures.show("  its processor time", usage.cpu_ms, "ms");
    figures.show("  its peak memory", usage.peak_mib, "MiB");
    figures.at_least("  kubectl's time over it", peer / warm, 4.0, "times");
    figures.show("eval of one Deployment, empty cache", cold, "ms");
    figures.at_least("  kubectl's time over it", peer / cold, 1.0, "times");

    dir.write("web.json", crate::objects::custom("cert-manager.io/v1", "Certificate", 0).to_string());
    figures.show("eval of one Certificate, warm cache", median_of(RUNS, || Ok(measure(&eval, 0)?.wall_ms))?, "ms");
    Ok(())
}
