package tune

import (
	"testing"

	"github.com/toruscope/toruscope/engine/study/tune"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/app/apptest"
)

func TestEachLibraryShowsItsOwnTuning(t *testing.T) {
	b := apptest.New()
	b.Fragment = "defaults=realistic&topology.geometry=2x2&view.tune.sizes=8"
	p := &Panel{App: app.New(b.Host())}
	p.App.Start()
	choose := func(library tune.Library) {
		p.App.SetView(libraryKey, string(library))
		b.Settle()
		p.Compute()
	}
	choose(tune.UCC)
	p.start()
	if choose(tune.OpenMPI); p.report != nil || p.files != nil {
		t.Errorf("Open MPI shows %v", p.files)
	}
	if choose(tune.UCC); len(p.files) == 0 {
		t.Errorf("UCC's tuning is gone: %v, %v", p.plan.Err, p.runs.Err)
	}

	p.App.SetView(sizesKey, "many")
	p.start()
	if choose(tune.UCC); p.plan.Err == nil {
		t.Error("sizes that cannot be read give no error")
	}
	p.App.Set("topology.geometry", "3")
	if choose(tune.UCC); p.plan.Err != nil {
		t.Error("the error has outlived its text")
	}
}
