//! Copies fields from one record to another of its type, for `like`.

use std::any::Any;

use super::visit::{Compound, FieldVisitor, FieldVisitorMut, RecordType};
use crate::defs::schema::field::FieldSpec;
use crate::defs::schema::value::FieldValue;

/// The field that names the definition that another starts as a copy of.
pub(crate) const LIKE: &str = "like";

/// One field of a record, compared with its default.
pub(crate) struct FieldState {
    pub name: &'static str,
    pub is_default: bool,
    /// The field that makes leaving this one out mean `None`.
    none_with: Option<&'static str>,
    /// The bytes that a file takes to spell its value.
    pub length: usize,
}

/// The state of each field of `record`, in order.
pub(crate) fn field_states<R: RecordType>(record: &R) -> Vec<FieldState> {
    let state = |((field, text), (_, default)): ((&FieldSpec, String), (_, String))| FieldState {
        name: field.name,
        none_with: field.none_with,
        is_default: text == default,
        length: text.len(),
    };
    let pairs = spelt(record).into_iter().zip(spelt(&R::blank()));
    pairs.map(state).collect()
}

/// The fields that `record` leaves to the definition that it is like, if it is like one: those at
/// their defaults.
pub(crate) fn fields_left_to_like<R: RecordType>(record: &R) -> Vec<&'static str> {
    struct LikeFinder(bool);
    impl FieldVisitor for LikeFinder {
        fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &T) {
            self.0 |= field.name == LIKE && value.to_ron() != "None";
        }
    }
    let mut finder = LikeFinder(false);
    record.visit(&mut finder);
    if !finder.0 {
        return Vec::new();
    }
    let states = field_states(record);
    let is_set = |name| states.iter().any(|it| it.name == name && !it.is_default);
    let defaults = states
        .iter()
        .filter(|it| it.is_default && !it.none_with.is_some_and(is_set));
    defaults.map(|field| field.name).collect()
}

fn spelt(record: &impl Compound) -> Vec<(&'static FieldSpec, String)> {
    struct Speller(Vec<(&'static FieldSpec, String)>);
    impl FieldVisitor for Speller {
        fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &T) {
            self.0.push((field, value.to_ron()));
        }
    }
    let mut speller = Speller(Vec::new());
    record.visit(&mut speller);
    speller.0
}

/// Moves each field that `is_wanted` from `source` to `record`.
pub(crate) fn take_fields<R: RecordType>(
    record: &mut R,
    mut source: R,
    is_wanted: impl Fn(&str) -> bool,
) {
    struct Remover(Vec<Box<dyn Any>>);
    impl FieldVisitorMut for Remover {
        fn field<T: FieldValue>(&mut self, _: &'static FieldSpec, value: &mut T) {
            let value = std::mem::replace(value, T::placeholder());
            self.0.push(Box::new(value));
        }
    }
    struct Inserter<F>(std::vec::IntoIter<Box<dyn Any>>, F);
    impl<F: Fn(&str) -> bool> FieldVisitorMut for Inserter<F> {
        fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &mut T) {
            if let Some(Ok(taken)) = self.0.next().map(|any| any.downcast())
                && self.1(field.name)
            {
                *value = *taken;
            }
        }
    }
    let mut remover = Remover(Vec::new());
    source.visit_mut(&mut remover);
    record.visit_mut(&mut Inserter(remover.0.into_iter(), is_wanted));
}
