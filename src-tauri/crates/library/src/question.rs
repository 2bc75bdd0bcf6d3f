//! A query, made ready for both kinds of search.

use baleen_inference::{Languages, ModelId, Purpose};
use baleen_store::keywords::Keywords;
use baleen_store::{Connection, Query, Result, report};

use crate::Library;
use crate::languages::is_in_other_script;

/// Models differ in the cosine that they give to texts with nothing in common. These measure it.
const UNRELATED: [[&str; 4]; 2] = [
    [
        "Simmer the onions in butter until they are soft.",
        "The defendant appealed against the court's ruling.",
        "How far is Jupiter from the sun?",
        "Restart the router and update its firmware.",
    ],
    ["用黄油把洋葱炒软。", "被告对法院的判决提出上诉。", "木星离太阳有多远？", "重启路由器并更新固件。"],
];
const HIGHEST_BASELINE: f32 = 0.9;
/// A question that is longer has mostly been pasted in, and is asked at one of its ends.
const EMBEDDED_BYTES: usize = 2000;

pub struct Question {
    pub keywords: Keywords,
    pub meaning: Option<Meaning>,
}

pub struct Meaning {
    pub model: String,
    pub vector: Vec<f32>,
    /// The share of the score that meaning has.
    pub weight: f32,
    /// The cosine that the model gives to unrelated texts.
    pub baseline: f32,
    pub in_other_script: bool,
}

impl Library {
    /// It has a meaning only if the model is on disk and works: a search never waits for a download.
    pub async fn question(&self, text: &str) -> Result<Question> {
        let (library, in_other_script) = (self.clone(), is_in_other_script(text));
        let choose = move |db: &Connection| {
            let (embedder, held) = (&library.0.meanings.embedder, library.languages(db)?);
            // A model that was chosen for English alone makes nothing of another script.
            let model = embedder.chosen(Languages { other: held.other || in_other_script, ..held });
            let is_foreign = held.english && model != embedder.chosen(held);
            let in_use = "SELECT 1 FROM embedded WHERE model = ?";
            let has_vectors = db.value::<bool>(in_use, [model.as_deref()])?.is_some();
            Ok((model.filter(|model| has_vectors && embedder.is_ready(model)), is_foreign))
        };
        let (model, is_foreign) = self.0.db.read(choose).await?;
        if is_foreign {
            report(self.note_foreign_question(text).await);
        }
        let keywords = Keywords::parse(text);
        let meaning = match model.filter(|_| keywords.term_count() > 0) {
            // The embedder's status shows the fault.
            Some(model) => self.meaning(&model, text, in_other_script).await.ok(),
            None => None,
        };
        Ok(Question { keywords, meaning })
    }

    async fn meaning(&self, model: &ModelId, text: &str, in_other_script: bool) -> Result<Meaning> {
        let embedder = &self.0.meanings.embedder;
        let vector = embedder.embed(model, Purpose::Query, vec![ends_of(text)]).await?.concat();
        let (weight, baseline) = (embedder.dense_weight(model), self.baseline(model).await?);
        Ok(Meaning { model: model.as_str().into(), vector, weight, baseline, in_other_script })
    }

    async fn baseline(&self, model: &ModelId) -> Result<f32> {
        if let Some(&known) = self.0.baselines.lock().get(model) {
            return Ok(known);
        }
        // A language that the model does not know looks all alike to it, so the lower mean is the true one.
        let mut baseline = HIGHEST_BASELINE;
        for texts in UNRELATED {
            let vectors =
                self.0.meanings.embedder.embed(model, Purpose::Query, texts.map(String::from).into()).await?;
            let products =
                vectors.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(a, b)| a * b));
            baseline = baseline.min(products.sum::<f32>() / (texts.len() - 1) as f32).max(0.0);
        }
        self.0.baselines.lock().insert(model.clone(), baseline);
        Ok(baseline)
    }
}

fn ends_of(text: &str) -> String {
    if text.len() <= EMBEDDED_BYTES {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(EMBEDDED_BYTES / 2)];
    format!("{head}\n{}", &text[text.ceil_char_boundary(text.len() - EMBEDDED_BYTES / 2)..])
}
