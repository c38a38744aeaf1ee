//! What has happened lately, in words.

use std::collections::VecDeque;

use crate::collision::Thing;
use crate::program::Name;
use crate::sim::{Event, EventKind};
use crate::tools::scene::Stage;

const MAX_LINES: usize = 12;
/// Events of one kind this many seconds apart share a line, so that a machine gun does not drown
/// the rest.
const RUN_GAP: f64 = 1.5;

pub(super) struct Line {
    key: (&'static str, Name, Option<HitObject>),
    pub text: String,
    pub count: u64,
    pub time: f64,
}

/// What was hit. All the particles of one system count as the same.
#[derive(Clone, Copy, PartialEq)]
enum HitObject {
    Prop(u64),
    System(Name),
}

/// The lines of the event log, newest first.
#[derive(Default)]
pub(super) struct Journal(pub VecDeque<Line>);

impl Journal {
    pub fn record(&mut self, stage: &Stage) {
        stage
            .events()
            .iter()
            .for_each(|event| self.add(stage, event));
    }

    fn add(&mut self, stage: &Stage, event: &Event) {
        let (verb, name, other) = match event.kind {
            EventKind::Birth { particle } => ("birth", particle.system(), None),
            EventKind::Collide {
                particle, other, ..
            } => ("collide", particle.system(), Some(other)),
            EventKind::Timeout { particle } => ("timeout", particle.system(), None),
            EventKind::Destroy { particle, .. } => ("destroy", particle.system(), None),
            EventKind::Reach { particle, other } => ("reach", particle.system(), other),
            EventKind::Aligned { particle } => ("aligned", particle.system(), None),
            EventKind::Signal { name, other, .. } => ("signal", name, other),
            EventKind::Sound { name } => ("sound", name, None),
            EventKind::Finished { name } => ("finished", name, None),
        };
        let other = other.and_then(|other| match other {
            Thing::Particle(particle) => Some(HitObject::System(particle.system())),
            Thing::Target(name) => Some(HitObject::System(name)),
            Thing::Collider { tag, .. } => tag.map(HitObject::Prop),
        });
        let key = (verb, name, other);
        if let Some(line) = self
            .0
            .iter_mut()
            .find(|line| line.key == key && event.time - line.time < RUN_GAP)
        {
            line.count += 1;
            line.time = event.time;
            return;
        }
        let other = other.and_then(|other| match other {
            HitObject::Prop(tag) => stage.prop_name(tag),
            HitObject::System(system) => Some(stage.engine().name(system)),
        });
        let on = other
            .map(|other| format!(" on {other}"))
            .unwrap_or_default();
        if self.0.len() == MAX_LINES {
            let stalest = (0..MAX_LINES).min_by(|&a, &b| self.0[a].time.total_cmp(&self.0[b].time));
            self.0.remove(stalest.unwrap_or(0));
        }
        self.0.push_front(Line {
            key,
            text: format!("{verb} {}{on}", stage.engine().name(name)),
            count: 1,
            time: event.time,
        });
    }
}
