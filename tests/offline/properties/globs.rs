//! What a short glob of Argo CD stands for is bounded.

use kubehale::Checker;
use serde_json::Value;

fn refusal(globs: impl IntoIterator<Item = String>) -> String {
    let data: Value = globs.into_iter().map(|glob| (format!("resource.customizations.health.{glob}"), "a")).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    let explicit_keys = data.to_string().replace("\"resource.", "? \"resource.");
    std::fs::write(&file, format!("kind: ConfigMap\ndata: {explicit_keys}")).unwrap();
    Checker::builder().import(&file).unwrap_err().to_string()
}

#[test]
fn a_long_glob_is_refused_before_it_is_written_out() {
    let glob = "{a,b}".repeat(6) + &"{a}".repeat(1 << 19);
    assert!(refusal([glob]).contains("cannot import the pattern"));
}

#[test]
fn stars_and_alternatives_cannot_multiply() {
    let globs = (0..100).map(|number| format!("{}{}{number}", "{a,b}".repeat(6), "*".repeat(100)));
    assert!(refusal(globs).contains("more than 20,000 patterns"));
}
