//! An export's `task_type_params`: a table as JSON in a string, or in the second protocol CMS's own list.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{TaskType, UserIo};
use crate::config::values::FileName;
use crate::model::task::{Pipes, Streams};

pub struct Parameters {
    /// No grader is built with a solution.
    pub is_built_alone: bool,
    pub streams: Streams,
    pub processes: usize,
    pub pipes: Option<Pipes>,
}

impl Parameters {
    pub fn read(task_type: TaskType, stated: &Value) -> Result<Self, String> {
        let stated = match stated {
            Value::String(text) if text.is_empty() => Value::Null,
            Value::String(text) => serde_json::from_str(text).map_err(|error| error.to_string())?,
            other => other.clone(),
        };
        if !matches!(stated, Value::Null | Value::Object(_) | Value::Array(_)) {
            return Err("it must be a table or a list".into());
        }
        let stated = Stated { value: stated, task_type };

        let mut parameters =
            Self { is_built_alone: false, streams: Streams::default(), processes: 1, pipes: None };
        let compilation: Option<String> = match task_type {
            TaskType::Batch | TaskType::BatchAndOutput => {
                parameters.streams = Streams {
                    input_file: stated.file_name("io_0_inputfile", "/1/0")?,
                    output_file: stated.file_name("io_1_outputfile", "/1/1")?,
                };
                stated.get("compilation", "/0")?
            }
            TaskType::Communication => {
                parameters.processes = stated.get("num_processes", "/0")?.unwrap_or(1);
                parameters.pipes = stated.get::<UserIo>("user_io", "/2")?.map(Pipes::from);
                stated.get("compilation", "/1")?
            }
            TaskType::OutputOnly | TaskType::TwoSteps => None,
        };
        parameters.is_built_alone = compilation.as_deref() == Some("alone");
        Ok(parameters)
    }
}

struct Stated {
    value: Value,
    task_type: TaskType,
}

impl Stated {
    /// A table has it under a key that ends in `name`, and a list at the JSON pointer `place`.
    fn get<T: DeserializeOwned>(&self, name: &str, place: &str) -> Result<Option<T>, String> {
        let key = format!("task_type_parameters_{:?}_{name}", self.task_type);
        let found = self.value.get(key).or(self.value.pointer(place));
        found.map(|value| T::deserialize(value).map_err(|error| format!("{name}: {error}"))).transpose()
    }

    /// The empty name stands for a standard stream.
    fn file_name(&self, name: &str, place: &str) -> Result<Option<String>, String> {
        let file = self.get::<String>(name, place)?.filter(|file| !file.is_empty());
        file.map(|file| Ok(file.parse::<FileName>()?.0)).transpose()
    }
}
