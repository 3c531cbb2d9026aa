//! A phone with no browser, for the benchmark and the server's tests.

use super::Result;
use serde_json::{Value, json};

pub struct Visitor {
    agent: ureq::Agent,
    /// The address in the code.
    url: String,
    id: String,
    pub look: Value,
}

/// Everything in a tree of JSON that has this key.
pub fn having<'a>(tree: &'a Value, key: &str) -> Vec<&'a Value> {
    let inner = tree.as_array().into_iter().flatten().chain(tree.as_object().into_iter().flat_map(|it| it.values()));
    tree.get(key).map(|_| tree).into_iter().chain(inner.flat_map(|inner| having(inner, key))).collect()
}

impl Visitor {
    pub fn join(url: &str, id: &str) -> Result<Self> {
        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let mut visitor = Self { agent, url: url.into(), id: id.into(), look: Value::Null };
        visitor.ask("view", "", None)?;
        Ok(visitor)
    }

    /// A refusal is an error: its status, then its words.
    pub fn fetch(&self, path: &str, query: &str, body: Option<&[u8]>) -> Result<Vec<u8>> {
        let url = format!("{}&phone={}&{query}", self.url.replacen("/?", &format!("/api/{path}?"), 1), self.id);
        let mut response = body.map_or_else(|| self.agent.get(&url).call(), |body| self.agent.post(&url).send(body))?;
        let (status, bytes) = (response.status(), response.body_mut().read_to_vec()?);
        if status.is_success() {
            Ok(bytes)
        } else {
            Err(format!("{status} {}", String::from_utf8_lossy(&bytes)).into())
        }
    }

    pub fn ask(&mut self, path: &str, query: &str, body: Option<&[u8]>) -> Result<()> {
        let mut look: Value = serde_json::from_slice(&self.fetch(path, query, body)?)?;
        if look["screen"].is_null() {
            look["screen"] = self.look["screen"].take();
        }
        self.look = look;
        Ok(())
    }

    pub fn wait_for_change(&mut self) -> Result<()> {
        self.ask("view", &format!("after={}", self.look["tag"].as_str().unwrap_or_default()), None)
    }

    pub fn wait_for_work(&mut self) -> Result<()> {
        while !self.look["work"].is_null() {
            self.wait_for_change()?;
        }
        Ok(())
    }

    pub fn send(&mut self, gesture: Value) -> Result<()> {
        self.ask("gesture", "", Some(json!({ "stamp": self.look["stamp"], "gesture": gesture }).to_string().as_bytes()))
    }

    /// The control with these words, with what is typed beside it.
    pub fn enter(&mut self, words: &str, typed: &str) -> Result<()> {
        let control = having(&self.look, "id").into_iter().find(|control| control["text"] == words);
        let control = control.ok_or_else(|| format!("no \"{words}\" among {}", self.words()))?;
        self.send(json!({ "kind": "press", "control": control["id"], "typed": typed }))
    }

    pub fn press(&mut self, words: &str) -> Result<()> {
        self.enter(words, "")
    }

    pub fn tap(&mut self, at: [f64; 2]) -> Result<()> {
        self.send(json!({ "kind": "tap", "at": at, "reach": 20 }))
    }

    /// The picture on its screen, if there is one.
    pub fn picture(&self) -> Result<Vec<u8>> {
        self.fetch("picture", &format!("id={}", self.look["screen"]["scene"]["picture"]), None)
    }

    /// All that the screen says, a line each.
    pub fn words(&self) -> String {
        let said = |key| having(&self.look, key).into_iter().filter_map(move |it| it[key].as_str());
        ["figure", "beside", "text", "label"].into_iter().flat_map(said).collect::<Vec<_>>().join("\n")
    }
}
