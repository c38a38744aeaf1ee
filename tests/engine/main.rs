//! The engine, through its public API. Expected values come from physics and hand calculation.

#![allow(clippy::unwrap_used, clippy::panic)]

mod aiming;
mod areas;
mod budgets;
mod contact;
mod crowds;
mod drawing;
mod finding;
mod flocks;
mod forces;
mod formulas;
mod hits;
mod interleaving;
mod laws;
mod library;
mod lifecycle;
mod limits;
mod looks;
mod passing;
mod quads;
mod recipes;
mod reloading;
mod rig;
mod rules;
mod sprites;
mod steering;
mod volleys;
