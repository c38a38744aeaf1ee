//! The colliders that rapier's tree does not yet know the place of.

use rapier3d::prelude::{Collider, ColliderBuilder, ColliderHandle, PhysicsWorld};

use crate::math::Aabb;

/// Reads rapier's own list of what has been added, moved or edited since its last step.
///
/// rapier lets that list be taken but not put back, and it will not list a collider again while the
/// collider is marked as listed. So an unmarked stand-in takes each collider's place for a moment,
/// and is listed for it.
#[derive(Debug, Default)]
pub(crate) struct ChangedColliders {
    unmarked: Option<Collider>,
}

impl ChangedColliders {
    /// Calls `visit` for each, in time that does not depend on the size of the world. rapier's next
    /// step still sees them all.
    pub fn each(&mut self, world: &mut PhysicsWorld, mut visit: impl FnMut(ColliderHandle)) {
        // This adds the colliders of bodies that have been moved, as rapier's next step would.
        world
            .bodies
            .propagate_modified_body_positions_to_colliders(&mut world.colliders);
        let unmarked = self.unmarked.get_or_insert_with(unmarked_collider);
        for &handle in world.colliders.take_modified().iter() {
            if let Some(collider) = world.colliders.get_mut(handle) {
                let original = std::mem::replace(collider, unmarked.clone());
                world.colliders[handle] = original;
                visit(handle);
            }
        }
    }
}

/// The colliders whose boxes pass `test`, where rapier's last step left them.
pub(crate) fn colliders_in_tree<'a>(
    world: &'a PhysicsWorld,
    test: &'a impl Fn(&Aabb) -> bool,
) -> impl Iterator<Item = (ColliderHandle, &'a Collider)> {
    let leaves = world
        .query_pipeline()
        .bvh
        .leaves(|node| test(&node.aabb().into()));
    leaves
        .filter_map(|index| world.colliders.get_unknown_gen(index))
        .map(|(collider, handle)| (handle, collider))
}

/// A new collider is marked, and only rapier's pipelines clear the mark.
fn unmarked_collider() -> Collider {
    let mut world = PhysicsWorld::new();
    let handle = world.insert_collider(ColliderBuilder::ball(1.0), None);
    world.detect_collisions(&(), &());
    world.colliders[handle].clone()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn it_gives_only_what_changed_and_leaves_the_list_to_rapier() {
        let mut world = PhysicsWorld::new();
        let [_, moved] = [(); 2].map(|()| world.insert_collider(ColliderBuilder::ball(1.0), None));
        world.step();
        world.colliders[moved].set_translation(Vec3::X * 9.0);
        let added = world.insert_collider(ColliderBuilder::ball(2.0), None);

        let mut changed = Vec::new();
        ChangedColliders::default().each(&mut world, |handle| changed.push(handle));
        assert_eq!(changed, [moved, added]);
        assert_eq!(*world.colliders.take_modified(), [moved, added]);
        assert_eq!(world.colliders[moved].translation(), Vec3::X * 9.0);
    }
}
