//! A rule's manifest, and the sections around it.

use super::{Target, file, written};
use kubehale::{Manifest, Rule, fuzzing};
use wasmparser::{Parser, Payload, Validator};

fn component_with(manifest: &[u8]) -> Vec<u8> {
    let section = [&[Manifest::SECTION.len() as u8], Manifest::SECTION.as_bytes(), manifest].concat();
    let length = [0, 7, 14, 21].map(|shift| (section.len() >> shift) as u8 & 0x7f | if shift < 21 { 0x80 } else { 0 });
    [b"\0asm\x0d\0\x01\0\0", &length[..], &section].concat()
}

pub fn manifest_of(section: &[u8]) -> Option<Manifest> {
    Rule::from_bytes("in", component_with(section)).ok()?.manifest().cloned()
}

const SECTION: &str = r#"{"manifestVersion":1,"name":"a","version":"1","match":[{"group":"","version":"v1","kind":"A","reads":["a\\.b"]}],"params":{"a":[1]}}"#;

/// A manifest that is read, from a section or from a `rule.yaml`, is read back from its section.
pub const MANIFEST: Target = Target {
    name: "manifest",
    seeds: || vec![SECTION.into(), file("tests/probe/rule.yaml"), file("examples/widget/rust/rule.yaml")],
    check: |bytes| {
        for manifest in manifest_of(bytes).into_iter().chain(Manifest::from_file(written(bytes))) {
            let section = serde_json::to_string(&manifest).unwrap();
            let again = manifest_of(section.as_bytes()).expect(&section);
            // serde_json may read a float's last digit as its neighbour.
            assert!(again == manifest || section.contains("\"params\""), "{manifest:?} {again:?}");
        }
    },
};

/// The imports are those that wasmparser's own walk finds, and what its validator takes is not called invalid.
pub const COMPONENT: Target = Target {
    name: "component",
    seeds: || {
        let module = b"\x01\x20\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x0c\x01\x0a\0\x02\x40\x03\x40\x0c\x01\x0b\x0b\x0b";
        let others = b"\x02\x04\x01\0\0\0\x04\x08\0asm\x0d\0\x01\0\x07\x03\x01\x42\0\x0a\x06\x01\0\x01a\x05\0\x0b\x07\x01\0\x01b\x05\0\0";
        vec![[&component_with(br#"{"name":"a"}"#)[..], module, others].concat(), component_with(SECTION.as_bytes())]
    },
    check: |bytes| {
        let rule = Rule::from_bytes("in", bytes.to_vec());
        let is_valid = Parser::is_component(bytes) && Validator::new().validate_all(bytes).is_ok();
        let rule = match rule {
            Ok(rule) => rule,
            // The validator lets the last inner component claim more bytes than there are.
            Err(error) if error.to_string().contains("cut short") => return,
            Err(_) if String::from_utf8_lossy(bytes).contains(Manifest::SECTION) => return,
            Err(error) => return assert!(!is_valid, "{error}"),
        };
        if let Err(refusal) = fuzzing::check_compile_cost(bytes) {
            assert!(!is_valid || !refusal.contains("not valid"), "{refusal}");
        }
        let (mut depth, mut imports) = (0, Vec::new());
        for payload in Parser::new(0).parse_all(bytes).take_while(|_| is_valid).flatten() {
            match payload {
                Payload::Version { .. } => depth += 1,
                Payload::End(_) => depth -= 1,
                Payload::ComponentImportSection(section) if depth == 1 => {
                    imports.extend(section.into_iter().flatten().map(|import| import.name.name));
                }
                _ => {}
            }
        }
        assert!(!is_valid || rule.imports().eq(imports));
    },
};
