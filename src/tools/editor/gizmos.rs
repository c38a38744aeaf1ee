//! Outlines and handles in the picture, for the site and for what is selected.
//!
//! Which fields get one follows from their units and names, so a new region or radius has its own.

use std::f32::consts::TAU;

use eframe::egui::{Color32, CursorIcon, Painter, Rect, Sense, Ui, vec2};
use glam::Vec3;

use super::app::Editor;
use super::bars::first_run;
use super::commands::Command;
use super::outline::{Kind, lineage};
use super::widgets::{as_button, rounded, spell_vector};
use crate::defs::{ValueKind, Viewpoint};
use crate::math::Site;
use crate::tools::document::{Files, Origin, Slot};
use crate::tools::viewer::orbit::{Projector, site_along};
use crate::tools::viewer::theme::{ACCENT, BRIGHT, WELL};
use crate::tools::viewer::timeline::UserAction;

const AXES: [(&str, Color32); 3] = [
    ("X", Color32::from_rgb(240, 95, 95)),
    ("Y", Color32::from_rgb(130, 215, 95)),
    ("Z", Color32::from_rgb(95, 150, 250)),
];
const REGION: Color32 = Color32::from_rgb(100, 205, 255);
const SPREAD: Color32 = Color32::from_rgb(255, 225, 120);
const FORCE: Color32 = Color32::from_rgb(215, 140, 255);
/// The lengths of what has no length of its own, in points on the screen.
const AXIS_LENGTH: f32 = 48.0;
const AIM_LENGTH: f32 = 84.0;
const CONE_LENGTH: f32 = 130.0;
/// What follows a ray that meets nothing is shown this many metres along it.
const RAY_REACH: f32 = 5.0;
/// An arrow is as long as a particle would be pushed in a second.
const METRES_PER_ACCELERATION: f32 = 0.5;

impl Editor {
    pub fn gizmos(&mut self, ui: &mut Ui, files: &Files, projector: &Projector) {
        let preview = &mut self.preview;
        let play = preview
            .solo
            .as_ref()
            .and_then(|solo| solo.play(&self.library));
        let site = play.as_ref().map_or(Site::default(), |play| {
            Site::at(play.at).facing(play.direction)
        });
        let mut gizmos = Gizmos {
            ui,
            painter: ui.painter_at(projector.rect),
            projector,
            commands: &mut self.commands,
            site,
            scale: play.as_ref().map_or(1.0, |play| play.scale),
        };
        if play.is_some() {
            gizmos.play(self.selection == preview.root());
            let held = gizmos.free(
                "Emitter",
                "Drag to wave the emitter about",
                site.position,
                ACCENT,
            );
            let offset = held.map_or(Vec3::ZERO, |place| place - site.position);
            let moves =
                preview
                    .timeline
                    .script()
                    .iter()
                    .rev()
                    .find_map(|(_, action)| match action {
                        UserAction::MoveEmitter(offset) => Some(*offset),
                        _ => None,
                    });
            if offset != moves.unwrap_or_default() {
                preview.timeline.act(UserAction::MoveEmitter(offset));
                preview.timeline.paused = false;
            }
            if let Some(place) = held {
                gizmos.line(site.position, place, ACCENT);
                self.shown.holds_emitter = true;
            }
        }

        let Some(selected) = files.slot(&self.selection) else {
            return;
        };
        let index = preview
            .branch
            .iter()
            .position(|row| row.address == self.selection);
        let rows: Vec<_> = index
            .iter()
            .flat_map(|&index| lineage(&preview.branch, index))
            .collect();
        gizmos.site = rows
            .iter()
            .find_map(|row| first_run(files, preview, row))
            .map_or(site, |(_, site)| site);
        // What a ray sets off happens where it lands.
        let mut holders = rows.iter().skip(1).take_while(|row| row.kind != Kind::Rule);
        if holders.any(|row| row.kind == Kind::Action && row.title == "Ray") {
            let Site { position, .. } = gizmos.site;
            let direction = gizmos.site.direction();
            let sight = Viewpoint {
                at: position,
                look_at: position + direction * RAY_REACH,
            };
            gizmos.site = site_along(sight, direction, &preview.timeline.stage);
        }
        match Kind::of(&selected) {
            Some(Kind::Action) => gizmos.action(&selected),
            Some(Kind::Sprite | Kind::Body) => gizmos.parts(&selected, gizmos.site.direction()),
            Some(Kind::Staging) => gizmos.staging(&selected),
            _ => {}
        }
    }
}

