//! bevy_enoki's update. Its systems are private, so its plugin is given just enough of an app to
//! add them to.

use bevy::app::{App, SubApp, TaskPoolPlugin, Update};
use bevy::asset::{AssetApp, AssetPlugin, Assets};
use bevy::color::LinearRgba;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::math::Vec2;
use bevy::render::RenderApp;
use bevy::render::render_phase::DrawFunctions;
use bevy::shader::Shader;
use bevy::time::{Time, Virtual};
use bevy_enoki::prelude::*;

use crate::race::Workload;
use crate::{Look, STEP};

pub struct Enoki(App);

impl Enoki {
    pub fn new(look: Look) -> Self {
        let mut app = App::new();
        let mut render = SubApp::new();
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()))
            .init_asset::<Shader>()
            .init_resource::<Time<Virtual>>();
        render.init_resource::<DrawFunctions<Transparent2d>>();
        app.insert_sub_app(RenderApp, render);
        app.add_plugins(EnokiPlugin);
        let colors = [
            (LinearRgba::WHITE, 0.0),
            (LinearRgba::RED, 0.5),
            (LinearRgba::NONE, 1.0),
        ];
        let effect = Particle2dEffect {
            spawn_rate: 0.016,
            spawn_amount: look.births(),
            lifetime: Rval(2.0, 0.5),
            linear_speed: Some(Rval(10.0, 0.5)),
            direction: Some(Rval(Vec2::Y, 0.2)),
            gravity_direction: Some(Rval(Vec2::NEG_Y, 0.0)),
            gravity_speed: Some(Rval(look.gravity(), 0.0)),
            angular_speed: (look == Look::Smoke).then(|| Rval(look.spin(), 1.0)),
            linear_damp: Some(Rval(0.5, 0.0)),
            scale_curve: Some(
                MultiCurve::new()
                    .with_point(1.0, 0.0, None)
                    .with_point(2.0, 0.5, None)
                    .with_point(0.0, 1.0, None),
            ),
            color_curve: Some(
                colors
                    .into_iter()
                    .fold(MultiCurve::new(), |curve, (color, at)| {
                        curve.with_point(color, at, None)
                    }),
            ),
            ..Particle2dEffect::default()
        };
        let effect = app
            .world_mut()
            .resource_mut::<Assets<Particle2dEffect>>()
            .add(effect);
        app.world_mut()
            .spawn((ParticleSpawner::default(), ParticleEffectHandle(effect)));
        Self(app)
    }
}

impl Workload for Enoki {
    fn step(&mut self) {
        self.0
            .world_mut()
            .resource_mut::<Time<Virtual>>()
            .advance_by(STEP);
        self.0.world_mut().run_schedule(Update);
    }

    fn counts(&self) -> String {
        let world = self.0.world();
        let alive = world.try_query::<&ParticleStore>().map_or(0, |mut stores| {
            stores.iter(world).map(ParticleStore::len).sum()
        });
        format!("{alive} alive")
    }
}
