package calibrate

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/toruscope/toruscope/engine/support/input"
)

// osu_bw sends a window of messages at once, and waits for a short answer. No collective does
// that, so it is replayed from a GOAL schedule, which windows makes for any size on demand.
const (
	window     = 64
	windowName = "osu_bw-%d.goal"
)

// windows is the user's files, which may be nil, and those schedules.
type windows struct{ others fs.FS }

func (w windows) Open(name string) (fs.File, error) {
	var size int64
	if _, err := fmt.Sscanf(name, windowName, &size); err == nil {
		return input.Files{name: windowSchedule(size)}.Open(name)
	}
	if w.others == nil {
		return nil, fs.ErrNotExist
	}
	return w.others.Open(name)
}

func windowSchedule(size int64) string {
	var sender, receiver strings.Builder
	for i := range window {
		fmt.Fprintf(&sender, "m%d: send %db to 1 tag 0\n", i, size)
		fmt.Fprintf(&receiver, "m%d: recv %db from 0 tag 0\nanswer requires m%[1]d\n", i, size)
	}
	return fmt.Sprintf("num_ranks 2\nrank 0 {\n%sanswer: recv 4b from 1 tag 1\n}\nrank 1 {\nanswer: send 4b to 0 tag 1\n%s}\n", &sender, &receiver)
}
