//! Draws the "times faster" rows of `docs/performance.md` as `docs/images/speed.svg`:
//! `cargo run --example speed_chart`.

use std::fmt::Write;

/// A row's workload, and what it is set against, with the milliseconds of both.
fn parse(row: &str) -> Option<(&str, f32, &str, f32)> {
    let cells: Vec<&str> = row.split('|').map(str::trim).collect();
    let [_, workload, own, against, theirs, ratio, ..] = cells[..] else {
        return None;
    };
    ratio
        .contains("faster")
        .then_some((workload, own.parse().ok()?, against, theirs.parse().ok()?))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let page = std::fs::read_to_string("docs/performance.md")?.replace('`', "");
    let rows: Vec<_> = page.lines().filter_map(parse).collect();
    let height = 16 + 72 * rows.len();
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-family="sans-serif" font-size="13">"#
    );
    write!(svg, r#"<rect width="720" height="{height}" fill="white"/>"#)?;
    for (place, (workload, own, against, theirs)) in rows.into_iter().enumerate() {
        write!(
            svg,
            r#"<g transform="translate(16 {})"><text font-weight="bold">{workload}</text>"#,
            26 + 72 * place
        )?;
        // Each pair has its own scale, on which the slower one fills the width.
        for (top, name, millis, color) in [
            (8, "flak", own, "#1864ab"),
            (28, against, theirs, "#adb5bd"),
        ] {
            let width = 320.0 * millis / theirs.max(own);
            let middle = top + 13;
            write!(
                svg,
                r#"<rect y="{top}" width="{width:.1}" height="17" fill="{color}"/>"#
            )?;
            write!(
                svg,
                r#"<text x="{:.1}" y="{middle}">{millis} ms, {name}</text>"#,
                width + 6.0
            )?;
        }
        svg.push_str("</g>\n");
    }
    Ok(std::fs::write("docs/images/speed.svg", svg + "</svg>\n")?)
}
