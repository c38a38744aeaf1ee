//! One frame of the editor.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{self, Button, Event, Id, Key, Modifiers, Panel, RichText, Ui, ViewportCommand};

use super::assets::AssetCache;
use super::catalogue::Catalogue;
use super::commands::Command;
use super::findings::{self, Finding};
use super::gallery::Gallery;
use super::inspector::InspectorState;
use super::portraits::Portraits;
use super::preview::Preview;
use super::saving::Saving;
use super::tree::Tree;
use super::viewport::Shown;
use super::widgets::FONT;
use crate::audio::Audio;
use crate::engine::{Error, Settings};
use crate::library::{Library, Watcher};
use crate::tools::document::{Address, Document, Files};
use crate::tools::viewer::orbit::Projector;
use crate::tools::viewer::problems;
use crate::tools::viewer::screen::Screen;
use crate::tools::viewer::theme::{self, ACCENT, BRIGHT, DIM, panel};
use crate::tools::viewer::timeline::LONGEST_FRAME;

/// What the panel on the right shows.
pub(super) enum SidePanel {
    Inspector,
    Costs,
    Gallery(Gallery),
}

pub(super) struct Editor {
    pub document: Document,
    pub catalogue: Arc<Catalogue>,
    /// Made when the gallery first needs them.
    pub portraits: Option<Portraits>,
    /// The last version that loaded.
    pub library: Library,
    pub has_loaded: bool,
    /// How long the last edit took to be loaded and shown, drawing aside.
    pub edit_time: Option<Duration>,
    /// The errors and warnings of the text as it is now.
    pub findings: Vec<Finding>,
    pub preview: Preview,
    pub selection: Address,
    pub tree: Tree,
    pub inspector: InspectorState,
    pub side_panel: SidePanel,
    pub shown: Shown,
    pub saving: Saving,
    pub assets: AssetCache,
    pub commands: Vec<Command>,
    /// Counts presses and changes of focus. The edits between two make one undo step.
    pub gesture: u64,
    focus: Option<Id>,
    needs_load: bool,
    /// Whether assets may have changed on disk, and must be read again.
    needs_assets: bool,
    pub needs_run: bool,
    /// A sentence, whether it is bad news, and when it was given.
    pub notice: Option<(String, bool, Instant)>,
    pub screen: Option<Screen>,
    /// The camera of the last picture.
    pub projector: Option<Projector>,
    watcher: Option<Watcher>,
    /// Why nothing will be heard.
    pub silence: Option<String>,
    shown_title: String,
}

impl Editor {
    pub fn new(
        mut document: Document,
        effect: Option<&str>,
        vars: &[(String, f64)],
        settings: Settings,
        bundled: Vec<(String, &'static [u8])>,
    ) -> Result<Self, Error> {
        let has_recovered = document.recover();
        let mut editor = Self {
            document,
            catalogue: Arc::new(Catalogue::new(bundled)),
            portraits: None,
            library: Library::default(),
            has_loaded: false,
            edit_time: None,
            findings: Vec::new(),
            preview: Preview::new(settings, vars)?,
            selection: Address::default(),
            tree: Tree::default(),
            inspector: InspectorState::default(),
            side_panel: SidePanel::Inspector,
            shown: Shown::default(),
            saving: Saving::default(),
            assets: AssetCache::default(),
            commands: Vec::new(),
            gesture: 0,
            focus: None,
            needs_load: true,
            needs_assets: true,
            needs_run: true,
            notice: None,
            screen: None,
            projector: None,
            watcher: None,
            silence: None,
            shown_title: String::new(),
        };
        editor.selection = effect.map_or_else(
            || editor.first_root(),
            |effect| Address::new(["effects", effect]),
        );
        editor.preview.show(&editor.selection);
        editor.saving.has_recovered = has_recovered;
        editor.catch_up();
        Ok(editor)
    }

    /// Gives it a picture, speakers and news of the disk.
    pub fn attach(&mut self, screen: Screen, watcher: Watcher) {
        self.screen = Some(screen);
        self.watcher = Some(watcher);
        self.preview.audio = Audio::speakers();
        self.silence = self
            .preview
            .audio
            .take_warning()
            .map(|warning| warning.to_string());
        self.preview.is_audible = self.silence.is_none();
    }

    fn first_root(&self) -> Address {
        let first = self.document.files().section("effects").into_iter().next();
        // While nothing can be read, an effect that does not exist waits for the first that does.
        let fallback = if self.document.files().slot(&Address::default()).is_some() {
            Address::new(["scene"])
        } else {
            Address::new(["effects", ""])
        };
        first.map_or(fallback, |effect| effect.address)
    }

    pub fn tell(&mut self, notice: String, is_bad: bool) {
        self.notice = Some((notice, is_bad, Instant::now()));
    }

    /// Call it whenever the document's text may have changed.
    pub fn note_edit(&mut self) {
        self.needs_load = true;
        self.saving.note_edit();
        // What the gallery added is no longer the last undo step, so it stays.
        if let SidePanel::Gallery(gallery) = &mut self.side_panel {
            gallery.trial = None;
        }
    }

    /// Takes up whatever has changed on disk.
    pub fn refresh(&mut self) {
        self.document.refresh();
        self.assets = AssetCache::default();
        self.needs_assets = true;
        self.needs_load = true;
        self.saving.note_edit();
    }

    pub fn is_broken(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| !finding.problem.is_warning())
    }

