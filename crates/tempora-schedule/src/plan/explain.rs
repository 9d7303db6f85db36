//! A plan as text and as a graph.

use std::fmt::{self, Display, Formatter};
use std::slice;

use super::{Plan, PlannedSystem, StagePlan, WaitReason};

impl Display for Plan {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for stage in &self.stages {
            writeln!(f, "stage {}", stage.name)?;
            for (number, wave) in (1..).zip(&stage.waves) {
                let early = if wave.starts_early { " [starts early]" } else { "" };
                writeln!(f, "  wave {number}{early}")?;
                for &system in &wave.systems {
                    self.write_line(&self.systems[system], f)?;
                }
                if !wave.then_commands_of.is_empty() {
                    writeln!(f, "  commands of {}", self.names(&wave.then_commands_of).join(", "))?;
                }
            }
        }
        Ok(())
    }
}

impl Plan {
    /// The plan in Graphviz's DOT language: a box for each stage, a column for each wave, and an
    /// arrow for each wait, labelled with its reason.
    pub fn to_graphviz(&self) -> String {
        Graph(self).to_string()
    }

    fn write_line(&self, system: &PlannedSystem, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "    {system}")?;
        let mut lead = ": waits for";
        // The start of a set has no line of its own, so its members show what it waits for.
        let waits = system.waits.iter().flat_map(|wait| match &self.systems[wait.on] {
            start if start.is_start_of_set => &start.waits[..],
            _ => slice::from_ref(wait),
        });
        for wait in waits {
            write!(f, "{lead} {} ({})", self.systems[wait.on].name, wait.reason)?;
            lead = ",";
        }
        writeln!(f)?;
        let nested = system.nested.as_ref().map(Plan::to_string).unwrap_or_default();
        nested.lines().try_for_each(|line| writeln!(f, "      {line}"))
    }
}

struct Graph<'a>(&'a Plan);

impl Display for Graph<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph schedule {{")?;
        writeln!(f, "  rankdir=LR; compound=true; node [shape=box];")?;
        let stages: Vec<_> = self.0.stages.iter().filter(|stage| !stage.order.is_empty()).collect();
        for stage in &stages {
            self.write_stage(stage, f)?;
        }
        for (from, to) in stages.iter().zip(stages.iter().skip(1)) {
            let last = from.waves[from.waves.len() - 1].systems[0];
            let first = to.waves[0].systems[0];
            let ends = format!("ltail=cluster_{}, lhead=cluster_{}", from.stage, to.stage);
            writeln!(f, "  s{last} -> s{first} [{ends}, style=bold];")?;
        }
        writeln!(f, "}}")
    }
}

impl Graph<'_> {
    fn write_stage(&self, stage: &StagePlan, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "  subgraph cluster_{} {{", stage.stage)?;
        writeln!(f, "    label={};", quoted(&stage.name))?;
        for wave in &stage.waves {
            write!(f, "    {{ rank=same;")?;
            for &system in &wave.systems {
                write!(f, " s{system} [label={}];", quoted(&self.0.systems[system]))?;
            }
            writeln!(f, " }}")?;
        }
        for &bound in stage.bounds.iter().filter(|&&bound| !self.0.systems[bound].waits.is_empty())
        {
            writeln!(f, "    s{bound} [label={}, shape=oval];", quoted(&self.0.systems[bound]))?;
        }
        for &system in stage.order.iter().chain(&stage.bounds) {
            for wait in &self.0.systems[system].waits {
                writeln!(f, "    s{} -> s{system} [label={}];", wait.on, quoted(wait.reason))?;
            }
        }
        writeln!(f, "  }}")
    }
}

fn quoted(text: impl Display) -> String {
    format!("\"{}\"", text.to_string().replace('\\', "\\\\").replace('"', "\\\""))
}

impl Display for PlannedSystem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self { name, nested: Some(_), .. } => write!(f, "{name} [schedule]"),
            Self { name, exclusive: true, .. } => write!(f, "{name} [exclusive]"),
            Self { name, pinned: true, .. } => write!(f, "{name} [pinned]"),
            Self { name, .. } => f.write_str(name),
        }
    }
}

impl Display for WaitReason {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conflict(ty) => f.write_str(&ty.name()),
            Self::Stated => f.write_str("ordered"),
            Self::Commands => f.write_str("commands"),
        }
    }
}
