//! Drawing a state machine.

use std::collections::BTreeSet;
use std::fmt;

use super::{ClipChoice, Exit, Machine, Transition};

impl Machine {
    /// The machine in Graphviz's DOT language, for `dot -Tsvg`.
    ///
    /// The initial state has a double border, and unreachable states a dashed one.
    pub fn to_graphviz(&self) -> String {
        Dot(self).to_string()
    }
}

struct Dot<'a>(&'a Machine);

impl fmt::Display for Dot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(machine) = self;
        let unreachable = BTreeSet::from_iter(machine.unreachable_states());
        // Nodes are numbered, so that no state's name can clash with the any-state node.
        let number = |state: &str| machine.states.index_for(state);
        let edge = |f: &mut fmt::Formatter<'_>, from: &str, transition: &Transition| {
            let label = quoted(&transition_label(transition));
            writeln!(f, "    {from} -> s{} [label={label}];", number(&transition.to))
        };

        writeln!(f, "digraph {} {{", quoted(machine.name()))?;
        writeln!(f, "    node [shape=box];")?;
        if !machine.def.any_state.is_empty() {
            writeln!(f, "    any [label=\"any state\", shape=plaintext];")?;
        }
        for transition in &machine.def.any_state {
            edge(f, "any", transition)?;
        }
        for state in &machine.def.states {
            let node = format!("s{}", number(&state.name));
            let label = quoted(&format!("{}\n{}", state.name, clip_label(&state.clip)));
            let border = if number(&state.name) == usize::from(machine.initial.index) {
                ", peripheries=2"
            } else if unreachable.contains(state.name.as_str()) {
                ", style=dashed"
            } else {
                ""
            };
            writeln!(f, "    {node} [label={label}{border}];")?;
            for transition in &state.transitions {
                edge(f, &node, transition)?;
            }
        }
        writeln!(f, "}}")
    }
}

fn clip_label(choice: &ClipChoice) -> String {
    let (param, clips): (_, Vec<&str>) = match choice {
        ClipChoice::One(clip) => return format!("[{clip}]"),
        ClipChoice::ByNumber { param, clips } => (param, clips.iter().map(|c| &*c.1).collect()),
        ClipChoice::ByDirection { param, clips } => (param, clips.iter().map(|c| &*c.1).collect()),
    };
    format!("[{}] by {param}", clips.join(", "))
}

fn transition_label(transition: &Transition) -> String {
    let exit = transition.exit.map(|exit| match exit {
        Exit::Finish => "on finish".to_owned(),
        Exit::At(time) => format!("at {time}"),
    });
    let conditions = transition.conditions.iter().map(ToString::to_string);
    let fade = (transition.fade.ticks() > 0).then(|| format!("fade {}", transition.fade));
    let phase = transition.keep_phase.then(|| "keep phase".to_owned());
    exit.into_iter().chain(conditions).chain(fade).chain(phase).collect::<Vec<_>>().join("\n")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
