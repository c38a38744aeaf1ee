//! What a new field, action or rule says at first, and the names that a field can take.

use std::collections::BTreeSet;

use crate::defs::{FieldInfo, Role, ValueKind, VariantInfo};
use crate::tools::document::{Address, Files, Slot, schema, sections_of};

/// The names that exist for a field with this role to take.
pub(super) fn names(files: &Files, field: &FieldInfo) -> Vec<String> {
    let Some(role) = field.role else {
        return Vec::new();
    };
    let defined = sections_of(role)
        .iter()
        .flat_map(|section| files.section(section));
    let mut names: BTreeSet<_> = defined.map(|slot| slot.address.last().to_owned()).collect();
    let is_filter = matches!(role, Role::Filter | Role::Target);
    if is_filter || sections_of(role).is_empty() {
        files.walk(&mut |slot| {
            let is_prop = slot.address.section() == "scene" && slot.address.last() == "name";
            let fits = match role {
                _ if is_filter => is_prop || matches!(slot.role(), Some(Role::Layer | Role::Host)),
                Role::Prop => is_prop,
                _ => {
                    !is_prop
                        && slot.role() == Some(role)
                        && slot.field.is_some_and(|other| other.name == field.name)
                }
            };
            names.extend(slot.text().filter(|_| fits).map(str::to_owned));
        });
    }
    if role == Role::Filter {
        names.extend(["ally", "enemy"].map(str::to_owned));
    }
    names.into_iter().collect()
}

/// A value of `kind` for `field`, at `place`. There is none if it must name what does not exist.
pub(super) fn value(
    files: &Files,
    field: &FieldInfo,
    kind: &ValueKind,
    place: &Address,
) -> Option<String> {
    Some(match kind {
        ValueKind::Bool => "true".to_owned(),
        ValueKind::Number | ValueKind::Integer | ValueKind::Range => {
            let usual: f64 = match field.unit {
                Some("1/s" | "1/m" | "m/s" | "N·s") => 10.0,
                Some("m/s²") => 3.0,
                Some("°" | "°/s") => 45.0,
                Some("m") if field.name == "range" => 30.0,
                Some("m") => 0.5,
                _ => 1.0,
            };
            field
                .limits
                .map_or(usual, |limits| usual.clamp(limits.min, limits.max))
                .to_string()
        }
        ValueKind::Vector if field.unit == Some("m") => "(1, 1, 1)".to_owned(),
        ValueKind::Vector => "(0, 1, 0)".to_owned(),
        ValueKind::Pair => "(1, 1)".to_owned(),
        ValueKind::Color => "\"#ffffff\"".to_owned(),
        ValueKind::Formula => "\"1\"".to_owned(),
        ValueKind::Text => {
            // An effect that ran itself would never end.
            let is_holder = |name: &String| {
                field.role == Some(Role::Effect) && *place.first(2).last() == **name
            };
            let existing = names(files, field)
                .into_iter()
                .find(|name| !is_holder(name));
            let is_free = matches!(field.role, Some(Role::Name | Role::Layer | Role::Host));
            format!("{:?}", existing.or(is_free.then(|| "name".to_owned()))?)
        }
        ValueKind::List { of } if matches!(**of, ValueKind::Text) => {
            value(files, field, of, place)?
        }
        ValueKind::List { .. } => "[]".to_owned(),
        ValueKind::Map { .. } => "{}".to_owned(),
        ValueKind::Curve { of } | ValueKind::Optional { of } => value(files, field, of, place)?,
        ValueKind::Record { .. } => format!(
            "({})",
            required(files, schema::fields(kind), place, |_| None)?
        ),
        ValueKind::Choice { .. } => {
            variant(files, schema::variants(kind).first()?, place, |_| None)?
        }
        _ => return None,
    })
}

/// A variant with its required fields, and any other for which `kept` has a value.
pub(super) fn variant(
    files: &Files,
    variant: &VariantInfo,
    place: &Address,
    kept: impl Fn(&FieldInfo) -> Option<String>,
) -> Option<String> {
    Some(match required(files, &variant.fields, place, kept)? {
        fields if fields.is_empty() => variant.name.to_owned(),
        fields => format!("{}({fields})", variant.name),
    })
}

