//! The bundled things that a new one can start from. Each is tried on in place, in the file.

use eframe::egui::{
    Align, Button, Color32, Layout, Rect, RichText, ScrollArea, Sense, StrokeKind, TextEdit, Ui,
    pos2, vec2,
};

use super::app::{Editor, SidePanel};
use super::assets::Asset;
use super::catalogue::Look;
use super::commands::Command;
use super::icons::Icon;
use super::inspector::color::shown;
use super::widgets::{as_button, named, paint_text, paragraph};
use crate::tools::document::Address;
use crate::tools::viewer::theme::{ACCENT, BRIGHT, CONTROL, DIM, TEXT, WELL};

const COLUMNS: usize = 3;
const PICTURE_HEIGHT: f32 = 58.0;

pub(super) struct Gallery {
    pub section: &'static str,
    /// The actions that are to use the new thing.
    pub list: Option<Address>,
    /// What was playing when it opened.
    pub root: Address,
    /// What is being tried, which is the last undo step: an entry, or else an empty thing.
    pub trial: Option<Option<usize>>,
    search: String,
}

impl Gallery {
    pub fn new(section: &'static str, list: Option<Address>, root: Address) -> Self {
        Self {
            section,
            list,
            root,
            trial: None,
            search: String::new(),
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
        let search = gallery.search.to_lowercase();
        let fits = |&index: &usize| {
            let entry = &catalogue.entries[index];
            entry.address.section() == gallery.section
                && format!("{} {}", entry.address.last(), entry.origin).contains(&search)
        };
        // A sound cannot do without a file.
        let empty = (gallery.section != "sounds").then_some(None);
        let cards: Vec<_> = empty
            .into_iter()
            .chain((0..catalogue.entries.len()).filter(fits).map(Some))
            .collect();
        let trial = gallery.trial;
        ScrollArea::vertical()
            .id_salt(gallery.section)
            .auto_shrink(false)
            .show(ui, |ui| {
                for line in cards.chunks(COLUMNS) {
                    let (_, strip) =
                        ui.allocate_space(vec2(ui.available_width(), PICTURE_HEIGHT + 40.0));
                    let width = strip.width() / COLUMNS as f32;
                    for (column, &card) in line.iter().enumerate() {
                        let rect = Rect::from_min_size(
                            strip.min + vec2(width * column as f32, 0.0),
                            vec2(width - 4.0, strip.height()),
                        );
                        let entry = card.map(|index| &catalogue.entries[index]);
                        let name = entry.map_or("Empty", |entry| entry.address.last());
                        let origin = entry.map_or("from nothing", |entry| {
                            entry.origin.trim_end_matches(".ron")
                        });
                        let origin = origin.rsplit('/').next().unwrap_or(origin);
                        let response = as_button(
                            ui.interact(rect, ui.scope_id().with(card), Sense::click()),
                            format!("Try {name} of {origin}"),
                        );
                        if response.double_clicked() && trial == Some(card) {
                            self.commands.push(Command::CloseGallery { keeps: true });
                        } else if response.clicked() && trial != Some(card) {
                            self.commands.push(Command::Try(card));
                        }
                        if !ui.is_rect_visible(rect) {
                            continue;
                        }
                        ui.painter().rect_filled(
                            rect,
                            4,
                            if response.hovered() {
                                CONTROL
                            } else {
                                CONTROL.gamma_multiply(0.55)
                            },
                        );
                        let picture = rect.with_max_y(rect.top() + PICTURE_HEIGHT).shrink(3.0);
                        ui.painter().rect_filled(picture, 3, WELL);
                        match entry.map(|entry| &entry.looks[..]) {
                            None => Icon::Plus.paint(ui.painter(), picture.center(), TEXT),
                            Some([]) => icon.paint(ui.painter(), picture.center(), TEXT),
                            Some(looks) => self.paint_looks(ui, picture, looks),
                        }
                        let text = |line: f32| {
                            Rect::from_min_size(
                                pos2(rect.left() + 6.0, picture.bottom() + 3.0 + 17.0 * line),
                                vec2(width - 14.0, 17.0),
                            )
                        };
                        paint_text(ui.painter(), text(0.0), &[(name, BRIGHT)]);
                        paint_text(ui.painter(), text(1.0), &[(origin, DIM)]);
                        if trial == Some(card) {
                            ui.painter()
                                .rect_stroke(rect, 4, (1.5, ACCENT), StrokeKind::Inside);
                        }
                    }
                }
            });
    }

    /// Sprites side by side, each in its colour.
    fn paint_looks(&mut self, ui: &Ui, rect: Rect, looks: &[Look]) {
        let painter = ui.painter_at(rect);
        for (index, look) in looks.iter().enumerate() {
            let centre = rect.lerp_inside([(index as f32 + 0.8) / (looks.len() as f32 + 0.6), 0.5]);
            let side = rect.height() * if looks.len() == 1 { 0.95 } else { 0.75 };
            let color = shown(look.color.with_w(1.0)).lerp_to_gamma(Color32::WHITE, 0.1);
            let Some(texture) = &look.texture else {
                for ring in 1..=8 {
                    painter.circle_filled(
                        centre,
                        side * 0.04 * ring as f32,
                        color.gamma_multiply(0.22),
                    );
                }
                continue;
            };
            if let Some(texture) = self.assets.thumbnail(
                ui.ctx(),
                &self.catalogue.source,
                &Asset::Bundled(texture.clone()),
            ) {
                let [columns, rows] = look.grid;
                let frame = columns * rows / 3;
                let size = vec2(1.0 / columns as f32, 1.0 / rows as f32);
                let corner = pos2(
                    (frame % columns) as f32 * size.x,
                    (frame / columns) as f32 * size.y,
                );
                painter.image(
                    texture.id(),
                    Rect::from_center_size(centre, vec2(side, side)),
                    Rect::from_min_size(corner, size),
                    color,
                );
            }
        }
    }
}
