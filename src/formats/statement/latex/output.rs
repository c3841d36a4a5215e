//! Markdown that is written piece by piece, in which text stays text.

/// Markdown would read these as markup, in some places.
const SPECIAL: &str = "\\`*_[]<>#&|~$%{}";

#[derive(Default)]
pub struct Markdown {
    written: String,
    /// Code waits here until something else follows, since Markdown cannot have two spans of code side by side.
    code: String,
    /// Inside a cell of a table, a bar would end the cell even within code or a formula.
    is_cell: bool,
}

impl Markdown {
    pub fn of_cell() -> Self {
        Self { is_cell: true, ..Self::default() }
    }

    pub fn text(&mut self, c: char) {
        self.markup(if SPECIAL.contains(c) { "\\" } else { "" });
        self.written.push(c);
    }

    pub fn code(&mut self, c: char) {
        self.code.push(if c == '\n' { ' ' } else { c });
    }

    pub fn formula(&mut self, fence: &str, tex: &str) {
        let tex =
            if self.is_cell { tex.replace("\\|", "\\Vert{}").replace('|', "\\vert{}") } else { tex.into() };
        self.markup(&[fence, tex.trim(), fence].concat());
    }

    pub fn block_of_code(&mut self, code: &str) {
        let fence = "`".repeat(longest_run_of_backticks(code).max(2) + 1);
        self.markup(&format!("\n{fence}\n{}\n{fence}\n", code.trim_start_matches(['\r', '\n']).trim_end()));
    }

    /// Writes the markup that ends a group. A mark of emphasis counts only if no space is before it.
    pub fn ending(&mut self, markup: &str) {
        if !markup.is_empty() {
            self.markup("");
            let end =
                if markup.starts_with('*') { self.written.trim_end().len() } else { self.written.len() };
            self.written.insert_str(end, markup);
        }
    }

    pub fn markup(&mut self, markup: &str) {
        if !self.code.is_empty() {
            let code = std::mem::take(&mut self.code);
            let fence = "`".repeat(longest_run_of_backticks(&code) + 1);
            let gap = if fence.len() > 1 { " " } else { "" };
            let code = if self.is_cell { code.replace('|', "\\|") } else { code };
            self.written.extend([&fence, gap, &code, gap, &fence]);
        }
        self.written += markup;
    }

    pub fn finish(mut self) -> String {
        self.markup("");
        self.written
    }
}

fn longest_run_of_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
