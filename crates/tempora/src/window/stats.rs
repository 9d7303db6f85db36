//! What frames cost.

use std::fmt;
use std::time::Duration;

use tempora_schedule::internal::Instant;
use tempora_sprite::DrawStats;

/// The counts and times of one frame, summed over its cameras.
///
/// It displays as two lines, ready to be drawn as text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The whole frame by the wall clock, waiting for the display included.
    pub frame_time: Duration,
    /// The time spent in the closure.
    pub update_time: Duration,
    /// The time spent stepping the animations.
    pub step_time: Duration,
    /// The time spent placing and culling sprites.
    pub cull_time: Duration,
    /// The time spent sorting them.
    pub sort_time: Duration,
    /// The time spent writing instances.
    pub fill_time: Duration,
    /// The time spent uploading and submitting to the GPU, which then works on by itself. Zero for
    /// a frame that was not shown in a window.
    pub draw_time: Duration,
    /// The number of draw calls.
    pub draw_calls: usize,
    /// The quads in those calls.
    pub quads_drawn: usize,
    /// The quads left out for being outside the view.
    pub quads_culled: usize,
}

impl Stats {
    /// The time spent culling, sorting and filling.
    pub fn extract_time(&self) -> Duration {
        self.cull_time + self.sort_time + self.fill_time
    }

    pub(super) fn add_camera(&mut self, camera: &DrawStats) {
        self.cull_time += camera.cull_time;
        self.sort_time += camera.sort_time;
        self.fill_time += camera.fill_time;
        self.draw_calls += camera.draw_calls;
        self.quads_drawn += camera.quads_drawn;
        self.quads_culled += camera.quads_culled;
    }

    fn times(&mut self) -> [&mut Duration; 7] {
        let Self {
            frame_time,
            update_time,
            step_time,
            cull_time,
            sort_time,
            fill_time,
            draw_time,
            ..
        } = self;
        [frame_time, update_time, step_time, cull_time, sort_time, fill_time, draw_time]
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [frame, update, step, extract, draw] = [
            self.frame_time,
            self.update_time,
            self.step_time,
            self.extract_time(),
            self.draw_time,
        ]
        .map(|time| time.as_secs_f64() * 1e3);
        write!(f, "frame {frame:.2} ms: update {update:.2}, step {step:.2}, ")?;
        writeln!(f, "extract {extract:.2}, draw {draw:.2}")?;
        let Self { quads_drawn, quads_culled, draw_calls, .. } = self;
        write!(f, "quads {quads_drawn}, culled {quads_culled}, draw calls {draw_calls}")
    }
}

/// How long the frames of [`FrameMeter::recent`] last together.
const RECENT: Duration = Duration::from_millis(500);

/// Times the frames of one run.
#[derive(Debug)]
pub(super) struct FrameMeter {
    /// The frame that is being measured.
    pub(super) frame: Stats,
    frame_start: Instant,
    lap_start: Instant,
    last: Stats,
    /// The last full period of [`RECENT`], if there has been one.
    last_period: Option<FrameTotals>,
    period: FrameTotals,
    run: FrameTotals,
}

impl FrameMeter {
    pub(super) fn start() -> Self {
        let now = Instant::now();
        Self {
            frame: Stats::default(),
            frame_start: now,
            lap_start: now,
            last: Stats::default(),
            last_period: None,
            period: FrameTotals::default(),
            run: FrameTotals::default(),
        }
    }

    /// The time since the lap before.
    pub(super) fn lap(&mut self) -> Duration {
        restart(&mut self.lap_start)
    }

    pub(super) fn end_frame(&mut self) {
        self.frame.frame_time = restart(&mut self.frame_start);
        self.last = std::mem::take(&mut self.frame);
        self.run.add(self.last);
        self.period.add(self.last);
        if self.period.sum.frame_time >= RECENT {
            self.last_period = Some(std::mem::take(&mut self.period));
        }
    }

    pub(super) fn frames(&self) -> u64 {
        self.run.frames
    }

    pub(super) fn last(&self) -> Stats {
        self.last
    }

    pub(super) fn recent(&self) -> Stats {
        self.last_period.unwrap_or(self.period).mean()
    }

    pub(super) fn mean(&self) -> Stats {
        self.run.mean()
    }
}

fn restart(start: &mut Instant) -> Duration {
    let before = std::mem::replace(start, Instant::now());
    *start - before
}

/// Adds up frames, to give their mean.
#[derive(Clone, Copy, Debug, Default)]
struct FrameTotals {
    /// The sums of the times, and the latest counts.
    sum: Stats,
    frames: u64,
}

impl FrameTotals {
    fn add(&mut self, mut frame: Stats) {
        for (time, sum) in frame.times().into_iter().zip(self.sum.times()) {
            *time += *sum;
        }
        *self = Self { sum: frame, frames: self.frames + 1 };
    }

    /// The mean times, with the latest counts.
    fn mean(&self) -> Stats {
        let mut mean = self.sum;
        for time in mean.times() {
            *time = time.div_f64(self.frames.max(1) as f64);
        }
        mean
    }
}
