//! One frame of the window.

use std::time::Instant;

use eframe::egui::{self, Color32, Ui, ViewportCommand};
use glam::Vec3;

use super::{Host, Input, Viewer, ViewerError, journal::Journal, screen::Screen};
use crate::audio::Audio;
use crate::defs::Viewpoint;

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 150, 60);
pub(super) const PANEL: Color32 = Color32::from_rgb(19, 22, 29);
/// A frame counts as at most this many seconds, so that the scene does not jump after a stall, such
/// as a dragged window.
const LONGEST_FRAME: f32 = 0.25;
/// Seconds that a scene stays empty before it repeats.
const REPEAT_DELAY: f32 = 0.6;

pub(super) struct App<'a> {
    pub viewer: Viewer,
    pub host: Option<Host<'a>>,
    pub screen: Screen,
    pub camera: Viewpoint,
    pub journal: Journal,
    pub audio: Audio,
    /// Why nothing will be heard.
    pub silence: Option<String>,
    pub toggles: Toggles,
    /// The effect that a click in the scene fires.
    pub selected: Option<String>,
    /// The direction in which the left button is pressed, to pass to the host.
    pub aim: Option<Vec3>,
    pub step_once: bool,
    /// The time that a step takes, in milliseconds, smoothed.
    pub step_time: f32,
    pub frame_time: f32,
    pub reloaded: Option<Instant>,
    /// Whether the file has ever loaded.
    pub has_scene: bool,
    idle_seconds: f32,
    shown_title: String,
}

pub(super) struct Toggles {
    pub sidebar: bool,
    pub colliders: bool,
    pub targets: bool,
    pub sound: bool,
    pub repeat: bool,
}

impl<'a> App<'a> {
    pub fn new(
        context: &eframe::CreationContext,
        viewer: Viewer,
        host: Option<Host<'a>>,
    ) -> Result<Self, ViewerError> {
        context.egui_ctx.set_theme(egui::Theme::Dark);
        context.egui_ctx.global_style_mut(|style| {
            style.visuals.panel_fill = PANEL;
            style.visuals.selection.bg_fill = Color32::from_rgb(150, 76, 20);
            style.visuals.selection.stroke.color = Color32::WHITE;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(185);
            style.visuals.slider_trailing_fill = true;
            style.spacing.button_padding = egui::vec2(7.0, 3.0);
            style.interaction.selectable_labels = false;
        });
        let mut audio = Audio::speakers();
        Ok(Self {
            screen: Screen::new(
                context
                    .wgpu_render_state
                    .clone()
                    .ok_or(ViewerError::NoAdapter)?,
            ),
            camera: viewer.home,
            journal: Journal::default(),
            silence: audio.take_warning().map(|warning| warning.to_string()),
            audio,
            toggles: Toggles {
                sidebar: true,
                colliders: false,
                targets: false,
                sound: true,
                repeat: host.is_none(),
            },
            selected: None,
            aim: None,
            step_once: false,
            step_time: 0.0,
            frame_time: 0.0,
            reloaded: None,
            has_scene: viewer.problem.is_none(),
            idle_seconds: 0.0,
            shown_title: String::new(),
            viewer,
            host,
        })
    }

    pub fn restart(&mut self) {
        self.viewer.timeline.restart();
        self.forget_the_past();
    }

    pub fn seek(&mut self, step: u64) {
        self.viewer.timeline.paused = true;
        self.viewer.timeline.seek(step);
        self.forget_the_past();
    }

    fn forget_the_past(&mut self) {
        self.audio.stop();
        self.journal.0.clear();
        self.idle_seconds = 0.0;
    }

    fn take_up_edits(&mut self) {
        let Some(loaded) = self
            .viewer
            .watcher
            .as_mut()
            .and_then(|watcher| watcher.poll())
        else {
            return;
        };
        self.viewer.problem = loaded.as_ref().err().map(ToString::to_string);
        let Ok(library) = loaded else { return };
        self.selected
            .take_if(|effect| !library.defs().effects.contains_key(effect));
        let camera = self.viewer.timeline.stage.camera();
        self.viewer.timeline.reload(library);
        let is_first = !std::mem::replace(&mut self.has_scene, true);
        if is_first {
            self.restart();
        }
        if is_first || self.viewer.timeline.stage.camera() != camera {
            self.viewer.find_home();
            self.camera = self.viewer.home;
        }
        self.reloaded = Some(Instant::now());
    }

