//! What can happen to a particle, and how a rule names it.

use super::schema::expansion::*;
use super::schema::field::Role;
use super::schema::macros::choice;

choice! {
    /// What can happen to a particle.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Trigger as "a trigger" with ALL {
        /// It appears.
        Birth,
        /// It first touches something. Resting and sliding raise nothing more.
        Collide,
        /// It reaches its `lifetime`. `Destroy` comes next.
        Timeout,
        /// It ends, for any reason. This happens once.
        Destroy,
        /// It first comes within `reach` of its target.
        Reach,
        /// It brings its nose within `aligned` of its aim. Lasting actions go on only while it
        /// stays so.
        Aligned,
    }
}

impl Trigger {
    /// Whether it can happen to the same particle more than once.
    pub(crate) fn repeats(self) -> bool {
        match self {
            Self::Collide | Self::Aligned => true,
            Self::Birth | Self::Timeout | Self::Destroy | Self::Reach => false,
        }
    }

    /// Whether the delayed and lasting actions that it starts move with the particle, and end with
    /// it.
    pub(crate) fn follows_particle(self) -> bool {
        match self {
            Self::Birth | Self::Aligned => true,
            Self::Collide | Self::Timeout | Self::Destroy | Self::Reach => false,
        }
    }
}

/// A trigger with its systems, as a file writes them: `Collide(["bullet", "shell"])`.
///
/// It is a choice with the variants of [`Trigger`], which all have the same one field.
pub(super) struct TriggerClause {
    pub on: Trigger,
    pub systems: Vec<String>,
}

impl Joined<(Trigger, Vec<String>)> for TriggerClause {
    fn join((on, systems): (Trigger, Vec<String>)) -> Self {
        Self { on, systems }
    }

    fn split(self) -> (Trigger, Vec<String>) {
        (self.on, self.systems)
    }
}

const SYSTEMS: FieldSpec =
    FieldSpec::new("system", "One or more sprites or bodies.").role(Role::System);

impl Compound for TriggerClause {
    const NAME: &'static str = Trigger::NAME;
    const MEANING: &'static str = Trigger::MEANING;

    fn visit(&self, visitor: &mut impl FieldVisitor) {
        visitor.field(&SYSTEMS, &self.systems);
    }

    fn visit_mut(&mut self, visitor: &mut impl FieldVisitorMut) {
        visitor.field(&SYSTEMS, &mut self.systems);
    }
}

impl ChoiceType for TriggerClause {
    const VARIANTS: &'static [&'static str] = Trigger::VARIANTS;
    const VARIANT_MEANINGS: &'static [&'static str] = Trigger::VARIANT_MEANINGS;

    fn blank(index: usize) -> Self {
        Self {
            on: Trigger::ALL[index],
            systems: Vec::new(),
        }
    }

    fn index(&self) -> usize {
        self.on.index()
    }
}

// A rule's filters would be judged against the wrong trigger, so a rule whose trigger cannot be
// read is dropped.
choice_impls!(TriggerClause as "a trigger", valid_placeholder: false);
