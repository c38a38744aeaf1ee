//! The game's ray casts, which unlike rapier's find `hittable` bodies.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use super::error::check_range;
use super::{Engine, Error, Simulation, check_vector};
use crate::collision::{FilterData, Hittable, Response, Segment, Thing};
use crate::math::WORLD_RADIUS;
use crate::sim::{SegmentSearch, WorldView};

/// What a ray cast has found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// A collider or a body.
    pub thing: Thing,
    /// From the ray's origin, in metres. It is 0 for a ray that starts inside the thing.
    pub distance: f32,
    /// Where the ray enters it.
    pub point: Vec3,
    /// The unit normal of the surface there, on the ray's side.
    pub normal: Vec3,
    /// Which triangle, if it is a mesh or a heightfield.
    pub triangle: Option<u32>,
}

impl Simulation {
    /// The nearest collider, `Rigid` body or `hittable` body that `accept` takes, within `range`
    /// metres of `origin` along a `direction` of any length. Sensors are passed through.
    ///
    /// Things are where the last step left them. As with rapier's own casts, a collider that has been
    /// added since is not found.
    ///
    /// # Errors
    /// If a number is not finite, the direction is zero, or the range is negative. The range may be
    /// infinite, and then reaches 200 km.
    pub fn cast_ray(
        &self,
        world: &PhysicsWorld,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        accept: impl Fn(Thing) -> bool,
    ) -> Result<Option<RayHit>, Error> {
        check_vector("origin", origin)?;
        check_vector("direction", direction)?;
        check_range("direction", direction.length(), 1e-12..=f64::from(f32::MAX))?;
        let length = range.clamp(f32::MIN, 2.0 * WORLD_RADIUS);
        check_range("range", length, 0.0..=f64::from(f32::MAX))?;

        let gameplay = &self.state.gameplay;
        let thing = |hittable| gameplay.surfaces.thing(hittable, &self.program);
        let search = SegmentSearch {
            view: WorldView {
                world,
                program: &self.program,
                surfaces: &gameplay.surfaces,
                plays: &gameplay.plays,
                clock: &self.state.clock,
            },
            bodies: &gameplay.bodies,
            time: self.time(),
            segment: Segment {
                start: origin,
                direction: direction.normalize(),
                length,
            },
            respond: |hittable: Hittable, other: &FilterData<'_>| {
                if !other.is_sensor && accept(thing(hittable)) {
                    Response::Block
                } else {
                    Response::Ignore
                }
            },
        };
        Ok(search.first_solid().map(|first| RayHit {
            thing: thing(first.thing),
            distance: first.distance,
            point: first.point,
            normal: first.normal,
            triangle: first.triangle,
        }))
    }
}

impl Engine {
    /// [`Simulation::cast_ray`] in the engine's own world.
    ///
    /// ```
    /// # use flak::{Engine, Library, Settings, Site, Thing, glam::Vec3};
    /// let library = Library::from_ron(r#"(
    ///     bodies: {"ship": (physics: Swept, hittable: true, shape: Ball(2), gravity: 0)},
    ///     effects: {"launch": [Spawn("ship")]},
    /// )"#)?;
    /// let mut fx = Engine::new(library, Settings::default())?;
    /// fx.play("launch", Site::at(Vec3::NEG_Z * 50.0))?;
    /// fx.step();
    ///
    /// let picked = fx.cast_ray(Vec3::ZERO, Vec3::NEG_Z, f32::INFINITY, |_| true)?.unwrap();
    /// assert!(matches!(picked.thing, Thing::Particle(_)) && (picked.distance - 48.0).abs() < 0.01);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As that has.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        accept: impl Fn(Thing) -> bool,
    ) -> Result<Option<RayHit>, Error> {
        Simulation::cast_ray(self, self.physics(), origin, direction, range, accept)
    }
}
