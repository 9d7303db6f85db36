//! What a stage asks of its page, and tells it. `docs/platforms.md` lists both.

use std::fmt::Display;

use glam::UVec2;
use tempora_sprite::Image;
use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, Document, Element, HtmlCanvasElement, ImageData};

use crate::window::{Report, RunError};

const CANVAS_ID: &str = "tempora";
const ERROR_ID: &str = "tempora-error";

/// The page's canvas, or else a new one. It has `size` unless the page's style says otherwise.
pub(super) fn canvas(size: UVec2) -> Result<HtmlCanvasElement, JsValue> {
    let document = document()?;
    let canvas = match document.get_element_by_id(CANVAS_ID) {
        Some(canvas) => canvas,
        None => append(&document, "canvas", CANVAS_ID)?,
    };
    let canvas: HtmlCanvasElement =
        canvas.dyn_into().map_err(|_| "the element with the id `tempora` is not a canvas")?;
    let style = canvas.style();
    // A canvas is as large as its pixels by default. Since its pixels follow its size, it would grow
    // without end on a dense display.
    style.set_property("contain", "size")?;
    style.set_property("contain-intrinsic-size", &format!("{}px {}px", size.x, size.y))?;
    style.set_property("touch-action", "none")?;
    Ok(canvas)
}

/// The page's stand-in for a command line.
pub(in crate::window) fn args() -> Vec<String> {
    let args = existing_canvas().and_then(|canvas| canvas.get_attribute("data-args"));
    args.unwrap_or_default().split_whitespace().map(str::to_owned).collect()
}

pub(super) fn show_picture(canvas: &HtmlCanvasElement, picture: &Image) -> Result<(), JsValue> {
    canvas.set_width(picture.width());
    canvas.set_height(picture.height());
    let context = canvas.get_context("2d")?.ok_or("the canvas is in use")?;
    let pixels =
        ImageData::new_with_u8_clamped_array(Clamped(picture.as_bytes()), picture.width())?;
    context.unchecked_into::<CanvasRenderingContext2d>().put_image_data(&pixels, 0.0, 0.0)
}

pub(super) fn show_running(canvas: &Element, adapter: &str) {
    set(canvas, "data-adapter", adapter);
    set(canvas, "data-state", "running");
}

pub(super) fn show_outcome(canvas: &Element, outcome: &Result<Report, RunError>) {
    match outcome {
        Ok(report) => {
            set(canvas, "data-report", &report.to_string());
            set(canvas, "data-state", "ended");
        }
        Err(error) => show_error(error),
    }
}

/// Writes to the console and to the page. The page keeps the first error, since others follow from it.
pub(in crate::window) fn show_error(error: &dyn Display) {
    let message = error.to_string();
    web_sys::console::error_1(&JsValue::from_str(&message));
    if let Some(canvas) = existing_canvas() {
        set(&canvas, "data-state", "failed");
    }
    // Where there is no page, the console has to do.
    if let Ok(element) = error_element()
        && element.text_content().is_none_or(|text| text.trim().is_empty())
    {
        element.set_text_content(Some(&message));
    }
}

/// What the browser threw, as an error of the run.
pub(super) fn refusal(thrown: JsValue) -> RunError {
    RunError::Window(thrown.as_string().unwrap_or_else(|| format!("{thrown:?}")))
}

fn error_element() -> Result<Element, JsValue> {
    let document = document()?;
    if let Some(element) = document.get_element_by_id(ERROR_ID) {
        return Ok(element);
    }
    let element = append(&document, "pre", ERROR_ID)?;
    set(&element, "role", "alert");
    set(&element, "style", "white-space: pre-wrap");
    // Below a canvas that fills the window, nobody would see it.
    if let Some(canvas) = existing_canvas() {
        canvas.before_with_node_1(&element)?;
    }
    Ok(element)
}

fn document() -> Result<Document, JsValue> {
    Ok(web_sys::window().and_then(|window| window.document()).ok_or("there is no page")?)
}

fn existing_canvas() -> Option<Element> {
    document().ok()?.get_element_by_id(CANVAS_ID)
}

fn append(document: &Document, tag: &str, id: &str) -> Result<Element, JsValue> {
    let element = document.create_element(tag)?;
    element.set_id(id);
    document.body().ok_or("the page has no body")?.append_child(&element)?;
    Ok(element)
}

fn set(element: &Element, attribute: &'static str, value: &str) {
    // Only a malformed name is refused.
    _ = element.set_attribute(attribute, value);
}
