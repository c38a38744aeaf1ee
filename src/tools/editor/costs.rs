//! What each system costs at this moment.

use eframe::egui::{Align2, Color32, Rect, ScrollArea, Sense, Ui, vec2};

use super::app::Editor;
use super::commands::Command;
use super::widgets::{FONT, ROW_HEIGHT, as_button, heading, paint_text, paragraph, rounded};
use crate::engine::{Engine, SystemStats};
use crate::tools::document::Address;
use crate::tools::viewer::orbit::Projector;
use crate::tools::viewer::theme::{ACCENT, BRIGHT, DIM, TEXT, WARNING};

const COLUMN_WIDTH: f32 = 52.0;
/// How many of a system's sprites are measured to stand for them all.
const SAMPLES: usize = 200;
const COLUMNS: [(&str, &str); 4] = [
    (
        "alive",
        "Particles now. It is amber if some have been dropped.",
    ),
    (
        "µs",
        "What they take of a bad step, at the prices that flak's budgets count.",
    ),
    ("KiB", "What they take of memory, at the same prices."),
    (
        "screens",
        "How many times their quads would cover this picture. The GPU's cost follows it.",
    ),
];

/// The figures of [`COLUMNS`].
fn figures(engine: &Engine, system: &SystemStats, projector: Option<&Projector>) -> [f64; 4] {
    let alive = f64::from(system.alive);
    let (work, bytes) = engine
        .footprint(&system.name)
        .map_or((0, 0), |each| (each.upkeep, each.bytes));
    let defs = engine.library().defs();
    let look = defs
        .bodies
        .get(&system.name)
        .map_or(Some(&system.name), |body| body.sprite.as_ref());
    let sprite = look.and_then(|look| defs.sprites.get(look));
    let screens = sprite.zip(projector).map_or(0.0, |(sprite, projector)| {
        let stride = (system.alive as usize).div_ceil(SAMPLES).max(1);
        let aspect = (sprite.aspect.min + sprite.aspect.max) / 2.0;
        let areas = engine
            .particles(&system.name)
            .step_by(stride)
            .filter_map(|particle| {
                let height = particle.size / projector.metres_per_point(particle.position);
                let quad = Rect::from_center_size(
                    projector.point(particle.position)?,
                    vec2(aspect, 1.0) * height,
                );
                let size = quad.intersect(projector.rect).size().max(vec2(0.0, 0.0));
                Some(size.x * size.y)
            });
        f64::from(areas.sum::<f32>() / projector.rect.area()) * stride as f64
    });
    [
        alive,
        alive * work as f64 / 1000.0,
        alive * bytes as f64 / 1024.0,
        screens,
    ]
}

/// The place of a figure in a line of the table.
fn cell(line: Rect, column: usize) -> Rect {
    let right = line.right() - COLUMN_WIDTH * (COLUMNS.len() - 1 - column) as f32;
    Rect::from_x_y_ranges(right - COLUMN_WIDTH + 4.0..=right, line.y_range())
}

fn paint_figures(ui: &Ui, line: Rect, figures: [f64; 4], colors: [Color32; 4]) {
    for (column, figure) in figures.into_iter().enumerate() {
        let text = match column {
            // An empty sum is -0.
            3 => format!("{:.2}", figure.abs()),
            _ => format!("{:.0}", figure.abs()),
        };
        ui.painter().text(
            cell(line, column).right_center() - vec2(3.0, 0.0),
            Align2::RIGHT_CENTER,
            text,
            FONT,
            colors[column],
        );
    }
}

impl Editor {
    pub fn costs(&mut self, ui: &mut Ui) {
        let timeline = &self.preview.timeline;
        let engine = timeline.stage.engine();
        let mut systems = engine.stats().systems;
        systems.retain(|system| {
            system.born > 0 || self.preview.sightings.peaks.contains_key(&system.name)
        });
        let all: Vec<_> = systems
            .iter()
            .map(|system| figures(engine, system, self.projector.as_ref()))
            .collect();
        let totals: [f64; 4] =
            std::array::from_fn(|column| all.iter().map(|figures| figures[column]).sum());

        paragraph(
            ui,
            &format!(
                "A step takes {} ms on this machine.",
                rounded(timeline.step_time, 2)
            ),
            TEXT,
        );
        if let Some(time) = self.edit_time {
            let milliseconds = rounded(time.as_secs_f64() * 1000.0, 2);
            paragraph(
                ui,
                &format!("The last edit took {milliseconds} ms to show."),
                DIM,
            );
        }
        heading(ui, "Each system, now");
        let line = |ui: &mut Ui| {
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT - 2.0), Sense::click())
        };
        let (titles, _) = line(ui);
        for (column, (title, help)) in COLUMNS.into_iter().enumerate() {
            let rect = cell(titles, column);
            ui.painter().text(
                rect.right_center() - vec2(3.0, 0.0),
                Align2::RIGHT_CENTER,
                title,
                FONT,
                DIM,
            );
            ui.interact(rect, ui.scope_id().with(title), Sense::hover())
                .on_hover_text(help);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (system, figures) in systems.iter().zip(all) {
                let (rect, response) = line(ui);
                for column in 0..COLUMNS.len() {
                    let cell = cell(rect, column);
                    let share = (figures[column] / totals[column].max(1e-9)) as f32;
                    ui.painter().rect_filled(
                        cell.with_min_x(cell.right() - cell.width() * share),
                        2,
                        ACCENT.gamma_multiply(0.25),
                    );
                }
                paint_text(
                    ui.painter(),
                    rect.with_max_x(cell(rect, 0).left()),
                    &[(&system.name, TEXT)],
                );
                paint_figures(
                    ui,
                    rect,
                    figures,
                    [
                        if system.dropped > 0 { WARNING } else { TEXT },
                        TEXT,
                        TEXT,
                        TEXT,
                    ],
                );
                let peak = self
                    .preview
                    .sightings
                    .peaks
                    .get(&system.name)
                    .unwrap_or(&system.alive);
                let help = format!(
                    "At most {peak} at once; {} born and {} dropped so far.",
                    system.born, system.dropped
                );
                if as_button(response, format!("Cost of {}", system.name))
                    .on_hover_text(help)
                    .clicked()
                {
                    let section = if engine.library().defs().bodies.contains_key(&system.name) {
                        "bodies"
                    } else {
                        "sprites"
                    };
                    self.commands
                        .push(Command::Select(Address::new([section, &system.name]), None));
                }
            }
            ui.separator();
            let (rect, _) = line(ui);
            paint_text(ui.painter(), rect, &[("all", BRIGHT)]);
            paint_figures(ui, rect, totals, [BRIGHT; 4]);
        });
    }
}
