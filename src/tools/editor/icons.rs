//! Small pictures, drawn as lines so that they need no font and are sharp at any scale.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Icon {
    Action,
    Body,
    Closed,
    Copy,
    Cross,
    Curve,
    Down,
    Effect,
    Eye,
    Formula,
    Hidden,
    Open,
    Pause,
    Play,
    Plus,
    Range,
    Redo,
    Rewind,
    Rule,
    Scene,
    Solo,
    Sound,
    Sprite,
    Step,
    Trash,
    Undo,
    Up,
    Warning,
}

impl Icon {
    /// Draws it about 12 points across.
    pub fn paint(self, painter: &Painter, centre: Pos2, color: Color32) {
        let stroke = Stroke::new(1.25, color);
        let place =
            |points: &[[f32; 2]]| points.iter().map(|&[x, y]| centre + vec2(x, y)).collect();
        let line = |points: &[[f32; 2]]| _ = painter.add(Shape::line(place(points), stroke));
        let outline =
            |points: &[[f32; 2]]| _ = painter.add(Shape::closed_line(place(points), stroke));
        let fill = |points: &[[f32; 2]]| {
            _ = painter.add(Shape::convex_polygon(place(points), color, Stroke::NONE))
        };
        // An arc from one share of a turn to another, mirrored if `side` is -1.
        let arc = |radius: f32, [from, to]: [f32; 2], side: f32| {
            let point = |piece: u8| {
                let (sine, cosine) =
                    (TAU * (from + (to - from) * f32::from(piece) / 12.0)).sin_cos();
                [side * radius * cosine, radius * sine]
            };
            line(&(0..=12).map(point).collect::<Vec<_>>());
        };
        match self {
            Self::Action => {
                line(&[[-4.5, 0.0], [4.0, 0.0]]);
                line(&[[1.0, -3.0], [4.0, 0.0], [1.0, 3.0]]);
            }
            Self::Body => {
                outline(&[
                    [0.0, -5.5],
                    [5.0, -2.7],
                    [5.0, 2.7],
                    [0.0, 5.5],
                    [-5.0, 2.7],
                    [-5.0, -2.7],
                ]);
                line(&[[-5.0, -2.7], [0.0, 0.0], [5.0, -2.7]]);
                line(&[[0.0, 0.0], [0.0, 5.5]]);
            }
            Self::Closed => line(&[[-1.5, -3.5], [2.0, 0.0], [-1.5, 3.5]]),
            Self::Open => line(&[[-3.5, -1.5], [0.0, 2.0], [3.5, -1.5]]),
            Self::Copy => {
                outline(&[[-2.0, -2.0], [5.0, -2.0], [5.0, 5.0], [-2.0, 5.0]]);
                line(&[[-5.0, 2.5], [-5.0, -5.0], [2.5, -5.0]]);
            }
            Self::Cross => {
                line(&[[-3.5, -3.5], [3.5, 3.5]]);
                line(&[[-3.5, 3.5], [3.5, -3.5]]);
            }
            Self::Curve => line(&[[-5.0, 4.0], [-2.0, -3.5], [1.0, -2.0], [5.0, 4.0]]),
            Self::Up | Self::Down => {
                let side = if self == Self::Up { -1.0 } else { 1.0 };
                line(&[[0.0, -5.0], [0.0, 5.0]]);
                line(&[[-3.5, 1.5 * side], [0.0, 5.0 * side], [3.5, 1.5 * side]]);
            }
            Self::Effect => {
                fill(&[[0.0, -6.5], [2.0, 0.0], [0.0, 6.5], [-2.0, 0.0]]);
                fill(&[[-6.5, 0.0], [0.0, -2.0], [6.5, 0.0], [0.0, 2.0]]);
            }
            Self::Eye | Self::Hidden => {
                outline(&[
                    [-6.0, 0.0],
                    [-3.0, -3.0],
                    [0.0, -3.7],
                    [3.0, -3.0],
                    [6.0, 0.0],
                    [3.0, 3.0],
                    [0.0, 3.7],
                    [-3.0, 3.0],
                ]);
                match self {
                    Self::Eye => _ = painter.circle_filled(centre, 1.7, color),
                    _ => line(&[[-5.0, 5.0], [5.0, -5.0]]),
                }
            }
            Self::Formula => {
                line(&[
                    [4.0, -5.0],
                    [2.0, -5.3],
                    [0.8, -3.5],
                    [-0.8, 3.5],
                    [-2.0, 5.3],
                    [-4.0, 5.0],
                ]);
                line(&[[-2.8, -1.2], [3.0, -1.2]]);
            }
            Self::Pause => [-4.0, 1.0]
                .into_iter()
                .for_each(|x| fill(&[[x, -5.0], [x + 3.0, -5.0], [x + 3.0, 5.0], [x, 5.0]])),
            Self::Play => fill(&[[-3.5, -5.5], [5.5, 0.0], [-3.5, 5.5]]),
            Self::Plus => {
                line(&[[-4.5, 0.0], [4.5, 0.0]]);
                line(&[[0.0, -4.5], [0.0, 4.5]]);
            }
            Self::Range => {
                line(&[[-4.5, 0.0], [4.5, 0.0]]);
                [-4.5, 4.5]
                    .into_iter()
                    .for_each(|x| line(&[[x, -3.5], [x, 3.5]]));
            }
            Self::Undo | Self::Redo => {
                let side = if self == Self::Undo { 1.0 } else { -1.0 };
                arc(4.6, [-0.42, 0.36], side);
                line(&[
                    [-4.6 * side, -5.6],
                    [-4.4 * side, -1.8],
                    [-0.8 * side, -1.8],
                ]);
            }
            Self::Rewind | Self::Step => {
                let side = if self == Self::Step { 1.0 } else { -1.0 };
                fill(&[[-4.5 * side, -4.5], [3.0 * side, 0.0], [-4.5 * side, 4.5]]);
                line(&[[4.0 * side, -4.5], [4.0 * side, 4.5]]);
            }
            Self::Rule => {
                fill(&[[1.8, -6.0], [0.8, 1.0], [-4.0, 1.0]]);
                fill(&[[-1.8, 6.0], [-0.8, -1.0], [4.0, -1.0]]);
            }
            Self::Scene => outline(&[
                [-6.0, 4.5],
                [-2.0, -4.0],
                [1.0, 1.5],
                [3.0, -1.0],
                [6.0, 4.5],
            ]),
            Self::Solo => {
                painter.circle_stroke(centre, 4.6, stroke);
                painter.circle_filled(centre, 1.8, color);
            }
            Self::Sound => {
                fill(&[[-5.5, -1.8], [0.0, -4.8], [0.0, 4.8], [-5.5, 1.8]]);
                arc(4.5, [-0.13, 0.13], 1.0);
            }
            Self::Sprite => {
                painter.circle_filled(centre, 5.5, color.gamma_multiply(0.35));
                painter.circle_filled(centre, 3.2, color);
            }
            Self::Trash => {
                line(&[[-3.7, -3.0], [-3.0, 5.5], [3.0, 5.5], [3.7, -3.0]]);
                line(&[[-5.2, -3.0], [5.2, -3.0]]);
                line(&[[-1.8, -5.2], [1.8, -5.2]]);
            }
            Self::Warning => {
                outline(&[[0.0, -5.2], [5.7, 4.8], [-5.7, 4.8]]);
                line(&[[0.0, -1.6], [0.0, 1.4]]);
                painter.circle_filled(centre + vec2(0.0, 3.0), 0.75, color);
            }
        }
    }
}
