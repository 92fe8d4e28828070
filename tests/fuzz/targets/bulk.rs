//! Long input is read in parts, on all cores. These pad a short one until it is long, which must change nothing.

use super::objects::json_seeds;
use super::{Target, seeds};
use kubehale::Object;
use serde_json::Value;

/// The objects, or the place of the fault. A quote can take the padding into a string, so it is left out.
fn read_without(padding: char, bytes: &[u8]) -> Result<Vec<Option<Value>>, Option<String>> {
    match Object::read("in", bytes) {
        Ok(objects) => {
            Ok(objects.iter().map(|object| serde_json::from_str(&object.as_json().replace(padding, "")).ok()).collect())
        }
        Err(error) => Err(error.to_string().split(' ').next().map(Into::into)),
    }
}

/// The first two bytes choose the stream's form, and where in the rest the end of a part or of the window falls.
pub const JSON: Target = Target {
    name: "json-bulk",
    seeds: || {
        (0..8).flat_map(|form| json_seeds().into_iter().map(move |seed| [vec![form, 40], seed].concat())).collect()
    },
    check: |bytes| {
        let [form, offset, piece @ ..] = bytes else { return };
        let [head, separator, tail] = [
            ["", "\n", "\n"],
            ["[\n", ",\n", "]"],
            ["{\"apiVersion\":\"v1\",\"items\":[\n  ", ",\n  ", "\n],\"kind\":\"PodList\"}"],
            ["{\"apiVersion\":\"v1\",\"kind\":\"A\",\"items\":[", ",", "]}"],
        ][usize::from(form % 4)];
        // In bulk, the `items` of what turns out to be no list have lost their `managedFields` by then.
        if form % 4 == 3 && String::from_utf8_lossy(piece).contains("Fields") {
            return;
        }
        let filler = |spaces: usize| [r#"{"apiVersion":"v1","kind":"Filler""#, &" ".repeat(spaces), "}"].concat();
        let read = |before: usize, after: usize| {
            let start = [head, &filler(before), separator].concat();
            let end = [separator, &filler(after), separator, &filler(0), tail].concat();
            read_without(' ', &[start.as_bytes(), piece, end.as_bytes()].concat())
        };
        let boundary = if form & 4 == 0 { 32 << 10 } else { 2 << 20 };
        assert_eq!(read(boundary - 34 - usize::from(*offset), 256 << 10), read(0, 0));
    },
};

/// The first few lines that end in `#~` grow, so that the text may be cut after each.
pub const YAML: Target = Target {
    name: "yaml-bulk",
    seeds: || {
        seeds(&[
            "apiVersion: v1\nkind: A\na: &a 1 #~\n---\napiVersion: v1\nkind: B\nb: |+\n  c #~\n\n--- {apiVersion: v1, kind: C}\n",
            "apiVersion: v1\nitems:\n- a: &a [1] #~\n- b: *a #~\n- c: 'd #~\n  - e'\nkind: PodList\n",
            "kind: PodList\napiVersion: v1\nitems:\n  - a: >\n      b #~\n  - kind: List\n    items:\n    - {} #~\n  -\n",
            "%YAML 1.1\n%TAG !a! tag:yaml.org,2002:\n---\nkind: PodList\napiVersion: v1\nitems:\n- a: 1 #~\n- b: !!str 1 #~\n...\n---\n",
        ])
    },
    check: |bytes| {
        let Some(text) = str::from_utf8(bytes).ok().filter(|text| text.contains(" #~\n")) else { return };
        let marks = text.matches(" #~\n").count().min(4);
        let padded = text.replacen(" #~\n", &format!(" #{}\n", "~".repeat((132 << 10) / marks)), marks);
        // A fault can move, since YAML bounds how far a key may be from its colon.
        assert_eq!(read_without('~', padded.as_bytes()).ok(), read_without('~', bytes).ok());
    },
};
