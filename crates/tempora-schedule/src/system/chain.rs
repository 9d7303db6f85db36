//! Several systems given at once.

use super::{IntoSystem, Seal, System};

/// The systems of a [chain](crate::Schedule::add_chain): a tuple of up to 15, or a `Vec<System>`.
///
/// `Marker` is always inferred. This trait is sealed.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a tuple of systems or a `Vec<System>`")]
pub trait Chain<Marker> {
    #[doc(hidden)]
    #[track_caller]
    fn append_to(self, systems: &mut Vec<System>, _: Seal);
}

impl Chain<()> for Vec<System> {
    fn append_to(self, systems: &mut Vec<System>, _: Seal) {
        systems.extend(self);
    }
}

/// A tuple is handled as a head and a tail, so that each system gets a marker of its own.
macro_rules! tuple_chain {
    () => {
        impl Chain<()> for () {
            fn append_to(self, _: &mut Vec<System>, _: Seal) {}
        }
    };
    ($head:ident $($tail:ident)*) => {
        impl<M, Ms, $head: IntoSystem<M>, $($tail),*> Chain<(M, Ms)> for ($head, $($tail,)*)
        where
            ($($tail,)*): Chain<Ms>,
        {
            #[allow(non_snake_case, reason = "the type names double as bindings")]
            fn append_to(self, systems: &mut Vec<System>, _: Seal) {
                let (head, $($tail,)*) = self;
                systems.push(head.into_system());
                ($($tail,)*).append_to(systems, Seal);
            }
        }
    };
}

for_each_tuple!(tuple_chain);
