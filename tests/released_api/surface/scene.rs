//! `flak::scene`.

use std::fmt::Debug;

use flak::assets::Model;
use flak::defs::Viewpoint;
use flak::glam::{Quat, Vec3, Vec4};
use flak::rapier3d::prelude::ColliderHandle;
use flak::scene::{Stage, StageSnapshot, StagedProp};
use flak::{Engine, Error, Events, Library, Settings, SoundRequest};

use super::{any, iterates};

fn stage() {
    implements! { Stage: Debug, Send, Sync }
    let _: Result<Stage, Error> = Stage::new(any::<Library>(), any::<Settings>());
    any::<&mut Stage>().step();
    let _: Result<u32, Error> = any::<&mut Stage>().update(any::<f32>());
    any::<&mut Stage>().reload(any::<Library>());
    let _: Result<(), Error> =
        any::<&mut Stage>().move_prop(any::<&str>(), any::<Vec3>(), any::<Vec3>());
    iterates::<StagedProp<'_>>(any::<&Stage>().props());
    let _: Option<&str> = any::<&Stage>().prop_name(any::<u64>());
    let _: Viewpoint = any::<&Stage>().camera();
    let _: Events = any::<&Stage>().events();
    let _: &[SoundRequest] = any::<&Stage>().sounds();
    let _: &Engine = any::<&Stage>().engine();
    let _: &mut Engine = any::<&mut Stage>().engine_mut();
    let _: StageSnapshot = any::<&Stage>().snapshot();
    any::<&mut Stage>().restore(any::<&StageSnapshot>());
}

fn stage_snapshot() {
    implements! { StageSnapshot: Clone, Debug, Send, Sync }
}

fn staged_prop() {
    implements! { StagedProp: Clone, Copy, Debug, Send, Sync }
    fields! { StagedProp =>
        name: Option<&str>, tag: u64, position: Vec3, rotation: Quat, velocity: Vec3, color: Vec4,
        model: Option<&Model>, sensor: bool, moves: bool, collider: Option<ColliderHandle>,
    }
}
