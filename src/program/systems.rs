//! Sprite and body systems, compiled.

use glam::{Vec2, Vec3};
use rapier3d::geometry::SharedShape;

use super::curves::LifeCurves;
use super::forces::Forces;
use super::{
    CompiledRule, Conventions, Filter, LightStyle, Material, Name, Names, Needs, TrailShape,
};
use crate::assets::{Model, Texture, solid};
use crate::defs::{self, Blend, Facing, Flipbook, Overflow, Physics, Range, Space, Trigger};
use crate::library::Library;
use crate::math::Key;

/// What sprite and body systems share.
#[derive(Clone, Debug)]
pub(crate) struct CompiledSystem {
    pub name: Name,
    /// Made from the text of its name, which unlike the number does not depend on other names.
    pub key: Key,
    /// Those of its program.
    pub host: Conventions,
    /// A reload removed it.
    pub retired: bool,
    pub lifetime: Option<Range>,
    pub gravity: f32,
    pub drag: f32,
    pub spin_drag: f32,
    pub forces: Forces,
    pub spin: Range,
    pub curves: LifeCurves,
    pub trail: Option<TrailStyle>,
    pub light: Option<LightStyle>,
    pub restitution: f32,
    pub friction: f32,
    pub ignore: Filter,
    pub capacity: u32,
    pub replaces_oldest: bool,
    /// By trigger, in the order written.
    pub rules: [Vec<CompiledRule>; Trigger::ALL.len()],
    pub has_rules: bool,
    /// Ancestors in this system need counting only this far: one past its largest `max_generation`.
    pub generations: u32,
    /// What its rules need, with all that they lead to.
    pub needs: Needs,
}

impl CompiledSystem {
    fn new(
        name: &str,
        def: &defs::System,
        library: &Library,
        host: Conventions,
        names: &mut Names,
    ) -> Self {
        let trail = def.trail.as_ref().map(|trail| TrailStyle {
            seconds: trail.seconds,
            shape: TrailShape::new(trail),
            curves: LifeCurves::new(&trail.color, &trail.width),
            texture: texture(library, &trail.texture),
            blend: trail.blend,
            material: Material::new(&trail.material, trail.distortion, library),
        });
        Self {
            name: names.intern(name),
            key: Key(0).with_text(name),
            host,
            retired: false,
            lifetime: def.lifetime,
            gravity: def.gravity,
            drag: def.drag,
            spin_drag: def.spin_drag,
            forces: Forces::new(&def.forces, def.drag),
            spin: def.spin,
            curves: LifeCurves::new(&def.color, &def.grow),
            trail,
            light: def.light.as_ref().map(LightStyle::new),
            restitution: def.restitution,
            friction: def.friction,
            ignore: Filter::new(&def.ignore, names),
            capacity: def.capacity,
            replaces_oldest: def.overflow == Overflow::ReplaceOldest,
            rules: Default::default(),
            has_rules: false,
            generations: 0,
            needs: Needs::default(),
        }
    }

    pub(super) fn retire(&mut self) {
        self.retired = true;
        self.rules = Default::default();
    }

    #[inline]
    pub fn rules(&self, trigger: Trigger) -> &[CompiledRule] {
        &self.rules[trigger as usize]
    }

    #[inline]
    pub fn rule_count(&self) -> usize {
        self.rules.iter().map(Vec::len).sum()
    }

    /// The acceleration that is the same everywhere, at scale 1.
    #[inline]
    pub fn steady_accel(&self, world_gravity: Vec3) -> Vec3 {
        world_gravity * self.gravity + self.forces.steady
    }
}

fn texture(library: &Library, path: &Option<String>) -> Option<Texture> {
    library.texture(path.as_deref()?).cloned()
}

#[derive(Clone, Debug)]
pub(crate) struct TrailStyle {
    pub seconds: f32,
    pub shape: TrailShape,
    pub curves: LifeCurves,
    pub texture: Option<Texture>,
    pub blend: Blend,
    pub material: Material,
}

