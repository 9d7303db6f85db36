//! Connects to the display, turning each case in which winit would panic into a reason.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

/// Never dropped: the platform's own thread-local state may be gone by the time ours would be.
type Connection = Result<ManuallyDrop<EventLoop<()>>, String>;

thread_local! {
    /// winit allows one attempt at an event loop per process, so later runs need its outcome.
    static CONNECTION: Cell<Option<Connection>> = const { Cell::new(None) };
}

/// Lends the event loop to `run`, or says why there is no display.
pub(super) fn with_event_loop<T>(run: impl FnOnce(&mut EventLoop<()>) -> T) -> Result<T, String> {
    let mut connection = CONNECTION.take().unwrap_or_else(connect);
    let outcome =
        connection.as_mut().map(|event_loop| run(event_loop)).map_err(|reason| reason.clone());
    CONNECTION.set(Some(connection));
    outcome
}

fn connect() -> Connection {
    check_display()?;
    let mut builder = EventLoop::builder();
    // The X11 flag serves Wayland too.
    #[cfg(all(unix, not(target_vendor = "apple")))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    builder.build().map(ManuallyDrop::new).map_err(|error| match error {
        EventLoopError::RecreationAttempt => "the event loop is in use elsewhere".to_owned(),
        // winit puts the path of its own source file before the cause.
        error => {
            let message = error.to_string();
            let cause = message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
            cause.map_or(&*message, |(_, cause)| cause).to_owned()
        }
    })
}

/// Finds the cases in which winit would panic on opening a window.
///
/// # Errors
/// What is missing, in words.
pub fn check_display() -> Result<(), &'static str> {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
        if !wayland && !is_set("DISPLAY") {
            return Err("neither DISPLAY nor WAYLAND_DISPLAY is set");
        }
        if xkbcommon_dl::xkbcommon_option().is_none() {
            return Err("libxkbcommon is not installed");
        }
        if !wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
            return Err("libxkbcommon-x11 is not installed");
        }
    }
    if cfg!(target_vendor = "apple") && std::thread::current().name() != Some("main") {
        return Err("macOS opens windows only on the main thread");
    }
    Ok(())
}
