//! Measurements as an SVG: a small chart for each workload, with a line for each number of threads.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use tempora_bench::{Measurement, Workload};

const COLUMNS: usize = 4;
const PANEL: (u32, u32) = (290, 220);
const FONT: &str = "sans-serif";
const PLAIN: RGBColor = RGBColor(130, 130, 130);
/// Told apart under the common kinds of colour blindness.
const PALETTE: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];

/// A line's name, its colour, and its cost for each number of entities.
type Line = (String, RGBColor, BTreeMap<usize, f64>);

pub(super) fn svg(runs: &[Measurement]) -> Result<String> {
    let workloads: BTreeSet<_> = runs.iter().map(|run| run.workload).collect();
    let columns = workloads.len().clamp(1, COLUMNS);
    let rows = workloads.len().div_ceil(columns);
    let mut svg = String::new();
    {
        let page =
            SVGBackend::with_string(&mut svg, (PANEL.0 * columns as u32, PANEL.1 * rows as u32))
                .into_drawing_area();
        page.fill(&WHITE)?;
        for (panel, &workload) in page.split_evenly((rows, columns)).iter().zip(&workloads) {
            draw(panel, workload, &lines(runs.iter().filter(|run| run.workload == workload)))?;
        }
        page.present()?;
    }
    Ok(svg)
}

fn lines<'a>(runs: impl Iterator<Item = &'a Measurement> + Clone) -> Vec<Line> {
    let thread_counts: BTreeSet<_> = runs.clone().map(|run| run.threads).collect();
    let ours =
        thread_counts.into_iter().zip(PALETTE.into_iter().cycle()).map(|(threads, color)| {
            let costs =
                runs.clone().filter(|run| run.threads == threads).map(|run| (run.entities, run.ns));
            (
                format!("{threads} thread{}", if threads == 1 { "" } else { "s" }),
                color,
                costs.collect(),
            )
        });
    let plain: BTreeMap<_, _> =
        runs.clone().filter_map(|run| Some((run.entities, run.plain_ns?))).collect();
    ours.chain((!plain.is_empty()).then(|| ("plain loop".to_owned(), PLAIN, plain))).collect()
}

fn draw(
    panel: &DrawingArea<SVGBackend<'_>, Shift>,
    workload: Workload,
    lines: &[Line],
) -> Result<()> {
    let points = || lines.iter().flat_map(|(.., costs)| costs);
    let (fewest, most) = points()
        .fold((f64::MAX, 1.0_f64), |(low, high), (&n, _)| (low.min(n as f64), high.max(n as f64)));
    let dearest = points().map(|(_, &ns)| ns).fold(0.1, f64::max);
    let mut chart = ChartBuilder::on(panel)
        .caption(workload.name(), (FONT, 17))
        .margin(8)
        .x_label_area_size(34)
        .y_label_area_size(44)
        .build_cartesian_2d((fewest / 1.5..most * 1.5).log_scale(), 0.0..dearest * 1.6)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .x_desc("entities")
        .y_desc("ns each")
        .x_label_formatter(&|&count| abbreviated(count))
        .y_labels(5)
        .label_style((FONT, 12))
        .draw()?;
    for &(ref name, color, ref costs) in lines {
        let line = LineSeries::new(
            costs.iter().map(|(&n, &ns)| (n as f64, ns)),
            color.filled().stroke_width(2),
        );
        let swatch = move |(x, y)| PathElement::new([(x, y), (x + 14, y)], color.stroke_width(2));
        chart.draw_series(line.point_size(2))?.label(name).legend(swatch);
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .legend_area_size(20)
        .margin(2)
        .label_font((FONT, 12))
        .draw()?;
    Ok(())
}

fn abbreviated(count: f64) -> String {
    match count {
        1e6.. => format!("{}M", count / 1e6),
        1e3.. => format!("{}k", count / 1e3),
        _ => format!("{count}"),
    }
}