    /// Does what has been asked for, and brings the library and the preview up to date. It gives
    /// whether the text had changed.
    pub fn catch_up(&mut self) -> bool {
        for command in std::mem::take(&mut self.commands) {
            self.obey(command);
        }
        let is_edit = std::mem::take(&mut self.needs_load);
        if is_edit {
            let files = self.document.files();
            let loaded = match self.needs_assets {
                true => self.document.load(files),
                false => self.document.load_with(files, &self.library),
            };
            let problems = loaded
                .as_ref()
                .map_or_else(|error| error.problems(), Library::warnings);
            self.findings = findings::locate(&self.document, problems);
            if let Ok(library) = loaded {
                self.library = library;
                self.needs_assets = false;
                self.has_loaded = true;
            }
            self.mend_selection();
            self.needs_run = true;
        }
        if std::mem::take(&mut self.needs_run) {
            self.preview
                .run(&self.document, &self.library, !self.is_broken());
            self.tree.invalidate();
        }
        is_edit
    }

    /// Moves on from what is no longer there. While a file does not parse, it may be back soon.
    fn mend_selection(&mut self) {
        let files = self.document.files();
        if files.iter().any(|file| file.tree.is_none()) {
            return;
        }
        if files.slot(&self.preview.root()).is_none() {
            let root = self.first_root();
            self.preview.show(&root);
        }
        if files.slot(&self.selection).is_none() {
            let holder =
                findings::owner(files, &self.selection).filter(|holder| holder.steps().len() > 1);
            self.selection = holder.unwrap_or_else(|| self.preview.root());
        }
    }

