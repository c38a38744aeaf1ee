//! The schema's description, made once, with its defaults parsed.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::defs::{FieldInfo, TypeInfo, TypeTable, ValueKind, VariantInfo, describe_file};
use crate::syntax::{Report, SyntaxTree, parse};

struct Schema {
    root: ValueKind,
    types: TypeTable,
    /// Each default, by its spelling.
    defaults: BTreeMap<String, SyntaxTree>,
}

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let mut types = TypeTable::new();
    let root = describe_file(&mut types);
    let fields = types.values().flat_map(|info| match info {
        TypeInfo::Record { fields, .. } => Vec::from_iter(fields),
        TypeInfo::Choice { variants, .. } => {
            variants.iter().flat_map(|each| &each.fields).collect()
        }
    });
    let parsed = |field: &FieldInfo| {
        let text = field.default.clone()?;
        let tree = parse(String::new(), text.as_bytes(), &mut Report::default())?;
        Some((text, tree))
    };
    let defaults = fields.filter_map(parsed).collect();
    Schema {
        root,
        types,
        defaults,
    }
});

/// The kind of a whole file.
pub(super) fn root() -> &'static ValueKind {
    &SCHEMA.root
}

/// The tree of a default that some field has.
pub(super) fn parsed_default(spelling: &str) -> Option<&'static SyntaxTree> {
    SCHEMA.defaults.get(spelling)
}

fn info(kind: &ValueKind) -> Option<&'static TypeInfo> {
    match kind {
        ValueKind::Record { name } | ValueKind::Choice { name } => SCHEMA.types.get(name),
        _ => None,
    }
}

pub(super) fn meaning(kind: &ValueKind) -> Option<&'static str> {
    let (TypeInfo::Record { meaning, .. } | TypeInfo::Choice { meaning, .. }) = info(kind)?;
    Some(meaning)
}

/// The fields of a record. Anything else has none.
pub(crate) fn fields(kind: &ValueKind) -> &'static [FieldInfo] {
    match info(kind) {
        Some(TypeInfo::Record { fields, .. }) => fields,
        _ => &[],
    }
}

/// The variants of a choice. Anything else has none.
pub(crate) fn variants(kind: &ValueKind) -> &'static [VariantInfo] {
    match info(kind) {
        Some(TypeInfo::Choice { variants, .. }) => variants,
        _ => &[],
    }
}

/// What an optional kind holds, or else the kind itself.
pub(crate) fn unwrapped(kind: &ValueKind) -> &ValueKind {
    match kind {
        ValueKind::Optional { of } => of,
        _ => kind,
    }
}