fn required(
    files: &Files,
    fields: &[FieldInfo],
    place: &Address,
    kept: impl Fn(&FieldInfo) -> Option<String>,
) -> Option<String> {
    let mut written = Vec::new();
    for field in fields {
        let value = match kept(field) {
            Some(value) => value,
            None if field.default.is_none() => value(files, field, &field.kind, place)?,
            None => continue,
        };
        written.push(format!("{}: {value}", field.name));
    }
    Some(written.join(", "))
}

/// What a choice says once it is another variant. Values that both have are kept.
pub(super) fn switched(choice: &Slot<'_>, to: &VariantInfo) -> Option<String> {
    let is_shared = |old: &FieldInfo, new: &FieldInfo| {
        old.name == new.name
            && old.unit == new.unit
            && old.role == new.role
            && std::mem::discriminant(&old.kind) == std::mem::discriminant(&new.kind)
    };
    let is_same_shape = choice.fields().len() == to.fields.len()
        && choice
            .fields()
            .iter()
            .zip(&to.fields)
            .all(|(old, new)| is_shared(old, new));
    if let Some(old) = choice
        .written()
        .filter(|_| is_same_shape && !to.fields.is_empty())
    {
        // Only the name changes, so the spelling and the comments in its brackets stay.
        let name = old.node.label.range().len();
        return Some(format!("{}{}", to.name, &old.spelling()[name..]));
    }
    variant(choice.files, to, &choice.address, |field| {
        let old = choice
            .child(field.name)
            .filter(|old| old.field.is_some_and(|old| is_shared(old, field)))?;
        Some(old.written()?.spelling().to_owned())
    })
}

/// The first prop that has a name and a team, which a new weapon is aimed at.
pub(super) fn stand_in(files: &Files) -> Option<String> {
    let props = files.slot(&Address::new(["scene", "props"]))?.children();
    let name = |prop: &Slot<'_>| {
        prop.child("team")?
            .text()
            .and(prop.child("name")?.text())
            .map(str::to_owned)
    };
    props.iter().find_map(name)
}

/// The scene's first play of an effect.
pub(super) fn play_of<'d>(files: &'d Files, effect: &str) -> Option<Slot<'d>> {
    let plays = files.slot(&Address::new(["scene", "play"]))?.children();
    (plays.into_iter())
        .find(|play| play.child("effect").and_then(|name| name.text()) == Some(effect))
}

/// Sets fields of the scene's first play of an effect. If there is none, one is added: a copy of the
/// play with the index `model`, or else one that faces up.
pub(super) fn place(
    files: &mut Files,
    effect: &str,
    model: Option<usize>,
    fields: &[(&str, String)],
) -> Result<(), String> {
    let plays = Address::new(["scene", "play"]);
    let play = match (play_of(files, effect), model) {
        (Some(play), _) => play.address,
        (None, Some(model)) => {
            let copy = files.duplicate(&plays.join(model))?;
            files.set(&copy.join("effect"), &format!("{effect:?}"))?;
            copy
        }
        (None, None) => files.push(
            &plays,
            &format!("(effect: {effect:?}, direction: (0, 1, 0))"),
        )?,
    };
    fields
        .iter()
        .try_for_each(|(field, value)| files.put_value(&play.join(field), value))
}

/// The fields of a play that stands on the ground and faces up.
pub(super) fn upward() -> Vec<(&'static str, String)> {
    vec![
        ("at", "(0, 0, 0)".to_owned()),
        ("direction", "(0, 1, 0)".to_owned()),
    ]
}

/// The fields of a play that is held at chest height and aimed level, at an enemy if there is one.
pub(super) fn forward(files: &Files) -> Vec<(&'static str, String)> {
    let mut fields = vec![
        ("at", "(0, 1.2, 0)".to_owned()),
        ("direction", "(0, 0, -1)".to_owned()),
    ];
    if let Some(prop) = stand_in(files) {
        fields.extend([
            ("team", "\"player\"".to_owned()),
            ("target", format!("{prop:?}")),
        ]);
    }
    fields
}