    fn watch_input(&mut self, ui: &Ui) {
        let is_typing = ui.ctx().text_edit_focused();
        let focus = ui.memory(|memory| memory.focused());
        let has_moved = std::mem::replace(&mut self.focus, focus) != focus;
        let (begins, has_returned) = ui.input(|input| {
            let is_key = |event: &Event| matches!(event, Event::Key { pressed: true, .. });
            let pointer = &input.pointer;
            (
                pointer.any_pressed()
                    || (has_moved && !pointer.any_down())
                    || (!is_typing && input.events.iter().any(is_key)),
                input.events.contains(&Event::WindowFocused(true)),
            )
        });
        self.gesture += u64::from(begins);
        // The watcher knows only the assets that the saved files name, so coming back from another
        // program counts as news too.
        if self.watcher.as_mut().and_then(Watcher::poll).is_some() || has_returned {
            self.refresh();
        }
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND, Key::S) {
            self.ask_to_save(ui.ctx());
        }
        if is_typing {
            return;
        }
        let selection = || self.selection.clone();
        let shortcuts = [
            (Modifiers::COMMAND | Modifiers::SHIFT, Key::Z, Command::Redo),
            (Modifiers::COMMAND, Key::Y, Command::Redo),
            (Modifiers::COMMAND, Key::Z, Command::Undo),
            (Modifiers::COMMAND, Key::D, Command::Duplicate(selection())),
            (Modifiers::NONE, Key::Delete, Command::Delete(selection())),
        ];
        let asked = shortcuts
            .into_iter()
            .filter(|&(modifiers, key, _)| pressed(modifiers, key));
        self.commands.extend(asked.map(|(.., command)| command));
        if pressed(Modifiers::NONE, Key::F) {
            self.preview.frame();
        }
        if pressed(Modifiers::NONE, Key::R) {
            self.preview.rewind();
        }
        if self.preview.timeline.keys(ui) {
            self.preview.audio.stop();
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        // egui may lay a frame out twice.
        if ui.ctx().current_pass_index() == 0 {
            if self.shown_title.is_empty() {
                style(ui.ctx());
            }
            self.watch_input(ui);
            let began = Instant::now();
            let is_edit = self.catch_up();
            let seconds = ui.input(|input| input.stable_dt).min(LONGEST_FRAME);
            self.preview.advance(seconds, self.shown.holds_emitter);
            if is_edit {
                self.edit_time = Some(began.elapsed());
            }
        }
        let files = self.document.files().clone();
        Panel::top("bar")
            .frame(panel([10, 6]))
            .show(ui, |ui| self.top_bar(ui));
        self.banners(ui);
        let left = Panel::left("tree")
            .frame(panel([8, 8]))
            .default_size(256.0)
            .size_range(200.0..=480.0);
        left.show(ui, |ui| self.tree_panel(ui, &files));
        let right = Panel::right("side")
            .frame(panel([10, 8]))
            .default_size(356.0)
            .size_range(330.0..=560.0);
        right.show(ui, |ui| self.side_panel(ui, &files));
        let bottom = Panel::bottom("timeline")
            .frame(panel([8, 6]))
            .resizable(true)
            .default_size(170.0)
            .size_range(64.0..=420.0);
        bottom.show(ui, |ui| self.timeline_panel(ui, &files));
        egui::CentralPanel::no_frame().show(ui, |ui| self.viewport(ui, &files));
        self.save_if_asked();
        self.closing_dialog(ui);
        self.keep_recovery(ui.input(|input| input.pointer.any_down()));
        self.retitle(ui.ctx());

        let is_busy = !self.commands.is_empty()
            || self.needs_load
            || self.needs_run
            || self.preview.is_surveying();
        let rest = if is_busy {
            0.0
        } else {
            self.preview.timeline.rest()
        };
        ui.ctx().request_repaint_after_secs(rest);
    }

    fn side_panel(&mut self, ui: &mut Ui, files: &Files) {
        if matches!(self.side_panel, SidePanel::Gallery(_)) {
            return self.gallery(ui);
        }
        ui.horizontal(|ui| {
            for (name, tab) in [
                ("Inspector", SidePanel::Inspector),
                ("Cost", SidePanel::Costs),
            ] {
                let is_open =
                    std::mem::discriminant(&self.side_panel) == std::mem::discriminant(&tab);
                let text = RichText::new(name)
                    .size(13.5)
                    .color(if is_open { BRIGHT } else { DIM });
                let button = ui.add(Button::new(text).frame_when_inactive(false));
                if is_open {
                    ui.painter().hline(
                        button.rect.x_range(),
                        button.rect.bottom() + 1.0,
                        (2.0, ACCENT),
                    );
                }
                if button.clicked() {
                    self.side_panel = tab;
                }
            }
        });
        ui.add_space(6.0);
        match self.side_panel {
            SidePanel::Costs => self.costs(ui),
            _ => self.inspect(ui, files),
        }
    }

    fn retitle(&mut self, context: &egui::Context) {
        let unsaved = if self.document.is_unsaved() {
            " (unsaved)"
        } else {
            ""
        };
        let broken = if self.is_broken() { " (broken)" } else { "" };
        let title = format!("{}{unsaved}{broken} - flak edit", self.document.disk.name);
        if title != self.shown_title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.shown_title = title;
        }
    }
}

/// A problem, with a way to get to the value that it is about.
pub(super) fn show_finding(ui: &mut Ui, finding: &Finding, commands: &mut Vec<Command>) {
    problems::show(ui, &finding.problem);
    if let Some(address) = &finding.address
        && ui
            .link(RichText::new(format!("Go to {address}")).color(ACCENT))
            .clicked()
    {
        commands.push(Command::Select(address.clone(), None));
    }
}

fn style(context: &egui::Context) {
    theme::apply(context);
    context.global_style_mut(|style| {
        for text in [egui::TextStyle::Body, egui::TextStyle::Button] {
            style.text_styles.insert(text, FONT);
        }
        style
            .text_styles
            .insert(egui::TextStyle::Small, egui::FontId::proportional(11.0));
        style.spacing.item_spacing = egui::vec2(5.0, 3.0);
        style.spacing.interact_size.y = 20.0;
        style.spacing.tooltip_width = 320.0;
    });
}

impl eframe::App for Editor {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.guard_closing(context);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