/// How a quad is drawn, for a sprite or for a body that borrows the look of one.
#[derive(Clone, Debug)]
pub(crate) struct QuadStyle {
    pub size: Range,
    pub aspect: Range,
    pub rotation: Range,
    pub texture: Option<Texture>,
    pub flipbook: Flipbook,
    pub blend: Blend,
    pub material: Material,
    /// Drawn in place of a quad.
    pub model: Option<Model>,
    pub pivot: Vec2,
    pub order: i32,
    pub facing: Facing,
    pub soft: f32,
    /// Which way is up in the world.
    pub up: Vec3,
}

impl QuadStyle {
    fn new(def: &defs::Sprite, library: &Library, up: Vec3) -> Self {
        let &defs::Sprite {
            size,
            aspect,
            rotation,
            blend,
            order,
            facing,
            soft,
            ..
        } = def;
        let texture = texture(library, &def.texture);
        let flipbook = def.flipbook.unwrap_or_default();
        Self {
            size,
            aspect,
            rotation,
            texture,
            flipbook,
            blend,
            material: Material::new(&def.material, def.distortion, library),
            model: def
                .model
                .as_deref()
                .and_then(|path| library.model(path))
                .cloned(),
            pivot: def.pivot,
            order,
            facing,
            soft,
            up,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SpriteSystem {
    pub system: CompiledSystem,
    pub quad: QuadStyle,
    /// A site carries it: its own, or that of what it `rides` on.
    pub local: bool,
    pub rides: bool,
    pub cull: Option<f32>,
    /// Some rule is about it. Unlike `has_rules`, this is known before any action is compiled.
    pub is_a_parent: bool,
    pub beam: Option<defs::Beam>,
    pub collide: bool,
    /// In °/s, if it tumbles.
    pub tumble: Option<Range>,
    /// It starts any way up, and not as its site is turned.
    pub starts_any_way_up: bool,
    pub tinted: bool,
    pub fade_on_stop: Option<f32>,
}

impl SpriteSystem {
    /// The share of its alpha that a fading sprite loses in a second.
    #[inline]
    pub fn fade_rate(&self) -> f32 {
        1.0 / self.fade_on_stop.unwrap_or(0.0).max(1e-6)
    }

    /// Whether its sprites keep the rotation of their site.
    #[inline]
    pub fn is_oriented(&self) -> bool {
        self.quad.facing == Facing::Fixed || self.quad.model.is_some() || self.quad.model.is_some()
    }

    pub(super) fn new(
        name: &str,
        def: &defs::Sprite,
        library: &Library,
        host: Conventions,
        names: &mut Names,
    ) -> Self {
        let can_tumble = matches!(def.facing, Facing::Camera | Facing::Fixed);
        let tumble = Some(def.tumble).filter(|&tumble| can_tumble && tumble != Range::from(0.0));
        let mut quad = QuadStyle::new(def, library, host.up);
        if tumble.is_some() {
            quad.facing = Facing::Fixed;
        }
        let local = def.space != Space::World;
        let mut system = CompiledSystem::new(name, &def.system, library, host, names);
        // A beam's far end is kept by its sprite's id, which only a system with rules gives out.
        system.has_rules = def.beam.is_some();
        if let Some(trail) = &mut system.trail {
            trail.shape.has_carriers = local;
        }
        Self {
            system,
            quad,
            local,
            rides: def.space == Space::Hit,
            beam: def.beam,
            cull: def.cull,
            is_a_parent: false,
            collide: def.collide,
            tumble,
            starts_any_way_up: tumble.is_some() && def.facing == Facing::Camera,
            tinted: def.tinted,
            fade_on_stop: def.fade_on_stop,
        }
    }
}

/// What a body is drawn as.
#[derive(Clone, Debug)]
pub(crate) enum Appearance {
    Nothing,
    Model(Model),
    Sprite(Box<SpriteSystem>),
}

#[derive(Clone, Debug)]
pub(crate) struct BodySystem {
    pub system: CompiledSystem,
    pub rigid: bool,
    pub shape: SharedShape,
    /// The shape is within this many metres of the body's position.
    pub radius: f32,
    /// In cubic metres.
    pub volume: f32,
    pub is_ball: bool,
    pub appearance: Appearance,
    pub mass: f32,
    /// Its name and layers.
    pub labels: Vec<Name>,
    pub pierce: Filter,
    pub hits_own: bool,
    pub guidance: Option<CompiledGuidance>,
    pub health: Option<f32>,
    pub pierces_each_tag_once: bool,
    /// It is `Swept`, and other bodies hit it.
    pub hittable: bool,
    /// The unit normal of the plane that it keeps to.
    pub plane: Option<Vec3>,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledGuidance {
    pub def: defs::Guidance,
    pub targets: Vec<Name>,
}

impl BodySystem {
    /// The most that forces and guidance can accelerate it, at scale 1.
    pub fn strongest_accel(&self, world_gravity: Vec3) -> f32 {
        let thrust = self
            .guidance
            .as_ref()
            .map_or(0.0, |guidance| guidance.def.max_accel);
        self.steady_accel(world_gravity).length() + self.system.forces.strongest + thrust
    }

    /// The part of a vector that lies in its plane, if it keeps to one.
    #[inline]
    pub fn flatten(&self, vector: Vec3) -> Vec3 {
        self.plane
            .map_or(vector, |normal| vector - normal * normal.dot(vector))
    }

    /// The acceleration that is the same everywhere, at scale 1.
    #[inline]
    pub fn steady_accel(&self, world_gravity: Vec3) -> Vec3 {
        self.flatten(self.system.steady_accel(world_gravity))
    }

    pub(super) fn new(
        name: &str,
        def: &defs::Body,
        library: &Library,
        host: Conventions,
        names: &mut Names,
    ) -> Self {
        let model = def.model.as_deref().and_then(|path| library.model(path));
        // A library has been checked, so the fallback is never taken.
        let shape = solid(def.shape, model).unwrap_or_else(|| SharedShape::ball(0.1));
        let bounds = shape.compute_local_bounding_sphere();
        let sprite = def
            .sprite
            .as_ref()
            .and_then(|name| library.defs().sprites.get_key_value(name));
        let appearance = match sprite {
            _ if !def.visible => Appearance::Nothing,
            Some((name, sprite)) => Appearance::Sprite(Box::new(SpriteSystem::new(
                name, sprite, library, host, names,
            ))),
            None => model
                .cloned()
                .or_else(|| Model::of_shape(def.shape))
                .map_or(Appearance::Nothing, Appearance::Model),
        };
        let guidance = def.guidance.as_ref().map(|def| CompiledGuidance {
            def: def.clone(),
            targets: def
                .target
                .iter()
                .map(|target| names.intern(target))
                .collect(),
        });
        Self {
            system: CompiledSystem::new(name, &def.system, library, host, names),
            rigid: def.physics == Physics::Rigid,
            radius: bounds.radius + bounds.center.length(),
            volume: shape.mass_properties(1.0).mass(),
            is_ball: shape.as_ball().is_some(),
            shape,
            appearance,
            mass: def.mass,
            labels: [name]
                .into_iter()
                .chain(def.layer.iter().map(String::as_str))
                .map(|label| names.intern(label))
                .collect(),
            pierce: Filter::new(&def.pierce, names),
            hits_own: def.hits_own,
            health: def.health,
            hittable: def.hittable && def.physics == Physics::Swept,
            plane: def
                .plane
                .and_then(|normal| normal.as_dvec3().try_normalize())
                .map(|normal| normal.as_vec3()),
            pierces_each_tag_once: def.once_per == defs::OncePer::Tag,
            guidance,
        }
    }
}
