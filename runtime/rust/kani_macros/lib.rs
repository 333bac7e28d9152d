//! Kani's attributes and derivations.

extern crate proc_macro;

mod derive;

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

fn code(text: &str) -> TokenStream {
    text.parse().expect("generated code is well formed")
}

fn group(delimiter: Delimiter, inside: TokenStream) -> TokenStream {
    TokenTree::from(Group::new(delimiter, inside)).into()
}

fn refusal(message: &str) -> TokenStream {
    code(&format!("compile_error!({message:?});"))
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(name) if name.to_string() == word)
}

// Each has one colon that is no part of a path.
fn parameter_count(list: &TokenTree) -> usize {
    let TokenTree::Group(list) = list else {
        return 0;
    };
    let marks = list.stream().into_iter().map(|token| match token {
        TokenTree::Punct(mark) => mark.as_char(),
        _ => ' ',
    });
    marks
        .collect::<String>()
        .replace("::", "")
        .matches(':')
        .count()
}

/// Tine finds a proof by the name of this variable, and runs it through the section.
#[proc_macro_attribute]
pub fn proof(_: TokenStream, item: TokenStream) -> TokenStream {
    let tokens: Vec<_> = item.clone().into_iter().collect();
    let Some(keyword) = tokens.iter().position(|token| is_word(token, "fn")) else {
        return refusal("#[kani::proof] is for functions");
    };
    let name = tokens[keyword + 1].to_string();
    let has = |word| tokens[..keyword].iter().any(|token| is_word(token, word));
    let arguments = "kani::any(),".repeat(parameter_count(&tokens[keyword + 2]));
    let has_result = tokens.len() > keyword + 4;
    let function = if has("async") {
        format!("|| {{ kani::block_on({name}({arguments})); }}")
    } else if has("unsafe") || has("extern") || has_result || !arguments.is_empty() {
        format!("|| unsafe {{ let _ = {name}({arguments}); }}")
    } else {
        name.clone()
    };
    let mut result = item;
    result.extend(code(&format!(
        r#"#[allow(unsafe_code, unused_unsafe)]
        const _: () = {{
            #[used]
            #[unsafe(link_section = "tine_proofs")]
            #[unsafe(export_name = concat!("tine_proof ", module_path!(), "::{name}"))]
            static PROOF: kani::internal::Proof = {function};
        }};"#
    )));
    result
}

/// The proof must panic for some input.
#[proc_macro_attribute]
pub fn should_panic(_: TokenStream, item: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = item.into_iter().collect();
    let mut closure = code("||");
    closure.extend(tokens.pop());
    let mut body = code("if kani::internal::panics");
    body.extend(group(Delimiter::Parenthesis, closure));
    body.extend(code(
        "{ if kani::internal::tine_rust_panicked() { kani::internal::opaque(true); } }",
    ));
    tokens.extend(group(Delimiter::Brace, body));
    tokens.into_iter().collect()
}

macro_rules! attributes {
    ($($name:ident)* => |$item:ident| $result:expr) => {$(
        #[proc_macro_attribute]
        pub fn $name(_: TokenStream, $item: TokenStream) -> TokenStream {
            $result
        }
    )*};
}

// Loops are followed to their ends, the solver is Tine's own, and a function with a contract is run
// as it is written.
attributes!(unwind solver recursion requires ensures modifies => |item| item);
attributes!(stub stub_verified proof_for_contract => |_item| {
    refusal("Tine does not have Kani's unstable stubs and contracts")
});

#[proc_macro_derive(Arbitrary)]
pub fn derive_arbitrary(item: TokenStream) -> TokenStream {
    derive::arbitrary(item).unwrap_or_else(refusal)
}
