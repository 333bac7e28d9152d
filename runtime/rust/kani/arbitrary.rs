//! The types that can be inputs. Each number is one input, and so is each array of numbers.

use crate::internal::make_input;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::{PhantomData, PhantomPinned};
use std::mem::MaybeUninit;
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::{cell::Cell, cell::RefCell, hash::Hash, rc::Rc, sync::Arc, time::Duration};

pub trait Arbitrary: Sized {
    fn any() -> Self;

    fn any_array<const LENGTH: usize>() -> [Self; LENGTH] {
        std::array::from_fn(|_| Self::any())
    }
}

pub trait BoundedArbitrary {
    fn bounded_any<const N: usize>() -> Self;
}

// The input is a variable of its own type, so that it is shown as one.
macro_rules! numbers {
    ($($type:ident)*) => {$(
        impl Arbitrary for $type {
            fn any() -> Self {
                let mut value: $type = Default::default();
                unsafe { make_input(&mut value, concat!(stringify!($type), "\0")) };
                value
            }

            fn any_array<const LENGTH: usize>() -> [Self; LENGTH] {
                let mut values: [$type; LENGTH] = [Default::default(); LENGTH];
                unsafe { make_input(&mut values, concat!("[", stringify!($type), "]\0")) };
                values
            }
        }
    )*};
}

numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

macro_rules! non_zero_numbers {
    ($($type:ident)*) => {$(
        impl Arbitrary for NonZero<$type> {
            fn any() -> Self {
                unsafe { Self::new_unchecked(crate::any_where(|value: &$type| *value != 0)) }
            }
        }
    )*};
}

non_zero_numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl Arbitrary for bool {
    fn any() -> Self {
        let mut value = 0u8;
        unsafe { make_input(&mut value, "bool\0") };
        crate::assume(value < 2);
        value == 1
    }
}

impl Arbitrary for char {
    fn any() -> Self {
        let mut value = 0u32;
        unsafe { make_input(&mut value, "char\0") };
        crate::assume((value < 0xD800) | (0xE000..=0x10FFFF).contains(&value));
        unsafe { char::from_u32_unchecked(value) }
    }
}

impl<T: Arbitrary, const LENGTH: usize> Arbitrary for [T; LENGTH] {
    fn any() -> Self {
        T::any_array()
    }
}

// Each row is a type's parameters, the type, and how one is made.
macro_rules! made_of_parts {
    ($(<$($part:ident),*> $type:ty = $value:expr;)*) => {$(
        impl<$($part: Arbitrary),*> Arbitrary for $type {
            fn any() -> Self {
                $value
            }
        }
    )*};
}

made_of_parts! {
    <> PhantomPinned = PhantomPinned;
    <> Duration = Duration::new(u64::any(), crate::any_where(|nanos: &u32| *nanos < 1_000_000_000));
    <T> Option<T> = bool::any().then(T::any);
    <T, E> Result<T, E> = if bool::any() { Ok(T::any()) } else { Err(E::any()) };
    <T> Box<T> = Box::new(T::any());
    <T> Rc<T> = Rc::new(T::any());
    <T> Arc<T> = Arc::new(T::any());
    <T> Cell<T> = Cell::new(T::any());
    <T> RefCell<T> = RefCell::new(T::any());
    <T> Wrapping<T> = Wrapping(T::any());
    <T> Saturating<T> = Saturating(T::any());
    <T> MaybeUninit<T> = Option::any().map_or(MaybeUninit::uninit(), MaybeUninit::new);
    <T> Range<T> = T::any()..T::any();
    <T> RangeInclusive<T> = T::any()..=T::any();
    <T> RangeFrom<T> = T::any()..;
    <T> RangeTo<T> = ..T::any();
    <T> RangeToInclusive<T> = ..=T::any();
    <T> Bound<T> = match crate::internal::choose(3) {
        0 => Bound::Included(T::any()),
        1 => Bound::Excluded(T::any()),
        _ => Bound::Unbounded,
    };
}

impl<T: ?Sized> Arbitrary for PhantomData<T> {
    fn any() -> Self {
        PhantomData
    }
}

macro_rules! tuples {
    () => {
        impl Arbitrary for () {
            fn any() -> Self {}
        }
    };
    ($first:ident $($rest:ident)*) => {
        made_of_parts!(<$first $(, $rest)*> ($first, $($rest),*) = ($first::any(), $($rest::any()),*););
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

macro_rules! collections {
    ($(<$($part:ident $(: $bound:path)?),*> $type:ty, $item:ty;)*) => {$(
        impl<$($part: Arbitrary $(+ Eq + $bound)?),*> BoundedArbitrary for $type {
            fn bounded_any<const N: usize>() -> Self {
                crate::vec::any_vec::<$item, N>().into_iter().collect()
            }
        }
    )*};
}

collections! {
    <T> Vec<T>, T;
    <T> Box<[T]>, T;
    <T> VecDeque<T>, T;
    <T: Ord> BTreeSet<T>, T;
    <T: Hash> HashSet<T>, T;
    <K: Ord, V> BTreeMap<K, V>, (K, V);
    <K: Hash, V> HashMap<K, V>, (K, V);
}

/// It has at most `N` bytes.
impl BoundedArbitrary for String {
    fn bounded_any<const N: usize>() -> Self {
        let text = String::from_utf8(crate::vec::any_vec::<u8, N>());
        crate::assume(text.is_ok());
        text.unwrap_or_default()
    }
}
