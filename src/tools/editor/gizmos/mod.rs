//! Outlines and handles in the picture, for the site and for what is selected.

mod fields;
mod handles;

use eframe::egui::{Painter, Ui};
use glam::Vec3;

use super::app::Editor;
use super::bars::first_run;
use super::commands::Command;
use super::outline::{Kind, lineage};
use super::widgets::spell_vector;
use crate::defs::Viewpoint;
use crate::math::Site;
use crate::tools::document::{Files, Slot};
use crate::tools::viewer::orbit::{Projector, site_along};
use crate::tools::viewer::theme::{ACCENT, BRIGHT};
use crate::tools::viewer::timeline::UserAction;

/// The length of the arrow that aims the effect, in points on the screen.
const AIM_LENGTH: f32 = 84.0;
/// What follows a ray that meets nothing is shown this many metres along it.
const RAY_REACH: f32 = 5.0;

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
}
