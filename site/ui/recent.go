package ui

import (
	"time"

	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/widget"
)

// Recent is the dialog that lists the work kept in this browser.
type Recent struct {
	app       *app.App
	open      bool
	entries   []app.Entry
	forgotten []func() // each undoes one Forget
}

func (c *Recent) show() {
	c.app.Flush()
	c.open, c.entries = true, c.app.Recent()
}

func (c *Recent) forget(entries ...app.Entry) {
	c.forgotten = append(c.forgotten, c.app.Forget(entries...))
	c.entries = c.app.Recent()
}

func (c *Recent) bringBack() {
	last := len(c.forgotten) - 1
	c.forgotten[last]()
	c.forgotten, c.entries = c.forgotten[:last], c.app.Recent()
}

func ago(unixMilli int64) string {
	const day = 24 * time.Hour
	switch age := time.Since(time.UnixMilli(unixMilli)); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return widget.Counted(age/time.Minute, "minute") + " ago"
	case age < day:
		return widget.Counted(age/time.Hour, "hour") + " ago"
	default:
		return widget.Counted(age/day, "day") + " ago"
	}
}
