//! Walks through the fields of records and choices.

use super::visit::{Compound, FieldVisitor, FieldVisitorMut};
use crate::defs::schema::field::FieldSpec;
use crate::defs::schema::value::FieldValue;
use crate::defs::schema::value::walk::{FieldPath, MAX_PATH_DEPTH, OnFinding, PathSegment};

/// Reports every broken limit and every text in `value`, which is at `at`, or else is the root.
pub(crate) fn walk_fields(
    value: &impl Compound,
    at: Option<&FieldPath<'_>>,
    found: &mut OnFinding<'_>,
) {
    struct Walker<'a, 'f> {
        at: Option<&'a FieldPath<'a>>,
        found: &'a mut OnFinding<'f>,
    }
    impl FieldVisitor for Walker<'_, '_> {
        fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &T) {
            value.walk(
                field,
                &FieldPath::new(self.at, PathSegment::Field(field.name)),
                self.found,
            );
        }
    }
    if at.is_none_or(|at| at.depth < MAX_PATH_DEPTH) {
        value.visit(&mut Walker { at, found });
    }
}

/// Lets `edit` change the path of every asset in `value`, which is `depth` segments from the root.
pub(crate) fn edit_field_paths(
    value: &mut impl Compound,
    depth: usize,
    edit: &mut dyn FnMut(&mut String),
) {
    struct PathEditor<'a> {
        depth: usize,
        edit: &'a mut dyn FnMut(&mut String),
    }
    impl FieldVisitorMut for PathEditor<'_> {
        fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &mut T) {
            value.edit_paths(field, self.depth + 1, self.edit);
        }
    }
    if depth < MAX_PATH_DEPTH {
        value.visit_mut(&mut PathEditor { depth, edit });
    }
}
