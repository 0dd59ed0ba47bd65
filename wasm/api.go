//go:build js

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/job"
	"github.com/toruscope/toruscope/wasm/jsx"
)

// publishAPI fills in window.toruscope. Its runs are apart from the page's: neither cancels the other.
func publishAPI(a *app.App) {
	api := jsx.Global().Get("toruscope")
	run, _ := jsx.Func(func(text, files jsx.Value) any {
		return promise(func(settle func(jsx.Value, error)) {
			source, err := sourceOf(text, files)
			if err != nil {
				settle(jsx.Value{}, err)
				return
			}
			job.Summarise.Call(a.Jobs, source, func(s result.Summary, err error) { settle(summaryObject(s), err) })
		})
	})
	api.Set("run", run)
	a.OnShown(func(run *app.Run) {
		if run == nil {
			jsx.Global().Get("Reflect").Call("deleteProperty", api, "result")
		} else {
			api.Set("result", summaryObject(run.Result.Summary))
		}
	})
}

func sourceOf(text, files jsx.Value) (job.Source, error) {
	const usage = "toruscope.run takes the text of a config, and optionally an object from file names to texts"
	config, ok := text.Basic().(string)
	if !ok {
		return job.Source{}, errors.New(usage)
	}
	source := job.Source{Text: config, Files: map[string]string{}}
	for name, value := range entries(files) {
		if source.Files[path.Clean(name)], ok = value.Basic().(string); !ok {
			return job.Source{}, fmt.Errorf("the file %q is not a string; %s", name, usage)
		}
	}
	return source, nil
}

// entries returns the properties of an object, or what a Map holds. Any other value has none.
func entries(object jsx.Value) map[string]jsx.Value {
	if !object.IsObject() {
		return nil
	}
	if jsx.Global().Get("Object").Get("prototype").Get("toString").Call("call", object).String() == "[object Map]" {
		object = jsx.Global().Get("Object").Call("fromEntries", object)
	}
	pairs, all := jsx.Global().Get("Object").Call("entries", object), map[string]jsx.Value{}
	for i := range pairs.Length() {
		all[pairs.Index(i).Index(0).String()] = pairs.Index(i).Index(1)
	}
	return all
}

// summaryObject goes through JSON, so that the object is that of "run --json" by construction.
func summaryObject(s result.Summary) jsx.Value {
	text, err := json.Marshal(s)
	if err != nil {
		panic(err)
	}
	return jsx.Global().Get("JSON").Call("parse", string(text))
}

func promise(start func(settle func(jsx.Value, error))) jsx.Value {
	executor, release := jsx.Func(func(resolve, reject jsx.Value) any {
		start(func(value jsx.Value, err error) {
			if err != nil {
				reject.Invoke(jsx.Global().Get("Error").New(err.Error()))
			} else {
				resolve.Invoke(value)
			}
		})
		return nil
	})
	defer release()
	return jsx.Global().Get("Promise").New(executor)
}
