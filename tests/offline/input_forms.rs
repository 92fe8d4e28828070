//! Every form in which objects come reads alike.

use kubehale::Object;
use kubehale_tests::Workdir;
use serde_json::{Value, json};

const YAML_A: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  text: |\n    grüße\n    😀\n";
const YAML_B: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b} # the second\n";

fn expected() -> [Value; 2] {
    [
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"text": "grüße\n😀\n"}}),
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}}),
    ]
}

pub fn read(input: impl AsRef<[u8]>) -> Result<Value, String> {
    Object::read("in", input.as_ref()).map(|objects| json!(objects)).map_err(|error| error.to_string())
}

fn forms() -> Vec<String> {
    let [a, b] = expected();
    let item = |yaml: &str| format!("- {}\n", yaml.trim_end().replace('\n', "\n  "));
    let items = item(YAML_A) + &item(YAML_B);
    let untyped = [json!({"metadata": a["metadata"], "data": a["data"]}), json!({"metadata": b["metadata"]})];
    let list = |items: Value| json!({"apiVersion": "v1", "kind": "List", "items": items});
    vec![
        format!("{YAML_A}---\n{YAML_B}"),
        format!("%YAML 1.1\n---\n{YAML_A}...\n---\n{YAML_B}...\n"),
        format!("---\n# Source: empty.yaml\n---\n\n---\n{YAML_A}--- # b\n{YAML_B}---\nnull\n---\n"),
        format!("apiVersion: v1\nitems:\n{items}kind: List\nmetadata:\n  resourceVersion: \"\"\n"),
        items,
        format!("{a}\n\n{b}\n"),
        format!("{a}{b}"),
        format!("# saved today\n{a:#}\n{b:#}\n"),
        format!("{a:#}\n---\n{b:#}\n"),
        format!("{a}\n---\n{YAML_B}"),
        format!("{a}\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: b}}}}"),
        format!("{a}\n\u{feff}{b}\n"),
        format!("{YAML_A}\u{feff}---\n{YAML_B}"),
        format!("{:#}", json!([a, b])),
        format!("{:#}", list(json!([a, b]))).replace("  ", "\t"),
        format!("{}{}{}", list(json!([list(json!([a])), b])), list(json!([])), list(Value::Null)),
        json!({"apiVersion": "v1", "kind": "ConfigMapList", "items": untyped}).to_string(),
    ]
}

#[test]
fn every_form_in_every_encoding_gives_the_same_objects() {
    for form in forms() {
        for text in [form.clone(), form.replace('\n', "\r\n"), form.replace('\n', "\r")] {
            let marked = format!("\u{feff}{text}");
            let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
                assert_eq!(read(bytes), Ok(json!(expected())), "{text:?}");
            }
        }
    }
}

#[test]
fn yaml_means_what_it_means_to_kubectl() {
    for (yaml, value) in [
        (
            "[yes, Off, 'yes', ~, !!str 1, 1.0.0, 2026-01-01]",
            json!([true, false, "yes", null, "1", "1.0.0", "2026-01-01"]),
        ),
        (
            "[0644, 0x1f, 1_000, 1e3, -.5, 9007199254740993]",
            json!([420, 31, 1000, 1000, -0.5, 9_007_199_254_740_993_u64]),
        ),
        ("{a: 1, b: 2, a: 3, 4: 5}", json!({"a": 3, "b": 2, "4": 5})),
        ("[&x {a: 1, b: 1}, {<<: *x, b: 2}, *x]", json!([{"a": 1, "b": 1}, {"a": 1, "b": 2}, {"a": 1, "b": 1}])),
    ] {
        assert_eq!(read(format!("apiVersion: v1\nkind: K\nspec: {yaml}")).unwrap()[0]["spec"], value);
    }
}

#[test]
fn items_of_what_is_not_a_list_stay_in_the_object() {
    let object = json!({"apiVersion": "a/v1", "kind": "Basket", "items": [1, {"b": 2}]});
    assert_eq!(read(object.to_string()), Ok(json!([object])));
    assert_eq!(read(format!("---\n{object}")), Ok(json!([object])));
}

