//! flak reads whatever the `ron` crate writes, under each of its options.
//!
//! The definitions are made from the schema's own description, so a new field or variant is tried
//! with no change here. They need not make sense: the library's checks are not run on them.

use std::collections::BTreeSet;

use ron::extensions::Extensions;
use ron::ser::{PrettyConfig, path_meta};
use serde_json::{Map, Value as Json, json};

use super::{Defs, describe_schema};
use crate::syntax::{Report, parse};

const SEEDS: u64 = 400;
/// Lists and maps this deep are left empty, since an action can hold actions.
const MAX_DEPTH: u32 = 8;

/// Pieces of text that mean something to a lexer, or that `ron` has to escape.
const TEXT_PIECES: &[&str] = &[
    "spark", "None", "Some(", "r#", "#", "##", "\"", "\"#", "'", "\\", "\\n", "\\u{41}", "//",
    "/*", "*/", "#![", ")", "]", ",", ":", " ", "\t", "\n", "\r", "\r\n", "\0", "\u{1b}", "\u{7f}",
    "\u{a0}", "\u{200b}", "\u{feff}", "\u{301}", "“", "é", "火", "💥", "0,5",
];

/// Makes definitions at random, as the JSON that serde would make of them.
struct Generator {
    types: Json,
    state: u64,
    /// Whether text may hold a carriage return together with a quote or a backslash.
    allows_any_text: bool,
    /// Each field and variant that has been made, as `Type.name`.
    reached: BTreeSet<String>,
}

