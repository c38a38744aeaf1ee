//! Names a part of the definitions.

use std::{fmt, rc::Rc};

use crate::defs::{FieldPath, PathSegment};
use crate::syntax::quoted;

/// A path into the definitions, such as `sprites["spark"].trail.width`. Unlike a [`FieldPath`], it
/// can be kept.
#[derive(Clone)]
pub(super) struct Place<'d>(Rc<(Option<Self>, PathSegment<'d>)>);

impl<'d> Place<'d> {
    /// The definition `name` in a section such as `sprites`.
    pub fn entry(section: &'static str, name: &'d str) -> Self {
        Self::section(section).child(PathSegment::Key(name))
    }

    pub fn rule(index: usize) -> Self {
        Self::section("rules").item(index)
    }

    pub fn section(name: &'static str) -> Self {
        Self(Rc::new((None, PathSegment::Field(name))))
    }

    pub fn field(&self, name: &'static str) -> Self {
        self.child(PathSegment::Field(name))
    }

    pub fn key(&self, name: &'d str) -> Self {
        self.child(PathSegment::Key(name))
    }

    pub fn item(&self, index: usize) -> Self {
        self.child(PathSegment::Item(index))
    }

    fn child(&self, segment: PathSegment<'d>) -> Self {
        Self(Rc::new((Some(self.clone()), segment)))
    }

    /// The same place, in the definition `name` of the same section.
    pub fn within(&self, name: &'d str) -> Self {
        match &*self.0 {
            (Some(section), _) if section.0.0.is_none() => section.child(PathSegment::Key(name)),
            (Some(parent), segment) => parent.within(name).child(*segment),
            (None, _) => self.clone(),
        }
    }

    /// Its segments, from the section down.
    pub fn segments(&self) -> Vec<PathSegment<'d>> {
        let places = std::iter::successors(Some(self), |place| place.0.0.as_ref());
        let mut segments: Vec<_> = places.map(|place| place.0.1).collect();
        segments.reverse();
        segments
    }
}

impl<'d> From<&FieldPath<'d>> for Place<'d> {
    fn from(path: &FieldPath<'d>) -> Self {
        Self(Rc::new((path.parent.map(Self::from), path.segment)))
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parent, segment) = &*self.0;
        if let Some(parent) = parent {
            parent.fmt(f)?;
        }
        match segment {
            PathSegment::Field(name) if parent.is_none() => f.write_str(name),
            PathSegment::Field(name) => write!(f, ".{name}"),
            PathSegment::Item(index) => write!(f, "[{index}]"),
            PathSegment::Key(name) => write!(f, "[{}]", quoted(name)),
        }
    }
}
