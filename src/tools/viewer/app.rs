//! One frame of the window.

use std::time::Instant;

use eframe::egui::{self, Ui, ViewportCommand};
use glam::Vec3;

use super::theme::{self, panel};
use super::timeline::{LONGEST_FRAME, smooth};
use super::{Host, Input, Viewer, journal::Journal, screen::Screen};
use crate::audio::Audio;
use crate::defs::Viewpoint;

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
    pub choice: usize,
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
        context: &egui::Context,
        screen: Screen,
        viewer: Viewer,
        host: Option<Host<'a>>,
    ) -> Self {
        theme::apply(context);
        let mut audio = Audio::speakers();
        Self {
            screen,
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
            choice: 0,
            frame_time: 0.0,
            reloaded: None,
            has_scene: viewer.problem.is_none(),
            idle_seconds: 0.0,
            shown_title: String::new(),
            viewer,
            host,
        }
    }

    pub fn restart(&mut self) {
        self.viewer.timeline.restart();
        self.forget_the_past();
    }

    pub fn seek(&mut self, step: u64) {
        self.viewer.timeline.pause_at(step);
        self.forget_the_past();
    }

    pub fn forget_the_past(&mut self) {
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
        self.viewer.problem = loaded.as_ref().err().cloned();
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
        let Some(seconds) = timeline.due(real_seconds) else {
            return self.audio.play(&[]);
        };
        if let Some(host) = &mut self.host {
            host(
                &mut timeline.stage,
                &Input {
                    seconds,
                    eye: self.camera.at,
                    aim: self.aim.take(),
                    choice: self.choice,
                },
            );
        }
        timeline.stage.set_viewer(self.camera.at);
        timeline.advance(seconds);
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
        timeline.script().is_empty() && timeline.stage.is_over()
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

        ui.ctx()
            .request_repaint_after_secs(self.viewer.timeline.rest());
    }
}
