//! Picking textures, models and sound files.

use eframe::egui::{Color32, Rect, Response, RichText, ScrollArea, Sense, Ui, pos2, vec2};

use super::Inspector;
use super::fields::{absence, ink};
use crate::assets::{AssetSource, path};
use crate::defs::AssetKind;
use crate::tools::document::{Address, Slot};
use crate::tools::editor::assets::{Asset, is_of_kind};
use crate::tools::editor::catalogue::grid;
use crate::tools::editor::commands::Command;
use crate::tools::editor::widgets::{as_button, dropdown, flyout, heading, named, paint_text};
use crate::tools::viewer::theme::{ACCENT, CONTROL, DIM, TEXT};

const TILE: f32 = 76.0;
const COLUMNS: usize = 5;
const PREVIEW: f32 = 96.0;
/// A finer grid than this would only be a wash of colour.
const MOST_GRID_LINES: u32 = 32;
/// Mid-dark, so that both soot and flame can be seen on it.
const BACKDROP: Color32 = Color32::from_rgb(44, 48, 58);

impl Inspector<'_> {
    /// The control goes in `line`, and a picture of a texture below it in `ui`.
    pub(super) fn asset(&mut self, ui: &mut Ui, line: &mut Ui, slot: &Slot<'_>, kind: AssetKind) {
        let name = slot
            .text()
            .map_or(absence(slot), |text| path::split(text).1);
        let color = if slot.text().is_some() {
            ink(slot)
        } else {
            DIM
        };
        let mut button = dropdown(line, name, color, &slot.address.to_string());
        if let Some(path) = slot.asset().filter(|_| kind == AssetKind::Texture) {
            let (_, strip) = ui.allocate_space(vec2(ui.available_width(), PREVIEW));
            let place = Rect::from_min_size(
                pos2(button.rect.left(), strip.top()),
                vec2(PREVIEW, PREVIEW),
            );
            let picture = self.paint_texture(ui, place, &Asset::Own(path));
            let holder = slot
                .files
                .slot(&slot.address.parent())
                .filter(|_| slot.address.last() == "texture");
            let [columns, rows] = holder.map_or([1, 1], |holder| grid(&holder));
            let stroke = (1.0, ACCENT.gamma_multiply(0.55));
            for column in (1..columns).filter(|_| columns <= MOST_GRID_LINES) {
                ui.painter().vline(
                    picture.lerp_inside([column as f32 / columns as f32, 0.0]).x,
                    picture.y_range(),
                    stroke,
                );
            }
            for row in (1..rows).filter(|_| rows <= MOST_GRID_LINES) {
                ui.painter().hline(
                    picture.x_range(),
                    picture.lerp_inside([0.0, row as f32 / rows as f32]).y,
                    stroke,
                );
            }
            if [columns, rows] != [1, 1] {
                let caption = Rect::from_min_max(
                    place.right_top() + vec2(8.0, 0.0),
                    pos2(strip.right(), place.top() + 18.0),
                );
                paint_text(
                    ui.painter(),
                    caption,
                    &[(&format!("{columns} × {rows} frames"), DIM)],
                );
            }
            button = button.union(as_button(
                line.interact(place, button.id.with("picture"), Sense::click()),
                format!("Picture of {}", slot.address),
            ));
        }
        self.asset_menu(
            &button,
            &slot.address,
            slot.is_optional.then_some(slot),
            kind,
        );
    }

    /// The assets beside the file, and the bundled ones. `optional` is the field, if it can be `None`.
    pub(super) fn asset_menu(
        &mut self,
        button: &Response,
        address: &Address,
        optional: Option<&Slot<'_>>,
        kind: AssetKind,
    ) {
        flyout(button).show(|ui| {
            let is_grid = kind == AssetKind::Texture;
            ui.set_width(if is_grid {
                (TILE + 4.0) * COLUMNS as f32
            } else {
                240.0
            });
            let mut own: Vec<_> = self.document.files().assets.keys().cloned().collect();
            own.retain(|path| !self.catalogue.paths.contains(path));
            own.extend_from_slice(self.assets.paths(&self.document.root_path()));
            own.retain(|path| is_of_kind(path, kind));
            let bundled = self
                .catalogue
                .paths
                .iter()
                .filter(|path| is_of_kind(path, kind) && !own.contains(path));
            let bundled: Vec<_> = bundled.cloned().map(Asset::Bundled).collect();
            let own = own.into_iter().map(Asset::Own).collect();
            if let Some(slot) = optional.filter(|slot| {
                ui.button(RichText::new(format!("No file: {}", absence(slot))).color(TEXT))
                    .clicked()
            }) {
                self.clear(slot);
                ui.close();
            }
            ScrollArea::vertical()
                .max_height(380.0)
                .min_scrolled_height(380.0)
                .show(ui, |ui| {
                    for (title, assets) in [
                        ("Beside the file", own),
                        ("Bundled, and copied when you save", bundled),
                    ] {
                        if !assets.is_empty() {
                            heading(ui, title);
                        }
                        for line in assets.chunks(if is_grid { COLUMNS } else { 1 }) {
                            if let Some(asset) = self.asset_line(ui, line, is_grid) {
                                self.commands
                                    .push(Command::UseAsset(address.clone(), asset.clone()));
                                ui.close();
                            }
                        }
                    }
                });
        });
    }

    /// Gives the one that was clicked.
    fn asset_line<'a>(
        &mut self,
        ui: &mut Ui,
        assets: &'a [Asset],
        is_grid: bool,
    ) -> Option<&'a Asset> {
        let name = |asset: &Asset| format!("Pick {}", asset.path());
        if !is_grid {
            return assets
                .first()
                .filter(|asset| named(ui.button(asset.path()), name(asset)).clicked());
        }
        let (_, strip) = ui.allocate_space(vec2(ui.available_width(), TILE + 18.0));
        let mut picked = None;
        for (column, asset) in assets.iter().enumerate() {
            let tile = Rect::from_min_size(
                strip.min + vec2((TILE + 4.0) * column as f32, 0.0),
                vec2(TILE, strip.height()),
            );
            let response = as_button(
                ui.interact(tile, ui.scope_id().with(asset.path()), Sense::click()),
                name(asset),
            );
            if response.hovered() {
                ui.painter().rect_filled(tile, 3, CONTROL);
            }
            if ui.is_rect_visible(tile) {
                self.paint_texture(ui, tile.with_max_y(tile.top() + TILE).shrink(2.0), asset);
                let file = path::split(asset.path()).1;
                let caption = tile.with_min_y(tile.top() + TILE).shrink2(vec2(2.0, 0.0));
                paint_text(
                    ui.painter(),
                    caption,
                    &[(file.rsplit_once('.').map_or(file, |(stem, _)| stem), TEXT)],
                );
            }
            picked = picked.or(response
                .on_hover_text(asset.path())
                .clicked()
                .then_some(asset));
        }
        picked
    }

    /// Paints it as large as fits in `place`, and gives what it covers.
    fn paint_texture(&mut self, ui: &Ui, place: Rect, asset: &Asset) -> Rect {
        let own = self.document.files().over(&self.document.disk);
        let source: &dyn AssetSource = match asset {
            Asset::Own(_) => &own,
            Asset::Bundled(_) => &self.catalogue.source,
        };
        ui.painter().rect_filled(place, 3, BACKDROP);
        let Some(texture) = self.assets.thumbnail(ui.ctx(), source, asset) else {
            return place;
        };
        let size = texture.resolution_vec2();
        let rect = Rect::from_center_size(place.center(), size * (place.width() / size.max_elem()));
        ui.painter().image(
            texture.id(),
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        rect
    }
}
