//go:build !js

package site_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

// inParallel holds the tests that have a profile already.
var inParallel sync.Map

// needChromium starts the browser if need be. Profiles share nothing, so from here on the test runs beside others.
func needChromium(t testing.TB) *rod.Browser {
	t.Helper()
	if test, ok := t.(*testing.T); ok {
		if _, already := inParallel.LoadOrStore(test, true); !already {
			test.Parallel()
		}
	}
	if _, err := launched(); errors.Is(err, errNoBrowser) {
		missing(t, "Chromium, on PATH or named by CHROMIUM")
	}
	return must(t, launched)
}

// newProfile returns a browser that has never seen the site.
func newProfile(t testing.TB) *rod.Browser {
	t.Helper()
	profile := must(t, needChromium(t).Incognito)
	t.Cleanup(func() { _ = profile.Close() })
	return profile
}

// spareProfiles holds a tab of each warm profile that no test is using.
var spareProfiles = make(chan *rod.Page, 64)

// warmProfile returns a browser with empty storage that has compiled the page already, which saves a third of
// a short test. One tab stays open and holds the module, and the test's tabs share its process and so its code.
func warmProfile(t testing.TB) *rod.Browser {
	t.Helper()
	chromium, holder := needChromium(t), &page{t: t}
	select {
	case holder.Rod = <-spareProfiles:
		holder.Eval(`localStorage.clear()`)
	default:
		holder.Rod = must(t, func() (*rod.Page, error) { return must(t, chromium.Incognito).Page(proto.TargetCreateTarget{}) })
		holder.check(holder.Rod.Navigate(must(t, served) + "icon.svg"))
		holder.Eval(`WebAssembly.compileStreaming(fetch("toruscope.wasm")).then(module => void (window.held = module))`)
	}
	t.Cleanup(func() {
		if t.Failed() || len(spareProfiles) == cap(spareProfiles) {
			_ = holder.Rod.Browser().Close()
		} else {
			spareProfiles <- holder.Rod
		}
	})
	return holder.Rod.Browser()
}
