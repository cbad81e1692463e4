//! Imports point one way. A top-level module uses only those declared before it, and no sibling files form a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

/// The names that follow `crate::` or `super::` outside test code, each with that prefix.
#[derive(Default)]
struct Imports(Vec<(String, String)>);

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
        self.0.extend(first_names(&path.tree).into_iter().map(|name| (path.ident.to_string(), name)));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.0.push((path.segments[0].ident.to_string(), path.segments[1].ident.to_string()));
        }
        visit::visit_path(self, path);
    }
}

struct Module {
    name: String,
    path: PathBuf,
    file: syn::File,
    /// In the order in which they are declared. Test modules are left out.
    children: Vec<Module>,
}

impl Module {
    fn read(path: PathBuf, folder: &Path) -> Module {
        let file = syn::parse_file(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let child = |item: &syn::Item| match item {
            syn::Item::Mod(module) if module.content.is_none() && !is_test_only(&module.attrs) => {
                let folder = folder.join(module.ident.to_string());
                let path = Some(folder.with_extension("rs")).filter(|file| file.exists());
                Some(Module::read(path.unwrap_or(folder.join("mod.rs")), &folder))
            }
            _ => None,
        };
        let children = file.items.iter().filter_map(child).collect();
        Module { name: folder.file_name().unwrap().to_string_lossy().into(), path, file, children }
    }

    fn with_descendants(&self) -> Vec<&Module> {
        self.children.iter().flat_map(Module::with_descendants).chain([self]).collect()
    }

    /// Its own name, and those of the items that its parent could re-export.
    fn defines(&self, name: &str) -> bool {
        let is_named = |item: &syn::Item| match item {
            syn::Item::Struct(syn::ItemStruct { ident, vis, .. })
            | syn::Item::Enum(syn::ItemEnum { ident, vis, .. })
            | syn::Item::Trait(syn::ItemTrait { ident, vis, .. })
            | syn::Item::Type(syn::ItemType { ident, vis, .. })
            | syn::Item::Const(syn::ItemConst { ident, vis, .. })
            | syn::Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, vis, .. }) => {
                ident == name && !matches!(vis, syn::Visibility::Inherited)
            }
            _ => false,
        };
        self.name == name || self.file.items.iter().any(is_named)
    }
}

fn imports(file: &syn::File, prefix: &str) -> Vec<String> {
    let mut imports = Imports::default();
    imports.visit_file(file);
    imports.0.into_iter().filter(|(first, _)| first == prefix).map(|(_, name)| name).collect()
}

fn imports_out_of_order(root: &Module) -> Vec<String> {
    let mut found = vec![];
    for (index, top) in root.children.iter().enumerate() {
        let is_later = |import: &String| root.children[index + 1..].iter().any(|later| later.name == *import);
        for module in top.with_descendants() {
            let later = imports(&module.file, "crate").into_iter().filter(is_later);
            found.extend(later.map(|import| format!("{} uses {import}, which comes later", module.path.display())));
        }
    }
    found
}

/// The modules that are left after taking away, again and again, each one that uses none of those left.
fn in_circles<'a>(mut uses: BTreeMap<&'a str, BTreeSet<&'a str>>) -> Vec<&'a str> {
    while let Some(free) = uses.keys().copied().find(|name| uses[name].iter().all(|used| !uses.contains_key(used))) {
        uses.remove(free);
    }
    uses.into_keys().collect()
}

fn circles(parent: &Module) -> Option<String> {
    let siblings_used_by = |child: &Module| -> BTreeSet<&str> {
        let names = imports(&child.file, "super");
        // A module's name means that module, whatever else has the name.
        let means = |name: &String, sibling: &Module| match parent.children.iter().find(|module| module.name == *name) {
            Some(module) => module.name == sibling.name,
            None => sibling.defines(name),
        };
        let is_used = |sibling: &&Module| sibling.name != child.name && names.iter().any(|name| means(name, sibling));
        parent.children.iter().filter(is_used).map(|sibling| &*sibling.name).collect()
    };
    let stuck = in_circles(parent.children.iter().map(|child| (&*child.name, siblings_used_by(child))).collect());
    (!stuck.is_empty()).then(|| format!("{} has an import circle among {stuck:?}", parent.path.display()))
}

#[test]
fn both_crates_import_in_order_and_have_no_circles() {
    for root in ["src/lib.rs", "cli/src/main.rs"].map(|root| Path::new(env!("CARGO_MANIFEST_DIR")).join(root)) {
        let root = Module::read(root.clone(), root.parent().unwrap());
        assert_eq!(imports_out_of_order(&root), [""; 0]);
        assert_eq!(root.with_descendants().into_iter().filter_map(circles).collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn every_form_of_import_is_seen_except_in_tests() {
    let code =
        "use crate::{a, b::B}; use crate::c::{self, C}; fn f() { crate::d::g() } #[cfg(test)] mod t { use crate::e; }";
    assert_eq!(imports(&syn::parse_file(code).unwrap(), "crate"), ["a", "b", "c", "d"]);
}

#[test]
fn a_circle_is_found_and_a_chain_is_not_one() {
    let uses = |pairs: &[(&'static str, &'static str)]| pairs.iter().map(|(a, b)| (*a, BTreeSet::from([*b]))).collect();
    assert_eq!(in_circles(uses(&[("a", "b"), ("b", "a"), ("c", "d")])), ["a", "b"]);
}
