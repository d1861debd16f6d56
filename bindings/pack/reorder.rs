//! Puts a module's functions in the order of their names, and drops the names.
//!
//! The copies of a generic function are nearly alike, and have one name. gzip finds a repeat only
//! within 32 KiB, so it saves a tenth more when they stand together.

use anyhow::Result;
use std::collections::HashMap;
use std::convert::Infallible;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload, TypeRef,
};

type Outcome<T> = Result<T, Error<Infallible>>;

struct Reordering {
    /// Imported functions come first, and stay.
    imports: u32,
    /// The old positions of the module's own functions, in the new order.
    order: Vec<usize>,
    /// By old position: the new one.
    positions: Vec<u32>,
}

pub fn by_name(bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut imports, mut sizes, mut names) = (0, Vec::new(), HashMap::new());
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imports += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => sizes.push(body.as_bytes().len()),
            Payload::CustomSection(section) => {
                let KnownCustom::Name(parts) = section.as_known() else { continue };
                for part in parts {
                    let Name::Function(functions) = part? else { continue };
                    names.extend(functions.into_iter().flatten().map(|own| (own.index, own.name)));
                }
            }
            _ => {}
        }
    }
    // A name ends in a hash, which tells the copies apart.
    let stem = |old: usize| Some(names.get(&(imports + old as u32))?.rsplit_once("::h")?.0);
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_cached_key(|&old| (stem(old), sizes[old]));
    let mut positions = vec![0; order.len()];
    (0..).zip(&order).for_each(|(new, &old)| positions[old] = new);

    let mut module = Module::new();
    Reordering { imports, order, positions }.parse_core_module(
        &mut module,
        Parser::new(0),
        bytes,
    )?;
    Ok(module.finish())
}

impl Reencode for Reordering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Outcome<u32> {
        let own = old.checked_sub(self.imports);
        Ok(own.map_or(old, |own| self.imports + self.positions[own as usize]))
    }

    fn parse_function_section(
        &mut self,
        new: &mut FunctionSection,
        old: FunctionSectionReader,
    ) -> Outcome<()> {
        let types = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&old| _ = new.function(types[old]));
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader) -> Outcome<()> {
        let bodies = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order
            .clone()
            .into_iter()
            .try_for_each(|old| self.parse_function_body(new, bodies[old].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Outcome<()> {
        Ok(())
    }
}
