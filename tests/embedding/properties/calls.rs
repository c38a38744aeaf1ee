//! Random calls that a host might make.

use flak::glam::Vec3;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::files::EFFECTS;

/// An `Index` picks from all the ids ever seen, so many are stale.
#[derive(Clone, Debug)]
pub enum Call {
    Steps(u32),
    Update(f32),
    Play {
        effect: &'static str,
        at: Vec3,
        velocity: Vec3,
        scale: f32,
        team: &'static str,
        prewarm: f32,
    },
    Move(Index, Vec3),
    Teleport(Index, Vec3),
    AimAtPoint(Index, Vec3),
    AimAtParticle(Index, Index),
    Dim(Index, f32),
    Stop(Index),
    Kill(Index),
    Push(Index, Vec3),
    Destroy(Index),
    SetTarget(Vec3, Vec3),
    RemoveTarget,
    RemoveBody(Index),
    RemoveCollider(Index),
    Shift(Vec3),
    Reload(Index),
    Snapshot,
    Restore,
}

pub fn call() -> impl Strategy<Value = Call> {
    let part = || prop_oneof![30 => -4.0_f32..4.0, 15 => Just(0.0), 1 => select(vec![-2e3, 2e5, 1e11, f32::MAX, f32::NAN])];
    let vector = || [part(), part(), part()].prop_map(Vec3::from);
    let id = any::<Index>;
    let play = (
        select(&EFFECTS[..]),
        vector(),
        vector(),
        select(vec![1.0, 1.0, 0.01, 20.0]),
        select(vec!["red", "blue"]),
        select(vec![0.0, 0.0, 0.5]),
    );
    prop_oneof![
        8 => (1..12_u32).prop_map(Call::Steps),
        2 => select(vec![0.0, 0.007, 0.04, 9.0]).prop_map(Call::Update),
        7 => play.prop_map(|(effect, at, velocity, scale, team, prewarm)| Call::Play { effect, at, velocity, scale, team, prewarm }),
        2 => (id(), vector()).prop_map(|(id, to)| Call::Move(id, to)),
        1 => (id(), vector()).prop_map(|(id, to)| Call::Teleport(id, to)),
        1 => (id(), vector()).prop_map(|(id, at)| Call::AimAtPoint(id, at)),
        1 => (id(), id()).prop_map(|(id, at)| Call::AimAtParticle(id, at)),
        1 => (id(), select(vec![0.0, 0.3, 50.0])).prop_map(|(id, to)| Call::Dim(id, to)),
        1 => id().prop_map(Call::Stop),
        1 => id().prop_map(Call::Kill),
        1 => (id(), vector()).prop_map(|(id, impulse)| Call::Push(id, impulse)),
        1 => id().prop_map(Call::Destroy),
        1 => (vector(), vector()).prop_map(|(at, velocity)| Call::SetTarget(at, velocity)),
        1 => Just(Call::RemoveTarget),
        1 => id().prop_map(Call::RemoveBody),
        1 => id().prop_map(Call::RemoveCollider),
        1 => vector().prop_map(Call::Shift),
        2 => id().prop_map(Call::Reload),
        1 => Just(Call::Snapshot),
        1 => Just(Call::Restore),
    ]
}
