//! Actions and rules, as Rust values.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;

use flak::Cause;
use flak::defs::{
    Action, Aim, Blast, Body, Curve, Defs, Pattern, Range, Region, Rule, RunEffect, Scene, Shape,
    Signal, Sound, Spawn, Sprite, Timing, Trigger, Within,
};
use flak::glam::{Vec3, Vec4};

use super::any;

fn action() {
    implements! { Action: Clone, Debug, PartialEq, Send, Sync }
    let _ = Action::Spawn(any::<Spawn>());
    let _ = Action::Effect(any::<RunEffect>());
    let _ = Action::Sound(any::<String>());
    let _ = Action::Signal(any::<Signal>());
    let _ = Action::Blast(any::<Blast>());
    let _ = Action::Within(any::<Within>());
    let _ = Action::OneOf(any::<Vec<Action>>());
    let _ = Action::Destroy;
}

fn timing() {
    implements! { Timing: Clone, Copy, Debug, Default, PartialEq, Send, Sync }
    fields! { Timing =>
        delay: f64, rate: Option<f64>, per_meter: Option<f64>, times: Option<u32>,
        duration: Option<f64>,
    }
}

fn spawn() {
    implements! { Spawn: Clone, Debug, PartialEq, Send, Sync }
    fields! { Spawn =>
        system: String, timing: Timing, count: Range, from: Region, offset: Vec3, aim: Aim,
        pattern: Option<Pattern>, twist: f32, spread: f32, speed: Range, inherit: f32,
        tint: Vec<Vec4>,
    }
    let _: Spawn = Spawn::new(any::<&str>());
    let _: Spawn = Spawn::new(any::<String>());
}

fn region() {
    implements! { Region: Clone, Copy, Debug, PartialEq, Send, Sync }
    let _ = Region::Point;
    let _ = Region::Ball {
        radius: any::<f32>(),
    };
    let _ = Region::Shell {
        radius: any::<f32>(),
    };
    let _ = Region::Box {
        size: any::<Vec3>(),
    };
    let _ = Region::Disc {
        radius: any::<f32>(),
    };
    let _ = Region::Ring {
        radius: any::<f32>(),
    };
}

fn aim() {
    implements! { Aim: Clone, Copy, Debug, PartialEq, Send, Sync }
    let _ = Aim::Forward;
    let _ = Aim::Back;
    let _ = Aim::Reflect;
    let _ = Aim::Outward;
    let _ = Aim::Target;
    let _ = Aim::Local {
        direction: any::<Vec3>(),
    };
    let _ = Aim::World {
        direction: any::<Vec3>(),
    };
}

fn pattern() {
    implements! { Pattern: Clone, Copy, Debug, PartialEq, Send, Sync }
    let _ = Pattern::Fan {
        angle: any::<f32>(),
    };
    let _ = Pattern::Cone {
        half_angle: any::<f32>(),
    };
    let _ = Pattern::Sphere;
}

fn run_effect() {
    implements! { RunEffect: Clone, Debug, PartialEq, Send, Sync }
    fields! { RunEffect =>
        name: String, timing: Timing,
    }
    let _: RunEffect = RunEffect::new(any::<&str>());
    let _: RunEffect = RunEffect::new(any::<String>());
}

fn signal() {
    implements! { Signal: Clone, Debug, PartialEq, Send, Sync }
    fields! { Signal =>
        name: String, value: f32,
    }
    let _: Signal = Signal::new(any::<&str>());
    let _: Signal = Signal::new(any::<String>());
}

fn blast() {
    implements! { Blast: Clone, Debug, PartialEq, Send, Sync }
    fields! { Blast =>
        radius: f32, impulse: f32, with: Vec<String>, max_speed: f32,
    }
    let _: Blast = Blast::new(any::<f32>(), any::<f32>());
}

fn within() {
    implements! { Within: Clone, Debug, PartialEq, Send, Sync }
    fields! { Within =>
        radius: f32, with: Vec<String>, then: Vec<Action>,
    }
    let _: Within = Within::new(any::<f32>(), any::<Vec<Action>>());
}

fn defs() {
    implements! { Defs: Clone, Debug, Default, PartialEq, Send, Sync }
    fields! { Defs =>
        host: Vec<String>, sprites: BTreeMap<String, Sprite>, bodies: BTreeMap<String, Body>,
        sounds: BTreeMap<String, Sound>, effects: BTreeMap<String, Vec<Action>>, rules: Vec<Rule>,
        scene: Option<Scene>,
    }
}

fn rule() {
    implements! { Rule: Clone, Debug, PartialEq, Send, Sync }
    fields! { Rule =>
        on: Trigger, systems: Vec<String>, then: Vec<Action>, with: Vec<String>,
        without: Vec<String>, min_speed: f32, cause: Vec<Cause>, chance: f32, skip: u32,
        max_generation: Option<u32>,
    }
    let _: Rule = Rule::new(any::<Trigger>(), any::<&str>(), any::<Vec<Action>>());
    let _: Rule = Rule::new(any::<Trigger>(), any::<String>(), any::<Vec<Action>>());
}

fn trigger() {
    implements! { Trigger: Clone, Copy, Debug, PartialEq, Eq, Hash, Send, Sync }
    let _ = Trigger::Birth;
    let _ = Trigger::Collide;
    let _ = Trigger::Timeout;
    let _ = Trigger::Destroy;
    let _ = Trigger::Reach;
    let _ = Trigger::Aligned;
}

fn range() {
    implements! { Range:
        Clone, Copy, Debug, Default, PartialEq, From<f32>, From<(f32, f32)>, Send, Sync
    }
    let _ = Range {
        min: any::<f32>(),
        max: any::<f32>(),
    };
    fields! { Range =>
        min: f32, max: f32,
    }
}

fn curve() {
    implements! { Curve<f32>: Clone, Debug, PartialEq, From<f32>, Send, Sync }
    fields! { Curve<f32> =>
        keys: Vec<(f32, f32)>,
    }
    let _: Curve<f32> = Curve::<f32>::new(any::<Vec<(f32, f32)>>());
    let _: Curve<f32> = Curve::<f32>::even(any::<Vec<f32>>());
}

fn shape() {
    implements! { Shape: Clone, Copy, Debug, PartialEq, Send, Sync }
    let _ = Shape::Ball {
        radius: any::<f32>(),
    };
    let _ = Shape::Box {
        size: any::<Vec3>(),
    };
    let _ = Shape::Capsule {
        radius: any::<f32>(),
        length: any::<f32>(),
    };
    let _ = Shape::Hull;
    let _ = Shape::Mesh;
}
