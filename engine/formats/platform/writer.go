package platform

import (
	"fmt"
	"strings"
)

// writer makes the text of a config.
type writer struct{ lines []string }

// model writes the keys that every imported platform has.
func (w *writer) model() {
	w.set("defaults", "bare", "no cost that SimGrid lacks")
	w.set("switch.name", "flow", "")
	w.set("switch.flow.sharing", "max_min", "equal shares; smpi gives the times of plain smpirun")
	w.set("mpi.envelope", "16B", "SimGrid adds this to every message")
	w.gap()
}

// set adds a line, unless its value is empty.
func (w *writer) set(key, value, comment string) {
	line := key + " = " + value
	if comment != "" {
		line = fmt.Sprintf("%-36s # %s", line, comment)
	}
	if value != "" {
		w.lines = append(w.lines, line)
	}
}

func (w *writer) comment(text string) { w.lines = append(w.lines, "# "+text) }

func (w *writer) gap() { w.lines = append(w.lines, "") }

func (w *writer) String() string { return strings.Join(w.lines, "\n") + "\n" }
