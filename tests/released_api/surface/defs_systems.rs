//! Systems, sounds and scenes, as Rust values.

use std::fmt::Debug;
use std::hash::Hash;

use flak::defs::{
    Blend, Body, Curve, Facing, Flipbook, Flock, Force, Goal, Guidance, OnLost, Overflow, Physics,
    Play, Prop, Range, Scene, Shape, Sound, Space, Sprite, System, Thrust, Trail, Viewpoint,
};
use flak::glam::{Vec3, Vec4};

use super::any;

fn guidance() {
    implements! { Guidance: Clone, Debug, PartialEq, Send, Sync }
    fields! { Guidance =>
        goal: Goal, target: Vec<String>, range: Option<f32>, lead: Option<f32>, max_accel: f32,
        max_speed: Option<f32>, max_turn_accel: f32, max_turn_rate: f32, thrust: Thrust, reach: f32,
        aligned: f32, on_lost: OnLost, flock: Option<Flock>, avoid: f32,
    }
    let _: Guidance = Guidance::new(any::<Goal>());
}

fn goal() {
    implements! { Goal: Clone, Copy, Debug, PartialEq, Send, Sync }
    let _ = Goal::Face;
    let _ = Goal::Arrive;
    let _ = Goal::Intercept;
    let _ = Goal::Orbit {
        radius: any::<f32>(),
        speed: any::<f32>(),
    };
}

fn thrust() {
    implements! { Thrust: Clone, Copy, Debug, PartialEq, Eq, Send, Sync }
    let _ = Thrust::Any;
    let _ = Thrust::Forward;
}

fn on_lost() {
    implements! { OnLost: Clone, Copy, Debug, PartialEq, Eq, Send, Sync }
    let _ = OnLost::Retarget;
    let _ = OnLost::Coast;
    let _ = OnLost::Destroy;
}

fn flock() {
    implements! { Flock: Clone, Copy, Debug, PartialEq, Send, Sync }
    fields! { Flock =>
        radius: f32, separation: f32, alignment: f32, cohesion: f32,
    }
    let _: Flock = Flock::new(any::<f32>());
}

fn scene() {
    implements! { Scene: Clone, Debug, PartialEq, Default, Send, Sync }
    fields! { Scene =>
        gravity: Vec3, props: Vec<Prop>, play: Vec<Play>, camera: Viewpoint,
    }
}

fn prop() {
    implements! { Prop: Clone, Debug, PartialEq, Default, Send, Sync }
    fields! { Prop =>
        name: Option<String>, shape: Option<Shape>, at: Vec3, direction: Vec3, color: Option<Vec4>,
        model: Option<String>, layer: Vec<String>, team: Option<String>, mass: Option<f32>,
        velocity: Option<Vec3>, sensor: bool, until: Option<f64>,
    }
}

fn play() {
    implements! { Play: Clone, Debug, PartialEq, Send, Sync }
    fields! { Play =>
        effect: String, time: f64, at: Vec3, direction: Vec3, velocity: Vec3, owner: Option<String>,
        team: Option<String>, target: Option<String>, scale: f32, tint: Vec4, intensity: f32,
        prewarm: f32,
    }
    let _: Play = Play::new(any::<&str>());
    let _: Play = Play::new(any::<String>());
}

fn viewpoint() {
    implements! { Viewpoint: Clone, Copy, Debug, PartialEq, Default, Send, Sync }
    fields! { Viewpoint =>
        at: Vec3, look_at: Vec3,
    }
}

fn sound() {
    implements! { Sound: Clone, Debug, PartialEq, Send, Sync }
    fields! { Sound =>
        file: Vec<String>, volume_db: Range, pitch: Range, voices: u32, cooldown: f32, range: Range,
        looping: bool,
    }
    let _: Sound = Sound::new(any::<&str>());
    let _: Sound = Sound::new(any::<String>());
}

fn system() {
    implements! { System: Clone, Debug, PartialEq, Send, Sync }
    fields! { System =>
        lifetime: Option<Range>, gravity: f32, drag: f32, spin_drag: f32, forces: Vec<Force>,
        spin: Range, color: Curve<Vec4>, grow: Curve<f32>, trail: Option<Trail>, restitution: f32,
        friction: f32, ignore: Vec<String>, capacity: u32, overflow: Overflow,
    }
}

fn force() {
    implements! { Force: Clone, Copy, Debug, PartialEq, Send, Sync }
    let _ = Force::Accelerate { by: any::<Vec3>() };
    let _ = Force::Attract {
        strength: any::<f32>(),
    };
    let _ = Force::Vortex {
        strength: any::<f32>(),
    };
    let _ = Force::Turbulence {
        strength: any::<f32>(),
        scale: any::<f32>(),
    };
}

fn trail() {
    implements! { Trail: Clone, Debug, PartialEq, Default, Send, Sync }
    fields! { Trail =>
        seconds: f32, width: Curve<f32>, color: Curve<Vec4>, texture: Option<String>, blend: Blend,
    }
}

fn overflow() {
    implements! { Overflow: Clone, Copy, Debug, PartialEq, Eq, Send, Sync }
    let _ = Overflow::DropNew;
    let _ = Overflow::ReplaceOldest;
}

fn sprite() {
    implements! { Sprite: Clone, Debug, PartialEq, Default, Send, Sync }
    fields! { Sprite =>
        system: System, size: Range, aspect: Range, rotation: Range, texture: Option<String>,
        flipbook: Option<Flipbook>, blend: Blend, order: i32, facing: Facing, soft: f32,
        space: Space, collide: bool,
    }
}

fn flipbook() {
    implements! { Flipbook: Clone, Copy, Debug, PartialEq, Default, Send, Sync }
    fields! { Flipbook =>
        columns: u32, rows: u32, fps: Option<f32>,
    }
}

fn blend() {
    implements! { Blend: Clone, Copy, Debug, PartialEq, Eq, Hash, Send, Sync }
    let _ = Blend::Alpha;
    let _ = Blend::Additive;
}

fn facing() {
    implements! { Facing: Clone, Copy, Debug, PartialEq, Send, Sync }
    let _ = Facing::Camera;
    let _ = Facing::Velocity {
        stretch: any::<f32>(),
    };
    let _ = Facing::Fixed;
}

fn space() {
    implements! { Space: Clone, Copy, Debug, PartialEq, Eq, Send, Sync }
    let _ = Space::World;
    let _ = Space::Local;
}

fn body() {
    implements! { Body: Clone, Debug, PartialEq, Default, Send, Sync }
    fields! { Body =>
        system: System, physics: Physics, shape: Shape, model: Option<String>,
        sprite: Option<String>, visible: bool, mass: f32, layer: Vec<String>, pierce: Vec<String>,
        hits_own: bool, guidance: Option<Guidance>,
    }
}

fn physics() {
    implements! { Physics: Clone, Copy, Debug, PartialEq, Eq, Send, Sync }
    let _ = Physics::Rigid;
    let _ = Physics::Swept;
}
