//! What the host should mend.

use std::fmt;

/// Something that did not stop the simulation, but makes it do less than was asked. Its text names
/// the fix.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// rapier was stepped without [`Simulation::hooks`](crate::Simulation::hooks) while there were
    /// `Rigid` particles.
    HooksMissing,
    /// [`Simulation::before_physics`](crate::Simulation::before_physics) and
    /// [`Simulation::after_physics`](crate::Simulation::after_physics) were not called in turn.
    StepOrder,
    /// The world's `dt` is not one over [`Settings::hz`](crate::Settings::hz).
    StepMismatch,
    /// [`Simulation::shift_origin`](crate::Simulation::shift_origin) was called on an
    /// [`Engine`](crate::Engine), so its rapier world stayed where it was.
    WorldNotShifted,
    /// A `Rigid` particle was faster than the world allows, so rapier slowed it.
    #[non_exhaustive]
    SpeedCap {
        /// Its system.
        system: String,
    },
    /// A system dropped particles because it was full.
    #[non_exhaustive]
    Capacity {
        /// The system.
        system: String,
    },
    /// Actions were dropped at [`Settings::max_actions`](crate::Settings::max_actions).
    MaxActions,
    /// Actions were dropped at [`Settings::max_emitters`](crate::Settings::max_emitters).
    MaxEmitters,
    /// Births were held back at [`Settings::max_memory`](crate::Settings::max_memory).
    #[non_exhaustive]
    MaxMemory,
    /// Births or area actions were held back at [`Settings::max_work`](crate::Settings::max_work).
    #[non_exhaustive]
    MaxWork,
    /// A formula gave a result outside the limits of its field, and was held to them.
    #[non_exhaustive]
    FormulaOutOfLimits {
        /// The name of the field.
        field: String,
        /// The text of the formula.
        formula: String,
    },
    /// A formula gave no number, as `0 / 0` does, and its action was skipped.
    #[non_exhaustive]
    FormulaNotANumber {
        /// The name of the field.
        field: String,
        /// The text of the formula.
        formula: String,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HooksMissing => f.write_str("rapier was stepped without flak's hooks, so Rigid particles hit their owners and bounce wrongly; pass `&sim.hooks(&yours)` to `step_with_events`"),
            Self::StepOrder => f.write_str("call `before_physics`, step rapier and call `after_physics`, once each and in that order"),
            Self::StepMismatch => f.write_str("rapier and flak take steps of different lengths; set `integration_parameters.dt` to 1 / `Settings::hz`"),
            Self::WorldNotShifted => f.write_str("the origin was shifted through `&mut Simulation`, which leaves an `Engine`'s rapier world behind; call `Engine::shift_origin`"),
            Self::SpeedCap { system } => write!(f, "rapier's speed cap slows {system:?}; raise `integration_parameters.normalized_max_linear_velocity`, or make it `Swept`"),
            Self::Capacity { system } => write!(f, "{system:?} was full and dropped particles; raise its `capacity`"),
            Self::FormulaOutOfLimits { field, formula } => write!(f, "the formula `{field}: {formula:?}` went past the limits of its field and was held to them; keep it within them with `clamp`"),
            Self::FormulaNotANumber { field, formula } => write!(f, "the formula `{field}: {formula:?}` gave no number, so its action was skipped; look for `0 / 0`, the root of a negative number, or a built-in that has no value there"),
            Self::MaxActions => f.write_str("a step had too many actions and dropped some; lower the rates, or raise `Settings::max_actions`"),
            Self::MaxEmitters => f.write_str("too many lasting actions were under way and some were dropped; give them an end, or raise `Settings::max_emitters`"),
            Self::MaxMemory => f.write_str("particles filled their memory and births were held back; make fewer or give fewer trails, or raise `Settings::max_memory`"),
            Self::MaxWork => f.write_str("a step had too much work and held back births or area actions; make fewer or spread them out, or raise `Settings::max_work`"),
        }
    }
}
