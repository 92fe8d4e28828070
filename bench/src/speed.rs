//! One evaluation, from JSON text to outcome, on one core.

use crate::figures::Figures;
use crate::objects::{custom, deployment, pod, texts};
use crate::timing::micros_each;
use anyhow::{Result, ensure};
use kubehale::{Binding, Checker, Rule, Status};

const OBJECTS: usize = 400;

pub fn run(figures: &mut Figures) -> Result<()> {
    let widget = Rule::from_file(kubehale_tests::repo("examples/widget/rust/rule.wasm"), None)?;
    let checker = Checker::builder().bind(Binding::new(widget)).build()?;
    let of_kind = |api_version: &str, kind: &str| texts(OBJECTS, |n| custom(api_version, kind, n));
    for (what, objects, target) in [
        ("Deployment, core rule", texts(OBJECTS, deployment), 10.0),
        ("Pod, core rule", texts(OBJECTS, pod), 10.0),
        ("Certificate, operators rule", of_kind("cert-manager.io/v1", "Certificate"), 10.0),
        ("unknown kind, generic rule", of_kind("bench.example/v1", "Gizmo"), 10.0),
        ("Widget, third-party rule, fresh instance", texts(OBJECTS, crate::objects::widget), 25.0),
    ] {
        let first = checker.evaluate(&objects[0])?;
        ensure!(first.status() == Status::Healthy, "{what}: {first:?}");
        let bytes = objects.iter().map(String::len).sum::<usize>() / OBJECTS;
        let micros = micros_each(&objects, |object| Ok(checker.evaluate(object)?))?;
        figures.at_most(&format!("{what} ({bytes} B, {} fuel)", first.fuel()), micros, target, "µs");
    }
    Ok(())
}
