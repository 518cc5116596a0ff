//! `embed!("skills/name")`: checks a skill's folder and includes its files in the binary.

use std::path::Path;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{LitStr, Token, parse_quote};

use selfknow_common::skills::folder::{self, Inventory};
use selfknow_common::skills::front_matter::FrontMatter;

struct Input {
    folder: LitStr,
    krate: syn::Path,
}

impl Parse for Input {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let folder = input.parse().map_err(|error| {
            syn::Error::new(
                error.span(),
                "expected a skill's folder, as in `embed!(\"skills/tea\")`",
            )
        })?;
        let mut krate = parse_quote!(::selfknow);
        if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            input.parse::<Token![crate]>()?;
            input.parse::<Token![=]>()?;
            krate = input.parse()?;
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(Self { folder, krate })
    }
}

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    syn::parse2(input)
        .and_then(|input: Input| {
            embed(Path::new(&package), &input)
                .map_err(|why| syn::Error::new(input.folder.span(), why))
        })
        .unwrap_or_else(syn::Error::into_compile_error)
}

fn embed(package: &Path, Input { folder: written, krate }: &Input) -> Result<TokenStream, String> {
    let written = written.value();
    let written = written.trim_end_matches('/');
    let no_folder = |error| {
        format!(
            "cannot open the skill folder `{written}`: {error}\n\
             give the folder that holds SKILL.md, relative to this crate's Cargo.toml"
        )
    };
    let root = fs::canonicalize(package.join(written)).map_err(no_folder)?;
    let skill_file = folder::find_skill_file(&root).map_err(no_folder)?;
    let skill_file = skill_file.ok_or_else(|| format!("`{written}` has no SKILL.md"))?;
    let shown =
        |path: &Path| format!("{written}/{}", path.strip_prefix(&root).unwrap_or(path).display());

    let location = shown(&skill_file);
    let text = folder::read_text(&skill_file).map_err(|why| format!("{location}: {why}"))?;
    FrontMatter::parse(&text)
        .and_then(|front_matter| front_matter.description().map(drop))
        .map_err(|fault| format!("{location}:{}: {}", fault.line, fault.message))?;

    let inventory = Inventory::take(&root, &skill_file);
    if let Some((path, why)) = inventory.left_out.first() {
        return Err(format!("cannot embed {}: {why}", shown(path)));
    }
    // The contents go through `include_*!`, which is what makes cargo rebuild after an edit.
    let names: Vec<_> = inventory.files.iter().filter(|name| !folder::is_hidden(name)).collect();
    let paths = names.iter().map(|name| root.join(name).display().to_string());
    let skill_file = skill_file.display().to_string();
    let folder_name = root.file_name().unwrap_or_default().to_string_lossy();
    Ok(quote! {
        #krate::skills::BuiltIn::__new(
            #folder_name,
            #location,
            ::core::include_str!(#skill_file),
            &[#((#names, ::core::include_bytes!(#paths))),*],
        )
    })
}
