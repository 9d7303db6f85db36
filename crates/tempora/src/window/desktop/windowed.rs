//! Runs a stage in a window.

use std::sync::Arc;
use std::task::Poll;
use std::time::Instant;

use glam::{UVec2, uvec2};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{Window, WindowId};

use super::display::with_event_loop;
use crate::window::screen::Screen;
use crate::window::stage::{FIXED_STEP, FrameFn};
use crate::window::{Options, Report, RunError, Stage};

/// Why no window could be opened. No frame has run, so the stage can run headless instead.
pub(super) struct NoWindow(pub(super) String);

/// How the run ended, if a window opened.
type RunOutcome = Result<Result<Report, RunError>, NoWindow>;

pub(super) fn run(stage: &mut Stage, options: &Options, update: FrameFn<'_>) -> RunOutcome {
    let mut app = App::new(stage, options, update);
    let ended = with_event_loop(|event_loop| event_loop.run_app_on_demand(&mut app));
    match (app.outcome, ended) {
        (Some(outcome), _) => outcome,
        (None, Err(reason)) => Err(NoWindow(reason)),
        (None, Ok(ended)) => {
            let cause =
                ended.map_or_else(|error| error.to_string(), |()| "the display closed".to_owned());
            Ok(Err(RunError::Window(cause)))
        }
    }
}

struct App<'a, 'u> {
    stage: &'a mut Stage,
    options: &'a Options,
    update: FrameFn<'u>,
    screen: Option<Screen>,
    /// The window's own size, which unlike the stage's can be zero.
    size: UVec2,
    outcome: Option<RunOutcome>,
}

impl<'a, 'u> App<'a, 'u> {
    fn new(stage: &'a mut Stage, options: &'a Options, update: FrameFn<'u>) -> Self {
        Self { stage, options, update, screen: None, size: UVec2::ZERO, outcome: None }
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Screen, String> {
        // Hidden until it is known that something can draw in it.
        let attributes = Window::default_attributes()
            .with_title(self.options.title.replace('\0', " "))
            .with_inner_size(LogicalSize::new(self.options.size.x, self.options.size.y))
            .with_visible(false);
        let window =
            Arc::new(event_loop.create_window(attributes).map_err(|error| error.to_string())?);
        let display = event_loop.owned_display_handle();
        let mut screen = Screen::new(display, Arc::clone(&window), self.options.vsync);
        if screen.connect() != Ok(Poll::Ready(())) {
            return Err("no GPU adapter can draw in one".to_owned());
        }
        self.size = uvec2(window.inner_size().width, window.inner_size().height);
        self.stage.begin_run(self.options.size, Some(window.scale_factor() as f32));
        self.stage.resize(self.size);
        window.set_visible(true);
        window.request_redraw();
        Ok(screen)
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop) -> Result<(), RunError> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let now = Instant::now();
        if screen.run_frame(self.stage, self.size, self.update)?.is_some() {
            event_loop.set_control_flow(ControlFlow::Wait);
            screen.window().request_redraw();
        } else {
            // A hidden window gets no redraws, and no display sets its pace.
            event_loop.set_control_flow(ControlFlow::WaitUntil(now + FIXED_STEP.to_duration()));
        }
        Ok(())
    }

    fn frame_or_close(&mut self, event_loop: &ActiveEventLoop) {
        let result = self.frame(event_loop);
        if result.is_err() || self.stage.is_over(self.options.frames) {
            self.close(event_loop, result);
        }
    }

    fn close(&mut self, event_loop: &ActiveEventLoop, result: Result<(), RunError>) {
        if let Some(screen) = self.screen.take() {
            self.outcome = Some(Ok(result.map(|()| screen.report(self.stage))));
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App<'_, '_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() && self.outcome.is_none() {
            match self.open(event_loop) {
                Ok(screen) => self.screen = Some(screen),
                Err(reason) => {
                    self.outcome = Some(Err(NoWindow(reason)));
                    event_loop.exit();
                }
            }
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            self.frame_or_close(event_loop);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        // The window of an earlier run can still have events on their way.
        if self.screen.as_ref().is_none_or(|screen| screen.window().id() != window) {
            return;
        }
        match event {
            WindowEvent::RedrawRequested => self.frame_or_close(event_loop),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.close(event_loop, Ok(())),
            WindowEvent::Resized(size) => {
                self.size = uvec2(size.width, size.height);
                self.stage.resize(self.size);
                // Windows minimises a window to this size, and may drop the redraw that it was owed.
                if self.size.min_element() == 0 {
                    event_loop
                        .set_control_flow(ControlFlow::wait_duration(FIXED_STEP.to_duration()));
                }
            }
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.stage.rescale(scale_factor as f32);
            }
            event => self.stage.input.handle(&event),
        }
    }
}

/// Mishaps that an X server cannot be made to cause from outside.
#[cfg(all(test, target_os = "linux"))]
mod tests {
    use tempora_testing::{Xvfb, in_own_process};
    use winit::dpi::PhysicalSize;

    use super::*;

    /// Has the window minimised from frame 10 to frame 20, and loses its device at frame 30.
    struct Unlucky<'a, 'u>(App<'a, 'u>, Vec<u64>);

    impl ApplicationHandler for Unlucky<'_, '_> {
        fn resumed(&mut self, event_loop: &ActiveEventLoop) {
            self.0.resumed(event_loop);
        }

        fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
            self.0.new_events(event_loop, cause);
        }

        fn window_event(
            &mut self,
            event_loop: &ActiveEventLoop,
            window: WindowId,
            event: WindowEvent,
        ) {
            self.0.window_event(event_loop, window, event);
        }

        fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
            let Self(app, mishaps) = self;
            let Some(screen) = &app.screen else { return };
            let (window, frame) = (screen.window().id(), app.stage.frame());
            let resized = |side| WindowEvent::Resized(PhysicalSize::new(side, side));
            match mishaps.pop_if(|due| *due <= frame) {
                Some(10) => app.window_event(event_loop, window, resized(0)),
                Some(20) => app.window_event(event_loop, window, resized(64)),
                Some(_) => screen.lose_device(),
                None => {}
            }
        }
    }

    #[test]
    #[ignore = "needs Xvfb and a GPU adapter"]
    fn a_window_survives_a_zero_size_and_a_lost_device() {
        in_own_process(Xvfb::for_child, || {
            let (mut stage, options) =
                (Stage::new(), Options::new("Unlucky").size(64, 64).frames(40));
            let mut shown = Vec::new();
            let mut update = |stage: &mut Stage| {
                assert_eq!(stage.size(), uvec2(64, 64));
                shown.push(!stage.stats().draw_time.is_zero());
                Ok(())
            };
            let mut app = Unlucky(App::new(&mut stage, &options, &mut update), vec![30, 20, 10]);
            with_event_loop(|event_loop| event_loop.run_app_on_demand(&mut app)).unwrap().unwrap();
            assert!(matches!(app.0.outcome, Some(Ok(Ok(Report { frames: 40, .. })))));
            assert_eq!([9, 15, 29, 39].map(|frame| shown[frame]), [true, false, true, true]);
            assert!(shown[30..].contains(&false));
        });
    }
}
