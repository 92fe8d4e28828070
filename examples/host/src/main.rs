//! Prints the status of each object in a file.

use kubehale::{Checker, Object};
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path: PathBuf = std::env::args_os().nth(1).ok_or("name a file of Kubernetes objects")?.into();
    let checker = Checker::builder().build()?;
    let report = checker.evaluate_all(&Object::read_path(&path)?)?;
    for outcome in report.outcomes() {
        // Names and messages are the object's and the rule's text, so they are escaped.
        let line = format!("{} is {}: {}", outcome.id(), outcome.status(), outcome.message());
        println!("{}", line.replace(char::is_control, " "));
    }
    Ok(())
}
