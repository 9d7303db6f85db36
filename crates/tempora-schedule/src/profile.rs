//! Timing systems, when asked to.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::instant::Instant;

const DEFAULT_TRACE_CALLS: usize = 65_536;

/// How long each system takes, and a trace of the latest calls.
///
/// `Display` gives a table of the timings. A system's time includes its batches, but not its
/// conditions or applying its commands.
///
/// ```
/// use tempora_schedule::{Profile, Resources, Schedule, Serial, hecs::World};
///
/// fn think() {}
///
/// let mut schedule = Schedule::new();
/// schedule.add(think).start_profile(Profile::new());
/// schedule.run(&mut World::new(), &mut Resources::new(), &Serial)?;
///
/// let profile = schedule.take_profile().unwrap();
/// assert!(profile.timings().map(|timing| (timing.name(), timing.calls())).eq([("think", 1)]));
/// let mut trace = Vec::new();
/// profile.write_trace(&mut trace)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Profile {
    clock: Box<dyn Fn() -> Duration + Send + Sync>,
    /// By system id, which is the order added.
    timings: BTreeMap<usize, Timing>,
    trace: VecDeque<(Arc<str>, CallSpan)>,
    trace_calls: usize,
}

/// One call of a system.
#[derive(Debug)]
pub(crate) struct CallSpan {
    start: Duration,
    length: Duration,
    thread: ThreadId,
}

impl Default for Profile {
    fn default() -> Self {
        Self::new()
    }
}

impl Profile {
    /// A profile that reads the wall clock. On WebAssembly that is the browser's, with the feature
    /// `web`. Without it calls are counted, and take no time.
    pub fn new() -> Self {
        let origin = Instant::now();
        Self::with_clock(move || Instant::now().duration_since(origin))
    }

    /// A profile that reads the host's clock, which gives the time since any fixed moment. Use it
    /// where there is no wall clock, or to line the trace up with another.
    pub fn with_clock(clock: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self {
            clock: Box::new(clock),
            timings: BTreeMap::new(),
            trace: VecDeque::new(),
            trace_calls: DEFAULT_TRACE_CALLS,
        }
    }

    /// Keeps only the latest `calls` calls for the trace. The default is 65,536. Timings count all.
    #[must_use]
    pub fn trace_calls(mut self, calls: usize) -> Self {
        self.trace.drain(..self.trace.len().saturating_sub(calls));
        Self { trace_calls: calls, ..self }
    }

    /// The timing of each system that has run, in the order they were added.
    pub fn timings(&self) -> impl Iterator<Item = &Timing> {
        self.timings.values()
    }

    /// Writes the trace as Chrome's trace-event JSON, which Perfetto opens, with a track for each
    /// thread. It makes many small writes, so buffer a file.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write_trace(&self, mut out: impl Write) -> io::Result<()> {
        let mut threads = Vec::new();
        let mut separator = "";
        write!(out, r#"{{"displayTimeUnit":"ns","traceEvents":["#)?;
        for (name, span) in &self.trace {
            let track = threads.iter().position(|&id| id == span.thread).unwrap_or_else(|| {
                threads.push(span.thread);
                threads.len() - 1
            });
            let (name, start, length) = (Escaped(name), Micros(span.start), Micros(span.length));
            writeln!(out, "{separator}")?;
            write!(out, r#"{{"name":"{name}","ph":"X","pid":1,"tid":{},"#, track + 1)?;
            write!(out, r#""ts":{start},"dur":{length}}}"#)?;
            separator = ",";
        }
        writeln!(out, "\n]}}")?;
        out.flush()
    }

    pub(crate) fn now(&self) -> Duration {
        (self.clock)()
    }

    /// The call that began on this thread at `start`, and has just ended.
    pub(crate) fn span_since(&self, start: Duration) -> CallSpan {
        CallSpan { start, length: self.now().saturating_sub(start), thread: thread::current().id() }
    }

    pub(crate) fn record(&mut self, id: usize, name: &Arc<str>, span: CallSpan) {
        let unused = || Timing { name: Arc::clone(name), ..Timing::default() };
        let timing = self.timings.entry(id).or_insert_with(unused);
        timing.calls += 1;
        timing.total = timing.total.saturating_add(span.length);
        timing.longest = timing.longest.max(span.length);
        timing.latest = span.length;
        self.trace.push_back((Arc::clone(name), span));
        if self.trace.len() > self.trace_calls {
            self.trace.pop_front();
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths = self.timings().map(|timing| timing.name.chars().count());
        // Formatting panics on a width above 65,535.
        let width = widths.fold("system".len(), usize::max).min(80);
        writeln!(f, "{:width$} {:>9} {:>10} {:>10}", "system", "calls", "mean", "longest")?;
        for timing in self.timings() {
            let (Timing { name, calls, longest, .. }, mean) = (timing, timing.mean());
            writeln!(f, "{name:width$} {calls:>9} {mean:>10.1?} {longest:>10.1?}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profile").field("timings", &self.timings).finish_non_exhaustive()
    }
}

/// How long one system has taken. See [`Profile`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    name: Arc<str>,
    calls: u64,
    total: Duration,
    longest: Duration,
    latest: Duration,
}

impl Timing {
    /// The system's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How often it was called.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// All calls together.
    pub fn total(&self) -> Duration {
        self.total
    }

    /// The average call, which makes a good [`cost`](crate::IntoSystem::cost).
    pub fn mean(&self) -> Duration {
        Duration::from_nanos_u128(self.total.as_nanos() / u128::from(self.calls.max(1)))
    }

    /// The longest call.
    pub fn longest(&self) -> Duration {
        self.longest
    }

    /// The latest call.
    pub fn latest(&self) -> Duration {
        self.latest
    }
}

struct Micros(Duration);

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0.as_micros(), self.0.subsec_nanos() % 1000)
    }
}

/// The inside of a JSON string. It is all the JSON that needs care, and spares hosts a serialiser.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '"' | '\\' | ..' ' => write!(f, "\\u{:04x}", u32::from(c)),
            _ => write!(f, "{c}"),
        })
    }
}
