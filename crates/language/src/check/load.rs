//! Loads rule files and, first, the files that they `use`.

use super::Checker;
use super::library::LIBRARY;
use super::names::ModuleId;
use crate::syntax::ast::{ItemKind, Name};
use crate::syntax::{self, Code, Diagnostic};
use std::path::{Path, PathBuf};

const MAX_IMPORT_DEPTH: usize = 200;

/// How the checker, which does no I/O, gets at files.
pub trait Files {
    /// A path that is the same for every way of naming the file, and its text; or why not.
    fn read(&self, path: &Path) -> Result<(PathBuf, String), String>;
}

impl Checker {
    /// Fails only if the file cannot be read; its mistakes go to the diagnostics.
    pub fn load(&mut self, path: &Path, files: &dyn Files) -> Result<(), String> {
        let (identity, text) = files.read(path)?;
        let module = self.load_text(path, identity, text, files, &mut Vec::new());
        if !self.loaded.contains(&module) {
            self.loaded.push(module);
        }
        self.warn_of_unused_predicates();
        self.diagnostics.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.code));
        // A member that several chains inherit is checked once for each.
        self.diagnostics.dedup_by_key(|diagnostic| (diagnostic.span, diagnostic.code));
        Ok(())
    }

    fn load_text(
        &mut self,
        path: &Path,
        identity: PathBuf,
        text: String,
        files: &dyn Files,
        importers: &mut Vec<PathBuf>,
    ) -> ModuleId {
        if let Some(&module) = self.by_path.get(&identity) {
            return module;
        }
        let file = self.program.sources.add(path.display().to_string(), text);
        let items = syntax::parse_file(&self.program.sources, file, &mut self.diagnostics);
        importers.push(identity.clone());
        let mut visible = vec![LIBRARY];
        let mut incomplete = false;
        for item in &items {
            let ItemKind::Import(name) = &item.kind else { continue };
            match self.import(path, name, files, importers) {
                Ok(module) => visible = self.layered(module, visible),
                Err(diagnostic) => {
                    self.diagnostics.push(*diagnostic);
                    incomplete = true;
                }
            }
        }
        importers.pop();
        self.reach_from(file);
        let before = self.diagnostics.len();
        let module = self.check_module(items, visible);
        if incomplete {
            // They may well be defined in the file that could not be loaded.
            let mut own = self.diagnostics.split_off(before);
            own.retain(|diagnostic| diagnostic.code != Code::UnknownName);
            self.diagnostics.append(&mut own);
        }
        self.by_path.insert(identity, module);
        module
    }

    fn import(
        &mut self,
        importer: &Path,
        name: &Name,
        files: &dyn Files,
        importers: &mut Vec<PathBuf>,
    ) -> Result<ModuleId, Box<Diagnostic>> {
        let path = importer.parent().unwrap_or(Path::new("")).join(&name.text);
        let (identity, text) = files.read(&path).map_err(|reason| {
            Diagnostic::new(Code::UnreadableFile, name.span, reason)
                .help("the path is taken from the folder of the file that says `use`")
        })?;
        if importers.contains(&identity) {
            let message =
                format!("`{}` uses this file in turn, so neither can be loaded first", name.text);
            let diagnostic = Diagnostic::new(Code::ImportCycle, name.span, message);
            return Err(Box::new(diagnostic.help("move what they share into a third file")));
        }
        if importers.len() > MAX_IMPORT_DEPTH {
            let message = format!("files use one another more than {MAX_IMPORT_DEPTH} deep");
            let diagnostic = Diagnostic::new(Code::TooLarge, name.span, message);
            return Err(Box::new(diagnostic.help("merge some of them")));
        }
        Ok(self.load_text(&path, identity, text, files, importers))
    }
}