#[test]
fn a_fault_names_its_line() {
    let [a, _] = expected();
    for (input, message) in [
        (format!("{YAML_B}---\napiVersion: v1\nmetadata: {{}}\n"), "in:5: the object has no `kind`"),
        (format!("{a}\n{a}\n{{\"kind\": \"Pod\"}}"), "in:3: the Pod has no `apiVersion`"),
        (format!("{{\"kind\": \"List\", \"items\": [\n{a},\n{{}}]}}"), "in:3: the object has no `kind`"),
        (format!("{YAML_B}{YAML_A}"), "in:5: a second object begins here"),
        (format!("{YAML_B}---{YAML_A}"), "in:4: a second object begins here; put `---` on a line of its own"),
        (format!("{YAML_B}kind: Pod\nmetadata: {{}}"), "in:5: a second object begins here"),
        (
            format!("kind: List\nitems:\n- {}", YAML_B.repeat(2).replace('\n', "\n  ")),
            "in:7: a second object begins here",
        ),
        (format!("{YAML_B}spec:\n\ta: 1\n"), "in:5: invalid YAML"),
        (format!("{YAML_B}spec: {{{{ .Values.spec }}}}\n"), "in:4: a key must be a string; if this is a template"),
        (format!("{a}\n{{\"kind\":\n \"Pod\" \"a\": 1}}"), "in:3: invalid JSON: expected `,` or `}`"),
        (format!("{a}\n{{\"kind\": \"Pod\",\n"), "in:2: the JSON ends in the middle"),
        ("No resources found in shop namespace.\n".into(), "in:1: expected a Kubernetes object"),
    ] {
        let error = read(&input).unwrap_err();
        assert!(error.starts_with(message), "{error} for\n{input}");
    }
    assert!(read(b"kind: Pod\nname: gr\xfc\n").unwrap_err().starts_with("in:2: the text is not UTF-8"));
    assert!(read(b"k\0i\0n\0d\0").unwrap_err().contains("UTF-16 with no byte-order mark"));
}

#[test]
fn a_long_stream_keeps_its_order_and_its_line_numbers() {
    let object =
        |n: usize| json!({"apiVersion": "v1", "kind": "K", "metadata": {"name": n}, "pad": "é".repeat(n % 700)});
    let objects: Vec<Value> = (0..5000).map(object).collect();
    let join = |each: fn(&Value) -> String| objects.iter().map(each).collect::<String>();
    let items = join(|object| format!("{object:#},\n"));
    for (start, end, fault) in [
        (join(|object| format!("{object}\n")), "", "{}"),
        (join(|object| format!("{object:#}\n")), "", "{}"),
        // Lines within an object that look like the start of one.
        (join(|object| format!("{object}\n").replace(":{", ":\n{")), "", "{}"),
        (join(|object| format!("---\n{object}\n")), "", "--- {}"),
        (format!("{{\"kind\": \"List\", \"items\": [\n{items}"), "null]}", "{}]}"),
        (format!("[{}\n", join(|object| format!("{object},"))), "null]", "{}]"),
        (
            format!("apiVersion: v1\nitems:\n{}", join(|object| format!("- {object}\n"))),
            "kind: List",
            "- {}\nkind: List",
        ),
        (format!("kind: List\r\nitems:\r\n{}", join(|object| format!("  - {object}\r\n# - a\r\n"))), "", "  - {}"),
    ] {
        assert!(read(format!("{start}{end}")) == Ok(json!(objects)));
        let error = read(format!("{start}{fault}")).unwrap_err();
        assert!(error.starts_with(&format!("in:{}: ", start.lines().count() + 1)), "{error}");
    }
}

#[test]
fn long_yaml_is_not_taken_apart_where_its_parts_belong_together() {
    let items = format!("- {{pad: {}}}\n", "x".repeat(1000)).repeat(300);
    let found = |text: String| read(text).unwrap().as_array().unwrap().clone();
    let last = |text: String| found(text).pop().unwrap();
    let typed = "apiVersion: v1\nkind: PodList";

    assert_eq!(last(format!("{typed}\nitems:\n{items}"))["kind"], "Pod");
    assert_eq!(last(format!("{typed}\nitems:\n- &a {{name: first}}\n{items}- *a"))["name"], "first");
    let redefined = format!("a: &k JobList\napiVersion: v1\nitems:\n- {{b: &k PodList}}\n{items}kind: *k");
    assert_eq!(last(redefined)["kind"], "Pod");
    assert_eq!(found(format!("{typed}\nitems:\n{items}items: [{{}}]")).len(), 1);
    assert_eq!(found(format!("{typed}\nitems:\n{items}---\n{typed}\nitems:\n{items}")).len(), 600);
    assert_eq!(last(format!("apiVersion: v1\nkind: Cart\nitems:\n{items}"))["items"].as_array().unwrap().len(), 300);
    assert_eq!(found(format!("%YAML 1.1\n---\n{YAML_B}...\n").repeat(3000)).len(), 3000);
    // The second document is no part of the list, and so has no kind.
    assert!(read(format!("{typed}\nitems:\n{items}- {{}}\r---\r- {{}}\n")).unwrap_err().contains("has no `kind`"));
}

#[test]
fn files_directories_and_standard_input_are_read_in_order() {
    let named = |name: &str| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}}).to_string();
    let dir = Workdir::new();
    dir.write("first.txt", named("1")).write("app/a.YML", named("2")).write("app/b/c.json", named("3"));
    dir.write("app/README.md", "*").write("app/.git/x.json", "*").write("app/kubehale.yaml", "rules: []");
    let ran = dir.start("eval first.txt app - -o json", named("")).finish().exits(0);
    assert_eq!(ran.results("name"), ["1", "2", "3", ""]);
    dir.kubehale("eval absent.yaml").exits(2).says("cannot read absent.yaml");
    assert_eq!(dir.write("app/d.yaml", "\nname: x").kubehale("eval app").exits(2).says("d.yaml:2: ").stdout, "");
}
