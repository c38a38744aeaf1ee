//! Lines that wander and fork: lightning, and cracks in the ground.

use std::f32::consts::TAU;

use flak::glam::Vec2;

use crate::atlases::distance_to_line;
use crate::noise::{ramp, unit};
use crate::patterns::shaded;
use crate::{Asset, Outcome};

pub fn all() -> Outcome<Vec<Asset>> {
    Ok(vec![("cracks.png", cracks()?), ("forks.png", lightning()?)])
}

struct Stroke {
    ends: [Vec2; 2],
    /// 1 on a trunk, and less on each branch.
    weight: f32,
}

struct Branches {
    strokes: Vec<Stroke>,
    draws: u32,
    /// The length under which a line is left straight.
    finest: f32,
}

impl Branches {
    fn new(seed: u32, finest: f32) -> Self {
        Self {
            strokes: Vec::new(),
            draws: seed << 16,
            finest,
        }
    }

    /// From -1 to 1.
    fn draw(&mut self) -> f32 {
        self.draws += 1;
        2.0 * unit(self.draws) - 1.0
    }

    /// Bends a line at its middle, again and again. A long one may fork there.
    fn grow(&mut self, [from, to]: [Vec2; 2], [first, last]: [f32; 2]) {
        let span = to - from;
        let weight = first.midpoint(last);
        if span.length() < self.finest {
            return self.strokes.push(Stroke {
                ends: [from, to],
                weight,
            });
        }
        let roughness = 0.07 + 0.2 * ramp(60.0 * self.finest, 0.0, span.length());
        let middle = from.midpoint(to) + span.perp() * roughness * self.draw();
        self.grow([from, middle], [first, weight]);
        self.grow([middle, to], [weight, last]);
        if span.length() > 9.0 * self.finest && weight > 0.12 && self.draw() > -0.45 {
            let turn = self.draw();
            let heading = Vec2::from_angle(0.35 * (turn + turn.signum())).rotate(span);
            let reach = heading.clamp_length_max(0.9) * (0.9 + 0.3 * self.draw());
            self.grow([middle, middle + reach], [0.5 * weight, 0.05]);
        }
    }

    /// The most that any stroke within `reach` gives, by its distance and its weight.
    fn brightest(&self, point: Vec2, reach: f32, light: impl Fn(f32, f32) -> f32) -> f32 {
        let is_near = |stroke: &&Stroke| point.distance_squared(stroke.ends[0]) < reach * reach;
        let light_of = |Stroke { ends, weight }: &Stroke| {
            light(distance_to_line(point, ends[0], ends[1]), *weight)
        };
        self.strokes
            .iter()
            .filter(is_near)
            .map(light_of)
            .fold(0.0, f32::max)
    }
}

/// For a beam: it runs from the middle of the left edge to the middle of the right.
fn lightning() -> Outcome<Vec<u8>> {
    const SIZE: Vec2 = Vec2::new(2.5, 1.25);
    let mut bolt = Branches::new(3, 0.022);
    bolt.grow([Vec2::ZERO, Vec2::X * SIZE.x], [1.0, 0.8]);
    shaded([640, 320], |uv| {
        let point = (uv - Vec2::Y * 0.5) * SIZE;
        let light = bolt.brightest(point, 0.12, |distance, weight| {
            let core = (-(distance / (0.003 + 0.006 * weight)).powi(2)).exp();
            weight.powf(1.5) * (core + 0.035 * ramp(0.09, 0.0, distance).powi(3))
        });
        [(light * ramp(0.5, 0.4, (uv.y - 0.5).abs())).sqrt(); 2]
    })
}

/// They are widest at the middle, so a rising erosion closes them from their tips.
fn cracks() -> Outcome<Vec<u8>> {
    const TRUNKS: u32 = 9;
    let mut cracks = Branches::new(8, 0.035);
    for trunk in 0..TRUNKS {
        let angle = TAU * (trunk as f32 + 0.3 * cracks.draw()) / TRUNKS as f32;
        let tip = Vec2::from_angle(angle) * (0.8 + 0.15 * cracks.draw());
        cracks.grow([Vec2::ZERO, tip], [1.0, 0.1]);
    }
    shaded([320, 320], |uv| {
        let point = 2.0 * uv - 1.0;
        let light = cracks.brightest(point, 0.12, |distance, weight| {
            let gap = ramp(0.007 + 0.024 * weight, 0.002, distance);
            (0.25 + 0.75 * weight) * (gap + 0.08 * ramp(0.08, 0.0, distance))
        });
        [(light * ramp(1.0, 0.8, point.length())).sqrt(); 2]
    })
}
