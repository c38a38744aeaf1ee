//! Finds the fields of an action or a rule that may be formulas.

use super::visit::{Compound, FieldVisitor};
use crate::defs::schema::field::FieldSpec;
use crate::defs::schema::value::FieldValue;

/// A field that may be a formula, with the path by which [`Formulas`](crate::defs::Formulas) knows
/// it.
pub(crate) type FormulaField = (String, &'static FieldSpec);

/// The fields of `value` that may be formulas, and those of the records and choices in its fields.
pub(crate) fn formula_fields(value: &impl Compound) -> Vec<FormulaField> {
    struct Collector(Vec<FormulaField>);
    impl FieldVisitor for Collector {
        fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &T) {
            if field.takes_formula {
                self.0.push((field.name.to_owned(), field));
            }
            for (path, inner) in value.formula_fields() {
                self.0.push((format!("{}.{path}", field.name), inner));
            }
        }
    }
    let mut collector = Collector(Vec::new());
    value.visit(&mut collector);
    collector.0
}
