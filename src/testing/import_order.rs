//! Imports point one way: a top-level module may use only those that its crate declares before it.

use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

/// The first segment of each `crate::` path outside test code.
#[derive(Default)]
struct Imports(Vec<String>);

fn is_test_only(attributes: &[syn::Attribute]) -> bool {
    let is_test = |list: &syn::MetaList| list.path.is_ident("cfg") && list.tokens.to_string() == "test";
    attributes.iter().any(|attribute| attribute.meta.require_list().is_ok_and(is_test))
}

fn first_names(tree: &syn::UseTree) -> Vec<String> {
    match tree {
        syn::UseTree::Path(path) => vec![path.ident.to_string()],
        syn::UseTree::Name(name) => vec![name.ident.to_string()],
        syn::UseTree::Rename(rename) => vec![rename.ident.to_string()],
        syn::UseTree::Group(group) => group.items.iter().flat_map(first_names).collect(),
        syn::UseTree::Glob(_) => vec![],
    }
}

impl Visit<'_> for Imports {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if !is_test_only(&module.attrs) {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_use_path(&mut self, path: &syn::UsePath) {
        if path.ident == "crate" {
            self.0.extend(first_names(&path.tree));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 && path.segments[0].ident == "crate" {
            self.0.push(path.segments[1].ident.to_string());
        }
        visit::visit_path(self, path);
    }
}

fn imports(file: &syn::File) -> Vec<String> {
    let mut imports = Imports::default();
    imports.visit_file(file);
    imports.0
}

fn parse(path: &Path) -> syn::File {
    syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// The modules that a file declares with `mod name;`, apart from test modules.
fn declared(file: &syn::File) -> Vec<String> {
    let name = |item: &syn::Item| match item {
        syn::Item::Mod(module) if module.content.is_none() && !is_test_only(&module.attrs) => {
            Some(module.ident.to_string())
        }
        _ => None,
    };
    file.items.iter().filter_map(name).collect()
}

/// The files of the module at `path`, which has no extension, and of its submodules.
fn files_of(path: &Path) -> Vec<(PathBuf, syn::File)> {
    let own = Some(path.with_extension("rs")).filter(|file| file.exists()).unwrap_or(path.join("mod.rs"));
    let file = parse(&own);
    let children: Vec<_> = declared(&file).iter().flat_map(|child| files_of(&path.join(child))).collect();
    children.into_iter().chain([(own, file)]).collect()
}

fn violations(root: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(root);
    let order = declared(&parse(&root));
    let mut found = vec![];
    for (index, module) in order.iter().enumerate() {
        for (path, file) in files_of(&root.with_file_name(module)) {
            let later = imports(&file).into_iter().filter(|import| order[index + 1..].contains(import));
            found.extend(later.map(|import| format!("{} uses {import}, which comes after {module}", path.display())));
        }
    }
    found
}

#[test]
fn the_core_imports_in_order() {
    assert_eq!(violations("src/lib.rs"), [""; 0]);
}

#[test]
fn the_command_line_imports_in_order() {
    assert_eq!(violations("cli/src/main.rs"), [""; 0]);
}

#[test]
fn every_form_of_import_is_seen_except_in_tests() {
    let code =
        "use crate::{a, b::B}; use crate::c::{self, C}; fn f() { crate::d::g() } #[cfg(test)] mod t { use crate::e; }";
    assert_eq!(imports(&syn::parse_file(code).unwrap()), ["a", "b", "c", "d"]);
}
