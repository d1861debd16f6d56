//! `cargo web`: compiles sudolog to WebAssembly, and lays out the JavaScript package and the static studio.

mod reorder;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
/// By this file a folder is known to hold an earlier build, which may be overwritten.
const ENGINE: &str = "studio/engine.bin";

/// A file server sends no policy, so the page states its own.
const POLICY: &str = "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
                      script-src 'self' blob: 'wasm-unsafe-eval'; worker-src blob:; style-src \
                      'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action \
                      'none'\">";

/// Builds the JavaScript package in bindings/wasm, and the studio as a static site
#[derive(Parser)]
#[command(bin_name = "cargo web")]
struct Options {
    /// The folder for the site [default: target/site]
    site: Option<PathBuf>,
}

fn main() -> Result<()> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("no project")?;
    let site = Options::parse().site.unwrap_or_else(|| project.join("target/site"));
    let is_empty = !site.exists() || site.read_dir().is_ok_and(|mut all| all.next().is_none());
    ensure!(
        is_empty || site.join(ENGINE).exists(),
        "`{}` holds something else than the studio; give a new or empty folder",
        site.display()
    );
    let modules = compile(project)?;
    let built = modules.join("studio");
    // `js/engine.js` starts afresh after a crash. The studio ends the worker instead.
    let package = project.join("bindings/wasm/built");
    bind(&modules.join("sudolog_wasm.wasm"), &package, true)?;
    // npm packs no links, and nothing from outside its folder.
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(project.join(licence), package.join(licence))?;
    }
    bind(&modules.join("sudolog_studio.wasm"), &built, false)?;
    let bytes = lay_out(project, &built, &site)
        .with_context(|| format!("cannot write the site into `{}`", site.display()))?;
    println!("the JavaScript package is {}", project.join("bindings/wasm").display());
    println!("the studio is {}, and takes {:.2} MB", site.display(), bytes as f64 / 1e6);
    Ok(())
}

/// Returns the folder of the two modules.
fn compile(project: &Path) -> Result<PathBuf> {
    let cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--locked", "--package", "sudolog-wasm", "--package", "sudolog-studio"])
        .args(["--profile", "web"])
        .args(["--target", TARGET, "--message-format", "json-render-diagnostics"])
        .current_dir(project)
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(cargo.status.success(), "the build failed; it needs `rustup target add {TARGET}`");
    let messages = serde_json::Deserializer::from_slice(&cargo.stdout).into_iter();
    let module = |message: serde_json::Value| {
        message["filenames"][0].as_str().filter(|file| file.ends_with(".wasm")).map(PathBuf::from)
    };
    Ok(messages.flatten().find_map(module).context("cargo made no module")?.with_file_name(""))
}

/// Writes `sudolog_bg.wasm` into a folder, and beside it `sudolog.js`, through which it is called.
fn bind(module: &Path, folder: &Path, can_restart: bool) -> Result<()> {
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .reset_state_function(can_restart)
        .out_name("sudolog")
        .generate(folder)?;
    let bound = folder.join("sudolog_bg.wasm");
    Ok(fs::write(&bound, reorder::by_name(&fs::read(&bound)?)?)?)
}

/// Writes the site, and returns how many bytes it takes.
fn lay_out(project: &Path, built: &Path, site: &Path) -> Result<usize> {
    let mut files = Vec::new();
    // Those of `site` come later, so its `engine.js` replaces the one that asks a server.
    for folder in ["web/studio", "web/site"] {
        for file in project.join(folder).read_dir()? {
            let file = file?;
            files.push((Path::new("studio").join(file.file_name()), fs::read(file.path())?));
        }
    }
    files.retain(|(name, _)| !name.ends_with("index.html"));
    let page = fs::read_to_string(project.join("web/studio/index.html"))?;
    files.push((
        "index.html".into(),
        page.replacen("<title>", &format!("{POLICY}\n<title>"), 1).into(),
    ));
    for (name, source) in [
        ("picture.css", project.join("crates/formats/src/picture/picture.css")),
        ("viewer.css", project.join("web/viewer.css")),
        ("viewer.js", project.join("web/viewer.js")),
        ("studio/sudolog.js", built.join("sudolog.js")),
    ] {
        files.push((name.into(), fs::read(source)?));
    }
    // The page unpacks it, since a plain file server compresses nothing.
    files.push((ENGINE.into(), gzip(&fs::read(built.join("sudolog_bg.wasm"))?)?));

    fs::create_dir_all(site.join("studio"))?;
    let files = std::collections::BTreeMap::from_iter(files);
    files.iter().try_for_each(|(name, bytes)| fs::write(site.join(name), bytes))?;
    Ok(files.values().map(Vec::len).sum())
}

/// Zopfli saves 4% over zlib's best. Further passes save little and take seconds each.
fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let options = zopfli::Options { iteration_count: NonZero::<u64>::MIN, ..Default::default() };
    let mut packed = Vec::new();
    zopfli::compress(options, zopfli::Format::Gzip, bytes, &mut packed)?;
    Ok(packed)
}
