//! A game with a rapier world of its own, which plays `saved.ron`. The fuzzer uses it too.
//!
//! All that it has to save of its own is the pose of one ship, and two ids.

use flak::draw::Camera;
use flak::glam::{Vec3, Vec4, vec3};
use flak::rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};
use flak::{
    EffectId, Event, Library, PlayOptions, SaveError, Settings, Simulation, Site, Surface, Target,
};

pub const FLOOR: u64 = 1;
pub const SHIP: u64 = 3;
/// The step before which the gate is taken out of the level.
const GATE_GOES: u64 = 50;

pub struct Game {
    pub fx: Simulation,
    pub world: PhysicsWorld,
    ship: RigidBodyHandle,
    gate: ColliderHandle,
    pub gun: EffectId,
    torch: EffectId,
}

impl Game {
    /// The level as it is after so many steps, with nothing playing. `spare` colliders are made and
    /// removed first, so that the rest get other handles.
    pub fn level(library: &Library, settings: Settings, step: u64, spare: usize) -> Self {
        let mut fx = Simulation::new(library.clone(), settings).unwrap();
        let mut world = PhysicsWorld::new();
        let spare: Vec<_> = (0..spare)
            .map(|_| world.insert_collider(ColliderBuilder::ball(1.0), None))
            .collect();
        for collider in spare {
            world.remove_collider(collider);
        }
        let block =
            |size: Vec3, at| ColliderBuilder::cuboid(size.x, size.y, size.z).translation(at);
        let floor = world.insert_collider(block(vec3(99.0, 0.5, 99.0), Vec3::NEG_Y * 0.5), None);
        fx.describe(floor, Surface::tag(FLOOR).layer("floor"));
        // The wall has no tag.
        let wall = world.insert_collider(block(vec3(20.0, 9.0, 0.5), Vec3::NEG_Z * 12.0), None);
        fx.describe(wall, Surface::default().layer("wall"));
        let time = step as f32 / 60.0;
        let body = RigidBodyBuilder::kinematic_velocity_based()
            .translation(vec3(time - 1.0, 1.0, -8.0))
            .rotation(Vec3::Y * 0.3 * time)
            .linvel(Vec3::X)
            .angvel(Vec3::Y * 0.3);
        let ship = world.insert_body(body);
        for side in [-1.0, 1.0] {
            let half = world.insert_collider(block(Vec3::ONE, Vec3::X * side), Some(ship));
            fx.describe(half, Surface::tag(SHIP).layer("ship").team("blue"));
        }
        let gate = world.insert_collider(block(Vec3::ONE, vec3(5.0, 1.0, -6.0)), None);
        fx.describe(gate, Surface::tag(4).layer("gate"));
        if step >= GATE_GOES {
            world.remove_collider(gate);
        }
        Self {
            fx,
            world,
            ship,
            gate,
            gun: EffectId::from_bits(0),
            torch: EffectId::from_bits(0),
        }
    }

    /// Everything but the `Rigid` bodies, at step 0.
    pub fn start(library: &Library, settings: Settings) -> Self {
        let mut game = Self::level(library, settings, 0, 0);
        let fx = &mut game.fx;
        let power = fx.variable("power").unwrap();
        fx.set_default_var(power, 1.5).unwrap();
        let red = PlayOptions::default().team("red").owner(77);
        let gun = red
            .clone()
            .var(power, 2)
            .tint(Vec4::new(1.0, 0.5, 1.0, 1.0));
        let show = red.clone().target(Target::Collider(game.gate)).prewarm(0.5);
        let mut play = |name, at, options| fx.play_with(name, Site::at(at), options).unwrap();
        game.gun = play("gun", Vec3::Y, gun);
        play("show", vec3(3.0, 1.0, 0.0), show.scale(1.5));
        play("barrels", vec3(0.0, 0.8, -3.0), PlayOptions::default());
        play("swarm", vec3(-4.0, 2.0, 0.0), red.clone());
        play("storm", vec3(0.0, 3.0, 0.0), red.delay(0.2));
        play("alarm", vec3(-50.0, 0.5, 50.0), PlayOptions::default());
        play("torch", vec3(0.0, 1.0, 60.0), PlayOptions::default());
        play("torch", vec3(0.0, 1.0, 100.0), PlayOptions::default());
        game.torch = play("torch", Vec3::Z, PlayOptions::default());
        game.make_calls();
        game
    }

