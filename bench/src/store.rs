//! What a stored rule adds to `eval`, from start to exit: checking it, and loading its compiled code.

use crate::child::{kubehale, measure};
use crate::figures::Figures;
use crate::timing::median_of;
use anyhow::Result;
use kubehale_tests::{Registry, Workdir};
use std::process::Command;

const RUNS: usize = 101;

pub fn run(figures: &mut Figures) -> Result<()> {
    let (dir, registry) = (Workdir::new().own_cache().env("COSIGN_PASSWORD", ""), Registry::start());
    let reference = registry.push_widget(&dir, "acme/widget");
    dir.run("cosign generate-key-pair", "");
    let sign = "cosign sign --yes --key cosign.key --use-signing-config=false --tlog-upload=false";
    dir.run(&format!("{sign} {}", reference.trim_start_matches("oci://")), "");
    dir.write("signed.yaml", format!("trust: [{{source: 'oci://{}/', key: cosign.pub}}]", registry.host));
    dir.kubehale(&format!("pull {reference}")).exits(0);
    drop(registry);

    // Every run judges a Deployment, so that the rule is loaded beside a built-in one and not in its place.
    dir.write("web.json", crate::objects::deployment(0).to_string());
    dir.write("widget.json", crate::objects::custom("acme.example/v1", "Widget", 0).to_string());
    let without = kubehale(&dir, "eval web.json");
    for (what, config) in [("a rule from the store adds", ""), ("  with its signature checked", "--config signed.yaml")]
    {
        let with =
            kubehale(&dir, &format!("eval web.json widget.json --allow progressing --rule {reference} {config}"));
        let wall = |command: &Command| measure(command, 0).map(|usage| usage.wall_ms);
        figures.at_most(what, median_of(RUNS, || Ok(wall(&with)? - wall(&without)?))?, 5.0, "ms");
    }
    Ok(())
}
