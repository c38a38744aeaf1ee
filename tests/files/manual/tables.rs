//! Writes the tables of `docs/format.md` from the schema.
//!
//! A table stands between the lines `<!-- schema: Name -->` and `<!-- end -->`, where `Name` is a
//! record, a choice, or a group of fields such as `Timing`. A choice whose variants have no fields
//! needs no table: it is then explained in the row of each field that takes it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

const TABLE_START: &str = "<!-- schema: ";
const TABLE_END: &str = "<!-- end -->";

/// The manual with each of its tables written afresh, or else the types that it has no table for.
pub fn regenerate(manual: &str) -> Result<String, BTreeSet<String>> {
    let schema = serde_json::to_value(flak::defs::describe_schema()).unwrap();
    let writer = TableWriter {
        types: &schema["types"],
        anchors: anchors(manual),
    };
    let mut output = String::new();
    let mut lines = manual.lines();
    while let Some(line) = lines.next() {
        output += &format!("{line}\n");
        if let Some(name) = table_name(line) {
            let next_marker = lines.find(|line| line.starts_with("<!--"));
            assert_eq!(next_marker, Some(TABLE_END), "after the table of {name}");
            output += &format!("\n{}\n{TABLE_END}\n", writer.table(name));
        }
    }
    let missing = writer.types_with_no_table();
    if missing.is_empty() {
        Ok(output)
    } else {
        Err(missing)
    }
}

fn table_name(line: &str) -> Option<&str> {
    line.strip_prefix(TABLE_START)?.strip_suffix(" -->")
}

/// The name of each table, with the anchor of the heading that it is under.
fn anchors(manual: &str) -> BTreeMap<&str, String> {
    let mut heading = "";
    let mut anchors = BTreeMap::new();
    for line in manual.lines() {
        if line.starts_with('#') {
            heading = line.trim_start_matches(['#', ' ']);
        } else if let Some(name) = table_name(line) {
            anchors.insert(name, heading.to_lowercase().replace(' ', "-"));
        }
    }
    anchors
}

struct TableWriter<'a> {
    types: &'a Json,
    anchors: BTreeMap<&'a str, String>,
}

