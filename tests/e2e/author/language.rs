//! What must hold for every language. A language's module describes it, and calls `language_tests!`.

use kubehale_tests::{Ran, Workdir, build_dir, repo};
use serde_json::{Value, json};
use std::net::TcpListener;
use std::time::{Duration, Instant};

pub struct Language {
    /// As `--lang` takes it.
    pub name: &'static str,
    /// The directory of its example, in `examples/widget`.
    pub example: &'static str,
    /// The file in which `new` puts the rule's function.
    pub source: &'static str,
    /// Its linters, type checkers and native tests. Each must succeed in a new rule's directory.
    pub checks: &'static [&'static str],
    /// Part of what `build` says when the toolchain is missing.
    pub install_command: &'static str,
    /// A rule to put in place of `source`. It tries what `spec.do` names (`file`, `socket`,
    /// `environment`, `sleep`) on `spec.target`, and is healthy only if it got hold of something.
    /// For `loop` it never returns; for `throw` it throws `spec.target`, on a line marked `throws here`.
    /// For `print` it prints `spec.target`, and for `clock` its message is the language's own Unix time.
    pub guest: &'static str,
    /// Whether its standard library can print and tell the time inside a component.
    pub prints_and_tells_time: bool,
}

macro_rules! language_tests {
    ($language:expr) => {
        language_tests!(
            $language,
            a_new_rule_builds_passes_and_judges,
            a_missing_toolchain_is_named,
            the_example_passes_the_shared_cases,
            a_guest_gets_nothing
        );
    };
    ($language:expr, $($test:ident),*) => {$(
        #[test]
        fn $test() {
            $language.$test();
        }
    )*};
}

/// An empty directory outside the checkout. Rust rules share their compiled dependencies.
pub fn workdir() -> Workdir {
    Workdir::new().env("CARGO_TARGET_DIR", build_dir().join("test-rules"))
}

impl Language {
    /// A directory that holds a new rule, for a kind that no other test of this language uses.
    pub fn new_rule(&self, kind: &str) -> Workdir {
        let dir = workdir();
        dir.kubehale(&format!("new . --lang {} --group acme.example --kind {kind}", self.name)).exits(0);
        dir
    }

    pub fn a_new_rule_builds_passes_and_judges(&self) {
        let dir = self.new_rule("Widget");
        dir.kubehale("build").exits(0).says("rule.wasm");
        dir.kubehale("test --strict").exits(0).says("5 passed, 0 failed");
        for check in self.checks {
            dir.run(check, "");
        }
        let widgets = ["True", "False"].map(|status| {
            let status = json!({"conditions": [{"type": "Ready", "status": status}]});
            json!({"apiVersion": "acme.example/v1", "kind": "Widget", "status": status}).to_string()
        });
        let judged = dir.eval("--rule rule.wasm", widgets.join("\n")).exits(1);
        assert_eq!(judged.results("status"), ["healthy", "progressing"]);
        assert_eq!(judged.results("rule/name"), ["widget-health"; 2]);
    }

    pub fn a_missing_toolchain_is_named(&self) {
        let dir = self.new_rule("Widget");
        let nowhere = dir.path("nowhere");
        dir.env("PATH", nowhere).kubehale("build").exits(2).says(self.install_command);
    }

    /// Two directories give the same bytes. Not every toolchain can.
    pub fn builds_reproducibly(&self) {
        let [one, other] = [(); 2].map(|()| {
            let dir = self.new_rule("Twin");
            dir.kubehale("build").exits(0);
            std::fs::read(dir.path("rule.wasm")).unwrap()
        });
        assert!(one == other, "the two builds differ");
    }

    pub fn the_example_passes_the_shared_cases(&self) {
        let (dir, example) = (workdir(), repo("examples/widget").join(self.example));
        dir.kubehale(&format!("build '{}' --out rule.wasm", example.display())).exits(0);
        dir.kubehale(&format!("test '{}' --rule rule.wasm --strict", example.display())).exits(0);

        let mut conditions: Vec<Value> = (0..9_000)
            .map(|n| json!({"type": format!("Shard{n}"), "status": "True", "reason": "Up", "message": "é".repeat(30)}))
            .collect();
        conditions
            .push(json!({"type": "Ready", "status": "False", "reason": "InvalidConfig", "message": "é".repeat(5_000)}));
        let large = json!({"apiVersion": "acme.example/v1", "kind": "Widget", "status": {"conditions": conditions}});
        assert!(large.to_string().len() > 1 << 20);
        // Every SDK cuts a message short at 4 KiB, between two characters.
        let expect = json!({"status": "failed", "reason": "InvalidConfig", "message": "é".repeat(2_046) + "…"});
        dir.write("large.json", large.to_string());
        dir.write("cases.yaml", json!([{"name": "1 MB", "object": "large.json", "expect": expect}]).to_string());
        dir.kubehale("test --strict").exits(0).says("1 passed");
    }

    /// A directory in which `guest` is `rule.wasm`. It may look up Pods.
    pub fn built_guest(&self) -> Workdir {
        let dir = self.new_rule("Guest");
        let manifest = "{name: guest, match: [{group: acme.example, kind: Guest}], lookups: [{group: '', kind: Pod}]}";
        dir.write(self.source, self.guest).write("rule.yaml", manifest).kubehale("build").exits(0);
        dir
    }

    /// Gives the guest's directory, for a language whose build is too slow to repeat.
    pub fn a_guest_gets_nothing(&self) -> Workdir {
        let dir = self.built_guest().env("WIDGET_PASSWORD", "hunter2");
        dir.write("password.txt", "hunter2");
        let ask = |action: &str, target: &str| -> Value {
            let spec = json!({"do": action, "target": target});
            let object = json!({"apiVersion": "acme.example/v1", "kind": "Guest", "spec": spec});
            let ran: Ran = dir.eval("--rule rule.wasm --logs --now 2026-03-01T12:00:00Z", object.to_string());
            ran.json()["results"][0].take()
        };

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let (file, address) = (dir.path("password.txt"), listener.local_addr().unwrap().to_string());
        for (action, target) in [
            ("file", file.to_str().unwrap()),
            ("file", "password.txt"),
            ("socket", &address),
            ("environment", "WIDGET_PASSWORD"),
        ] {
            let result = ask(action, target);
            assert_eq!(result["status"], "unknown", "{action}: {result}");
            assert!(!result.to_string().contains("hunter2"), "{action}: {result}");
        }
        assert!(listener.accept().is_err(), "the guest connected");

        let start = Instant::now();
        assert_eq!(ask("sleep", "3600")["status"], "unknown");
        assert!(start.elapsed() < Duration::from_secs(300), "the guest slept");
        assert_eq!(ask("loop", "")["error"]["kind"], "fuel-exhausted");

        let thrown = ask("throw", "out of cheese");
        let line = 1 + self.guest.lines().position(|line| line.contains("throws here")).unwrap();
        assert_eq!(thrown["error"]["kind"], "rule-error", "{thrown}");
        for part in ["out of cheese".into(), format!("{}:{line}", self.source)] {
            assert!(thrown["message"].as_str().unwrap().contains(&part), "no {part:?} in {thrown}");
        }
        if self.prints_and_tells_time {
            assert_eq!(ask("print", "größer\nund mehr")["logs"], json!(["größer", "und mehr"]));
            assert_eq!(ask("clock", "")["message"], "1772366400");
        }
        dir
    }
}
