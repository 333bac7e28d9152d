use std::cmp::Ordering;

type Tree = Option<Box<Node>>;

struct Node {
    key: i32,
    left: Tree,
    right: Tree,
}

fn insert(tree: &mut Tree, key: i32) {
    let Some(node) = tree else {
        *tree = Some(Box::new(Node {
            key,
            left: None,
            right: None,
        }));
        return;
    };
    match key.cmp(&node.key) {
        Ordering::Less => insert(&mut node.left, key),
        Ordering::Greater => insert(&mut node.right, key),
        Ordering::Equal => {}
    }
}

fn checked_size(tree: &Tree) -> usize {
    let Some(node) = tree else { return 0 };
    assert!(node.left.as_ref().is_none_or(|left| left.key < node.key));
    assert!(node.right.as_ref().is_none_or(|right| right.key > node.key));
    1 + checked_size(&node.left) + checked_size(&node.right)
}

#[kani::proof]
fn tree() {
    let mut root = None;
    for key in kani::any::<[i32; 6]>() {
        insert(&mut root, key);
    }
    assert!(checked_size(&root) > 0);
}