    fn simulate(&mut self, real_seconds: f32) {
        let timeline = &mut self.viewer.timeline;
        let step_once = std::mem::take(&mut self.step_once);
        let one_step = 1.0 / timeline.stage.engine().settings().hz as f32;
        let seconds = if step_once {
            one_step
        } else {
            real_seconds * timeline.speed
        };
        if timeline.is_seeking() || (timeline.paused && !step_once) || seconds <= 0.0 {
            timeline.wind();
            return self.audio.play(&[]);
        }
        if let Some(host) = &mut self.host {
            host(
                &mut timeline.stage,
                &Input {
                    seconds,
                    eye: self.camera.at,
                    aim: self.aim.take(),
                },
            );
        }
        timeline.stage.set_viewer(self.camera.at);
        let began = Instant::now();
        let steps = timeline.advance((!step_once).then_some(seconds));
        if steps > 0 {
            smooth(
                &mut self.step_time,
                began.elapsed().as_secs_f32() / steps as f32,
            );
        }
        self.journal.record(&timeline.stage);
        // A camera that is not finite is refused, and the ears stay where they were.
        self.audio.set_listener(self.camera.into()).ok();
        self.audio.play(if self.toggles.sound {
            timeline.stage.sounds()
        } else {
            &[]
        });
        self.idle_seconds = if self.is_over() {
            self.idle_seconds + seconds
        } else {
            0.0
        };
        if self.toggles.repeat && self.idle_seconds > REPEAT_DELAY {
            self.restart();
        }
    }

    /// Whether all that the scene plays has finished. One that the user has fired into is never
    /// over.
    fn is_over(&self) -> bool {
        let timeline = &self.viewer.timeline;
        !timeline.has_acts() && timeline.stage.is_over()
    }

    fn retitle(&mut self, context: &egui::Context) {
        let broken = if self.viewer.problem.is_some() {
            " (broken)"
        } else {
            ""
        };
        let paused = if self.viewer.timeline.paused {
            " (paused)"
        } else {
            ""
        };
        let title = format!("{}{broken}{paused} - flak", self.viewer.title);
        if title != self.shown_title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.shown_title = title;
        }
    }
}

fn smooth(milliseconds: &mut f32, seconds: f32) {
    *milliseconds +=
        (seconds * 1000.0 - *milliseconds) * if *milliseconds == 0.0 { 1.0 } else { 0.1 };
}

impl eframe::App for App<'_> {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        // egui may lay a frame out twice.
        if ui.ctx().current_pass_index() == 0 {
            let seconds = ui.input(|input| input.stable_dt).min(LONGEST_FRAME);
            smooth(&mut self.frame_time, seconds);
            self.take_up_edits();
            self.keys(ui);
            self.simulate(seconds);
        }
        let panel = |margin: [i8; 2]| {
            egui::Frame::new()
                .fill(PANEL)
                .inner_margin(egui::Margin::symmetric(margin[0], margin[1]))
        };
        egui::Panel::bottom("transport")
            .frame(panel([10, 8]))
            .show(ui, |ui| self.transport(ui));
        if self.toggles.sidebar {
            egui::Panel::left("sidebar")
                .frame(panel([12, 10]))
                .default_size(270.0)
                .size_range(220.0..=480.0)
                .show(ui, |ui| {
                    egui::ScrollArea::vertical()
                        .auto_shrink(false)
                        .show(ui, |ui| self.sidebar(ui));
                });
        }
        egui::CentralPanel::no_frame().show(ui, |ui| self.viewport(ui));
        self.retitle(ui.ctx());

        let timeline = &self.viewer.timeline;
        // While paused it wakes only to look for edits.
        let rest = if timeline.paused && !timeline.is_seeking() && !self.step_once {
            0.15
        } else {
            0.0
        };
        ui.ctx().request_repaint_after_secs(rest);
    }
}