struct Gizmos<'a> {
    ui: &'a Ui,
    painter: Painter,
    projector: &'a Projector,
    commands: &'a mut Vec<Command>,
    /// Where the selected thing happens, and how much its lengths are scaled.
    site: Site,
    scale: f32,
}

impl Gizmos<'_> {
    fn play(&mut self, is_selected: bool) {
        let Site { position, .. } = self.site;
        let tip = position
            + self.site.direction()
                * self.metres(position, if is_selected { AIM_LENGTH } else { 24.0 });
        self.arrow(position, tip, ACCENT);
        if !is_selected {
            return;
        }
        if let Some(moved) = self.axes("Site", position, Vec3::AXES) {
            self.commands
                .push(Command::Place(vec![("at", spell_vector(moved))]));
        }
        if let Some(tip) = self.free("Site direction", "Drag to aim the effect", tip, BRIGHT) {
            let direction = (tip - position).normalize_or(Vec3::Y);
            // It is easy to get back to straight up, or to level.
            let snapped = direction.map(|part| if part.abs() < 0.08 { 0.0 } else { part });
            self.commands.push(Command::Place(vec![(
                "direction",
                spell_vector(snapped.normalize_or(Vec3::Y)),
            )]));
        }
    }

    fn staging(&mut self, thing: &Slot<'_>) {
        let Some(at) = thing.child("at") else { return };
        if let Some(moved) = at
            .read()
            .and_then(|position| self.axes(&at.address.to_string(), position, Vec3::AXES))
        {
            self.commands
                .push(Command::Set(at.address, spell_vector(moved)));
        }
    }

    fn action(&mut self, action: &Slot<'_>) {
        let rotation = self.site.rotation;
        if let Some(offset) = action.child("offset") {
            let origin = self.site.position;
            self.site.position += rotation * offset.read::<Vec3>().unwrap_or_default() * self.scale;
            if let Some(moved) = self.axes(
                &offset.address.to_string(),
                self.site.position,
                Vec3::AXES.map(|axis| rotation * axis),
            ) {
                let local = rotation.inverse() * (moved - origin) / self.scale;
                self.commands
                    .push(Command::Set(offset.address, spell_vector(local)));
            }
        }
        let aim = action.child("aim");
        let given = aim
            .as_ref()
            .and_then(|aim| aim.child("direction")?.read::<Vec3>());
        let direction = match (aim.and_then(|aim| aim.variant()).map(|aim| aim.name), given) {
            (Some("Back"), _) => -self.site.direction(),
            (Some("World"), Some(direction)) => direction,
            (_, Some(direction)) => rotation * direction,
            _ => self.site.direction(),
        };
        let degrees = |field| {
            action
                .child(field)
                .and_then(|slot| slot.read::<f32>())
                .unwrap_or(0.0)
                .to_radians()
        };
        let up = rotation * Vec3::Y;
        let turned = direction
            .normalize_or(Vec3::Y)
            .rotate_axis(up, -degrees("turn"));
        self.parts(
            action,
            turned.rotate_axis(turned.cross(up).normalize_or(Vec3::X), degrees("pitch")),
        );
    }

    /// Gives a gizmo to each field, at any depth, that has a place in space.
    fn parts(&mut self, holder: &Slot<'_>, aim: Vec3) {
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

    /// Three arrows that move a point.
    fn axes(&mut self, name: &str, position: Vec3, axes: [Vec3; 3]) -> Option<Vec3> {
        let length = self.metres(position, AXIS_LENGTH);
        let moves = axes.into_iter().zip(AXES).map(|(axis, (letter, color))| {
            self.line(position, position + axis * length, color);
            Some(
                position
                    + axis
                        * (self.slide(
                            &format!("{name} {letter}"),
                            position,
                            axis,
                            length,
                            color,
                        )? - length),
            )
        });
        moves.fold(None, Option::or)
    }

    /// A handle `distance` along a line. While it is dragged, this gives its new distance.
    fn slide(
        &self,
        name: &str,
        origin: Vec3,
        axis: Vec3,
        distance: f32,
        color: Color32,
    ) -> Option<f32> {
        let ray = self.handle(
            name,
            name.rsplit('.').next().unwrap_or(name),
            origin + axis * distance,
            color,
        )?;
        let facing = self
            .projector
            .lens
            .camera()
            .forward
            .reject_from_normalized(axis)
            .try_normalize()?;
        Some((self.on_plane(ray, origin, facing)? - origin).dot(axis))
    }

    /// A handle that moves across the picture.
    fn free(&self, name: &str, help: &str, place: Vec3, color: Color32) -> Option<Vec3> {
        self.on_plane(
            self.handle(name, help, place, color)?,
            place,
            self.projector.lens.camera().forward,
        )
    }

    /// Draws a handle. While it is dragged, this gives the ray through the pointer.
    fn handle(&self, name: &str, help: &str, place: Vec3, color: Color32) -> Option<Vec3> {
        let id = self.ui.scope_id().with(name);
        let is_held = self.ui.ctx().is_being_dragged(id);
        let centre = self
            .projector
            .point(place)
            .filter(|&centre| is_held || self.projector.rect.contains(centre))?;
        let response = self.ui.interact(
            Rect::from_center_size(centre, vec2(15.0, 15.0)),
            id,
            Sense::click_and_drag(),
        );
        let response = as_button(response, format!("Handle {name}"))
            .on_hover_cursor(CursorIcon::Grab)
            .on_hover_text(help);
        self.painter.circle(
            centre,
            if response.hovered() || is_held {
                6.0
            } else {
                4.5
            },
            color,
            (1.0, WELL),
        );
        let pointer = response
            .interact_pointer_pos()
            .filter(|_| response.dragged())?;
        Some(self.projector.ray(pointer))
    }

    fn on_plane(&self, ray: Vec3, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let eye = self.projector.lens.viewpoint.at;
        let distance = (point - eye).dot(normal) / ray.dot(normal);
        (0.0..20.0 * self.projector.lens.reach())
            .contains(&distance)
            .then(|| eye + ray * distance)
    }

    /// The unit vector square to `axis` that is seen at its longest, toward the right if it can be.
    fn across(&self, axis: Vec3) -> Vec3 {
        let side = self.projector.lens.camera().forward.cross(axis);
        side.normalize_or(axis.any_orthonormal_vector())
    }

    fn metres(&self, position: Vec3, points: f32) -> f32 {
        self.projector.metres_per_point(position) * points
    }

    fn line(&self, from: Vec3, to: Vec3, color: Color32) {
        if let Some(ends) = self.projector.line(from, to) {
            self.painter
                .line_segment(ends, (1.25, color.gamma_multiply(0.85)));
        }
    }

    fn arrow(&self, from: Vec3, to: Vec3, color: Color32) {
        self.line(from, to, color);
        if let Some([from, to]) = self.projector.line(from, to) {
            let back = (from - to).normalized() * 7.0;
            for side in [-0.5, 0.5] {
                self.painter
                    .line_segment([to, to + back + back.rot90() * side], (1.25, color));
            }
        }
    }

    fn circle(&self, centre: Vec3, normal: Vec3, radius: f32, color: Color32) {
        const PIECES: u8 = 48;
        let (right, up) = normal.any_orthonormal_pair();
        let point = |piece: u8| {
            let (sine, cosine) = (TAU * f32::from(piece) / f32::from(PIECES)).sin_cos();
            centre + (right * cosine + up * sine) * radius
        };
        (0..PIECES).for_each(|piece| self.line(point(piece), point(piece + 1), color));
    }
}
