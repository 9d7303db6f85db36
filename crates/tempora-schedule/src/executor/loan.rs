//! Lending borrowed work to threads that may come late, or never.
//!
//! A rayon scope ends only once every job in it has run, so it waits for workers that are busy with
//! the host's own jobs. A [`Loan`] can be queued as a job of its own, and ends without them: a
//! worker that gets to it afterwards finds it empty.
//!
//! # Invariant
//!
//! The work is reached only under the read lock, and [`Loan::during`] takes it back under the write
//! lock before it returns or unwinds. So no thread has the reference once its real lifetime is over.

#![expect(unsafe_code, reason = "no safe scope can end before its queued jobs have run")]

use std::sync::{Arc, PoisonError, RwLock};
use std::{mem, thread};

/// How often a lender yields to the borrowers before it sleeps until they finish.
///
/// They are at most one batch behind, which is about as long as waking up would take.
const YIELDS_BEFORE_SLEEP: usize = 128;

type Work<'a> = &'a (dyn Fn() + Sync + 'a);

/// Work that other threads may call for a while.
#[derive(Clone)]
pub(super) struct Loan(Arc<RwLock<Option<Work<'static>>>>);

impl Loan {
    /// Lends `work` while `body` runs, and then waits for the calls of it that have begun.
    pub(super) fn during(work: Work<'_>, body: impl FnOnce(&Self)) {
        // SAFETY: only the lifetime changes, and dropping `recall` ends every use of the reference.
        let work = unsafe { mem::transmute::<Work<'_>, Work<'static>>(work) };
        let recall = Recall(Self(Arc::new(RwLock::new(Some(work)))));
        body(&recall.0);
    }

    /// Calls the work, unless the loan is over or ending. This never waits.
    pub(super) fn call(&self) {
        if let Ok(guard) = self.0.try_read()
            && let Some(work) = *guard
        {
            work();
        }
    }
}

/// Ends a loan when dropped, so that a panic of the lender ends it too.
struct Recall(Loan);

impl Drop for Recall {
    fn drop(&mut self) {
        let Loan(lock) = &self.0;
        let soon = (0..YIELDS_BEFORE_SLEEP)
            .find_map(|_| lock.try_write().inspect_err(|_| thread::yield_now()).ok());
        *soon.unwrap_or_else(|| lock.write().unwrap_or_else(PoisonError::into_inner)) = None;
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_borrower_that_comes_late_calls_nothing() {
        let (calls, mut kept) = (AtomicUsize::new(0), None);
        Loan::during(&|| _ = calls.fetch_add(1, SeqCst), |loan| {
            loan.call();
            kept = Some(loan.clone());
        });
        kept.unwrap().call();
        assert_eq!(calls.into_inner(), 1);
    }

    #[test]
    fn a_lender_that_panics_still_waits_for_a_call_that_has_begun() {
        let (begun, finished) = (Barrier::new(2), AtomicUsize::new(0));
        let work = || {
            begun.wait();
            thread::sleep(Duration::from_millis(50));
            finished.fetch_add(1, SeqCst);
        };
        let body = |loan: &Loan| {
            let loan = loan.clone();
            thread::spawn(move || loan.call());
            begun.wait();
            std::panic::resume_unwind(Box::new(()));
        };
        assert!(catch_unwind(AssertUnwindSafe(|| Loan::during(&work, body))).is_err());
        assert_eq!(finished.load(SeqCst), 1);
    }
}
