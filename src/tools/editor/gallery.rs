//! The bundled things that a new one can start from. Each is tried on in place, in the file.

use eframe::egui::{
    Align, Button, Image, Layout, Rect, RichText, ScrollArea, Sense, StrokeKind, TextEdit, Ui, vec2,
};

use super::app::{Editor, SidePanel};
use super::commands::Command;
use super::icons::Icon;
use super::portraits::{self, Portraits};
use super::widgets::{ROW_HEIGHT, as_button, heading, named, paint_text, paragraph};
use crate::tools::document::Address;
use crate::tools::viewer::theme::{ACCENT, BRIGHT, CONTROL, DIM, WELL};

/// A line holds as many cards as can be this wide.
const LEAST_WIDTH: f32 = 106.0;
const GAP: f32 = 4.0;

pub(super) struct Gallery {
    pub section: &'static str,
    /// The actions that are to use the new thing.
    pub list: Option<Address>,
    /// What was playing when it opened.
    pub root: Address,
    /// What is being tried, which is the last undo step: an entry, or else an empty thing.
    pub trial: Option<Option<usize>>,
    search: String,
    /// Whether it has yet to be shown. It then starts at the top, wherever the last was left.
    is_new: bool,
}

impl Gallery {
    pub fn new(section: &'static str, list: Option<Address>, root: Address) -> Self {
        Self {
            section,
            list,
            root,
            trial: None,
            search: String::new(),
            is_new: true,
        }
    }
}

impl Editor {
    pub fn gallery(&mut self, ui: &mut Ui) {
        let SidePanel::Gallery(gallery) = &mut self.side_panel else {
            return;
        };
        let (noun, icon) = match gallery.section {
            "sprites" => ("sprite", Icon::Sprite),
            "bodies" => ("body", Icon::Body),
            "sounds" => ("sound", Icon::Sound),
            _ => ("effect", Icon::Effect),
        };
        ui.horizontal(|ui| {
            ui.label(
                RichText::new(format!("New {noun}"))
                    .size(15.0)
                    .color(BRIGHT),
            );
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if gallery.trial.is_some()
                    && ui.add(Button::new("Keep it").selected(true)).clicked()
                {
                    self.commands.push(Command::CloseGallery { keeps: true });
                }
                if ui
                    .button(if gallery.trial.is_some() {
                        "Cancel"
                    } else {
                        "Close"
                    })
                    .clicked()
                {
                    self.commands.push(Command::CloseGallery { keeps: false });
                }
            });
        });
        paragraph(
            ui,
            "Click one to try it. It comes with all that it sets off, and with its assets.",
            DIM,
        );
        named(
            ui.add(
                TextEdit::singleline(&mut gallery.search)
                    .hint_text("Search")
                    .desired_width(f32::INFINITY),
            ),
            "Search the gallery",
        );
        ui.add_space(4.0);

        let catalogue = self.catalogue.clone();
        let search = gallery.search.trim().to_lowercase().replace(' ', "_");
        let Gallery { section, trial, .. } = *gallery;
        let fits = |&index: &usize| {
            let entry = &catalogue.entries()[index];
            entry.address.section() == section
                && format!("{} {}", entry.address.last(), entry.origin).contains(&search)
        };
        // A sound cannot do without a file.
        let empty = (section != "sounds").then_some(None);
        let cards: Vec<_> = empty
            .into_iter()
            .chain((0..catalogue.entries().len()).filter(fits).map(Some))
            .collect();
        let origin = |card: &Option<usize>| card.map(|index| &catalogue.entries()[index].origin);
        let mut area = ScrollArea::vertical().id_salt(section).auto_shrink(false);
        if std::mem::take(&mut gallery.is_new) {
            area = area.vertical_scroll_offset(0.0);
        }
        area.show(ui, |ui| {
            let columns = (ui.available_width() / LEAST_WIDTH).floor().max(1.0);
            let width = ui.available_width() / columns;
            let [across, down] = portraits::SIZE.map(|side| side as f32);
            for group in cards.chunk_by(|a, b| origin(a) == origin(b)) {
                origin(&group[0])
                    .into_iter()
                    .for_each(|origin| heading(ui, origin));
                let is_pictured = group[0].is_some() && section != "sounds";
                let picture = if is_pictured {
                    (width - GAP) * down / across
                } else {
                    0.0
                };
                for line in group.chunks(columns as usize) {
                    let size = vec2(width - GAP, picture + ROW_HEIGHT + 2.0);
                    let (_, strip) = ui.allocate_space(vec2(ui.available_width(), size.y));
                    for (column, &card) in line.iter().enumerate() {
                        let corner = strip.min + vec2(width * column as f32, 0.0);
                        let rect = Rect::from_min_size(corner, size);
                        self.card(ui, rect, card, icon, trial == Some(card));
                    }
                }
            }
        });
        if let (Some(portraits), Some(screen)) = (&mut self.portraits, &mut self.screen)
            && portraits.is_busy()
        {
            portraits.develop(screen);
            ui.ctx().request_repaint();
        }
    }

    /// An entry of the catalogue, or else an empty thing. Its picture takes what its name leaves.
    fn card(&mut self, ui: &Ui, rect: Rect, card: Option<usize>, icon: Icon, is_tried: bool) {
        let entry = card.map(|index| &self.catalogue.entries()[index]);
        let name = entry.map_or("Empty", |entry| entry.address.last());
        let origin = entry.map(|entry| format!(" of {}", entry.origin));
        let response = as_button(
            ui.interact(rect, ui.scope_id().with(card), Sense::click()),
            format!("Try {name}{}", origin.unwrap_or_default()),
        );
        if response.double_clicked() && is_tried {
            self.commands.push(Command::CloseGallery { keeps: true });
        } else if response.clicked() && !is_tried {
            self.commands.push(Command::Try(card));
        }
        if !ui.is_rect_visible(rect) {
            return;
        }
        let painter = ui.painter();
        let fill = CONTROL.gamma_multiply(if response.hovered() { 1.0 } else { 0.6 });
        painter.rect_filled(rect, 4, fill);
        let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - ROW_HEIGHT - 2.0);
        let mut caption = caption.shrink2(vec2(6.0, 0.0));
        if let Some(index) = card.filter(|_| picture.height() > ROW_HEIGHT) {
            let portrait = self.screen.as_ref().and_then(|_| {
                let start = || Portraits::new(self.catalogue.clone());
                self.portraits.get_or_insert_with(start).get(index)
            });
            painter.rect_filled(picture, 4, WELL);
            match portrait {
                Some(id) => Image::new((id, picture.size()))
                    .corner_radius(4)
                    .paint_at(ui, picture),
                None => icon.paint(painter, picture.center(), DIM),
            }
        } else {
            let icon = if card.is_some() { icon } else { Icon::Plus };
            icon.paint(painter, caption.left_center() + vec2(6.0, 0.0), ACCENT);
            caption.min.x += 17.0;
        }
        paint_text(painter, caption, &[(name, BRIGHT)]);
        if is_tried {
            painter.rect_stroke(rect, 4, (1.5, ACCENT), StrokeKind::Inside);
        }
    }
}
