use baleen_models::{ToolCall, ToolSpec};
use baleen_store::{Code, Fault, Result, from_json};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value;

type Handler = Box<dyn Fn(Value) -> BoxFuture<'static, Result<String>> + Send + Sync>;

/// The tools that one agent may use. Each of them only reads, so none needs approval.
#[derive(Default)]
pub struct Gate {
    specs: Vec<ToolSpec>,
    handlers: Vec<Handler>,
}

impl Gate {
    /// Grants a tool. Its schema is that of the handler's argument type.
    pub fn with<A, F>(
        mut self,
        name: &str,
        description: &str,
        handler: impl Fn(A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        F: Future<Output = Result<String>> + Send + 'static,
    {
        let settings = SchemaSettings::draft07()
            .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
        let mut schema = settings.into_generator().into_root_schema_for::<A>();
        schema.remove("title");
        // Some servers refuse an object schema that lists no properties at all.
        schema.ensure_object().entry("properties").or_insert_with(|| Value::Object(Default::default()));
        self.specs.push(ToolSpec {
            name: name.into(),
            description: description.into(),
            parameters: schema.into(),
        });
        self.handlers.push(Box::new(move |arguments| match from_json(arguments) {
            Ok(arguments) => handler(arguments).boxed(),
            Err(fault) => std::future::ready(Err(fault)).boxed(),
        }));
        self
    }

    pub fn specs(&self) -> &[ToolSpec] {
        &self.specs
    }

    /// What the model is told. A mistake of its own comes back as text that it can act on.
    pub async fn call(&self, call: &ToolCall) -> Result<String> {
        match self.dispatch(call).await {
            Err(fault) if matches!(fault.code, Code::InvalidInput | Code::NotFound) => {
                Ok(format!("Error: {fault}"))
            }
            outcome => outcome,
        }
    }

    async fn dispatch(&self, ToolCall { name, arguments, .. }: &ToolCall) -> Result<String> {
        let known = self
            .specs
            .iter()
            .position(|spec| spec.name == *name)
            .ok_or_else(|| Fault::not_found("tool", name))?;
        let arguments = if arguments.trim().is_empty() { "{}" } else { arguments };
        let arguments = serde_json::from_str(arguments)
            .map_err(|error| Fault::invalid(format!("The arguments are not JSON: {error}.")))?;
        self.handlers[known](arguments).await
    }
}
