//! Reads just enough of a struct or an enum to make any value of it.

use crate::{code, is_word};
use proc_macro::{Delimiter, TokenStream, TokenTree};

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(own) if own.as_char() == sign)
}

fn text(tokens: &[TokenTree]) -> String {
    tokens.iter().cloned().collect::<TokenStream>().to_string()
}

/// Where that sign is first outside all angle brackets, or else the end.
fn find_outside(tokens: &[TokenTree], sign: char) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        let ends_arrow = index > 0 && is_sign(&tokens[index - 1], '-') && is_sign(token, '>');
        if depth == 0 && is_sign(token, sign) && !ends_arrow {
            return index;
        }
        depth += i32::from(is_sign(token, '<'));
        depth -= i32::from(is_sign(token, '>') && !ends_arrow);
    }
    tokens.len()
}

/// The items between commas, without their attributes. `next_comma` finds where the first ends.
fn items(
    mut tokens: &[TokenTree],
    next_comma: impl Fn(&[TokenTree]) -> usize,
) -> Vec<&[TokenTree]> {
    let mut found = Vec::new();
    while !tokens.is_empty() {
        while is_sign(&tokens[0], '#') {
            tokens = &tokens[2..];
        }
        let end = next_comma(tokens);
        found.push(&tokens[..end]);
        tokens = &tokens[tokens.len().min(end + 1)..];
    }
    found
}

fn typed_items(tokens: &[TokenTree]) -> Vec<&[TokenTree]> {
    items(tokens, |rest| find_outside(rest, ','))
}

/// What follows a constructor's name.
fn any_fields(fields: Option<&TokenTree>) -> String {
    let Some(TokenTree::Group(fields)) = fields else {
        return String::new();
    };
    let tokens: Vec<_> = fields.stream().into_iter().collect();
    let values = typed_items(&tokens)
        .into_iter()
        .enumerate()
        .map(|(index, field)| match fields.delimiter() {
            Delimiter::Brace => format!("{}: kani::any(),", field[find_outside(field, ':') - 1]),
            _ => format!("{index}: kani::any(),"),
        });
    format!("{{ {} }}", values.collect::<String>())
}

fn any_variant(body: &TokenTree) -> Result<String, &'static str> {
    let TokenTree::Group(body) = body else {
        return Err("an enum needs a body");
    };
    let tokens: Vec<_> = body.stream().into_iter().collect();
    let mut variants: Vec<_> = items(&tokens, |rest| {
        rest.iter().take_while(|token| !is_sign(token, ',')).count()
    })
    .into_iter()
    .map(|variant| format!("Self::{} {}", variant[0], any_fields(variant.get(1))))
    .collect();
    let count = variants.len();
    let last = variants.pop().ok_or("an empty enum has no value")?;
    let arms = variants
        .iter()
        .enumerate()
        .map(|(index, value)| format!("{index} => {value},"));
    let arms: String = arms.collect();
    Ok(format!(
        "match kani::internal::choose({count}) {{ {arms} _ => {last} }}"
    ))
}

/// The parameters of the `impl`, the type's arguments, and the bounds that are added.
fn generics(tokens: &[TokenTree]) -> [String; 3] {
    let [mut parameters, mut arguments, mut bounds] = <[String; 3]>::default();
    for parameter in typed_items(tokens) {
        let is_const = is_word(&parameter[0], "const");
        let declared = &parameter[..find_outside(parameter, '=')];
        let name = text(&declared[usize::from(is_const)..find_outside(declared, ':')]);
        parameters += &format!("{},", text(declared));
        arguments += &format!("{name},");
        if !is_const && !is_sign(&parameter[0], '\'') {
            bounds += &format!("{name}: kani::Arbitrary,");
        }
    }
    [parameters, arguments, bounds]
}

pub fn arbitrary(item: TokenStream) -> Result<TokenStream, &'static str> {
    let tokens: Vec<_> = item.into_iter().collect();
    let keyword = tokens
        .iter()
        .position(|token| is_word(token, "struct") || is_word(token, "enum"))
        .ok_or("kani::Arbitrary is derived only for structs and enums")?;
    let (name, mut rest) = (&tokens[keyword + 1], &tokens[keyword + 2..]);
    let mut listed = &rest[..0];
    if is_sign(&rest[0], '<') {
        listed = &rest[1..1 + find_outside(&rest[1..], '>')];
        rest = &rest[listed.len() + 2..];
    }
    let [parameters, arguments, mut bounds] = generics(listed);
    if let Some(start) = rest.iter().position(|token| is_word(token, "where")) {
        bounds += &text(&rest[start + 1..rest.len() - 1]);
    }
    let last = &rest[rest.len() - 1];
    let value = if is_word(&tokens[keyword], "enum") {
        any_variant(last)?
    } else {
        format!(
            "Self {}",
            any_fields(if is_sign(last, ';') {
                rest.first()
            } else {
                Some(last)
            })
        )
    };
    Ok(code(&format!(
        "impl<{parameters}> kani::Arbitrary for {name}<{arguments}> where {bounds} {{
            fn any() -> Self {{ {value} }}
        }}"
    )))
}
