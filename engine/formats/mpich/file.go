package mpich

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/units"
)

// FileVariable names the file in a job's environment.
const FileVariable = "MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE"

// rulesOf returns the rules for one of MPI's calls. Those of reduce_scatter serve both of its forms.
func (t Tuning) rulesOf(call string) []Rule {
	collective := strings.TrimSuffix(call, "_block")
	return slices.DeleteFunc(slices.Clone(t.Rules), func(r Rule) bool { return r.Collective != collective })
}

// DeviceVariables returns the variables that must be 0, since the device layer would otherwise choose before the file does.
// It keeps the collectives that were not tuned.
func (t Tuning) DeviceVariables() (names []string) {
	for _, b := range builtIns() {
		if len(t.rulesOf(b.name)) > 0 {
			names = append(names, "MPIR_CVAR_"+strings.ToUpper(b.name)+"_DEVICE_COLLECTIVE")
		}
	}
	return names
}

// bound returns the condition that holds below a rule's first size. MPICH reads its number as a C int, so it may be out of reach.
func (t Tuning) bound(r Rule) (condition string, reachable bool) {
	measure, size := "avg_msg_size", r.From
	if r.Collective == "allgather" || r.Collective == "reduce_scatter" {
		measure, size = "total_msg_size", size*units.Bytes(t.Ranks)
	}
	return fmt.Sprintf("%s<=%d", measure, int64(size-1)), size-1 <= math.MaxInt32
}

// Unreachable returns the rules that start beyond the 2 GiB that MPICH can compare. The file leaves them out.
func (t Tuning) Unreachable() []Rule {
	return slices.DeleteFunc(slices.Clone(t.Rules), func(r Rule) bool {
		_, reachable := t.bound(r)
		return reachable
	})
}

// File returns the selection file. The comment must need no escaping in JSON.
func (t Tuning) File(comment string) (string, error) {
	for i, r := range t.Rules {
		first := i == 0 || t.Rules[i-1].Collective != r.Collective
		if _, known := r.algorithm(); !known || t.Ranks < 2 || first != (r.From == 0) {
			return "", fmt.Errorf("no rule for MPICH can be written for %s %s on %d ranks from %v", r.Collective, r.Algorithm, t.Ranks, r.From)
		}
	}
	// MPICH stops at any key that it does not know, except among the parameters of an algorithm.
	file := choice{{collectiveKey + "exscan", run("intra_recursive_doubling", "comment="+comment)}}
	var untuned choice
	for _, b := range builtIns() {
		if rules := t.rulesOf(b.name); len(rules) > 0 {
			file = append(file, branch{collectiveKey + b.name, byKind(t.tuned(b, rules), b.inter)})
		} else if b.inter != nil {
			untuned = append(untuned, branch{collectiveKey + b.name, byKind(b.intra, b.inter)})
		} else {
			untuned = append(untuned, branch{collectiveKey + b.name, b.intra})
		}
	}
	var b strings.Builder
	append(file, slices.DeleteFunc(untuned, func(x branch) bool { return x.key == file[0].key })...).write(&b, "", "")
	b.WriteString("\n")
	// MPICH maps the file into memory and reads on to a zero byte, which a file that fills its last page lacks.
	if b.Len()%4096 == 0 {
		b.WriteString("\n")
	}
	return b.String(), nil
}

// tuned returns the rules for communicators of the size tuned, and MPICH's own choice for the others.
func (t Tuning) tuned(b builtIn, rules []Rule) choice {
	own := b.intra
	// The device layer would have split these by node. It is turned off, so smp takes its place.
	switch b.name {
	case "allreduce", "reduce":
		own = when(twoLevels, when(commutes, run("intra_smp"), own), own)
	case "bcast":
		smp := run("intra_smp")
		own = when(twoLevels, when(fewRanks, smp, when(powerOfTwo, when("avg_msg_size<524288", smp, own), when("avg_msg_size<12288", smp, own))), own)
	}
	var bySize choice
	below := "" // the bound of the rule after this one
	for _, r := range slices.Backward(rules) {
		bound, reachable := t.bound(r)
		if !reachable {
			continue
		}
		if below == "" {
			bySize = r.leaf(b)
		} else {
			bySize = when(below, r.leaf(b), bySize)
		}
		below = bound
	}
	if b.name == "alltoall" {
		bySize = when(inPlace, b.intra[0].then, bySize)
	}
	return when(fmt.Sprint("comm_size<=", t.Ranks-1), own, when(fmt.Sprint("comm_size<=", t.Ranks), bySize, own))
}

// leaf returns a rule's algorithm, behind the tests that hand the calls which it cannot serve to MPICH's own choice.
func (r Rule) leaf(b builtIn) choice {
	a, _ := r.algorithm()
	parameters := slices.Clone(a.parameters)
	if a.HasRadix {
		parameters = append(parameters, fmt.Sprint("k=", r.Radix))
	}
	if a.Segments {
		parameters = append(parameters, fmt.Sprint("chunk_size=", int64(r.Segment)))
	}
	leaf := run("intra_"+cmp.Or(a.function, a.Name), parameters...)
	for _, condition := range slices.Backward(a.needs) {
		switch {
		case condition == fewElements:
			leaf = when(condition, b.intra, leaf)
		case condition != evenBlocks || b.name == r.Collective: // MPICH cannot ask that of reduce_scatter_block
			leaf = when(condition, leaf, b.intra)
		}
	}
	return leaf
}