impl TableWriter<'_> {
    fn table(&self, name: &str) -> String {
        match items(&self.types[name]["variants"]) {
            [] => self.field_table(name),
            variants => self.variant_table(name, variants),
        }
    }

    fn has_table(&self, name: &Json) -> bool {
        self.anchors.contains_key(text(name))
    }

    /// Every record and variant, with its name.
    fn holders(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.types
            .as_object()
            .unwrap()
            .iter()
            .flat_map(|(name, info)| {
                let variants = items(&info["variants"]).iter();
                let variants = variants.map(|variant| (text(&variant["name"]), variant));
                std::iter::once((name.as_str(), info)).chain(variants)
            })
    }

    fn types_with_no_table(&self) -> BTreeSet<String> {
        let has_fields = |info: &Json| !items(&info["fields"]).is_empty();
        let types = self.types.as_object().unwrap().iter();
        types
            .filter(|(_, info)| has_fields(info) || items(&info["variants"]).iter().any(has_fields))
            .map(|(name, _)| name.clone())
            .filter(|name| !self.anchors.contains_key(name.as_str()))
            .collect()
    }

    /// Whether the table of `holder` lists `field`. It leaves out a group that has its own table.
    fn lists(&self, holder: &str, field: &Json) -> bool {
        // People write each formula in its field, so the field that collects them has no row.
        field["kind"]["is"] != "formulas"
            && (field["declared_in"] == holder || !self.has_table(&field["declared_in"]))
    }

    /// The table of a record or a group.
    fn field_table(&self, name: &str) -> String {
        // A group's field has one use for each record or variant that holds the group.
        let mut rows: Vec<Vec<(&str, &Json)>> = Vec::new();
        let is_record = self.types.get(name).is_some();
        for (holder, info) in self.holders() {
            for field in items(&info["fields"]) {
                let is_own = is_record && holder == name && self.lists(name, field);
                if (is_own || field["declared_in"] == name) && self.lists(name, field) {
                    match rows
                        .iter_mut()
                        .find(|uses| uses[0].1["name"] == field["name"])
                    {
                        Some(uses) => uses.push((holder, field)),
                        None => rows.push(vec![(holder, field)]),
                    }
                }
            }
        }
        assert!(!rows.is_empty(), "the schema has nothing named {name}");
        let mut table = header(&["Field", "Kind", "Default", "Limits", "Meaning"]);
        for uses in rows {
            table += &row(&self.cells(uses[0].1, defaults(&uses)));
        }
        table
    }

    fn variant_table(&self, name: &str, variants: &[Json]) -> String {
        let field_rows = |variant: &Json, label: &str| -> String {
            let fields = items(&variant["fields"]).iter();
            fields
                .filter(|field| self.lists(name, field))
                .map(|field| format!("| {label} {}", row(&self.cells(field, default(field)))))
                .collect()
        };
        let all_alike = variants
            .iter()
            .all(|variant| variant["fields"] == variants[0]["fields"]);
        let mut table = header(&[name, "Field", "Kind", "Default", "Limits", "Meaning"]);
        for variant in variants {
            let groups: BTreeSet<String> = items(&variant["fields"])
                .iter()
                .filter(|field| !self.lists(name, field) && field["kind"]["is"] != "formulas")
                .map(|field| self.link(&field["declared_in"]))
                .collect();
            let groups = Vec::from_iter(groups).join(", ");
            let word = format!("`{}`", text(&variant["name"]));
            table += &row(&[&word, &groups, "", "", "", text(&variant["meaning"])]);
            if !all_alike {
                table += &field_rows(variant, "");
            }
        }
        if all_alike {
            table += &field_rows(&variants[0], "each");
        }
        table
    }

    fn cells(&self, field: &Json, default: String) -> [String; 5] {
        let mut kind = self.kind(&field["kind"], field);
        if let Some(unit) = field["unit"].as_str() {
            kind = if kind == "number" {
                unit.into()
            } else {
                format!("{kind}, {unit}")
            };
        }
        if field["formula"] == true {
            kind += " ƒ";
        }
        let mut meaning = text(&field["meaning"]).to_owned();
        if let Some(choice) = innermost(&field["kind"])
            .get("name")
            .filter(|name| !self.has_table(name))
        {
            for variant in items(&self.types[text(choice)]["variants"]) {
                meaning += &format!(
                    "<br>`{}`: {}",
                    text(&variant["name"]),
                    text(&variant["meaning"])
                );
            }
        }
        [
            format!("`{}`", text(&field["name"])),
            kind,
            default,
            limits(field),
            meaning,
        ]
    }

    /// The kind of a value, in the words of the manual's table of values.
    fn kind(&self, kind: &Json, field: &Json) -> String {
        let inner = || self.kind(&kind["of"], field);
        match (text(&kind["is"]), field["role"].as_str()) {
            ("bool", _) => "`true` or `false`".into(),
            ("integer", _) => "whole number".into(),
            ("range", _) if field["whole"] == true => "range of whole numbers".into(),
            ("vector", _) if field["direction"] == true => "direction".into(),
            ("color", _) => "colour".into(),
            ("text", Some("include" | "texture" | "model" | "clip")) => "path".into(),
            ("text", _) => "name".into(),
            ("list", Some("filter")) => "filter".into(),
            ("curve", _) if kind["of"]["is"] == "number" => "curve".into(),
            ("curve", _) => format!("curve of {}s", inner()),
            ("list", _) if self.has_table_for(&kind["of"]) => format!("list of {}", inner()),
            ("list", _) => format!("{}s", inner()),
            ("map", _) => format!("{}, by name", inner()),
            ("optional", _) => inner(),
            ("record" | "choice", _) if self.has_table_for(kind) => self.link(&kind["name"]),
            (other, _) => other.into(),
        }
    }

    fn has_table_for(&self, kind: &Json) -> bool {
        kind.get("name").is_some_and(|name| self.has_table(name))
    }

    fn link(&self, name: &Json) -> String {
        format!("[{}](#{})", text(name), self.anchors[text(name)])
    }
}

/// What a list, a curve or the like holds in the end.
fn innermost(kind: &Json) -> &Json {
    kind.get("of").map_or(kind, innermost)
}

fn default(field: &Json) -> String {
    match (field["default"].as_str(), field["default_meaning"].as_str()) {
        (None, _) => "*required*".into(),
        (_, Some(meaning)) => meaning.into(),
        (Some("None" | "[]" | "{}"), _) => "none".into(),
        (Some(written), _) => format!("`{written}`"),
    }
}

/// The default of a field that several types have, which names them if they differ.
fn defaults(uses: &[(&str, &Json)]) -> String {
    let first = default(uses[0].1);
    if uses.iter().all(|(_, field)| default(field) == first) {
        return first;
    }
    let each = uses
        .iter()
        .map(|(holder, field)| format!("{}: {}", holder.to_lowercase(), default(field)));
    each.collect::<Vec<_>>().join("; ")
}

fn limits(field: &Json) -> String {
    let mut parts = Vec::new();
    if let [Some(min), Some(max)] = ["min", "max"].map(|end| field["limits"][end].as_f64()) {
        parts.push(if min == -max {
            format!("±{}", number(max))
        } else {
            format!("{} to {}", number(min), number(max))
        });
    }
    if let Some(count) = field["max_items"].as_u64() {
        parts.push(format!("{count} items"));
    }
    parts.join("; ")
}

/// A number as a file could spell it, with an exponent if it is very large or small.
fn number(value: f64) -> String {
    if value == 0.0 || (1e-4..1e5).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

fn header(titles: &[&str]) -> String {
    row(titles) + &"|---".repeat(titles.len()) + "|\n"
}

fn row(cells: &[impl AsRef<str>]) -> String {
    let cells: Vec<String> = cells
        .iter()
        .map(|cell| cell.as_ref().replace('|', "\\|"))
        .collect();
    format!("| {} |\n", cells.join(" | "))
}

fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Json) -> &str {
    value.as_str().unwrap()
}
