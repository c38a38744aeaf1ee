//! Finds the fields of an action or a rule that may be formulas.

use super::visit::{Compound, FieldVisitor};
use crate::defs::schema::field::FieldSpec;
use crate::defs::schema::value::FieldValue;

/// A field that may be a formula.
pub(crate) struct FormulaField {
    /// Its name, after those of the fields that it is in.
    pub names: Vec<&'static str>,
    pub spec: &'static FieldSpec,
}

impl FormulaField {
    /// Whether [`Formulas`](crate::defs::Formulas) knows it by this path.
    pub fn is_at(&self, path: &str) -> bool {
        path.split('.').eq(self.names.iter().copied())
    }
}

/// The fields of `value` that may be formulas, and those of the records and choices in its fields.
pub(crate) fn formula_fields(value: &impl Compound) -> Vec<FormulaField> {
    struct Collector(Vec<FormulaField>);
    impl FieldVisitor for Collector {
        fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &T) {
            if field.takes_formula {
                self.0.push(FormulaField {
                    names: vec![field.name],
                    spec: field,
                });
            }
            for mut inner in value.formula_fields() {
                inner.names.insert(0, field.name);
                self.0.push(inner);
            }
        }
    }
    let mut collector = Collector(Vec::new());
    value.visit(&mut collector);
    collector.0
}
