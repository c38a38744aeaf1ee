//! Describes records and choices.

use super::visit::{ChoiceType, Compound, FieldVisitor, RecordType};
use crate::defs::schema::field::FieldSpec;
use crate::defs::schema::value::FieldValue;
use crate::defs::schema::value::describe::{
    FieldInfo, TypeInfo, TypeTable, ValueKind, VariantInfo,
};

/// The kind of `R`, which is added to `types` with all that it leads to.
pub(crate) fn describe_record<R: RecordType>(types: &mut TypeTable) -> ValueKind {
    add_type(types, R::NAME, |types| TypeInfo::Record {
        meaning: R::MEANING.trim(),
        fields: describe_fields(&R::blank(), types),
    });
    ValueKind::Record { name: R::NAME }
}

/// The kind of `C`, which is added to `types` with all that it leads to.
pub(crate) fn describe_choice<C: ChoiceType>(types: &mut TypeTable) -> ValueKind {
    add_type(types, C::NAME, |types| {
        let variants = C::VARIANTS
            .iter()
            .enumerate()
            .map(|(index, name)| VariantInfo {
                name,
                meaning: C::VARIANT_MEANINGS[index].trim(),
                fields: describe_fields(&C::blank(index), types),
            });
        TypeInfo::Choice {
            meaning: C::MEANING.trim(),
            variants: variants.collect(),
        }
    });
    ValueKind::Choice { name: C::NAME }
}

fn add_type(
    types: &mut TypeTable,
    name: &'static str,
    describe: impl FnOnce(&mut TypeTable) -> TypeInfo,
) {
    if !types.contains_key(name) {
        // An action can hold actions. Taking the name first stops that from recursing for ever.
        types.insert(
            name,
            TypeInfo::Record {
                meaning: "",
                fields: Vec::new(),
            },
        );
        let info = describe(types);
        types.insert(name, info);
    }
}

/// Describes the fields of a blank value, which therefore hold their defaults.
fn describe_fields<T: Compound>(blank: &T, types: &mut TypeTable) -> Vec<FieldInfo> {
    let mut describer = FieldDescriber {
        types,
        declared_in: T::NAME,
        fields: Vec::new(),
    };
    blank.visit(&mut describer);
    describer.fields
}

struct FieldDescriber<'a> {
    types: &'a mut TypeTable,
    declared_in: &'static str,
    fields: Vec<FieldInfo>,
}

impl FieldVisitor for FieldDescriber<'_> {
    fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &T) {
        self.fields.push(FieldInfo {
            name: field.name,
            declared_in: self.declared_in,
            kind: T::kind(self.types),
            unit: field.unit,
            default: (!field.is_required).then(|| value.to_ron()),
            default_meaning: field.default_meaning,
            none_with: field.none_with,
            limits: field.limits,
            max_items: field.max_items,
            whole: field.is_whole,
            direction: field.is_direction,
            formula: field.takes_formula,
            role: field.role,
            meaning: field.meaning,
        });
    }

    fn group<G: RecordType>(&mut self, group: &G) {
        self.fields.extend(describe_fields(group, self.types));
    }
}

/// `value` as a file spells it, with `variant` before its fields. A record has an empty `variant`.
pub(crate) fn compound_to_ron(variant: &str, value: &impl Compound) -> String {
    struct FieldPrinter(Vec<String>);
    impl FieldVisitor for FieldPrinter {
        fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &T) {
            self.0.push(format!("{}: {}", field.name, value.to_ron()));
        }
    }
    let mut printer = FieldPrinter(Vec::new());
    value.visit(&mut printer);
    if printer.0.is_empty() {
        variant.to_owned()
    } else {
        format!("{variant}({})", printer.0.join(", "))
    }
}
