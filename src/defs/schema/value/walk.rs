//! Walks through values, to check their numbers and to find their names and paths.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};

use crate::defs::schema::compound::formula_fields::FormulaField;
use crate::defs::schema::field::{Content, FieldSpec, Role};
use crate::defs::schema::limits::{FRACTION, MAX_ACTION_DEPTH, MAX_CURVE_KEYS};
use crate::defs::values::{Curve, Range};
use crate::syntax::Fault;

/// A walk goes no deeper than this, so that definitions built in Rust cannot overflow the stack.
/// Each level of actions takes two segments, and the rest is for the fields round them. Anything
/// deeper fails the check of nesting.
pub(crate) const MAX_PATH_DEPTH: usize = 2 * MAX_ACTION_DEPTH + 16;

/// Where a value is in the definitions. It lives on the stack, so a walk allocates nothing.
pub(crate) struct FieldPath<'a> {
    pub parent: Option<&'a Self>,
    pub segment: PathSegment<'a>,
    /// How many segments it has.
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum PathSegment<'a> {
    Field(&'static str),
    Item(usize),
    Key(&'a str),
}

impl<'a> FieldPath<'a> {
    pub fn new(parent: Option<&'a Self>, segment: PathSegment<'a>) -> Self {
        Self {
            parent,
            segment,
            depth: parent.map_or(1, |parent| parent.depth + 1),
        }
    }

    fn item(&'a self, index: usize) -> Self {
        Self::new(Some(self), PathSegment::Item(index))
    }
}

/// What a walk comes across.
pub(crate) enum Finding<'a> {
    /// A value that breaks its field's declaration.
    Fault(Fault),
    /// A name or a path, which only the library can judge.
    Text {
        field: &'static str,
        role: Role,
        text: &'a str,
    },
}

/// Takes each finding of a walk, with the place where it was found.
pub(crate) type OnFinding<'f> = dyn FnMut(&FieldPath<'_>, Finding<'_>) + 'f;

/// A type that can be checked against the declaration of a field.
pub(crate) trait Walk {
    const CONTENT: Content;

    /// Reports every broken limit and every text in the value of `field`, which is at `at`.
    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>);

    /// Lets `edit` change the path of every asset in it. `depth` counts segments as a [`FieldPath`]
    /// does.
    fn edit_paths(
        &mut self,
        _field: &FieldSpec,
        _depth: usize,
        _edit: &mut dyn FnMut(&mut String),
    ) {
    }

    /// The fields inside it that may be formulas. Those of actions in a list are their own.
    fn formula_fields(&self) -> Vec<FormulaField> {
        Vec::new()
    }
}

/// Reports `violation`, which is the rest of a sentence that starts with the field's name.
pub(super) fn report(
    violation: Option<String>,
    field: &FieldSpec,
    at: &FieldPath<'_>,
    found: &mut OnFinding<'_>,
) {
    if let Some(violation) = violation {
        found(
            at,
            Finding::Fault(Fault::new(format!("`{}` {violation}", field.name))),
        );
    }
}

/// What is wrong with the first of `numbers` that is outside the field's limits.
pub(super) fn violation<T: Copy + Into<f64>>(numbers: &[T], field: &FieldSpec) -> Option<String> {
    numbers
        .iter()
        .find_map(|&number| field.limits?.violation(number.into()))
}

macro_rules! walk_numbers {
    ($($type:ty),+) => {$(
        impl Walk for $type {
            const CONTENT: Content = Content::Numbers;

            fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
                report(violation(&[*self], field), field, at, found);
            }
        }
    )+};
}

walk_numbers!(f32, f64, i32, u32);

impl Walk for bool {
    const CONTENT: Content = Content::Other;

    fn walk(&self, _: &FieldSpec, _: &FieldPath<'_>, _: &mut OnFinding<'_>) {}
}

impl Walk for String {
    const CONTENT: Content = Content::Text;

    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
        if let Some(role) = field.role {
            found(
                at,
                Finding::Text {
                    field: field.name,
                    role,
                    text: self,
                },
            );
        }
    }

    fn edit_paths(&mut self, field: &FieldSpec, _: usize, edit: &mut dyn FnMut(&mut String)) {
        if matches!(field.role, Some(Role::Asset(_))) {
            edit(self);
        }
    }
}

