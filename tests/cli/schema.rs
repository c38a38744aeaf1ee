//! `flak schema`.

use serde_json::{Value, json};

use super::Folder;

fn schema() -> Value {
    Folder::new().succeed("schema").parse().unwrap()
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array()
        .unwrap()
        .iter()
        .find(|item| item["name"] == name)
        .unwrap()
}

#[test]
fn a_field_has_its_kind_unit_default_limits_and_meaning() {
    let schema = schema();
    let expected = json!({
        "name": "max_speed",
        "declared_in": "Guidance",
        "kind": {"is": "optional", "of": {"is": "number"}},
        "unit": "m/s",
        "default": "None",
        "default_meaning": "no limit",
        "limits": {"min": 0.001, "max": 1e6},
        "max_items": null,
        "whole": false,
        "direction": false,
        "formula": false,
        "role": null,
        "meaning": "Its top speed. With none, `Intercept` keeps gaining speed.",
    });
    assert_eq!(
        named(&schema["types"]["Guidance"]["fields"], "max_speed"),
        &expected
    );
}

#[test]
fn a_shared_field_has_the_default_of_the_type_that_holds_it() {
    let schema = schema();
    let gravity = |holder: &str| &named(&schema["types"][holder]["fields"], "gravity")["default"];
    assert_eq!([gravity("Sprite"), gravity("Body")], ["0", "1"]);
}

#[test]
fn a_variant_lists_all_that_a_file_writes_in_its_brackets() {
    let schema = schema();
    let spawn = &named(&schema["types"]["Action"]["variants"], "Spawn")["fields"];
    assert_eq!(
        (&spawn[0]["name"], &spawn[0]["role"]),
        (&json!("system"), &json!("system"))
    );
    assert_eq!(spawn[0]["default"], Value::Null);
    assert_eq!(named(spawn, "per_meter")["declared_in"], "Timing");
    assert_eq!(named(spawn, "count")["whole"], true);
}

#[test]
fn the_manual_explains_every_key_kind_and_role() {
    fn check(value: &Value, manual: &str) {
        for (key, inner) in value.as_object().into_iter().flatten() {
            let choice = inner.as_str().filter(|_| key == "is" || key == "role");
            for word in choice.into_iter().chain([key.as_str()]) {
                assert!(
                    manual.contains(&format!("`{word}`")),
                    "docs/command.md lacks `{word}`"
                );
            }
            check(inner, manual);
        }
        for item in value.as_array().into_iter().flatten() {
            check(item, manual);
        }
    }
    let manual = include_str!("../../docs/command.md");
    let (_, section) = manual.split_once("## `flak schema`").unwrap();
    let schema = schema();
    assert!(schema["types"][schema["root"].as_str().unwrap()].is_object());
    for info in schema["types"].as_object().unwrap().values() {
        check(info, section);
    }
}
