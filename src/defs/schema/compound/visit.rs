//! The traits through which the fields of a record or a choice are visited.

use crate::defs::schema::field::{Content, FieldSpec};
use crate::defs::schema::value::FieldValue;

/// Is shown each field in turn.
pub(crate) trait FieldVisitor: Sized {
    fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &T);

    /// Is shown a group, whose fields a file writes among those of the type that holds it.
    fn group<G: RecordType>(&mut self, group: &G) {
        group.visit(self);
    }
}

/// Is shown each field in turn, and may change it.
pub(crate) trait FieldVisitorMut {
    fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &mut T);
}

/// A record or a choice. The fields of a choice are those of the variant that it is.
pub(crate) trait Compound: Sized {
    /// The name of the type.
    const NAME: &'static str;
    /// The type's doc comment, as one line.
    const MEANING: &'static str;

    fn visit(&self, visitor: &mut impl FieldVisitor);

    fn visit_mut(&mut self, visitor: &mut impl FieldVisitorMut);
}

/// A struct that `record!` declares.
pub(crate) trait RecordType: Compound {
    /// A value with every default, and a placeholder in each required field.
    fn blank() -> Self;
}

/// An enum that `choice!` declares.
pub(crate) trait ChoiceType: Compound {
    /// The name of each variant.
    const VARIANTS: &'static [&'static str];
    /// The doc comment of each variant, as one line.
    const VARIANT_MEANINGS: &'static [&'static str];

    /// The variant at `index`, with every default, and a placeholder in each required field.
    fn blank(index: usize) -> Self;

    /// The index of the variant that this is.
    fn index(&self) -> usize;
}

/// What a struct or a variant can hold: one field's value, or a group of fields.
pub(crate) trait Member {
    const CONTENT: Content;

    /// Its value if it is declared with no default.
    fn unset() -> Self;

    fn accept(&self, field: &'static FieldSpec, visitor: &mut impl FieldVisitor);

    fn accept_mut(&mut self, field: &'static FieldSpec, visitor: &mut impl FieldVisitorMut);
}

impl<T: FieldValue> Member for T {
    const CONTENT: Content = T::CONTENT;

    fn unset() -> Self {
        T::placeholder()
    }

    fn accept(&self, field: &'static FieldSpec, visitor: &mut impl FieldVisitor) {
        visitor.field(field, self);
    }

    fn accept_mut(&mut self, field: &'static FieldSpec, visitor: &mut impl FieldVisitorMut) {
        visitor.field(field, self);
    }
}

/// One field of a file that fills several fields of a struct, which are its `Parts`.
pub(crate) trait Joined<Parts> {
    fn join(parts: Parts) -> Self;

    fn split(self) -> Parts;
}

/// The names of the fields of `value`, in order.
pub(crate) fn field_names(value: &impl Compound) -> Vec<&'static str> {
    struct NameCollector(Vec<&'static str>);
    impl FieldVisitor for NameCollector {
        fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, _: &T) {
            self.0.push(field.name);
        }
    }
    let mut collector = NameCollector(Vec::new());
    value.visit(&mut collector);
    collector.0
}

/// The names of the fields of each variant of `C`.
pub(crate) fn variant_field_names<C: ChoiceType>() -> Vec<Vec<&'static str>> {
    (0..C::VARIANTS.len())
        .map(|index| field_names(&C::blank(index)))
        .collect()
}