impl Walk for Vec3 {
    const CONTENT: Content = Content::Numbers;

    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
        /// A shorter vector cannot be normalised reliably.
        const MIN_DIRECTION_LENGTH: f32 = 1e-6;
        report(violation(&self.to_array(), field), field, at, found);
        if field.is_direction && self.length() < MIN_DIRECTION_LENGTH {
            let fault = Fault::new(format!("`{}` cannot be zero", field.name));
            found(
                at,
                Finding::Fault(fault.help("forward is `(0, 0, -1)`, and up is `(0, 1, 0)`")),
            );
        }
    }
}

impl Walk for Vec4 {
    const CONTENT: Content = Content::Numbers;

    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
        let alpha = || {
            FRACTION
                .violation(self.w.into())
                .map(|violation| format!("has an alpha that {violation}"))
        };
        report(
            violation(&self.truncate().to_array(), field).or_else(alpha),
            field,
            at,
            found,
        );
    }
}

impl Walk for Range {
    const CONTENT: Content = Content::Numbers;

    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
        let Self { min, max } = *self;
        let reversed = || {
            (min > max).then(|| {
                format!("is a reversed range: put the smaller end first, `({max:?}, {min:?})`")
            })
        };
        report(
            violation(&[min, max], field).or_else(reversed),
            field,
            at,
            found,
        );
        if field.is_whole && [min, max].iter().any(|end| end.fract().abs() > 0.0) {
            let fault = Fault::new(format!("`{}` must be a whole number", field.name));
            let help = format!("for a {} that varies, write a range: `(0, 1)`", field.name);
            found(at, Finding::Fault(fault.help(help)));
        }
    }
}

impl<T: Walk> Walk for Curve<T> {
    const CONTENT: Content = T::CONTENT;

    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
        let count = self.keys.len();
        if !(1..=MAX_CURVE_KEYS).contains(&count) {
            let violation =
                format!("has {count} keys: a curve takes at least 1 and at most {MAX_CURVE_KEYS}");
            return report(Some(violation), field, at, found);
        }
        let name = field.name;
        let mut previous_life = 0.0;
        for (index, (life, value)) in self.keys.iter().enumerate() {
            let at = &at.item(index);
            if !(0.0..=1.0).contains(life) {
                let help = "a key is `(life, value)`, with the life from 0 at birth to 1 at the end, \
                            not in seconds";
                let fault = Fault::new(format!("this key of `{name}` lies outside the life"));
                found(at, Finding::Fault(fault.help(help)));
            } else if *life < std::mem::replace(&mut previous_life, *life) {
                let fault = Fault::new(format!("this key of `{name}` is out of order"));
                found(
                    at,
                    Finding::Fault(fault.help("put the keys in order of life")),
                );
            } else {
                value.walk(field, at, found);
            }
        }
    }
}

impl<T: Walk> Walk for Option<T> {
    const CONTENT: Content = T::CONTENT;

    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
        if let Some(value) = self {
            value.walk(field, at, found);
        }
    }

    fn edit_paths(&mut self, field: &FieldSpec, depth: usize, edit: &mut dyn FnMut(&mut String)) {
        if let Some(value) = self {
            value.edit_paths(field, depth, edit);
        }
    }

    fn formula_fields(&self) -> Vec<FormulaField> {
        self.as_ref().map(T::formula_fields).unwrap_or_default()
    }
}

impl<T: Walk> Walk for Vec<T> {
    const CONTENT: Content = T::CONTENT;

    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
        if let Some(limit) = field.max_items.filter(|&limit| self.len() > limit) {
            found(
                at,
                Finding::Fault(Fault::new(format!(
                    "there are too many {}: the limit is {limit}",
                    field.name
                ))),
            );
        }
        for (index, item) in self.iter().enumerate() {
            item.walk(field, &at.item(index), found);
        }
    }

    fn edit_paths(&mut self, field: &FieldSpec, depth: usize, edit: &mut dyn FnMut(&mut String)) {
        for item in self {
            item.edit_paths(field, depth + 1, edit);
        }
    }
}

impl<T: Walk> Walk for BTreeMap<String, T> {
    const CONTENT: Content = T::CONTENT;

    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
        for (name, value) in self {
            let at = &FieldPath::new(Some(at), PathSegment::Key(name));
            found(
                at,
                Finding::Text {
                    field: field.name,
                    role: Role::Name,
                    text: name,
                },
            );
            value.walk(field, at, found);
        }
    }

    fn edit_paths(&mut self, field: &FieldSpec, depth: usize, edit: &mut dyn FnMut(&mut String)) {
        for value in self.values_mut() {
            value.edit_paths(field, depth + 1, edit);
        }
    }
}
