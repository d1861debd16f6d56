//! What `js/calls.js` calls. Failures are thrown as their JSON.

use js_sys::Function;
use std::sync::Arc;
use sudolog::Observer;
use sudolog_bridge::{self as bridge, Arguments, Failure, Puzzles, reworded};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

type Outcome<T> = Result<T, Thrown>;

pub struct Thrown(Failure);

impl From<Failure> for Thrown {
    fn from(failure: Failure) -> Thrown {
        Thrown(failure)
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(failure): Thrown) -> JsValue {
        failure.to_json().into()
    }
}

struct Unwatched;

impl Observer for Unwatched {}

/// Hands warnings to a function.
struct Listener(Function);

impl Observer for Listener {
    fn warn(&self, warning: &str) {
        _ = self.0.call1(&JsValue::NULL, &reworded(warning.trim_end()).into());
    }
}

#[wasm_bindgen]
pub struct Rules {
    rules: sudolog::Rules,
    listener: Arc<Listener>,
}

#[wasm_bindgen]
pub struct Reply(bridge::Reply);

#[wasm_bindgen]
impl Rules {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, warn: Function) -> Outcome<Rules> {
        let listener = Arc::new(Listener(warn));
        Ok(Rules {
            rules: bridge::load(Arguments::from_json(options)?, listener.clone())?,
            listener,
        })
    }

    /// A call that is made again gives no warnings.
    pub fn call(&self, name: &str, options: &str, is_again: bool) -> Outcome<Vec<Reply>> {
        let (arguments, mut replies) = (Arguments::from_json(options)?, Vec::new());
        let quiet = is_again.then(|| self.rules.observed_by(Arc::new(Unwatched)));
        bridge::call(
            quiet.as_ref().unwrap_or(&self.rules),
            &*self.listener,
            name,
            arguments,
            &mut |reply| {
                replies.push(Reply(reply));
                Ok(())
            },
        )?;
        Ok(replies)
    }

    /// Rates the `file`, or else the texts that `next` gives until it gives none. `each` gets the
    /// JSON of some rows, and says whether to go on.
    pub fn rate(
        &self,
        file: Option<String>,
        next: Function,
        options: &str,
        each: Function,
    ) -> Outcome<()> {
        let texts = std::iter::from_fn(move || next.call0(&JsValue::NULL).ok()?.as_string());
        let puzzles = match &file {
            Some(text) => Puzzles::File(Box::new(text.as_bytes())),
            None => Puzzles::Texts(Box::new(texts)),
        };
        let deliver = &mut |rows| {
            let json = serde_json::to_string(&rows).expect("rows are plain data");
            match each.call1(&JsValue::NULL, &json.into()) {
                Ok(goes_on) if goes_on.is_truthy() => Ok(()),
                _ => Err(Failure::new("the caller has stopped the rating")),
            }
        };
        let arguments = Arguments::from_json(options)?;
        Ok(bridge::rate(&self.rules, "the puzzles", puzzles, arguments, deliver)?)
    }
}

#[wasm_bindgen]
impl Reply {
    pub fn json(&self) -> String {
        self.0.json.clone()
    }

    pub fn text(&self) -> String {
        self.0.text.clone()
    }

    pub fn picture(
        &self,
        format: &str,
        step: Option<usize>,
        space: Option<String>,
    ) -> Outcome<Option<String>> {
        Ok(self.0.picture(format, step, space.as_deref())?)
    }
}

#[wasm_bindgen(js_name = callWithoutRules)]
pub fn call_without_rules(name: &str, options: &str) -> Outcome<Reply> {
    Ok(Reply(bridge::call_without_rules(name, Arguments::from_json(options)?)?))
}
