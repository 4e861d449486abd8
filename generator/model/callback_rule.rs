//! The entries under a rules file's `callbacks`. Each names a special codec, for a `std::function` whose type does not
//! say enough to convert it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct CallbackRule {
    pub name: String,
    /// Selects every parameter that is declared with this alias.
    pub alias: Option<String>,
    /// Together with `parameter`, selects one parameter of one function.
    pub function: Option<String>,
    pub parameter: Option<String>,
    /// The C++ signature that the codec was written for.
    pub signature: String,
    /// The C++ type whose `read` function creates the `std::function`.
    pub codec: String,
    /// The callback's Lua signature, for the stub.
    pub lua: String,
    #[serde(default)]
    pub nullable: bool,
    #[serde(default)]
    pub thread: ThreadPolicy,
    /// Whether the codec also has a `push` function.
    #[serde(default)]
    pub pushes: bool,
    #[serde(default)]
    pub clear_on_quiesce: bool,
    #[serde(default)]
    pub parameters: Vec<CallbackValue>,
    #[serde(default)]
    pub returns: Vec<CallbackValue>,
    /// The name of the rules file, for error messages.
    #[serde(skip)]
    pub place: String,
    #[serde(skip)]
    pub imported: bool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ThreadPolicy {
    #[default]
    BlockingEnter,
    NativeTryEnter,
    NativeThreadBoundary,
}

/// A parameter or result of the Lua function, as callback_codecs.json describes it.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct CallbackValue {
    pub name: String,
    pub role: String,
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub nullable: bool,
    #[serde(default)]
    pub access: CallbackValueAccess,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum CallbackValueAccess {
    #[default]
    Read,
    Write,
    ReadWrite,
}
