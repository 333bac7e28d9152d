//! `std` as the crate under test sees it. As under Kani, what `assert_eq!` compares need not be
//! `Debug`.

pub use std::*;

macro_rules! preludes {
    ($($edition:ident)*) => {
        pub mod prelude {
            $(pub mod $edition {
                pub use crate::{assert_eq, assert_ne, debug_assert_eq, debug_assert_ne};
                pub use std::prelude::$edition::*;
            })*
        }
    };
}

preludes!(v1 rust_2015 rust_2018 rust_2021 rust_2024);

/// A method of `Operand` is chosen before one of a reference to it, if its bounds hold.
#[doc(hidden)]
pub mod __operands {
    use std::fmt::Debug;

    pub struct Operand<T>(pub T);

    pub trait Printable {
        fn shown(&self) -> &dyn Debug;
    }

    impl<T: Debug> Printable for Operand<T> {
        fn shown(&self) -> &dyn Debug {
            &self.0
        }
    }

    pub trait Unprintable {
        fn shown(&self) -> &dyn Debug {
            &..
        }
    }

    impl<T> Unprintable for &Operand<T> {}
}

#[doc(hidden)]
#[macro_export]
macro_rules! __compare {
    ($operator:tt, $left:expr, $right:expr $(,)?) => {
        $crate::__compare!(@ $operator, $left, $right, "", "")
    };
    ($operator:tt, $left:expr, $right:expr, $($message:tt)+) => {
        $crate::__compare!(@ $operator, $left, $right, ": ", $crate::format_args!($($message)+))
    };
    (@ $operator:tt, $left:expr, $right:expr, $colon:expr, $message:expr) => {
        match (&$left, &$right) {
            (left, right) => {
                if !(*left $operator *right) {
                    #[allow(unused_imports)]
                    use $crate::__operands::{Printable as _, Unprintable as _};
                    $crate::panic!(
                        "assertion `left {} right` failed{}{}\n  left: {:?}\n right: {:?}",
                        $crate::stringify!($operator),
                        $colon,
                        $message,
                        (&$crate::__operands::Operand(left)).shown(),
                        (&$crate::__operands::Operand(right)).shown()
                    )
                }
            }
        }
    };
}

#[macro_export]
macro_rules! assert_eq {
    ($($operands:tt)*) => { $crate::__compare!(==, $($operands)*) };
}

#[macro_export]
macro_rules! assert_ne {
    ($($operands:tt)*) => { $crate::__compare!(!=, $($operands)*) };
}

#[macro_export]
macro_rules! debug_assert_eq {
    ($($operands:tt)*) => {
        if $crate::cfg!(debug_assertions) { $crate::assert_eq!($($operands)*) }
    };
}

#[macro_export]
macro_rules! debug_assert_ne {
    ($($operands:tt)*) => {
        if $crate::cfg!(debug_assertions) { $crate::assert_ne!($($operands)*) }
    };
}
