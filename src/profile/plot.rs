//! A profile as a log-log chart in SVG.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::Failure;
use super::growth::FRAME_MS;
use super::report::{Report, Run};
use super::table::{grouped, title};

const SIZE: (u32, u32) = (860, 540);
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(90, 90, 90);

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];

/// The median tick against the number of bodies, with a line for each broad phase.
pub(crate) fn plot(report: &Report) -> Result<String, Failure> {
    let mut svg = String::new();
    draw(report, &SVGBackend::with_string(&mut svg, SIZE).into_drawing_area())?;
    Ok(svg)
}

fn draw(report: &Report, area: &DrawingArea<SVGBackend, Shift>) -> Result<(), Failure> {
    let bodies = decades(report.runs.iter().map(|run| run.case.bodies.max(1) as f64));
    let times = decades(report.runs.iter().filter_map(Run::point).map(|(_, ms)| ms).chain([FRAME_MS]));
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(area)
        .caption(title(report), (FONT, 22))
        .margin(20)
        .margin_right(40)
        .x_label_area_size(55)
        .y_label_area_size(75)
        .build_cartesian_2d(bodies.clone().log_scale(), times.log_scale())?;
    chart
        .configure_mesh()
        .x_desc("bodies")
        .y_desc("median tick, ms")
        .x_label_formatter(&|&value| label(value))
        .y_label_formatter(&|&value| label(value))
        .label_style((FONT, 16))
        .light_line_style(BLACK.mix(0.04))
        .bold_line_style(BLACK.mix(0.15))
        .draw()?;

    for (runs, colour) in report.series().zip(COLOURS.into_iter().cycle()) {
        let line = colour.stroke_width(2);
        chart
            .draw_series(LineSeries::new(runs.iter().filter_map(Run::point), line))?
            .label(legend(report, runs))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], line));
        let dot = |run: &Run| {
            Some(Circle::new(run.point()?, 5, if run.cut_short { line } else { colour.filled() }))
        };
        chart.draw_series(runs.iter().filter_map(dot))?;
    }
    chart
        .draw_series(DashedLineSeries::new(
            [(bodies.start, FRAME_MS), (bodies.end, FRAME_MS)],
            6,
            5,
            INK.into(),
        ))?
        .label("one frame at 60 Hz")
        .legend(|(x, y)| DashedPathElement::new([(x, y), (x + 20, y)], 6, 3, INK));
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font((FONT, 16))
        .background_style(WHITE.mix(0.9))
        .border_style(BLACK.mix(0.3))
        .draw()?;
    Ok(area.present()?)
}

fn legend(report: &Report, runs: &[Run]) -> String {
    let name = &runs[0].case.broad_phase;
    let growth = report.growth.iter().find(|growth| growth.broad_phase == *name);
    let exponent = growth.map(|growth| format!(", exponent {:.2}", growth.exponent));
    let cut = runs
        .iter()
        .find(|run| run.cut_short)
        .map(|run| format!(", cut short from {}", grouped(run.case.bodies)));
    [name.clone()].into_iter().chain(exponent).chain(cut).collect()
}

/// From the power of ten below the values to the one above, with room for a dot at either end.
fn decades(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    const ROOM: f64 = 1.25;
    let least = values.clone().fold(f64::INFINITY, f64::min).log10().floor();
    let most = values.fold(0.0, f64::max).log10().ceil().max(least + 1.0);
    10f64.powf(least) / ROOM..10f64.powf(most) * ROOM
}

/// An axis label, without the noise that powers of a tenth carry.
fn label(value: f64) -> String {
    if value >= 1.0 { grouped(value.round() as u64) } else { (value as f32).to_string() }
}
