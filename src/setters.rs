//! The `with_` methods of options.

/// For each `method: field as Type`, a method that sets that field and returns the options. One
/// `from Type` takes anything that converts to it, so an `Option` needs no `Some`.
macro_rules! setters {
    ($options:ident { $($method:ident: $field:ident $how:tt $type:ty),* $(,)? }) => {
        impl $options {
            $($crate::setters::setters!(@one $options, $method, $field, $how, $type);)*
        }
    };
    (@one $options:ident, $method:ident, $field:ident, as, $type:ty) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        pub fn $method(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    };
    (@one $options:ident, $method:ident, $field:ident, from, $type:ty) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        pub fn $method(self, $field: impl Into<$type>) -> Self {
            Self { $field: $field.into(), ..self }
        }
    };
}

pub(crate) use setters;
