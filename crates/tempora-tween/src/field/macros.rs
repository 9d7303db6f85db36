//! The macro that makes fields.

/// The [`Field`](crate::Field) at a path within a component: `field!(Light, radius)`,
/// `field!(Body, velocity.x)`.
///
/// Its name is the component and the path, as in `Light.radius`. A last argument gives another,
/// which keeps files working when the code is renamed. The result is a constant.
///
/// A saved game finds the fields of a registered component by itself, if the component is written
/// here as a plain path: not as `Self`, nor with generic arguments, for which a type alias serves.
/// Put a type that comes from a generic parameter in brackets: `field!((T::Body), x)`.
/// With a mapping or a getter, a name that is given must also be a literal.
///
/// ```
/// use tempora_tween::{Field, field};
///
/// struct Health(u32);
///
/// const HEALTH: Field<u32> = field!(Health, 0, "health");
/// assert_eq!(HEALTH.name(), "health");
/// assert_eq!(field!(Health, 0).name(), "Health.0");
/// # fn of_item<T: Iterator<Item = Health>>() -> Field<u32> { field!((T::Item), 0, "health") }
/// # assert_eq!(of_item::<std::iter::Empty<Health>>().name(), "health");
/// ```
///
/// A type that is not [`Tweenable`](crate::Tweenable) goes through a [`Mapping`](crate::Mapping):
/// `field!(Body, position via Physics)`.
///
/// What no path reaches takes a getter, a setter and a name. Neither function can capture anything.
/// While the getter returns `None` the setter is not called, and it is as if the component were gone.
///
/// ```
/// use tempora_tween::{Field, field};
///
/// struct Arm(Vec<f32>);
///
/// const ELBOW: Field<f32> =
///     field!(Arm, get: |arm| arm.0.get(1).copied(), set: |arm, angle| arm.0[1] = angle, "elbow");
/// ```
///
/// Such a field is known by its name, so write it once: its tweens take over only from those of a
/// field with the same name and component.
#[macro_export]
macro_rules! field {
    // A route is `[path]`, `[path via Mapping]` or `{getter, setter}`.
    (@place $component:ty, [$($path:tt).+]) => {
        ::core::option::Option::Some($crate::internal::Place::plain(
            ::core::mem::offset_of!($component, $($path).+),
        ))
    };
    (@place $component:ty, [$($path:tt).+ via $mapping:ty]) => {
        ::core::option::Option::Some($crate::internal::Place::mapped::<$mapping, $component, _>(
            ::core::mem::offset_of!($component, $($path).+),
            |component| &component.$($path).+,
        ))
    };
    (@place $component:ty, {$get:expr, $set:expr}) => { ::core::option::Option::None };
    (@get [$($path:tt).+]) => { |component| ::core::option::Option::Some(component.$($path).+) };
    (@get [$($path:tt).+ via $mapping:ty]) => {
        |component| ::core::option::Option::Some(
            <$mapping as $crate::Mapping<_>>::get(&component.$($path).+),
        )
    };
    (@get {$get:expr, $set:expr}) => { $get };
    (@set [$($path:tt).+]) => { |component, value| component.$($path).+ = value };
    (@set [$($path:tt).+ via $mapping:ty]) => {
        |component, value| <$mapping as $crate::Mapping<_>>::set(&mut component.$($path).+, value)
    };
    (@set {$get:expr, $set:expr}) => { $set };

    (@plain $component:ty, $route:tt, $name:expr) => {
        $crate::Field::__from_lens(const {
            &$crate::internal::Lens::whole(const {
                &$crate::internal::Lens::<$crate::internal::Getters<$component, _, _, _>>::parts(
                    $name,
                    $crate::field!(@place $component, $route),
                    $crate::field!(@get $route),
                    $crate::field!(@set $route),
                )
            })
        })
    };
    // A declaration is an item, and so can mention neither `Self` nor a generic parameter. Only a
    // plain path is sure to be free of them.
    (@declared Self $(:: $item:ident)*, $route:tt, $name:expr, $key:expr) => {
        $crate::field!(@plain Self $(:: $item)*, $route, $name)
    };
    (@declared $component:ty, $route:tt, $name:expr, $key:expr) => {{
        const __FIELD: $crate::AnyField =
            $crate::field!(@plain $component, $route, $name).__erase();
        $crate::internal::submit!($crate::internal::DeclaredField::new(__FIELD, $key));
        $crate::Field::__typed_by::<$component>(__FIELD, $crate::field!(@get $route))
    }};
    (@name $component:ty, $($path:tt).+) => {
        concat!(stringify!($component) $(, ".", stringify!($path))+)
    };
    (@join $first:tt $(. $rest:tt)*) => {
        concat!(stringify!($first) $(, ".", stringify!($rest))*)
    };

    ($($component:ident)::+, get: $get:expr, set: $set:expr, $name:literal $(,)?) => {
        $crate::field!(@declared $($component)::+, {$get, $set}, $name, $name)
    };
    ($component:ty, get: $get:expr, set: $set:expr, $name:expr $(,)?) => {
        $crate::field!(@plain $component, {$get, $set}, $name)
    };
    ($($component:ident)::+, $($path:tt).+ $(via $mapping:ty)? $(,)?) => {
        $crate::field!(
            @declared $($component)::+,
            [$($path).+ $(via $mapping)?],
            $crate::field!(@name $($component)::+, $($path).+),
            $crate::field!(@join $($path).+)
        )
    };
    ($($component:ident)::+, $($path:tt).+ $(via $mapping:ty)?, $name:literal $(,)?) => {
        $crate::field!(@declared $($component)::+, [$($path).+ $(via $mapping)?], $name, $name)
    };
    ($($component:ident)::+, $($path:tt).+, $name:expr $(,)?) => {{
        let _ = $crate::field!($($component)::+, $($path).+);
        $crate::field!(@plain $($component)::+, [$($path).+], $name)
    }};
    ($component:ty, $($path:tt).+ $(via $mapping:ty)? $(,)?) => {
        $crate::field!(
            @plain $component,
            [$($path).+ $(via $mapping)?],
            $crate::field!(@name $component, $($path).+)
        )
    };
    ($component:ty, $($path:tt).+ $(via $mapping:ty)?, $name:expr $(,)?) => {
        $crate::field!(@plain $component, [$($path).+ $(via $mapping)?], $name)
    };
}
