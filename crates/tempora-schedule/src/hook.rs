//! Letting the host's profiler see each call of a system, on the thread that makes it.

use std::fmt;

use crate::error::{CallError, Cause, catch};
use crate::system::CallResult;

type Around = dyn Fn(&str, &mut dyn FnMut()) + Send + Sync;

/// See [`Schedule::set_hook`](crate::Schedule::set_hook).
pub(crate) struct Hook(pub(crate) Box<Around>);

impl Hook {
    fn around(&self, name: &str, call: impl FnOnce() -> CallResult) -> CallResult {
        let (mut call, mut outcome) = (Some(call), None);
        catch(|| {
            self.0(name, &mut || {
                if let Some(call) = call.take() {
                    outcome = Some(call());
                }
            });
            let not_called = || CallError::new(Cause::Failed("the hook did not call it".into()));
            outcome.unwrap_or_else(|| Err(not_called()))
        })
    }
}

impl fmt::Debug for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hook").finish_non_exhaustive()
    }
}

/// Makes the `call` of the system `name` inside its span and the hook, where there are any.
#[inline]
pub(crate) fn observed(
    hook: Option<&Hook>,
    name: &str,
    call: impl FnOnce() -> CallResult,
) -> CallResult {
    #[cfg(feature = "tracing")]
    let _span = tracing::info_span!("system", name).entered();
    match hook {
        Some(hook) => hook.around(name, call),
        None => call(),
    }
}
