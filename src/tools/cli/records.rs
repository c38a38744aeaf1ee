//! The lines of `--events` and `--trace`.

use std::borrow::Cow;
use std::io::{self, Write};

use flak::glam::Vec3;
use flak::{Cause, Event, EventKind, ParticleId, Thing, scene::Stage};
use serde::Serialize;

#[derive(Serialize)]
struct EventLine<'a> {
    step: u64,
    time: f64,
    #[serde(flatten)]
    details: Details<'a>,
    position: [f32; 3],
    velocity: [f32; 3],
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Details<'a> {
    Birth(Subject<'a>),
    Timeout(Subject<'a>),
    Reach {
        #[serde(flatten)]
        subject: Subject<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        other: Option<Cow<'a, str>>,
    },
    Aligned(Subject<'a>),
    Collide {
        #[serde(flatten)]
        subject: Subject<'a>,
        normal: [f32; 3],
        other: Cow<'a, str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        triangle: Option<u32>,
    },
    Destroy {
        #[serde(flatten)]
        subject: Subject<'a>,
        cause: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        by: Option<Cow<'a, str>>,
    },
    Signal {
        name: &'a str,
        value: f32,
        #[serde(skip_serializing_if = "Option::is_none")]
        owner: Option<Cow<'a, str>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        other: Option<Cow<'a, str>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        distance: Option<f32>,
        #[serde(flatten)]
        sender: Option<Subject<'a>>,
    },
    Sound {
        name: &'a str,
    },
    Finished {
        name: &'a str,
    },
}

#[derive(Serialize)]
struct Subject<'a> {
    system: &'a str,
    id: u64,
}

#[derive(Serialize)]
struct TraceLine<'a> {
    step: u64,
    name: &'a str,
    position: [f32; 3],
    velocity: [f32; 3],
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Extra {
    Body {
        id: Option<u64>,
        forward: [f32; 3],
        spin: [f32; 3],
        #[serde(skip_serializing_if = "Option::is_none")]
        health: Option<f32>,
    },
    Sprite {
        size: f32,
        color: [f32; 4],
        #[serde(skip_serializing_if = "Option::is_none")]
        end: Option<[f32; 3]>,
    },
    Prop {},
}

/// The events of the step just taken.
pub fn write_events(out: &mut impl Write, stage: &Stage) -> io::Result<()> {
    for event in &stage.events() {
        let Some(details) = details(event, stage) else {
            continue;
        };
        let position = event.position.into();
        let velocity = event.velocity.into();
        write_line(
            out,
            &EventLine {
                step: event.step,
                time: event.time,
                details,
                position,
                velocity,
            },
        )?;
    }
    Ok(())
}

/// Every particle and moving prop, as the step just taken left it.
pub fn write_trace(out: &mut impl Write, stage: &Stage) -> io::Result<()> {
    let engine = stage.engine();
    let defs = engine.library().defs();
    let mut write = |name: &str, position: Vec3, velocity: Vec3, extra| {
        write_line(
            out,
            &TraceLine {
                step: engine.steps(),
                name,
                position: position.into(),
                velocity: velocity.into(),
                extra,
            },
        )
    };
    for name in defs.bodies.keys() {
        for body in engine.particles(name) {
            let id = body.id.map(ParticleId::serial);
            let forward = (body.rotation * Vec3::NEG_Z).into();
            write(
                name,
                body.position,
                body.velocity,
                Extra::Body {
                    id,
                    forward,
                    spin: body.spin.into(),
                    health: body.health,
                },
            )?;
        }
    }
    for name in defs.sprites.keys() {
        for sprite in engine.particles(name) {
            write(
                name,
                sprite.position,
                sprite.velocity,
                Extra::Sprite {
                    size: sprite.size,
                    color: sprite.color.into(),
                    end: sprite.end.map(Into::into),
                },
            )?;
        }
    }
    for prop in stage.props().filter(|prop| prop.moves) {
        write(
            &prop_name(stage, prop.tag),
            prop.position,
            prop.velocity,
            Extra::Prop {},
        )?;
    }
    Ok(())
}

fn write_line(out: &mut impl Write, record: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, record)?;
    out.write_all(b"\n")
}

/// A prop with no name goes by its place in the file, from 1.
fn prop_name(stage: &Stage, tag: u64) -> Cow<'_, str> {
    stage
        .prop_name(tag)
        .map_or_else(|| format!("prop {}", tag + 1).into(), Cow::from)
}

fn details<'a>(event: &Event, stage: &'a Stage) -> Option<Details<'a>> {
    let engine = stage.engine();
    let subject = |particle: ParticleId| Subject {
        system: engine.name(particle.system()),
        id: particle.serial(),
    };
    let thing = |thing: Thing| match thing {
        Thing::Particle(particle) => Some(engine.name(particle.system()).into()),
        Thing::Target(name) => Some(engine.name(name).into()),
        _ => thing.tag().map(|tag| prop_name(stage, tag)),
    };
    Some(match event.kind {
        EventKind::Birth { particle, .. } => Details::Birth(subject(particle)),
        EventKind::Timeout { particle, .. } => Details::Timeout(subject(particle)),
        EventKind::Reach {
            particle, other, ..
        } => Details::Reach {
            subject: subject(particle),
            other: other.and_then(thing),
        },
        EventKind::Aligned { particle, .. } => Details::Aligned(subject(particle)),
        EventKind::Collide {
            particle,
            normal,
            other,
            triangle,
            ..
        } => Details::Collide {
            subject: subject(particle),
            normal: normal.into(),
            other: thing(other).unwrap_or_default(),
            triangle,
        },
        EventKind::Destroy {
            particle,
            cause,
            by,
            ..
        } => Details::Destroy {
            subject: subject(particle),
            cause: cause_name(cause),
            by: by.map(|tag| prop_name(stage, tag)),
        },
        EventKind::Signal {
            name,
            value,
            other,
            distance,
            particle,
            ..
        } => {
            let owner = event.owner.map(|tag| prop_name(stage, tag));
            Details::Signal {
                name: engine.name(name),
                value,
                owner,
                other: other.and_then(thing),
                distance,
                sender: particle.map(subject),
            }
        }
        EventKind::Sound { name, .. } => Details::Sound {
            name: engine.name(name),
        },
        EventKind::Finished { name, .. } => Details::Finished {
            name: engine.name(name),
        },
        _ => return None,
    })
}

fn cause_name(cause: Cause) -> &'static str {
    match cause {
        Cause::Rule => "rule",
        Cause::Timeout => "timeout",
        Cause::Host => "host",
        Cause::Lost => "lost",
        Cause::Replaced => "replaced",
        Cause::Bounds => "bounds",
        Cause::Killed => "killed",
        _ => "other",
    }
}
