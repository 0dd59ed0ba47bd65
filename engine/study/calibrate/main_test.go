package calibrate_test

import (
	"runtime"
	"testing"
)

// TestMain gives the heap a floor, as the command does: without it, collecting after thousands of tiny runs takes half the time.
func TestMain(m *testing.M) {
	floor := make([]byte, 64<<20)
	m.Run()
	runtime.KeepAlive(floor)
}
