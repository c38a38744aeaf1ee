//! Saving, and all that keeps work from being lost.

use std::time::{Duration, Instant};

use eframe::egui::{Context, Id, Memory, Modal, Panel, RichText, Ui, ViewportCommand};

use super::app::Editor;
use super::widgets::paragraph;
use crate::tools::viewer::theme::{ERROR, PANEL, TEXT, WARNING, panel};

/// During a drag, the edits are stored for recovery this often. Otherwise they are at once.
const RECOVERY_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Saving {
    /// When the first edit that has not been stored for recovery was made.
    unkept_since: Option<Instant>,
    /// Why the last save failed.
    failure: Option<String>,
    pub has_recovered: bool,
    is_wanted: bool,
    is_asking: bool,
    may_close: bool,
}

impl Saving {
    pub fn note_edit(&mut self) {
        self.unkept_since.get_or_insert_with(Instant::now);
    }
}

impl Editor {
    /// Saves at the end of the frame, by when a box that is being typed in has given up its value.
    pub fn ask_to_save(&mut self, context: &Context) {
        context.memory_mut(Memory::stop_text_input);
        self.saving.is_wanted = true;
    }

    pub fn save_if_asked(&mut self) {
        if std::mem::take(&mut self.saving.is_wanted) {
            self.save();
        }
    }

    /// Gives whether it did.
    fn save(&mut self) -> bool {
        self.catch_up();
        let outcome = self.document.save();
        self.note_edit();
        // A conflict has a banner of its own.
        self.saving.failure = outcome
            .clone()
            .err()
            .filter(|_| self.document.conflict().is_none());
        self.saving.has_recovered &= outcome.is_err();
        if outcome.is_ok() && self.is_broken() {
            self.tell(
                "Saved, but a game will not load it until its errors are mended.".to_owned(),
                true,
            );
        }
        outcome.is_ok()
    }

    pub fn keep_recovery(&mut self, is_dragging: bool) {
        let is_due = |since: &mut Instant| !is_dragging || since.elapsed() > RECOVERY_INTERVAL;
        if !self.saving.may_close
            && self.saving.unkept_since.take_if(is_due).is_some()
            && let Err(error) = self.document.keep_recovery()
        {
            self.tell(
                format!("Unsaved edits would not survive a crash: {error}"),
                true,
            );
        }
    }

    /// The news that must not be missed, in a strip across the window.
    pub fn banners(&mut self, ui: &mut Ui) {
        let (text, color, buttons): (String, _, &[&str]) = match (
            self.document.conflict(),
            &self.saving.failure,
        ) {
            (Some(file), _) => (
                format!(
                    "{file} changed on disk where you have unsaved edits. Neither has been overwritten."
                ),
                WARNING,
                &["Keep mine", "Take the disk's"],
            ),
            (_, Some(reason)) => (
                format!("Not saved: {reason}. Your edits are kept."),
                ERROR,
                &["Try again", "Save a copy", "Dismiss"],
            ),
            _ if self.saving.has_recovered => (
                "Unsaved edits from last time have been brought back. Undo takes them away."
                    .to_owned(),
                WARNING,
                &["Dismiss"],
            ),
            _ => return,
        };
        let frame = panel([10, 6]).fill(PANEL.lerp_to_gamma(color, 0.16));
        let strip = Panel::top("banner").frame(frame).show(ui, |ui| {
            let row = ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new(text).color(color));
                let clicks: Vec<_> = buttons
                    .iter()
                    .filter(|&&name| ui.button(name).clicked())
                    .collect();
                clicks.first().map(|&&name| name)
            });
            row.inner
        });
        match strip.inner {
            Some("Keep mine") => match self.document.keep_ours() {
                Ok(copy) => self.tell(
                    format!("The disk's version is kept as {}.", copy.display()),
                    false,
                ),
                Err(reason) => self.tell(reason, true),
            },
            Some("Take the disk's") => {
                self.document.take_theirs();
                self.tell("Undo brings your edits back.".to_owned(), false);
            }
            Some("Try again") => _ = self.save(),
            Some("Save a copy") => match self.document.save_copies() {
                Ok(copies) => {
                    let names: Vec<_> = copies
                        .iter()
                        .map(|copy| copy.display().to_string())
                        .collect();
                    self.tell(format!("Wrote {}.", names.join(" and ")), false);
                }
                Err(reason) => self.tell(reason, true),
            },
            Some(_) => {
                self.saving.failure = None;
                self.saving.has_recovered = false;
            }
            None => return,
        }
        self.note_edit();
    }

    /// Keeps the window open while there are unsaved edits that the user has not been asked about.
    pub fn guard_closing(&mut self, context: &Context) {
        if !context.input(|input| input.viewport().close_requested()) || self.saving.may_close {
            return;
        }
        self.catch_up();
        self.keep_recovery(false);
        if self.document.is_unsaved() || context.text_edit_focused() {
            context.memory_mut(Memory::stop_text_input);
            self.saving.is_asking = true;
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
    }

    pub fn closing_dialog(&mut self, ui: &Ui) {
        if !self.saving.is_asking {
            return;
        }
        self.catch_up();
        if !self.document.is_unsaved() {
            self.saving.is_asking = false;
            return ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
        let modal = Modal::new(Id::unique("closing")).show(ui.ctx(), |ui| {
            ui.set_width(380.0);
            ui.spacing_mut().item_spacing.y = 10.0;
            ui.label(
                RichText::new(format!("Save the changes to {}?", self.document.disk.name))
                    .size(16.0)
                    .strong(),
            );
            paragraph(
                ui,
                "Edits that you keep for later come back when you next open the file.",
                TEXT,
            );
            ui.horizontal(|ui| {
                if ui
                    .button(RichText::new("Save and close").strong())
                    .clicked()
                {
                    // If it fails, the banner says why.
                    self.saving.may_close = self.save();
                    self.saving.is_asking = false;
                }
                if ui.button("Keep for later").clicked() {
                    match self.document.keep_recovery() {
                        Ok(()) => self.saving.may_close = true,
                        Err(error) => self.tell(format!("The edits cannot be kept: {error}"), true),
                    }
                }
                if ui.button("Discard").clicked() {
                    self.document.forget_recovery();
                    self.saving.may_close = true;
                }
                self.saving.is_asking &= !ui.button("Cancel").clicked();
            });
        });
        self.saving.is_asking &= !modal.should_close();
        if self.saving.may_close {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
