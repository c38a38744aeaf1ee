//! What rules ask of a body's motion. An order waits until its body has been swept that far.

use super::CourseChange;
use crate::collision::Hittable;
use crate::math::{Canonical, Key};
use crate::program::BodyRef;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Order {
    Steer(CourseChange),
    Stick(Hittable),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TimedOrder {
    pub time: f64,
    pub body: BodyRef,
    pub order: Order,
}

impl TimedOrder {
    pub fn mix_into(&self, key: Key) -> Key {
        let key = Hittable::Body(self.body).mix_into(key.with(self.time.canonical_bits()));
        match self.order {
            Order::Steer(change) => change.mix_into(key),
            Order::Stick(on) => on.mix_into(key),
        }
    }
}