    /// Takes a step, and then makes the calls for the next, so that a save has them waiting.
    pub fn step(&mut self) -> Vec<Event> {
        let step = self.fx.steps() + 1;
        if step == GATE_GOES {
            self.world.remove_collider(self.gate);
        }
        self.fx.before_physics(&mut self.world);
        self.world.step_with_events(&self.fx.hooks(&()), &());
        self.fx.after_physics(&mut self.world);
        self.make_calls();
        self.fx.events().to_vec()
    }

    fn make_calls(&mut self) {
        let fx = &mut self.fx;
        let step = fx.steps() % 1000;
        let time = step as f32 / 60.0;
        fx.set_viewers(&[Vec3::Z * 25.0 * time]).unwrap();
        fx.set_site(self.gun, Site::at(vec3(0.5 * time, 1.0, 0.0)))
            .unwrap();
        if step.is_multiple_of(40) {
            fx.set_target("player", vec3(-6.0, 2.0, -4.0), Vec3::X)
                .unwrap();
            fx.set_target_team("player", Some("guests"));
        }
        let first = |fx: &Simulation, system| fx.particles(system).next().and_then(|it| it.id);
        match step {
            60 => fx.stop(self.torch),
            90 => {
                fx.set_tint(self.gun, Vec4::new(0.2, 1.0, 1.0, 1.0))
                    .unwrap();
                fx.set_intensity(self.gun, 1.5).unwrap();
                first(fx, "drone").inspect(|&id| fx.push(id, Vec3::Y).unwrap());
                first(fx, "barrel").inspect(|&id| fx.damage(id, 999.0, Some(5)).unwrap());
                first(fx, "puck").inspect(|&id| fx.destroy(id));
                first(fx, "ember").inspect(|&id| fx.destroy(id));
                fx.play("bow", Site::at(Vec3::Y)).ok();
            }
            170 => fx.kill(self.gun),
            _ => {}
        }
    }

    pub fn run(&mut self, steps: u64) -> Vec<Event> {
        (0..steps).flat_map(|_| self.step()).collect()
    }

    pub fn save(&self) -> Vec<u8> {
        self.fx.save(&self.world).unwrap()
    }

    pub fn load(&mut self, bytes: &[u8]) -> Result<(), SaveError> {
        self.fx.load(&mut self.world, bytes)
    }

    /// As a new process would have it, after loading this one's save.
    pub fn reopened(&self, library: &Library, spare: usize) -> Self {
        let settings = self.fx.settings().with_seed(999);
        let mut game = Self {
            gun: self.gun,
            torch: self.torch,
            ..Self::level(library, settings, self.fx.steps(), spare)
        };
        let pose = *self.world.bodies[self.ship].position();
        game.world.bodies[game.ship].set_position(pose, true);
        game.load(&self.save()).unwrap();
        game
    }

    /// Steps, draws and asks all that a game might, after loading what may be nonsense.
    pub fn exercise(&mut self, steps: u32) {
        let camera = Camera::new(vec3(0.0, 3.0, 9.0), Vec3::NEG_Z);
        let mut effects = Vec::new();
        for step in 0..=steps {
            self.fx.set_interpolation(0.5);
            self.fx.draw(&camera).for_each(drop);
            self.fx.state_hash();
            for system in self.fx.stats().systems {
                effects.extend(self.fx.particles(&system.name).map(|it| it.effect).take(1));
            }
            for effect in effects.drain(..).filter(|_| step % 2 == 1) {
                self.fx.teleport(effect, Site::at(Vec3::Y)).unwrap();
            }
            if step < steps {
                self.step();
            }
        }
        self.save();
    }
}
