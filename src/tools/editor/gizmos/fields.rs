//! The gizmo of each field that has a place in space.
//!
//! Which fields get one follows from their units and names, so a new region or radius has its own.

use std::f32::consts::TAU;

use eframe::egui::Color32;
use glam::Vec3;

use super::Gizmos;
use crate::defs::ValueKind;
use crate::math::Site;
use crate::tools::document::{Origin, Slot};
use crate::tools::editor::commands::Command;
use crate::tools::editor::outline::Kind;
use crate::tools::editor::widgets::{rounded, spell_vector};

const REGION: Color32 = Color32::from_rgb(100, 205, 255);
const SPREAD: Color32 = Color32::from_rgb(255, 225, 120);
const FORCE: Color32 = Color32::from_rgb(215, 140, 255);
/// In points on the screen.
const CONE_LENGTH: f32 = 130.0;
/// An arrow is as long as a particle would be pushed in a second.
const METRES_PER_ACCELERATION: f32 = 0.5;

impl Gizmos<'_> {
    /// Gives a gizmo to each field, at any depth, that has a place in space.
    pub(super) fn parts(&mut self, holder: &Slot<'_>, aim: Vec3) {
        let variant = holder.variant().map_or("", |variant| variant.name);
        let color = if holder.is_a("Force") { FORCE } else { REGION };
        for part in holder.children() {
            let Some(field) = part.field.filter(|_| Kind::of(&part).is_none()) else {
                continue;
            };
            if part.origin == Origin::Default && field.name != "spread" && !holder.is_a("Force") {
                continue;
            }
            let number = part
                .read::<f32>()
                .filter(|_| matches!(part.kind, ValueKind::Number));
            let changed = match (field.unit.unwrap_or_default(), field.name, number) {
                ("m", "range", Some(range)) if variant == "Ray" || holder.is_a("Beam") => {
                    self.length(&part, aim, range, 0.0)
                }
                ("m", "length", Some(length)) if holder.is_a("Region") => {
                    self.length(&part, self.site.rotation * Vec3::X, length, 0.5)
                }
                ("m", "radius" | "range" | "reach" | "avoid" | "scale", Some(radius)) => self
                    .radius(
                        &part,
                        radius,
                        matches!(variant, "Disc" | "Ring" | "Orbit"),
                        color,
                    ),
                ("°", "spread" | "half_angle", Some(angle)) => self.cone(&part, aim, angle),
                ("°", "angle", Some(angle)) => self.fan(&part, aim, angle),
                ("m/s²" | "°/s", _, Some(strength)) if holder.is_a("Force") => {
                    self.pull(&part, variant, strength)
                }
                (unit, name, None) => {
                    match part
                        .read::<Vec3>()
                        .filter(|_| matches!(part.kind, ValueKind::Vector))
                    {
                        Some(size) if name == "size" => self.cuboid(&part, size),
                        Some(push) if unit.starts_with("m/s") => self.push(&part, push),
                        _ => self.parts(&part, aim),
                    }
                    None
                }
                _ => None,
            };
            if let Some(number) = changed {
                let number = field.limits.map_or(number.into(), |limits| {
                    f64::from(number).clamp(limits.min, limits.max)
                });
                self.commands.push(Command::Set(
                    part.address,
                    rounded(number, 2 + usize::from(number.abs() >= 100.0)),
                ));
            }
        }
    }

    fn radius(
        &mut self,
        part: &Slot<'_>,
        radius: f32,
        is_flat: bool,
        color: Color32,
    ) -> Option<f32> {
        let Site {
            position, rotation, ..
        } = self.site;
        let radius = radius * self.scale;
        let normals = [Vec3::Z, Vec3::X, Vec3::Y].map(|axis| rotation * axis);
        for &normal in &normals[..if is_flat { 1 } else { 3 }] {
            self.circle(position, normal, radius, color);
        }
        let side = if is_flat {
            self.across(normals[0])
        } else {
            self.across(Vec3::Y)
        };
        Some(self.slide(&part.address.to_string(), position, side, radius, color)? / self.scale)
    }

    /// A line from the site, of which the share `behind` lies behind it.
    fn length(&mut self, part: &Slot<'_>, along: Vec3, length: f32, behind: f32) -> Option<f32> {
        let position = self.site.position;
        let length = length * self.scale;
        self.line(
            position - along * length * behind,
            position + along * length * (1.0 - behind),
            REGION,
        );
        let ahead = self.slide(
            &part.address.to_string(),
            position,
            along,
            length * (1.0 - behind),
            REGION,
        )?;
        Some(ahead / (1.0 - behind) / self.scale)
    }

    fn cuboid(&mut self, part: &Slot<'_>, size: Vec3) {
        let Site {
            position, rotation, ..
        } = self.site;
        let half = size * self.scale / 2.0;
        for (index, axis) in Vec3::AXES.into_iter().enumerate() {
            let [across, up] = [1, 2].map(|step| Vec3::AXES[(index + step) % 3]);
            for corner in [across + up, across - up, up - across, -across - up] {
                let [from, to] =
                    [corner - axis, corner + axis].map(|end| position + rotation * (end * half));
                self.line(from, to, REGION);
            }
            let side = part.address.join(index);
            if let Some(reach) = self.slide(
                &side.to_string(),
                position,
                rotation * axis,
                half[index],
                REGION,
            ) {
                self.commands.push(Command::Set(
                    side,
                    rounded((2.0 * reach / self.scale).max(0.01), 2),
                ));
            }
        }
    }

    fn cone(&mut self, part: &Slot<'_>, aim: Vec3, degrees: f32) -> Option<f32> {
        let apex = self.site.position;
        let length = self.metres(apex, CONE_LENGTH);
        let side = -self.across(aim);
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let centre = apex + aim * length * cosine;
        self.circle(centre, aim, length * sine, SPREAD);
        for edge in [side, -side] {
            self.line(apex, centre + edge * length * sine, SPREAD);
        }
        self.angle(part, centre + side * length * sine, [aim, side])
    }

    fn fan(&mut self, part: &Slot<'_>, aim: Vec3, degrees: f32) -> Option<f32> {
        let apex = self.site.position;
        let side = aim
            .cross(self.site.rotation * Vec3::Y)
            .normalize_or(Vec3::X);
        let rim: Vec<_> = (-12..=12_i8)
            .map(|piece| (degrees.to_radians() * f32::from(piece) / 24.0).sin_cos())
            .map(|(sine, cosine)| {
                apex + (aim * cosine + side * sine) * self.metres(apex, CONE_LENGTH * 0.8)
            })
            .collect();
        let outline = [&[apex], &rim[..], &[apex]].concat();
        outline
            .windows(2)
            .for_each(|ends| self.line(ends[0], ends[1], SPREAD));
        Some(2.0 * self.angle(part, *rim.last()?, [aim, side])?)
    }

    /// A handle that swings round the site, in the plane of two unit vectors. It gives the degrees
    /// from the first toward the second.
    fn angle(&mut self, part: &Slot<'_>, place: Vec3, [from, toward]: [Vec3; 2]) -> Option<f32> {
        let name = part.address.to_string();
        let ray = self.handle(&name, part.address.last(), place, SPREAD)?;
        let arm = self.on_plane(ray, self.site.position, from.cross(toward))? - self.site.position;
        Some(
            arm.dot(toward)
                .max(0.0)
                .atan2(arm.dot(from))
                .to_degrees()
                .round(),
        )
    }

    fn push(&mut self, part: &Slot<'_>, push: Vec3) {
        let from = self.site.position;
        let to = from + push * METRES_PER_ACCELERATION * self.scale;
        self.arrow(from, to, FORCE);
        if let Some(tip) = self.free(&part.address.to_string(), part.address.last(), to, FORCE) {
            let push = (tip - from) / METRES_PER_ACCELERATION / self.scale;
            self.commands
                .push(Command::Set(part.address.clone(), spell_vector(push)));
        }
    }

    /// Arrows round the site that show which way a force of one number pushes.
    fn pull(&mut self, part: &Slot<'_>, variant: &str, strength: f32) -> Option<f32> {
        let Site {
            position, rotation, ..
        } = self.site;
        let distance = self.metres(position, CONE_LENGTH * 0.7);
        // The arrows' length is on the screen, so that a weak force can be seen and held too.
        let unit = self.metres(position, 1.0) * if variant == "Swirl" { 2.5 } else { 18.0 };
        let length = strength.signum() * strength.abs().sqrt() * unit;
        let arrow = |spoke: u8| {
            let outward = rotation * Vec3::X.rotate_z(TAU * f32::from(spoke) / 6.0);
            let along = match variant {
                "Attract" | "Sink" => -outward,
                "Vortex" | "Swirl" => self.site.direction().cross(outward),
                _ => return None,
            };
            Some((position + outward * distance, along))
        };
        let arrows: Vec<_> = (0..6).filter_map(arrow).collect();
        arrows
            .iter()
            .for_each(|&(from, along)| self.arrow(from, from + along * length, FORCE));
        let eye = self.projector.lens.camera().forward;
        let &(from, along) = arrows
            .iter()
            .min_by(|a, b| a.1.dot(eye).abs().total_cmp(&b.1.dot(eye).abs()))?;
        let length = self.slide(&part.address.to_string(), from, along, length, FORCE)? / unit;
        Some(length * length.abs())
    }
}
