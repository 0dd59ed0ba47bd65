package view

import (
	"math"

	"github.com/vugu/vugu"

	"github.com/toruscope/toruscope/site/figure"
)

// drag is a press of the pointer, which is a click unless it travels.
type drag struct {
	pressed, travelled bool
	last               figure.Point
}

const (
	zoomStep  = 2.0
	keyStep   = 60 // pixels
	clickSlop = 4  // pixels
)

func (c *Figure) steerable() bool {
	_, ok := c.Of.(figure.Steerable)
	return ok && !c.tabled
}

func (c *Figure) moved() bool { return c.viewpoint() != figure.Viewpoint{} }

func (c *Figure) zoomed() bool { return c.viewpoint().X.Gain+c.viewpoint().Y.Gain > 0 }

func (c *Figure) reset() { c.setViewpoint(figure.Viewpoint{}) }

// grip tells the style sheet which cursor to show, and whether a finger moves the figure or the page.
func (c *Figure) grip() string {
	switch {
	case c.drag.travelled:
		return "held"
	case c.moved():
		return "loose"
	case c.hit != nil && c.Pick != nil:
		return "pick"
	}
	return "fixed"
}

func (c *Figure) steer(g figure.Gesture) {
	if fig, ok := c.Of.(figure.Steerable); ok && c.frame.Width > 0 {
		c.setViewpoint(fig.Steer(g, c.seen()))
	}
}

func (c *Figure) centre() figure.Point { return figure.Pt(c.frame.Width/2, 0.45*c.frame.Height) }

func (c *Figure) zoom(factor float64) { c.steer(figure.Gesture{At: c.centre(), Zoom: factor}) }

func pointOf(e vugu.DOMEvent) figure.Point {
	return figure.Pt(e.PropFloat64("offsetX"), e.PropFloat64("offsetY"))
}

func (c *Figure) look(at figure.Point) {
	if c.Of != nil && c.Of == c.painted {
		c.pointer, c.hit = at, c.Of.At(at, c.frame)
	}
}

func (c *Figure) press(e vugu.DOMEvent) {
	if e.PropFloat64("button") == 0 {
		c.drag = drag{pressed: true, last: pointOf(e)}
		c.canvas.Capture(int(e.PropFloat64("pointerId")))
	}
}

func (c *Figure) move(e vugu.DOMEvent) {
	at := pointOf(e)
	if !c.drag.pressed {
		c.look(at)
		return
	}
	if pull := at.Sub(c.drag.last); c.drag.travelled || pull.Len() > clickSlop {
		c.drag.travelled, c.drag.last = true, at
		c.steer(figure.Gesture{At: at, Drag: pull, Zoom: 1, Alt: e.PropBool("shiftKey")})
	}
}

func (c *Figure) release(e vugu.DOMEvent) {
	clicked := c.drag.pressed && !c.drag.travelled
	c.drag = drag{}
	if c.look(pointOf(e)); !clicked || c.Pick == nil {
		return
	}
	var target figure.Target
	if c.hit != nil {
		target = c.hit.Target
	}
	c.Pick(target)
}

func (c *Figure) leave() { c.drag, c.hit = drag{}, nil }

// wheel zooms only with Ctrl, which is also how a pinch arrives, so that the page still scrolls past a figure.
func (c *Figure) wheel(e vugu.DOMEvent) {
	if !c.steerable() || !e.PropBool("ctrlKey") && !e.PropBool("metaKey") {
		return
	}
	e.PreventDefault()
	turn := e.PropFloat64("deltaY") + e.PropFloat64("deltaX") // Shift turns the wheel sideways
	if e.PropFloat64("deltaMode") != 0 {
		turn *= 16 // lines, not pixels
	}
	c.steer(figure.Gesture{At: pointOf(e), Zoom: math.Exp2(figure.Clamp(-turn/60, -0.5, 0.5)), Alt: e.PropBool("shiftKey")})
}

func (c *Figure) key(e vugu.DOMEvent) {
	if !c.steerable() || e.PropBool("ctrlKey") || e.PropBool("metaKey") || e.PropBool("altKey") {
		return
	}
	g := figure.Gesture{At: c.centre(), Zoom: 1}
	switch key := e.PropString("key"); key {
	case "+", "=":
		g.Zoom = zoomStep
	case "-":
		g.Zoom = 1 / zoomStep
	case "0":
		c.reset()
	case "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown":
		pulls := map[string]figure.Point{"ArrowLeft": {X: 1}, "ArrowRight": {X: -1}, "ArrowUp": {Y: 1}, "ArrowDown": {Y: -1}}
		g.Drag, g.Alt = pulls[key].Mul(keyStep), e.PropBool("shiftKey")
	default:
		return
	}
	e.PreventDefault()
	c.steer(g)
}
