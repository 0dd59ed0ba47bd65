package mpich

import (
	"fmt"
	"slices"
	"strings"
)

// choice is a JSON object of the file. MPICH tries its keys in order, so it is a list and not a map.
type choice []branch

// branch is a condition and what follows from it, or an algorithm and its parameters.
type branch struct {
	key  string
	then choice
}

// run is a leaf. The name follows the collective's own, as in "intra_ring".
func run(name string, parameters ...string) choice {
	leaf := branch{key: algorithmKey + name}
	for _, p := range parameters {
		leaf.then = append(leaf.then, branch{key: p})
	}
	return choice{leaf}
}

const algorithmKey = "algorithm="

// when tests a condition, such as "comm_size<8", before the branches of otherwise.
func when(condition string, then, otherwise choice) choice {
	subject := condition[:strings.IndexAny(condition, "<=")]
	// Further tests of the same thing stand beside the first, which keeps the file within the depth that MPICH parses.
	// The same test cannot, since a key that is repeated replaces the first.
	repeated := slices.ContainsFunc(otherwise, func(b branch) bool { return b.key == condition })
	if len(otherwise) > 1 && strings.HasPrefix(otherwise[0].key, subject) && !repeated {
		return append(choice{{condition, then}}, otherwise...)
	}
	return choice{{condition, then}, {subject + "=any", otherwise}}
}

// byKind chooses between the two kinds of communicator.
func byKind(intra, inter choice) choice {
	return choice{{"comm_type=intra", intra}, {"comm_type=inter", inter}}
}

// write prints the choice as JSON. Keys hold nothing that needs escaping. The prefix of the algorithms' names is that of their collective.
func (c choice) write(b *strings.Builder, indent, prefix string) {
	b.WriteString("{")
	for i, x := range c {
		if name, found := strings.CutPrefix(x.key, collectiveKey); found {
			prefix = "MPIR_" + strings.ToUpper(name[:1]) + name[1:] + "_"
		} else if name, found := strings.CutPrefix(x.key, algorithmKey); found {
			x.key = algorithmKey + prefix + name
		}
		if i > 0 {
			b.WriteString(",")
		}
		fmt.Fprintf(b, "\n%s  %q: ", indent, x.key)
		x.then.write(b, indent+"  ", prefix)
	}
	if len(c) > 0 {
		b.WriteString("\n" + indent)
	}
	b.WriteString("}")
}

const collectiveKey = "collective="
