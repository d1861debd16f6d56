//! The protocol's names for the classes of words, from which an editor picks colours and icons.

use crate::editor::Class;
use gen_lsp_types::{
    CompletionItemKind as Icon, SemanticTokenTypes as Colour, SemanticTokensLegend,
};

struct Look {
    class: Class,
    colour: Colour,
    icon: Icon,
}

static LOOKS: [Look; 13] = [
    Look { class: Class::Keyword, colour: Colour::Keyword, icon: Icon::Keyword },
    Look { class: Class::Sort, colour: Colour::Type, icon: Icon::Class },
    Look { class: Class::Predicate, colour: Colour::Function, icon: Icon::Function },
    Look { class: Class::Chain, colour: Colour::Struct, icon: Icon::Struct },
    Look { class: Class::Rule, colour: Colour::Method, icon: Icon::Method },
    Look { class: Class::Theory, colour: Colour::Namespace, icon: Icon::Module },
    Look { class: Class::Variable, colour: Colour::Variable, icon: Icon::Variable },
    Look { class: Class::Field, colour: Colour::Property, icon: Icon::Property },
    Look { class: Class::Attribute, colour: Colour::Decorator, icon: Icon::Keyword },
    Look { class: Class::Comment, colour: Colour::Comment, icon: Icon::Text },
    Look { class: Class::Text, colour: Colour::String, icon: Icon::Text },
    Look { class: Class::Numeral, colour: Colour::Number, icon: Icon::Text },
    Look { class: Class::Operator, colour: Colour::Operator, icon: Icon::Operator },
];

/// The list of token types that the editor is given at the start.
pub fn legend() -> SemanticTokensLegend {
    let token_types = LOOKS.iter().map(|look| look.colour.clone().into()).collect();
    SemanticTokensLegend { token_types, token_modifiers: Vec::new() }
}

/// The class's place in the legend.
pub fn token_type(class: Class) -> u32 {
    LOOKS.iter().position(|look| look.class == class).unwrap_or(0) as u32
}

pub fn icon(class: Class) -> Icon {
    LOOKS[token_type(class) as usize].icon
}
