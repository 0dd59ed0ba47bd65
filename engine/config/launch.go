package config

import (
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/whole"
)

// launch holds the numbers of a launch command, as text.
type launch struct{ ranks, perNode string }

// launched reads the options that aprun, srun and mpirun have for ranks and for ranks per node.
func launched(command, defaultRanks string) launch {
	l := launch{ranks: defaultRanks, perNode: "1"}
	words := strings.Fields(strings.ReplaceAll(command, "=", " "))
	nodes := ""
	for i, w := range words {
		option := strings.TrimRight(w, "0123456789")
		value := w[len(option):]
		if value == "" && i+1 < len(words) {
			value = words[i+1]
		}
		switch option {
		case "-n", "-np", "--np", "--ntasks":
			l.ranks = value
		case "-N":
			if strings.EqualFold(words[0], "srun") {
				nodes = value
			} else {
				l.perNode = value
			}
		case "-ppn", "--ppn", "-npernode", "--npernode", "--ntasks-per-node":
			l.perNode = value
		}
	}
	ranks, _ := strconv.Atoi(l.ranks)
	if n, _ := strconv.Atoi(nodes); n > 0 && ranks > 0 && l.perNode == "1" {
		l.perNode = strconv.Itoa(whole.CeilDiv(ranks, n))
	}
	return l
}

func launchCommand(field *string) Value {
	return bind(field, TextType, func(text string) (string, error) {
		l := launched(text, "")
		if l.ranks == "" || l.perNode == "" {
			return "", diag.Newf("%s gives no number of ranks after -n or -N", quote(text)).Advise("write aprun -n RANKS -N RANKS_PER_NODE")
		}
		count := within(1, MaxRanks, parseInt)
		if _, err := count(l.ranks); err != nil {
			return "", err
		}
		_, err := count(l.perNode)
		return text, err
	})
}
