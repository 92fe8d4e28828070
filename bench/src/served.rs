//! What an API server and `kubectl apply` add to an object.

use serde_json::{Value, json};

/// With the `managedFields` of whoever applied it and of its controller.
pub fn small(mut object: Value) -> Value {
    let entry = |manager: &str, fields: Value| {
        json!({
            "manager": manager, "operation": "Update", "apiVersion": object["apiVersion"],
            "time": object["metadata"]["creationTimestamp"], "fieldsType": "FieldsV1", "fieldsV1": fields,
        })
    };
    let applied = json!({"metadata": {"labels": object["metadata"]["labels"]}, "spec": object["spec"]});
    let reported = json!({"status": object["status"]});
    let entries = json!([entry("helm", field_set(&applied)), entry("controller", field_set(&reported))]);
    object["metadata"]["managedFields"] = entries;
    object
}

/// Also with a long list of variables, and the copy that `kubectl apply` keeps in an annotation.
pub fn large(mut object: Value) -> Value {
    let owner = object["metadata"]["name"].as_str().unwrap_or_default().to_owned();
    let variable =
        |n: usize| json!({"name": format!("SHOP_SETTING_{n}"), "value": format!("https://{owner}.shop.example/{n}")});
    let variables: Value = (0..60).map(variable).collect();
    match object.pointer_mut("/spec/template/spec/containers/0") {
        Some(container) => container["env"] = variables,
        None => object["spec"]["env"] = variables,
    }
    let applied = json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "spec": object["spec"]});
    object["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"] = applied.to_string().into();
    small(object)
}

/// The names of a value's fields, as `fieldsV1` writes them.
fn field_set(value: &Value) -> Value {
    let keyed = |item: &Value| {
        let key = ["name", "type", "containerPort"].into_iter().find(|key| item.get(key).is_some())?;
        let mut fields = field_set(item);
        fields["."] = json!({});
        Some((format!("k:{}", json!({key: item[key]})), fields))
    };
    match value {
        Value::Object(members) => members.iter().map(|(key, value)| (format!("f:{key}"), field_set(value))).collect(),
        Value::Array(items) => items.iter().filter_map(keyed).collect(),
        _ => json!({}),
    }
}
