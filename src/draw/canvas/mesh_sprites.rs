//! Turns sprites that have a model into instances of it.

use glam::{Quat, Vec3};

use super::{BatchEntry, BatchRanges, Canvas, DrawOrder};
use crate::assets::Model;
use crate::defs::{Blend, Facing};
use crate::draw::sprite_view::DrawnSprite;
use crate::draw::{Camera, MeshInstance};
use crate::math::{Aabb, look_along};
use crate::program::{QuadStyle, SystemId};

impl Canvas {
    pub(super) fn add_mesh_sprites(
        &mut self,
        system: SystemId,
        style: &QuadStyle,
        model: &Model,
        sprites: impl Iterator<Item = DrawnSprite>,
        camera: &Camera,
    ) {
        let first = self.meshes.len();
        let first_state = self.states.used;
        let mut bounds = Aabb::EMPTY;
        self.ages.clear();
        for sprite in sprites {
            let own_bounds = Aabb::around(sprite.position, model.radius() * sprite.size);
            if !camera.may_see(&own_bounds) {
                continue;
            }
            bounds = bounds.union(own_bounds);
            let turn = Quat::from_rotation_z(sprite.rotation);
            self.meshes.push(MeshInstance {
                position: sprite.position.into(),
                scale: sprite.size,
                rotation: (heading(&sprite, style, camera) * turn).into(),
                color: sprite.color.into(),
            });
            let state = self.states.take(1).start;
            self.states.all[state] = sprite.state(&style.material);
            self.ages.push(sprite.age);
        }
        let instances = first..self.meshes.len();
        let states = first_state..self.states.used;
        if instances.is_empty() {
            return;
        }
        if style.blend == Blend::Alpha {
            let meshes = &mut self.meshes[first..];
            let positions = meshes.iter().map(|mesh| mesh.position);
            self.sorter
                .sort(positions, camera, |index| self.ages[index]);
            self.sorter.arrange(meshes, &mut self.spare_meshes);
            self.sorter
                .arrange(&mut self.states.all[states.clone()], &mut self.states.spare);
        }
        self.entries.push(BatchEntry {
            order: DrawOrder::flat(style.order, style.blend, true),
            system,
            bounds,
            ranges: BatchRanges::MeshSprites {
                instances,
                states,
                model: model.clone(),
            },
        });
    }
}

/// How a model is turned, before `rotation` and `spin` roll it about its Z.
fn heading(sprite: &DrawnSprite, style: &QuadStyle, camera: &Camera) -> Quat {
    let level = |vector: Vec3| vector.reject_from_normalized(style.up);
    let forward = match style.facing {
        Facing::Camera | Facing::Fixed => return sprite.orientation,
        Facing::Velocity { .. } => sprite.velocity,
        Facing::Upright if camera.is_orthographic => level(camera.forward),
        Facing::Upright => level(sprite.position - camera.position),
    };
    let forward = forward.try_normalize();
    forward.map_or(sprite.orientation, |forward| look_along(forward, style.up))
}
