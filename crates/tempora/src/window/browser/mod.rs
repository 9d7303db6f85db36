//! Runs a stage in a canvas.
//!
//! A page must hand control back to the browser between frames, yet the closure borrows from
//! `main`. winit squares the two by throwing a JavaScript exception past `main`, whose variables
//! are then never dropped. So a run does not return, and tells the `page` how it ended.

mod listeners;
mod page;

use std::sync::Arc;

use glam::{UVec2, uvec2};
use tempora_sprite::CpuRenderer;
use tempora_wgpu::RenderError;
use web_sys::HtmlCanvasElement;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::web::WindowAttributesExtWebSys;
use winit::window::{Window, WindowId};

use self::listeners::{WebGlContext, keep_input_from_page};
pub(super) use self::page::{args, show_error};
use super::screen::Screen;
use super::stage::FrameFn;
use super::{Options, Report, RunError, Stage};

pub(super) fn run(
    stage: &mut Stage,
    options: &Options,
    update: FrameFn<'_>,
) -> Result<Report, RunError> {
    let canvas = page::canvas(options.size).map_err(page::refusal)?;
    if options.headless && options.cpu {
        let outcome = paint(&canvas, stage, options, update);
        page::show_outcome(&canvas, &outcome);
        return outcome;
    }
    keep_input_from_page(&canvas).map_err(page::refusal)?;
    let context = WebGlContext::watch(&canvas).map_err(page::refusal)?;
    let mut app = App { stage, options, update, canvas, context, screen: None, has_begun: false };
    EventLoop::new().and_then(|event_loop| event_loop.run_app(&mut app)).map_err(window_error)?;
    Ok(stage.report())
}

/// A headless run on the CPU renderer, whose picture goes on the canvas.
fn paint(
    canvas: &HtmlCanvasElement,
    stage: &mut Stage,
    options: &Options,
    update: FrameFn<'_>,
) -> Result<Report, RunError> {
    let mut cpu = CpuRenderer::new(options.size.x, options.size.y).map_err(RunError::draw)?;
    let picture = stage.run_fixed_steps(options, update, |stage| stage.paint(&mut cpu))?;
    page::show_picture(canvas, &picture).map_err(page::refusal)?;
    Ok(stage.report())
}

fn no_gpu(cause: RenderError) -> RunError {
    RunError::draw(format!(
        "this browser gives neither WebGPU nor WebGL2. Turn its hardware acceleration on, or use \
         another.\n\n({cause})"
    ))
}

fn window_error(error: impl ToString) -> RunError {
    RunError::Window(error.to_string())
}

struct App<'a, 'u> {
    stage: &'a mut Stage,
    options: &'a Options,
    update: FrameFn<'u>,
    canvas: HtmlCanvasElement,
    context: WebGlContext,
    /// It outlives the run, since the last picture would go with it.
    screen: Option<Screen>,
    /// Whether the GPU has answered, and the first frame has run.
    has_begun: bool,
}

impl App<'_, '_> {
    fn open(&self, event_loop: &ActiveEventLoop) -> Result<Screen, RunError> {
        let attributes = Window::default_attributes()
            .with_title(&self.options.title)
            .with_canvas(Some(self.canvas.clone()))
            .with_prevent_default(false);
        let window = event_loop.create_window(attributes).map_err(window_error)?;
        window.request_redraw();
        Ok(Screen::new(event_loop.owned_display_handle(), Arc::new(window), self.options.vsync))
    }

    /// Does what is due before the browser next paints, and returns a report if that ends the run.
    /// A hidden tab does not paint, so its stage waits.
    fn redraw(&mut self) -> Result<Option<Report>, RunError> {
        let Self { stage, options, update, screen: Some(screen), .. } = self else {
            return Ok(None);
        };
        screen.window().request_redraw();
        if self.context.take_loss() {
            screen.disconnect();
        }
        if self.context.is_lost() {
            return Ok(None);
        }
        let size = screen.window().inner_size();
        let size = uvec2(size.width, size.height);
        if !self.has_begun {
            if screen.connect().map_err(no_gpu)?.is_pending() {
                return Ok(None);
            }
            self.has_begun = true;
            page::show_running(&self.canvas, screen.adapter());
            if options.headless {
                stage.run_fixed_steps(options, *update, |stage| {
                    still(screen, stage, options.size)
                })?;
                return Ok(Some(screen.report(stage)));
            }
            stage.begin_run(options.size, Some(screen.window().scale_factor() as f32));
        }
        stage.resize(size);
        stage.rescale(screen.window().scale_factor() as f32);
        screen.run_frame(stage, size, *update)?;
        Ok(stage.is_over(options.frames).then(|| screen.report(stage)))
    }

    fn close(&self, event_loop: &ActiveEventLoop, outcome: &Result<Report, RunError>) {
        page::show_outcome(&self.canvas, outcome);
        event_loop.exit();
    }
}

/// Draws a frame that will get no second try.
fn still(screen: &mut Screen, stage: &Stage, size: UVec2) -> Result<(), RunError> {
    let draw_time = screen.present(stage, size).map_err(RunError::draw)?;
    draw_time.map(drop).ok_or_else(|| RunError::draw("the device failed"))
}

impl ApplicationHandler for App<'_, '_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        // A page that comes back from the browser's history is resumed again.
        if self.screen.is_none() {
            match self.open(event_loop) {
                Ok(screen) => self.screen = Some(screen),
                Err(error) => self.close(event_loop, &Err(error)),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::RedrawRequested {
            if let Some(outcome) = self.redraw().transpose() {
                self.close(event_loop, &outcome);
            }
        } else if !self.options.headless {
            self.stage.input.handle(&event);
        }
    }
}
