//! Makes an archive of javac's own classes, which javac then maps and need not load. No solution runs with it.

use std::path::Path;

use crate::build::plan::BuildPlan;
use crate::build::reuse::inputs::{CachedBuild, Inputs};
use crate::build::reuse::prebuilt;
use crate::build::reuse::recipe::Recipe;
use crate::exec::pool::Slot;
use crate::files;

const ARCHIVE: &str = "javac.jsa";
/// The archive has what javac needs for this sample, since no user's source may shape what serves all others.
const SAMPLE: &str = "import java.io.*; import java.util.*;
public class Sample {
    static class Edge implements Comparable<Edge> { long cost; public int compareTo(Edge other) { return 0; } }
    public static void main(String[] words) throws IOException {
        Map<Integer, List<Edge>> graph = new HashMap<>();
        int[][] table = new int[new Scanner(System.in).nextInt()][2];
        Arrays.sort(table, (a, b) -> a[0] - b[0]);
        try (PrintWriter out = new PrintWriter(System.out)) {
            for (int[] row : table) switch (row[0]) { default: out.println(graph.get(row[1]) + \"\" + 0.5); }
        }
    }
}";

pub fn class_archive(plan: &BuildPlan, slot: &mut Slot) -> Option<CachedBuild> {
    let is_javac = plan.compiler.as_ref().is_some_and(|compiler| files::stem(&compiler.program) == "javac");
    if !is_javac || !plan.language.stock_compile {
        return None;
    }
    let mut recipe = Recipe::new("The archive of javac's classes");
    recipe.add("its sample", [SAMPLE]);
    prebuilt::find_or_make(plan, recipe, |folder| {
        let flags = [format!("-J-XX:ArchiveClassesAtExit={ARCHIVE}")];
        prebuilt::compile(plan, slot, &folder.join("Sample.java"), SAMPLE, &flags)?;
        folder.join(ARCHIVE).is_file().then(Inputs::default)
    })
}

/// A JVM that the archive does not fit goes without it, in silence.
pub fn flags(folder: &Path) -> [String; 3] {
    let archive = format!("-J-XX:SharedArchiveFile={}", folder.join(ARCHIVE).display());
    [archive, "-J-Xlog:cds=off".into(), "-J-Xlog:cds+dynamic=off".into()]
}
