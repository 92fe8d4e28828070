//! Input past a limit is refused, clearly and before it costs much.

use crate::input_forms::read;
use kubehale::Object;
use std::io::{Read, repeat};

const JSON: &str = r#"{"apiVersion":"v1","kind":"K","spec":"#;
const YAML: &str = "apiVersion: v1\nkind: K\nspec: ";

#[track_caller]
fn is_refused(input: impl Read, message: &str) {
    let error = Object::read("in", input).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn aliases_that_multiply() {
    let level = |n: usize| format!("l{}: &l{} [{}]\n", n + 1, n + 1, format!("*l{n},").repeat(9));
    let bomb = format!("{YAML}&l0 lol\n{}", (0..30).map(level).collect::<String>());
    is_refused(bomb.as_bytes(), "larger than 4 MiB");
    let wide =
        format!("- &big {{apiVersion: v1, kind: K, spec: {}}}\n{}", "x".repeat(100_000), "- *big\n".repeat(100_000));
    is_refused(wide.as_bytes(), "aliases expand");
    is_refused(format!("{YAML}&a [*a]").as_bytes(), "an alias refers to a node that contains it");
}

#[test]
fn nesting() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    for (start, end) in [(JSON, "}"), (YAML, "")] {
        Object::read("in", format!("{start}{}{end}", nested(199)).as_bytes()).unwrap();
        for depth in [200, 1_000_000] {
            is_refused(format!("{start}{}{end}", nested(depth)).as_bytes(), "more than 200 deep");
        }
    }
    is_refused(format!("{YAML}\n{}", "- ".repeat(100_000)).as_bytes(), "more than 200 deep");
    let through_aliases = format!("{YAML}&a {}\nother: {}", nested(150), nested(150).replace("[]", "[*a]"));
    is_refused(through_aliases.as_bytes(), "more than 200 deep");
}

#[test]
fn the_size_of_an_object() {
    let room = (4 << 20) - JSON.len() - 3;
    for (start, end) in [(JSON, "}"), (YAML, "")] {
        let with = |length: usize| format!("{start}\"{}\"{end}", "x".repeat(length));
        assert_eq!(Object::read("in", with(room).as_bytes()).unwrap()[0].as_json().len(), 4 << 20);
        is_refused(with(room + 1).as_bytes(), "in:1: the object is larger than 4 MiB");
    }
}

#[test]
fn managed_fields_do_not_count() {
    let object = format!(r#"{JSON}1,"metadata":{{"managedFields":["{}"]}}}}"#, "x".repeat(5 << 20));
    assert_eq!(read(object).unwrap()[0]["metadata"], serde_json::json!({}));
}

#[test]
fn managed_fields_are_dropped_wherever_and_however_they_are_written() {
    for members in [
        r#""managedFields":[1],"a":1"#,
        r#""a":1,"managedFields":null"#,
        r#""managedFields":[],"a":1,"managedFields":[]"#,
        r#""managed\u0046ields":[],"a":1"#,
    ] {
        let object = Object::new(&format!(r#"{JSON}1,"metadata":{{{members}}}}}"#)).unwrap();
        assert_eq!(object.as_json(), format!(r#"{JSON}1,"metadata":{{"a":1}}}}"#));
    }
}

#[test]
fn a_stream_that_breaks_is_not_taken_for_a_shorter_one() {
    struct BreaksOnce(bool);
    impl Read for BreaksOnce {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            if std::mem::replace(&mut self.0, true) { Ok(0) } else { Err(std::io::Error::other("reset")) }
        }
    }
    let line = format!("{JSON}\"{}\"}}\n", "x".repeat(1000));
    for lines in [1, 3000, 5000] {
        is_refused(line.repeat(lines).as_bytes().chain(BreaksOnce(false)), "cannot read: reset");
    }
}

#[test]
fn a_stream_that_never_ends() {
    is_refused(JSON.as_bytes().chain(&b"\""[..]).chain(repeat(b'x')), "larger than 4 MiB");
    is_refused(repeat(b'['), "more than 200 deep");
    is_refused(repeat(0), "this is not text");
}