impl Generator {
    /// The next number from SplitMix64.
    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    fn flip(&mut self) -> bool {
        self.below(2) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn number(&mut self) -> Json {
        let any = f32::from_bits(self.bits() as u32);
        let everyday = (self.below(20_001) as f32 - 10_000.0) / 100.0;
        let edge = self.pick(&[0.0, 1.0, -1.0, f32::MAX, f32::MIN_POSITIVE]);
        let number = self.pick(&[any, everyday, edge]);
        json!(if number.is_finite() { number } else { 0.0 })
    }

    fn numbers(&mut self, count: usize) -> Json {
        (0..count).map(|_| self.number()).collect()
    }

    fn text(&mut self) -> String {
        let text: String = (0..self.below(5)).map(|_| self.pick(TEXT_PIECES)).collect();
        // With `escape_strings` off, `ron` writes such text as a raw string, in which flak has
        // always read every kind of line end as a line feed.
        if text.contains(['"', '\\']) && !self.allows_any_text {
            text.replace('\r', "")
        } else {
            text
        }
    }

    /// A value of this kind, for `field`.
    fn value(&mut self, kind: &Json, field: &Json, depth: u32) -> Json {
        let inner = |generator: &mut Self| generator.value(&kind["of"], field, depth + 1);
        let length = if depth < MAX_DEPTH { self.below(3) } else { 0 };
        match kind["is"].as_str().unwrap() {
            "bool" => json!(self.flip()),
            "number" => self.number(),
            "integer" => json!(
                field["limits"][self.pick(&["min", "max"])]
                    .as_f64()
                    .unwrap() as i64
            ),
            "range" => self.numbers(2),
            "pair" => self.numbers(2),
            "vector" => self.numbers(3),
            "color" => self.numbers(4),
            "text" | "formula" => json!(self.text()),
            "formulas" => (0..length)
                .map(|_| (self.text(), json!(self.text())))
                .collect(),
            "optional" if length == 0 => Json::Null,
            "optional" => inner(self),
            "list" => (0..length).map(|_| inner(self)).collect(),
            "map" => (0..length).map(|_| (self.text(), inner(self))).collect(),
            "curve" => (0..=length)
                .map(|_| json!([self.number(), inner(self)]))
                .collect(),
            "record" => {
                let name = kind["name"].as_str().unwrap();
                let fields = self.types[name]["fields"].clone();
                Json::Object(self.fields(name, &fields, depth))
            }
            "choice" => self.variant(kind["name"].as_str().unwrap(), depth),
            other => unreachable!("this test cannot make a value of the kind {other}"),
        }
    }

    fn variant(&mut self, choice: &str, depth: u32) -> Json {
        let index = self.below(self.types[choice]["variants"].as_array().unwrap().len());
        let variant = self.types[choice]["variants"][index].clone();
        let name = variant["name"].as_str().unwrap();
        let path = format!("{choice}.{name}");
        let fields = self.fields(&path, &variant["fields"], depth);
        self.reached.insert(path);
        if fields.is_empty() {
            json!(name)
        } else {
            json!({ name: fields })
        }
    }

    fn fields(&mut self, holder: &str, fields: &Json, depth: u32) -> Map<String, Json> {
        let mut values = Map::new();
        for field in fields.as_array().unwrap() {
            let name = field["name"].as_str().unwrap();
            let value = self.value(&field["kind"], field, depth + 1);
            if !value.is_null() && value != json!([]) && value != json!({}) {
                self.reached.insert(format!("{holder}.{name}"));
            }
            values.insert(name.to_owned(), value);
        }
        values
    }

    fn extensions(&mut self) -> Extensions {
        Extensions::all().iter().filter(|_| self.flip()).collect()
    }

    fn pretty_config(&mut self) -> PrettyConfig {
        let mut config = PrettyConfig::new()
            .depth_limit(self.pick(&[0, 1, 3, usize::MAX]))
            .new_line(self.pick(&["\n", "\r\n", "\n\n"]))
            .indentor(self.pick(&["", "\t", "    "]))
            .separator(self.pick(&["", " ", "\t"]))
            .struct_names(self.flip())
            .separate_tuple_members(self.flip())
            .enumerate_arrays(self.flip())
            .extensions(self.extensions())
            .compact_arrays(self.flip())
            .escape_strings(self.flip())
            .compact_structs(self.flip())
            .compact_maps(self.flip())
            .number_suffixes(self.flip())
            .compact_ranges(self.flip());
        if self.flip() {
            let mut comments = path_meta::Field::empty();
            comments.build_fields(|fields| {
                fields
                    .field("sprites")
                    .with_doc("A \"comment\" (\non two /* lines");
            });
            config.path_meta = Some(comments);
        }
        config
    }
}

/// Every field and variant in the schema, named as [`Generator::reached`] names them.
fn all_fields_and_variants(types: &Json) -> BTreeSet<String> {
    fn add_members(holder: &str, info: &Json, all: &mut BTreeSet<String>) {
        let members = info.get("variants").or(info.get("fields"));
        for member in members.and_then(Json::as_array).into_iter().flatten() {
            let path = format!("{holder}.{}", member["name"].as_str().unwrap());
            add_members(&path, member, all);
            all.insert(path);
        }
    }
    let mut all = BTreeSet::new();
    for (name, info) in types.as_object().unwrap() {
        add_members(name, info, &mut all);
    }
    all
}

fn read(text: &str) -> Defs {
    let mut report = Report::default();
    let tree = parse("written.ron".into(), text.as_bytes(), &mut report);
    let defs = tree.map(|tree| Defs::read(&tree, &mut report));
    report.finish().unwrap();
    defs.unwrap()
}

#[test]
fn flak_reads_whatever_ron_writes() {
    let schema = serde_json::to_value(describe_schema()).unwrap();
    let mut generator = Generator {
        types: schema["types"].clone(),
        state: 0,
        allows_any_text: true,
        reached: BTreeSet::new(),
    };
    for seed in 0..SEEDS {
        generator.state = seed;
        // Extensions that are given here, and not in the config, are used with no header.
        let options = ron::Options::default().with_default_extension(generator.extensions());
        let config = (seed % 8 != 0).then(|| generator.pretty_config());
        generator.allows_any_text = config.as_ref().is_none_or(|config| config.escape_strings);

        let root = json!({"is": "record", "name": schema["root"]});
        let mut made = generator.value(&root, &Json::Null, 0);
        // `Defs` holds what is left once includes are merged.
        made.as_object_mut().unwrap().remove("include");
        let defs: Defs = serde_json::from_value(made.clone()).unwrap();
        // With `like`, serde leaves defaults out.
        if !made.to_string().contains(r#""like":""#) {
            assert_eq!(serde_json::to_value(&defs).unwrap(), made, "seed {seed}");
        }

        let text = match config {
            Some(config) => options.to_string_pretty(&defs, config).unwrap(),
            None => options.to_string(&defs).unwrap(),
        };
        assert!(read(&text) == defs, "flak misreads seed {seed}:\n{text}");
        assert!(
            options.from_str(&text) == Ok(defs),
            "serde misreads seed {seed}:\n{text}"
        );
    }
    assert_eq!(generator.reached, all_fields_and_variants(&generator.types));
}
