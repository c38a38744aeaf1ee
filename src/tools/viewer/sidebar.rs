//! The panel of effects, counts and events.

use eframe::egui::{Align, Button, CollapsingHeader, Label, Layout, RichText, Ui, vec2};
use glam::Vec3;

use super::timeline::UserAction;
use super::{app::App, problems, theme::ACCENT};
use crate::engine::{PlayOptions, Target};
use crate::math::Site;
use crate::tools::scene::staging;

/// A longer list of systems shows those with the most particles.
const MAX_SYSTEMS: usize = 40;

impl App<'_> {
    pub fn sidebar(&mut self, ui: &mut Ui) {
        ui.add(Label::new(RichText::new(&self.viewer.title).size(19.0).color(ACCENT)).truncate());
        let rate = 1000.0 / self.frame_time.max(0.1);
        let rate = if self.viewer.timeline.paused {
            "paused".to_owned()
        } else {
            format!("{rate:.0} frames a second")
        };
        ui.weak(format!(
            "{:.2} ms a step, {rate}",
            self.viewer.timeline.step_time
        ));
        self.warnings(ui);
        section(ui, "Effects", |ui| self.effects(ui));
        section(ui, "Show", |ui| self.toggles(ui));
        section(ui, "Particles", |ui| self.counts(ui));
        section(ui, "Events", |ui| {
            for line in &self.journal.0 {
                row(
                    ui,
                    &line.text,
                    [
                        format!("×{}", line.count).into(),
                        format!("{:.1} s", line.time).into(),
                    ],
                );
            }
        });
    }

    fn warnings(&self, ui: &mut Ui) {
        let engine = self.viewer.timeline.stage.engine();
        let count = engine.library().warnings().len() + engine.warnings().len();
        if count > 0 {
            let heading =
                RichText::new(format!("Warnings: {count}")).color(ui.visuals().warn_fg_color);
            CollapsingHeader::new(heading)
                .id_salt("warnings")
                .show_unindented(ui, |ui| {
                    for warning in engine.library().warnings() {
                        problems::show(ui, warning);
                        ui.add_space(6.0);
                    }
                    for warning in engine.warnings() {
                        ui.label(warning.to_string());
                    }
                });
        }
    }

    fn toggles(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut self.toggles.colliders, "Colliders")
                .on_hover_text("C");
            ui.checkbox(&mut self.toggles.targets, "Targets")
                .on_hover_text("T");
            ui.add_enabled_ui(self.silence.is_none(), |ui| {
                ui.checkbox(&mut self.toggles.sound, "Sound")
                    .on_hover_text("M")
            });
        });
        if let Some(reason) = &self.silence {
            ui.label(RichText::new(reason).size(11.0).weak());
        }
    }

    fn effects(&mut self, ui: &mut Ui) {
        let library = self.viewer.timeline.stage.engine().library().clone();
        ui.horizontal_wrapped(|ui| {
            for effect in library.defs().effects.keys() {
                if ui
                    .add(Button::new(effect).selected(self.selected.as_ref() == Some(effect)))
                    .clicked()
                {
                    self.viewer.timeline.act(self.firing(effect));
                    self.selected = Some(effect.clone());
                }
            }
        });
        if ui
            .add_enabled(
                self.viewer.timeline.has_fired(),
                Button::new("Stop what I fired"),
            )
            .clicked()
        {
            self.viewer.timeline.act(UserAction::StopFired);
        }
    }

    /// Fires the effect as the scene plays it. If the scene does not, it fires upward from the
    /// point that the camera looks at.
    fn firing(&self, effect: &str) -> UserAction {
        let stage = &self.viewer.timeline.stage;
        let Some((_, play)) = staging(stage.engine().library().defs(), effect) else {
            return UserAction::Fire(
                effect.to_owned(),
                Site::at(self.camera.look_at).facing(Vec3::Y),
                Box::default(),
            );
        };
        let prop = |name: &Option<String>| {
            stage
                .props()
                .find(|prop| name.is_some() && prop.name == name.as_deref())
        };
        let mut options = PlayOptions::default()
            .scale(play.scale)
            .tint(play.tint)
            .intensity(play.intensity);
        if let Some(owner) = prop(&play.owner) {
            options = options.owner(owner.tag);
        }
        if let Some(team) = &play.team {
            options = options.team(team);
        }
        for (name, &value) in &play.vars {
            if let Ok(variable) = stage.engine().variable(name) {
                options = options.var(variable, value);
            }
        }
        if let Some(name) = &play.target {
            let solid = prop(&play.target).and_then(|prop| prop.collider);
            options =
                options.target(solid.map_or_else(|| Target::Named(name.clone()), Target::Collider));
        }
        UserAction::Fire(
            effect.to_owned(),
            Site::at(play.at).facing(play.direction),
            Box::new(options),
        )
    }

    fn counts(&self, ui: &mut Ui) {
        let mut systems = self.viewer.timeline.stage.engine().stats().systems;
        systems.retain(|system| system.born > 0 || system.dropped > 0);
        let alive: u64 = systems.iter().map(|system| u64::from(system.alive)).sum();
        let dropped: u64 = systems.iter().map(|system| system.dropped).sum();
        if systems.len() > MAX_SYSTEMS {
            systems.sort_by_key(|system| std::cmp::Reverse(system.alive));
            systems.truncate(MAX_SYSTEMS);
        }
        let warning = ui.visuals().warn_fg_color;
        let drops = |count: u64| {
            if count > 0 {
                RichText::new(count.to_string()).color(warning)
            } else {
                RichText::new("0").weak()
            }
        };
        row(
            ui,
            "",
            ["alive", "dropped"].map(|heading| RichText::new(heading).weak()),
        );
        for system in &systems {
            row(
                ui,
                &system.name,
                [system.alive.to_string().into(), drops(system.dropped)],
            );
        }
        row(
            ui,
            "all",
            [RichText::new(alive.to_string()).strong(), drops(dropped)],
        );
    }
}

fn section(ui: &mut Ui, heading: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    CollapsingHeader::new(RichText::new(heading).strong())
        .default_open(true)
        .show_unindented(ui, contents);
}

/// A name and two numbers, in columns that hold still as the numbers change.
fn row(ui: &mut Ui, name: &str, numbers: [RichText; 2]) {
    const NUMBER_WIDTH: f32 = 56.0;
    let cell = |ui: &mut Ui, width: f32, layout, text: RichText| {
        ui.allocate_ui_with_layout(vec2(width, 14.0), layout, |ui| {
            ui.set_min_width(width);
            ui.add(Label::new(text.size(12.0)).truncate());
        });
    };
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 14.0),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            cell(
                ui,
                ui.available_width() - 2.0 * NUMBER_WIDTH,
                Layout::left_to_right(Align::Center),
                name.into(),
            );
            numbers.into_iter().for_each(|number| {
                cell(
                    ui,
                    NUMBER_WIDTH,
                    Layout::right_to_left(Align::Center),
                    number,
                )
            });
        },
    );
}
