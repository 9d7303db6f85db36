//! The events of a canvas that winit does not deal with.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlCanvasElement, KeyboardEvent};

/// Keeps the game's keys, wheel and right button from scrolling the page or opening a menu.
///
/// winit's own way takes every key, which leaves someone who has no pointer no way out.
pub(super) fn keep_input_from_page(canvas: &HtmlCanvasElement) -> Result<(), JsValue> {
    listen(canvas, "contextmenu", |event| event.prevent_default())?;
    listen(canvas, "wheel", |event| event.prevent_default())?;
    listen(canvas, "keydown", |event| {
        if event.dyn_ref().is_some_and(|key| !is_for_browser(key)) {
            event.prevent_default();
        }
    })
}

fn is_for_browser(key: &KeyboardEvent) -> bool {
    key.ctrl_key()
        || key.meta_key()
        || key.alt_key()
        || ["Tab", "F11", "F12"].contains(&&*key.key())
}

/// Follows the loss and return of a canvas's WebGL context, which wgpu does not notice.
#[derive(Clone, Default)]
pub(super) struct WebGlContext {
    is_lost: Rc<Cell<bool>>,
    was_lost: Rc<Cell<bool>>,
}

impl WebGlContext {
    pub(super) fn watch(canvas: &HtmlCanvasElement) -> Result<Self, JsValue> {
        let context = Self::default();
        let (on_loss, on_return) = (context.clone(), context.clone());
        listen(canvas, "webglcontextlost", move |event| {
            // The browser gives a context back only to a page that does this.
            event.prevent_default();
            on_loss.is_lost.set(true);
            on_loss.was_lost.set(true);
        })?;
        listen(canvas, "webglcontextrestored", move |_| on_return.is_lost.set(false))?;
        Ok(context)
    }

    pub(super) fn is_lost(&self) -> bool {
        self.is_lost.get()
    }

    /// Whether it has been lost since the last call, even if it is back.
    pub(super) fn take_loss(&self) -> bool {
        self.was_lost.take()
    }
}

fn listen(
    canvas: &HtmlCanvasElement,
    kind: &str,
    listener: impl FnMut(Event) + 'static,
) -> Result<(), JsValue> {
    let listener = Closure::<dyn FnMut(Event)>::new(listener).into_js_value();
    canvas.add_event_listener_with_callback(kind, listener.unchecked_ref())
}
