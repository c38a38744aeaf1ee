//! Filters: which things a rule, a body or a blast cares about.

use super::{Name, Names};

#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    /// Sorted.
    names: Vec<Name>,
    ally: bool,
    enemy: bool,
}

impl Filter {
    pub const NOTHING: &Self = &Self {
        names: Vec::new(),
        ally: false,
        enemy: false,
    };

    pub fn new(words: &[String], names: &mut Names) -> Self {
        let mut filter = Self::default();
        for word in words {
            match word.as_str() {
                "ally" => filter.ally = true,
                "enemy" => filter.enemy = true,
                name => filter.names.push(names.intern(name)),
            }
        }
        filter.names.sort_unstable();
        filter
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && !self.has_teams()
    }

    #[inline]
    pub fn has_teams(&self) -> bool {
        self.ally || self.enemy
    }

    /// Whether a thing with these `labels` and `team` matches, as seen from `own_team`.
    #[inline]
    pub fn matches(&self, labels: &[Name], team: Option<Name>, own_team: Option<Name>) -> bool {
        let by_team = team
            .zip(own_team)
            .is_some_and(|(team, own)| if team == own { self.ally } else { self.enemy });
        by_team
            || labels
                .iter()
                .any(|label| self.names.binary_search(label).is_ok())
    }
}
