//! Judges the sense of definitions.
//!
//! [`fields`] checks each field by itself, as the schema declares it. The rest is what no one
//! declaration can say: fields that clash or do nothing, and chains that cannot end.

mod actions;
mod body_actions;
mod chains;
mod checker;
mod effects;
mod fields;
mod formulas;
mod graph;
mod materials;
mod meetings;
mod ribbons;
mod rules;
mod scene;
mod systems;
mod unseen;

use super::asset_table::AssetTable;
use super::diagnostics::Diagnostics;
use crate::defs::Defs;
use checker::Checker;

pub(super) fn check(defs: &Defs, assets: &AssetTable, diagnostics: &mut Diagnostics<'_>) {
    fields::check_fields(defs, diagnostics);
    let mut checker = Checker::new(defs, assets, diagnostics);
    checker.check_systems();
    checker.check_materials();
    checker.check_sounds();
    checker.check_effects();
    checker.check_rules();
    checker.check_meetings();
    checker.check_sticking();
    checker.check_scene();
    checker.check_what_shows();
    checker.check_formulas();
    let summaries = checker.summarise_effects();
    checker.check_rule_chains(&summaries);
}
