//go:build !js

package site_test

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/go-rod/rod/lib/proto"
)

// Drop drags a file from the disk onto the page.
func (p *page) Drop(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	p.check(os.WriteFile(path, []byte(content), 0o600))
	// The page starts to read the file before this listener does, so it has the file first.
	p.Eval(`(window.dropped = false, addEventListener("drop", async e => {
		await e.dataTransfer.files[0].arrayBuffer(); setTimeout(() => window.dropped = true, 50) }, {once: true}))`)
	data := &proto.InputDragData{Items: []*proto.InputDragDataItem{}, Files: []string{path}, DragOperationsMask: 1}
	for _, step := range []proto.InputDispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		p.check(proto.InputDispatchDragEvent{Type: step, X: 200, Y: 200, Data: data}.Call(p.Rod))
	}
	p.Wait(`window.dropped`)
	p.Settle()
}

// downloading keeps downloads apart, since the browser tells every test of each.
var downloading sync.Mutex

// Download returns the file that action makes the page save.
func (p *page) Download(action func()) (name string, data []byte) {
	p.t.Helper()
	downloading.Lock()
	defer downloading.Unlock()
	dir := p.t.TempDir()
	wait := p.Rod.Browser().Timeout(patience).WaitDownload(dir)
	action()
	started := wait()
	if started == nil {
		p.t.Fatal("nothing was downloaded")
		return "", nil
	}
	data, err := os.ReadFile(filepath.Join(dir, started.GUID))
	p.check(err)
	return started.SuggestedFilename, data
}
