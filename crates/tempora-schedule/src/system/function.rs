//! Calling a function with the parameters that it asks for.

use std::error::Error;

use crate::access::Access;
use crate::error::{CallError, Cause, catch};
use crate::param::{CallContext, Notice, Param, RunContext, WorldRef};
use crate::resources::ResourceRegistry;
use crate::schedule::Packed;

/// A function or closure with up to 15 [parameters](Param).
///
/// `Marker` is always inferred. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "every parameter must implement `Param`, and a closure's must have their types written"
)]
pub trait SystemFn<Marker>: 'static {
    /// What the function returns.
    type Output;

    #[doc(hidden)]
    type Params: Param;

    #[doc(hidden)]
    fn call(&mut self, params: <Self::Params as Param>::Item<'_>, _: Seal) -> Self::Output;
}

/// Other crates cannot name this, and so cannot implement a method that takes it.
#[derive(Debug)]
pub struct Seal;

macro_rules! system_fn {
    ($($param:ident)*) => {
        #[allow(non_snake_case, reason = "the type names double as bindings")]
        impl<F: 'static, Output, $($param: Param),*> SystemFn<fn($($param),*) -> Output> for F
        where
            // The first bound finds the parameter types, and the second allows any lifetime.
            F: FnMut($($param),*) -> Output + FnMut($($param::Item<'_>),*) -> Output,
        {
            type Output = Output;
            type Params = ($($param,)*);

            #[inline(always)]
            fn call(&mut self, params: <Self::Params as Param>::Item<'_>, _: Seal) -> Output {
                /// Picks one of the two bounds, which a direct call would find ambiguous.
                #[inline(always)]
                fn call<Output, $($param),*>(
                    function: &mut impl FnMut($($param),*) -> Output,
                    ($($param,)*): ($($param,)*),
                ) -> Output {
                    function($($param),*)
                }
                call(self, params)
            }
        }
    };
}

for_each_tuple!(system_fn);

/// What a system may return: `()`, or a `Result<(), E>` whose error converts into a boxed
/// [`Error`], as strings and `anyhow` errors do too. This trait is sealed.
#[diagnostic::on_unimplemented(message = "a system returns `()` or `Result<(), E>`, not `{Self}`")]
pub trait SystemOutput: IntoCallResult {
    #[doc(hidden)]
    fn into_result(self) -> Result<(), Box<dyn Error + Send + Sync>>;
}

impl SystemOutput for () {
    fn into_result(self) -> Result<(), Box<dyn Error + Send + Sync>> {
        Ok(())
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> SystemOutput for Result<(), E> {
    fn into_result(self) -> Result<(), Box<dyn Error + Send + Sync>> {
        self.map_err(Into::into)
    }
}

/// What the count of a [repeated](crate::Schedule::repeated) schedule may return: `u32`, or a
/// `Result<u32, E>` with an error as for [`SystemOutput`]. This trait is sealed.
#[diagnostic::on_unimplemented(message = "a count is `u32` or `Result<u32, E>`, not `{Self}`")]
pub trait RunCount: IntoCallResult {}

impl RunCount for u32 {}
impl<E: Into<Box<dyn Error + Send + Sync>>> RunCount for Result<u32, E> {}

/// The result of a system, a condition or a count.
pub trait IntoCallResult {
    fn into_call_result(self) -> Result<u32, CallError>;
}

impl IntoCallResult for () {
    #[inline]
    fn into_call_result(self) -> Result<u32, CallError> {
        Ok(0)
    }
}

impl IntoCallResult for bool {
    #[inline]
    fn into_call_result(self) -> Result<u32, CallError> {
        Ok(self.into())
    }
}

impl IntoCallResult for u32 {
    #[inline]
    fn into_call_result(self) -> Result<u32, CallError> {
        Ok(self)
    }
}

impl<T: IntoCallResult, E: Into<Box<dyn Error + Send + Sync>>> IntoCallResult for Result<T, E> {
    #[inline]
    fn into_call_result(self) -> Result<u32, CallError> {
        self.map_err(|error| CallError::new(Cause::Failed(error.into())))?.into_call_result()
    }
}

/// How many runs a function asks for, or why it failed. A condition that holds asks for one, and a
/// system for none.
pub(crate) type CallResult = Result<u32, CallError>;

/// A system or condition with its types erased.
pub(crate) trait Callable {
    fn declare(&mut self, registry: &mut ResourceRegistry) -> Access;

    /// Calls the function on the thread that owns the schedule.
    fn call(
        &mut self,
        world: Option<WorldRef<'_>>,
        host: &RunContext<'_, '_>,
        nanos_per_row: usize,
    ) -> CallResult;

    /// The part that can be called on another thread, unless the function is pinned.
    fn portable(&mut self) -> Option<&mut (dyn Portable + Send)>;

    /// The same part, to move to another thread for good.
    fn pack(self: Box<Self>) -> Option<Packed<Box<dyn Callable>>>;

    fn notify(&mut self, notice: &mut Notice<'_, '_>);
}

/// A function and its state, without the caches that are tied to one thread.
pub(crate) trait Portable {
    fn call(
        &mut self,
        world: Option<WorldRef<'_>>,
        host: &RunContext<'_, '_>,
        nanos_per_row: usize,
    ) -> CallResult;

    fn notify(&mut self, notice: &mut Notice<'_, '_>);
}

/// A function with the state of its parameters: all that another thread needs to call it.
struct Body<F: SystemFn<M>, M> {
    function: F,
    state: <F::Params as Param>::State,
}

impl<F: SystemFn<M, Output: IntoCallResult>, M> Body<F, M> {
    #[inline(always)]
    fn call_with(
        &mut self,
        cache: Option<&mut <F::Params as Param>::Cache>,
        world: Option<WorldRef<'_>>,
        host: &RunContext<'_, '_>,
        nanos_per_row: usize,
    ) -> CallResult {
        let mut guard = F::Params::lock(&self.state, &host.table)?;
        let mut context = CallContext {
            world,
            executor: host.executor,
            nanos_per_row,
            has_one_query: F::Params::QUERIES == 1,
        };
        let params = F::Params::fetch(&mut guard, &mut self.state, cache, &mut context);
        self.function.call(params, Seal).into_call_result()
    }
}

impl<F: SystemFn<M, Output: IntoCallResult>, M> Portable for Body<F, M> {
    fn call(
        &mut self,
        world: Option<WorldRef<'_>>,
        host: &RunContext<'_, '_>,
        nanos_per_row: usize,
    ) -> CallResult {
        catch(|| self.call_with(None, world, host, nanos_per_row))
    }

    fn notify(&mut self, notice: &mut Notice<'_, '_>) {
        F::Params::notify(&mut self.state, notice);
    }
}

/// Remembers that a body is `Send`, where the bound itself is out of sight.
struct IsSend<B> {
    borrow: fn(&mut B) -> &mut (dyn Portable + Send),
    pack: fn(B) -> Packed<Box<dyn Callable>>,
}

/// A body with the caches that stay on the schedule's thread.
struct Function<F: SystemFn<M>, M> {
    body: Body<F, M>,
    cache: <F::Params as Param>::Cache,
    is_send: Option<IsSend<Body<F, M>>>,
}

impl<F: SystemFn<M, Output: IntoCallResult>, M: 'static> Function<F, M> {
    fn boxed(body: Body<F, M>, is_send: Option<IsSend<Body<F, M>>>) -> Box<dyn Callable> {
        Box::new(Self { body, cache: Default::default(), is_send })
    }

    fn boxed_send(body: Body<F, M>) -> Box<dyn Callable>
    where
        F: Send,
    {
        let pack = |body| -> Packed<_> { Box::new(|| Self::boxed_send(body)) };
        Self::boxed(body, Some(IsSend { borrow: |body| body, pack }))
    }
}

pub(crate) fn for_any_thread<F, M: 'static>(function: F) -> Box<dyn Callable>
where
    F: SystemFn<M, Output: IntoCallResult> + Send,
{
    Function::boxed_send(Body { function, state: Default::default() })
}

pub(crate) fn for_this_thread<F, M: 'static>(function: F) -> Box<dyn Callable>
where
    F: SystemFn<M, Output: IntoCallResult>,
{
    Function::boxed(Body { function, state: Default::default() }, None)
}

impl<F: SystemFn<M, Output: IntoCallResult>, M> Callable for Function<F, M> {
    fn declare(&mut self, registry: &mut ResourceRegistry) -> Access {
        let mut access = Access::default();
        F::Params::declare(&mut self.body.state, &mut access, registry);
        access
    }

    fn call(
        &mut self,
        world: Option<WorldRef<'_>>,
        host: &RunContext<'_, '_>,
        nanos_per_row: usize,
    ) -> CallResult {
        catch(|| self.body.call_with(Some(&mut self.cache), world, host, nanos_per_row))
    }

    fn portable(&mut self) -> Option<&mut (dyn Portable + Send)> {
        self.is_send.as_ref().map(|is_send| (is_send.borrow)(&mut self.body))
    }

    fn pack(self: Box<Self>) -> Option<Packed<Box<dyn Callable>>> {
        Some((self.is_send?.pack)(self.body))
    }

    fn notify(&mut self, notice: &mut Notice<'_, '_>) {
        self.body.notify(notice);
    }
}
