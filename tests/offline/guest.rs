//! Rules from a few lines of WAT.

use kubehale_tests::{Ran, Workdir};
use serde_json::{Value, json};

/// An object that guests match, and then one for a built-in rule.
pub const INPUT: &str = r#"{"apiVersion":"test.example/v1","kind":"Guest"} {"apiVersion":"v1","kind":"ConfigMap"}"#;

/// Stores into the verdict, which is at address 0 and starts as `healthy` with no text.
pub fn set_message(address: &str, length: &str) -> String {
    format!("(i32.store (i32.const 16) {address}) (i32.store (i32.const 20) {length})")
}

#[derive(Default)]
pub struct Guest {
    body: String,
    items: String,
    imports: String,
    core_imports: String,
    lowered: String,
    reads: Option<Vec<String>>,
}

impl Guest {
    /// `body` runs in `evaluate`, with the object at `$object` and `$length`.
    pub fn running(body: &str) -> Self {
        Self { body: body.into(), ..Self::default() }
    }

    /// Gives its object as its message.
    pub fn echo() -> Self {
        Self::running(&set_message("(local.get $object)", "(local.get $length)"))
    }

    /// Adds functions, data and the like to its module.
    pub fn with(self, items: &str) -> Self {
        Self { items: self.items + items, ..self }
    }

    /// Adds text to the component itself.
    pub fn declaring(self, text: &str) -> Self {
        Self { imports: self.imports + text, ..self }
    }

    /// Makes a function of an imported instance callable as `$name`.
    pub fn calling(mut self, name: &str, function: &str, signature: &str) -> Self {
        self.imports +=
            &format!("(core func ${name} (canon lower (func {function}) (memory $memory) (realloc $realloc)))");
        self.lowered += &format!(r#"(export "{name}" (func ${name}))"#);
        self.core_imports += &format!(r#"(import "env" "{name}" (func ${name} {signature}))"#);
        self
    }

    pub fn reading(self, paths: Vec<String>) -> Self {
        Self { reads: Some(paths), ..self }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let Self { body, items, imports, core_imports, lowered, reads } = self;
        let manifest = json!({"name": "guest", "match": [{"group": "test.example", "kind": "Guest"}], "reads": reads});
        let manifest = json!(manifest.to_string());
        let text = format!(
            r#"(component
              (@custom "kubehale-manifest" {manifest})
              (core module $heap
                (memory (export "memory") 4)
                (global $next (mut i32) (i32.const 4096))
                (func (export "realloc") (param i32 i32 i32 i32) (result i32)
                  (global.get $next)
                  (global.set $next (i32.and (i32.const -8) (i32.add (global.get $next) (i32.add (local.get 3) (i32.const 7)))))))
              (core instance $heap (instantiate $heap))
              (alias core export $heap "memory" (core memory $memory))
              (alias core export $heap "realloc" (core func $realloc))
              {imports}
              (core module $rule
                (import "env" "memory" (memory 1))
                {core_imports}
                {items}
                (func (export "evaluate") (param $object i32) (param $length i32) (result i32) {body} (i32.const 0)))
              (core instance $rule (instantiate $rule (with "env" (instance (export "memory" (memory $memory)) {lowered}))))
              (alias core export $rule "evaluate" (core func $evaluate))
              (type $status' (enum "healthy" "progressing" "suspended" "degraded" "failed" "terminating" "unknown"))
              (export $status "status" (type $status'))
              (type $cause' (record (field "api-version" string) (field "kind" string) (field "name" string) (field "message" string)))
              (export $cause "cause" (type $cause'))
              (type $verdict' (record (field "status" $status) (field "reason" string) (field "message" string)
                (field "serving" bool) (field "tolerable" bool) (field "finished" bool)
                (field "recheck-after" (option u32)) (field "causes" (list $cause))))
              (export $verdict "verdict" (type $verdict'))
              (func (export "evaluate") (param "object" string) (result (result $verdict (error string)))
                (canon lift (core func $evaluate) (memory $memory) (realloc $realloc))))"#
        );
        wat::parse_str(text).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Runs `eval` on [`INPUT`].
    pub fn eval(&self, arguments: &str) -> Ran {
        Workdir::new().write("guest.wasm", self.bytes()).eval(&format!("--rule guest.wasm {arguments}"), INPUT)
    }

    /// Its result, which must be healthy.
    #[track_caller]
    pub fn result(&self, arguments: &str) -> Value {
        self.eval(arguments).exits(0).json()["results"][0].take()
    }

    /// Asserts that it breaks in this way, that nothing lets it pass, and that the other object is judged.
    #[track_caller]
    pub fn breaks(&self, kind: &str, message: &str) {
        let ran = self.eval("--allow unknown").exits(1).says(message);
        assert_eq!(ran.results("status"), ["unknown", "healthy"]);
        assert_eq!(ran.results("error/kind"), [json!(kind), Value::Null]);
    }

    #[track_caller]
    pub fn is_refused(&self, message: &str) {
        assert_eq!(self.eval("").exits(2).says("guest.wasm").says(message).stdout, "");
    }
}
