//! The bar across the top: saving, undo, notices and warnings.

use eframe::egui::{self, Align, Button, Layout, RichText, ScrollArea, Ui};

use super::app::{Editor, show_finding};
use super::commands::Command;
use super::icons::Icon;
use super::widgets::{FONT, flyout, icon_button, paragraph};
use crate::tools::viewer::theme::{ACCENT, ERROR, TEXT, WARNING};

const NOTICE_SECONDS: f32 = 6.0;

impl Editor {
    pub fn top_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label(
                RichText::new(&self.document.disk.name)
                    .size(16.0)
                    .color(ACCENT),
            );
            ui.add_space(8.0);
            let is_unsaved = self.document.is_unsaved();
            let save = Button::new(if is_unsaved { "Save" } else { "Saved" })
                .selected(is_unsaved)
                .min_size([54.0, 0.0].into());
            if ui
                .add_enabled(is_unsaved, save)
                .on_hover_text("Ctrl+S")
                .clicked()
            {
                self.ask_to_save(ui.ctx());
            }
            for (icon, name, is_possible, command) in [
                (Icon::Undo, "Undo", self.document.can_undo(), Command::Undo),
                (Icon::Redo, "Redo", self.document.can_redo(), Command::Redo),
            ] {
                if ui
                    .add_enabled_ui(is_possible, |ui| icon_button(ui, icon, name, false))
                    .inner
                    .clicked()
                {
                    self.commands.push(command);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.warnings(ui);
                self.notice
                    .take_if(|(.., since)| since.elapsed().as_secs_f32() > NOTICE_SECONDS);
                if let Some((text, is_bad, _)) = &self.notice {
                    let text =
                        RichText::new(text)
                            .font(FONT)
                            .color(if *is_bad { ERROR } else { TEXT });
                    ui.add(egui::Label::new(text).truncate());
                }
            });
        });
    }

    fn warnings(&mut self, ui: &mut Ui) {
        let running = self.preview.timeline.stage.engine().warnings();
        let in_files = self
            .findings
            .iter()
            .filter(|finding| finding.problem.is_warning());
        let count = in_files.clone().count() + running.len();
        if count == 0 {
            return;
        }
        let text = format!("{count} warning{}", if count == 1 { "" } else { "s" });
        flyout(&ui.button(RichText::new(text).color(WARNING))).show(|ui| {
            ui.set_width(420.0);
            ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                for finding in in_files {
                    show_finding(ui, finding, &mut self.commands);
                    ui.separator();
                }
                running
                    .iter()
                    .for_each(|warning| paragraph(ui, &warning.to_string(), WARNING));
            });
        });
    }
}
