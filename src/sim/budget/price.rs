//! What things cost, in the units of [`Settings::max_work`](crate::Settings::max_work) and in
//! bytes.
//!
//! A unit is about a nanosecond of one core of a 2.6 GHz server. Each price is for a bad step and
//! not a usual one: a body's upkeep covers the step in which all of its system end at once.

/// Running an action, apart from what it makes or finds.
pub(crate) const ACTION: u64 = 100;
/// Trying a rule's filters.
pub(crate) const RULE: u64 = 15;
/// Each number, name and operator of a formula.
pub(crate) const TERM: u64 = 5;
/// Giving part of a play its own variables, side or scale, and removing that again.
pub(crate) const BRANCH: u64 = 100;
/// Casting a ray at one thing.
pub(crate) const RAY_CAST: u64 = 600;
/// Queueing the `Birth` or `Destroy` rules of a particle, and running them later.
pub(super) const QUEUED_TRIGGER: u64 = 250;
/// A delayed or lasting action that is under way, with the site that it follows.
pub(super) const TIMER: u64 = 300;
/// A hit: its impulse, its events, and the rest of the sweep.
pub(crate) const HIT: u64 = 1_000;

/// Testing the box of one thing in a search.
pub(crate) const LOOK: u64 = 12;
/// The same for a collider, which is far off in memory.
pub(crate) const COLLIDER_LOOK: u64 = 40;
/// Starting a search, in rapier's tree or in the bodies of one system.
pub(crate) const SEARCH: u64 = 60;
/// Pushing or measuring a body that a search has found.
pub(crate) const FOUND_BODY: u64 = 90;
/// The same for a collider, which may be a mesh.
pub(crate) const FOUND_COLLIDER: u64 = 400;
/// Running the actions of a `Within` for a thing that it has found, apart from those actions.
pub(crate) const VISIT: u64 = 250;
/// Each level of a tree that the search for the nearest target goes down.
pub(crate) const TREE_LEVEL: u64 = 100;
/// Adding one thing to the tree in which guided bodies look for targets.
pub(crate) const CANDIDATE: u64 = 250;

/// One more pass over a sprite system, as each link of a chain takes within a step.
pub(crate) const SPRITE_PASS: u64 = 300;
/// Each of a newborn's region, spread and pattern.
pub(super) const PLACING: u64 = 50;
/// Looking for the oldest sprites, and replacing them.
pub(super) const REPLACEABLE_SPRITE: u64 = 60;
pub(super) const SPRITE_BIRTH: u64 = 70;
/// A sprite in steady flight, which a step only ages or removes.
pub(super) const SPRITE: u64 = 15;
/// Moving a sprite step by step.
pub(super) const MOVED_SPRITE: u64 = 30;
pub(super) const COLLIDING_SPRITE: u64 = 600;
/// A colliding sprite that is near nothing.
pub(super) const FLYING_SPRITE: u64 = 60;
/// Raising the events of a sprite that has rules.
pub(super) const SPRITE_EVENTS: u64 = 300;
/// Each force that varies from place to place.
pub(super) const FORCE: u64 = 100;
pub(super) const TRAIL_BIRTH: u64 = 300;
pub(super) const TRAIL: u64 = 100;
/// Finding the far end of a beam, which may take a long cast.
pub(super) const BEAM: u64 = 2_000;
/// Following what a sprite rides on.
pub(super) const RIDER: u64 = 100;

pub(super) const SWEPT_BIRTH: u64 = 300;
pub(super) const SWEPT: u64 = 400;
/// Its place in the grid in which other bodies look for it.
pub(super) const HITTABLE: u64 = 150;
pub(super) const RIGID_BIRTH: u64 = 3_000;
pub(super) const RIGID: u64 = 5_000;
/// The contacts that a newborn with `hits_own` will have once its volley has piled up.
pub(super) const PILING: u64 = 25_000;
/// Sweeping a shape that is not a ball, and each corner of a hull.
pub(super) const SHAPE: u64 = 1_500;
pub(super) const CORNER: u64 = 20;
pub(super) const GUIDANCE: u64 = 150;
pub(super) const FLOCK: u64 = 600;
pub(super) const AVOID: u64 = 3_000;
/// Two colliders whose boxes overlap.
pub(super) const PAIR: u64 = 2_000;
/// Two that rapier holds apart, beside their being a pair.
pub(super) const CONTACT: u64 = 18_000;
/// rapier finds a pair by walking one collider's list of them, so each makes the others dearer.
pub(super) const PAIR_IN_LIST: u64 = 20;
/// Two solid bodies that are born one inside the other.
pub(super) const PENETRATION: u64 = 120_000;

/// A sprite's columns, the common optional ones included, and its instance and shape.
pub(super) const SPRITE_BYTES: u64 = 120;
/// The keys and the copy that sorting a sprite takes.
pub(super) const SORTED_BYTES: u64 = 56;
/// A material's state, its copy for sorting, and the sprite's seed.
pub(super) const MATERIAL_STATE_BYTES: u64 = 36;
/// What a mesh sprite's instance and its copy take beyond a quad's, and its orientation.
pub(super) const MESH_SPRITE_BYTES: u64 = 64;
pub(super) const LIGHT_BYTES: u64 = 28;
/// A body's columns, those for `Steer` and `Stick` included, its proposal, its places in search
/// trees, and its instance.
pub(super) const BODY_BYTES: u64 = 700;
/// Its steering, and its place in a flock's grid.
pub(super) const GUIDANCE_BYTES: u64 = 250;
/// Its box, its cells, and the list of those that came near it.
pub(super) const HITTABLE_BYTES: u64 = 150;
/// What rapier holds for a body and its collider.
pub(super) const RIGID_BYTES: u64 = 3_000;
/// A trail, apart from its points and its ribbon.
pub(super) const TRAIL_BYTES: u64 = 160;
pub(super) const BEAM_BYTES: u64 = 160;
/// The count that a particle may have for each rule, for `skip`.
pub(super) const RULE_BYTES: u64 = 4;
/// An event, a queued trigger and an anchor. These are not their `size_of`, which depends on the
/// platform.
pub(super) const EVENT_BYTES: u64 = 144;
pub(super) const TRIGGER_BYTES: u64 = 512;
pub(super) const ANCHOR_BYTES: u64 = 320;
/// A branch of a play, and each variable that it has.
pub(super) const BRANCH_BYTES: u64 = 200;
pub(super) const VARIABLE_BYTES: u64 = 32;

/// One point of a trail, which if that is `Fixed` also has a direction.
pub(super) const fn trail_point_bytes(is_fixed: bool) -> u64 {
    if is_fixed { 28 } else { 16 }
}

/// The two vertices and six indices of a piece of ribbon, and perhaps their material's states.
pub(super) const fn ribbon_piece_bytes(has_states: bool) -> u64 {
    if has_states { 128 } else { 96 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Event, plays::Anchor, rules::TriggerEvent};

    #[test]
    fn prices_cover_the_sizes_of_their_types() {
        let sizes = [
            size_of::<Event>(),
            size_of::<TriggerEvent>(),
            size_of::<Anchor>(),
        ];
        let prices = [EVENT_BYTES, TRIGGER_BYTES, ANCHOR_BYTES];
        let is_covered = |(&size, price): (&usize, u64)| size as u64 <= price;
        assert!(sizes.iter().zip(prices).all(is_covered), "{sizes:?}");
    }
}
