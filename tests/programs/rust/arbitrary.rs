#[derive(kani::Arbitrary, Clone, Copy, Debug, PartialEq)]
enum Shape<T: Copy> {
    Point,
    /// A comment is an attribute.
    Square(T),
    Box {
        width: T,
        height: Option<u8>,
    },
}

#[derive(kani::Arbitrary)]
pub struct Scene<T, const N: usize = 2>
where
    T: Copy,
{
    shapes: [Shape<T>; N],
    pub(crate) flags: Result<bool, ()>,
}

#[derive(kani::Arbitrary)]
struct Pair(std::num::NonZeroU8, char);

#[kani::proof]
fn every_variant_is_made() {
    let scene: Scene<i8> = kani::any();
    let wanted = [
        Shape::Square(-3),
        Shape::Box {
            width: 1,
            height: Some(9),
        },
    ];
    assert!(scene.shapes != wanted || scene.flags != Ok(true)); // finding: panic
}

#[kani::proof]
fn values_are_valid() {
    let Pair(number, letter) = kani::any();
    assert!(number.get() > 0 && char::from_u32(letter as u32).is_some());
    let items = kani::vec::any_vec::<u16, 3>();
    assert!(items.len() <= 3 && items.capacity() == items.len());
    assert!(kani::bounded_any::<String, 2>().chars().count() <= 2);
}
