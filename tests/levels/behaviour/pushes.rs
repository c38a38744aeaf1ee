//! Hits and blasts push multibody links and soft bodies, as they push plain bodies.

use flak::Site;
use flak::glam::Vec3;
use flak::rapier3d::prelude::{
    ColliderBuilder, PrismaticJointBuilder, RigidBodyBuilder, SoftBodyBuilder,
};

use crate::particles::{BALL, BODIES, Kind};
use crate::report::{each, pairs};
use crate::rig::{Rig, near};

/// The middle of the crate, which is a cube of 1 m.
const CENTRE: Vec3 = Vec3::new(0.0, 0.0, -2.0);
const CRATE_MASS: f32 = 5.4;

#[derive(Clone, Copy, Debug)]
enum Crate {
    Free,
    /// It slides along Z on an impulse joint.
    Jointed,
    /// It slides along Z on a multibody joint.
    Link,
    Soft,
}

const CRATES: [Crate; 4] = [Crate::Free, Crate::Jointed, Crate::Link, Crate::Soft];

impl Crate {
    /// A rig with this crate at rest, whose bullets weigh 0.1 kg.
    fn rig(self, kind: Kind) -> Rig {
        let mut rig = Rig::new(kind.of(BALL), "mass: 0.1", "");
        let world = &mut rig.world;
        if let Self::Soft = self {
            let cube = SoftBodyBuilder::cuboid(CENTRE, Vec3::splat(0.5), 3, 3, 3);
            world.insert_soft_body(cube.particle_mass(CRATE_MASS / 27.0));
        } else {
            let cube = ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(CRATE_MASS);
            let (body, _) = world.insert(RigidBodyBuilder::dynamic().translation(CENTRE), cube);
            let rail = world.insert_body(RigidBodyBuilder::fixed().translation(CENTRE));
            match self {
                Self::Jointed => {
                    _ = world.insert_impulse_joint(rail, body, PrismaticJointBuilder::new(Vec3::Z))
                }
                Self::Link => {
                    _ = world.insert_multibody_joint(
                        rail,
                        body,
                        PrismaticJointBuilder::new(Vec3::Z),
                    )
                }
                _ => {}
            }
        }
        rig.run(2);
        rig
    }
}

fn crate_z(rig: &Rig) -> f32 {
    if let Some((_, soft)) = rig.world.soft_bodies().next() {
        return soft
            .particle_positions()
            .map(|position| position.z)
            .sum::<f32>()
            / 27.0;
    }
    let mut hosts = rig
        .world
        .colliders
        .iter()
        .filter(|(handle, _)| rig.fx.particle_of(*handle).is_none());
    hosts.next().unwrap().1.translation().z
}

/// The crate's momentum along -Z, from how far it really goes in the next tenth of a second.
fn momentum(rig: &mut Rig) -> f32 {
    let before = crate_z(rig);
    (before - crate_z(rig.run(6))) * 10.0 * CRATE_MASS
}

#[test]
fn a_hit_gives_a_crate_the_bullets_momentum() {
    each(pairs(BODIES, CRATES), |(kind, target)| {
        let mut rig = target.rig(kind);
        let launch = rig.launch(Vec3::ZERO, Vec3::NEG_Z * 50.0);
        rig.run(6);
        // The bullet brings 5 N·s, and with no bounce it keeps 0.1 / 5.5 of that.
        near(
            "the crate's momentum",
            momentum(&mut rig),
            5.0 * 5.4 / 5.5,
            0.3,
        );
        near(
            "the bullet's momentum",
            -0.1 * rig.particle(launch).velocity.z,
            5.0 * 0.1 / 5.5,
            0.3,
        );
        rig.only_hit();
    });
}

#[test]
fn a_blast_gives_a_crate_its_impulse() {
    each(CRATES, |target| {
        let mut rig = target.rig(Kind::Swept);
        rig.fx.play("blast", Site::default()).unwrap();
        rig.run(2);
        // 20 N·s fall off to 14 at the near face, 1.5 m away. A soft body may take them at each of
        // its particles instead, which are 2.1 m away on average and off the axis: 11 N·s.
        near("the crate's momentum", momentum(&mut rig), 12.5, 1.7);
    });
}
