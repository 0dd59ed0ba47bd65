// Package chart draws general charts: lines and points on linear or logarithmic axes, and grids of categories.
package chart

import (
	"math"
	"slices"

	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/site/figure"
)

// Chart plots series against two axes.
type Chart struct {
	Name   string
	X, Y   figure.Axis
	Series []Series
	Low    bool // half the usual height, for a chart beside another figure

	Caveats figure.Caveats
}

// Style says how a series is drawn.
type Style uint8

// The styles.
const (
	Line Style = iota
	Dots
	LineAndDots
	Dashed
	Area  // steps down to the axis: each value holds until the next point
	Rings // hollow dots, which suit measurements over a line
)

// Series is a named run of points, in ascending order of X.
type Series struct {
	Name   string
	Style  Style
	Hue    int // series that share it share a colour
	Points []Point
}

// Point is one value. Points that the axes cannot show, such as 0 on a log axis, are left to the table.
type Point struct {
	X, Y   float64
	Note   string // written by the point where there is room
	Detail string // shown on hover
}

// Title implements figure.Figure.
func (c *Chart) Title() string { return c.Name }

// Height implements figure.Figure.
func (c *Chart) Height(width float64) float64 {
	height := figure.Clamp(width*0.5, 240, 380)
	if c.Low {
		height = 170
	}
	return math.Round(height + c.footHeight(width))
}

func (c *Chart) footHeight(width float64) float64 {
	return c.legend(figure.Light).Height(width-2*margin) + c.caveats().Height(width-2*margin)
}

// caveats adds to the caller's own that some points have no place on the axes.
func (c *Chart) caveats() figure.Caveats {
	hidden := 0
	for _, s := range c.Series {
		for _, q := range s.Points {
			if !c.shows(q) {
				hidden++
			}
		}
	}
	if hidden == 0 {
		return c.Caveats
	}
	return append(slices.Clip(c.Caveats), "Left out: "+words.Count(hidden, "point")+" that the axes cannot show, such as 0 on a log scale.")
}

const margin = 10

func (c *Chart) legend(theme *figure.Theme) figure.Legend {
	marks := [...]figure.Mark{Line: figure.LineMark, Dots: figure.DotMark, LineAndDots: figure.LineDotMark,
		Dashed: figure.DashMark, Area: figure.Swatch, Rings: figure.RingMark}
	var legend figure.Legend
	for _, s := range c.Series {
		if s.Name != "" {
			legend = append(legend, figure.Key{Mark: marks[s.Style], Color: theme.Hue(s.Hue), Text: s.Name})
		}
	}
	return legend
}

// plot is a chart fitted to a frame.
type plot struct {
	area figure.Rect
	x, y figure.Axis
}

func (c *Chart) fit(f figure.Frame) (p plot, ok bool) {
	xs, ys := emptyRange, emptyRange
	for _, s := range c.Series {
		for _, q := range s.Points {
			if c.shows(q) {
				xs, ys = xs.with(q.X), ys.with(q.Y)
			}
		}
	}
	p.x, p.y = xs.axis(c.X, 0.03), ys.axis(c.Y, 0.07)
	if !c.Y.Log && ys.low >= 0 && c.Y.Max == 0 {
		p.y.Min = 0
	}
	height := f.Height - margin - figure.AxisHeight - 4 - c.footHeight(f.Width)
	left := p.y.WidthBeside(height)
	p.area = figure.Rect{X: left, Y: margin, W: f.Width - left - 2*margin, H: height}
	return p, xs.low <= xs.high
}

func (c *Chart) shows(p Point) bool {
	finite := !math.IsNaN(p.X+p.Y) && !math.IsInf(p.X+p.Y, 0)
	return finite && (p.X > 0 || !c.X.Log) && (p.Y > 0 || !c.Y.Log)
}

func (p plot) place(q Point) figure.Point {
	return figure.Pt(p.area.X+p.area.W*p.x.Place(q.X), p.area.Bottom()-p.area.H*p.y.Place(q.Y))
}

// Draw implements figure.Figure.
func (c *Chart) Draw(s figure.Surface, f figure.Frame) {
	p, ok := c.fit(f)
	if !ok {
		figure.Notice(s, figure.Rect{W: f.Width, H: f.Height}, "Nothing to plot yet.", f.Theme)
		return
	}
	p.x.DrawBelow(s, p.area, f)
	p.y.DrawBeside(s, p.area, f)
	s.Clip(p.area.Grow(5))
	for _, series := range c.Series {
		var points []figure.Point
		for _, q := range series.Points {
			if c.shows(q) {
				points = append(points, p.place(q))
			}
		}
		series.Style.draw(s, points, f.Theme.Hue(series.Hue), p.area.Bottom())
	}
	s.Unclip()
	c.drawNotes(s, p, f.Theme)
	drawFoot(s, p.area, f, c.legend(f.Theme), c.caveats())
}

// drawFoot sets a legend and caveats under the bottom axis of an area.
func drawFoot(s figure.Surface, area figure.Rect, f figure.Frame, legend figure.Legend, caveats figure.Caveats) {
	corner, width := figure.Pt(margin, area.Bottom()+figure.AxisHeight+2), f.Width-2*margin
	legend.Draw(s, corner, width, f.Theme)
	caveats.Draw(s, corner.Add(figure.Pt(0, legend.Height(width))), width, f.Theme)
}

func (style Style) draw(s figure.Surface, points []figure.Point, color figure.Color, floor float64) {
	pen := figure.Pen{Color: color, Width: 1.75}
	switch style {
	case Dots, Rings:
	case Area:
		var area figure.Path
		area.Polygon(steps(points, floor)...)
		s.Fill(&area, color.Fade(0.6))
		return
	case Dashed:
		pen.Dash = 5
		fallthrough
	case Line, LineAndDots:
		figure.StrokeLine(s, pen, points...)
	}
	var dots figure.Path
	for _, at := range points {
		dots.Circle(at, 3.25)
	}
	switch {
	case style == Rings:
		s.Stroke(&dots, pen)
	case style == Dots || style == LineAndDots || len(points) == 1:
		s.Fill(&dots, color)
	}
}

// steps returns the outline under points, each of which holds until the next.
func steps(points []figure.Point, floor float64) []figure.Point {
	var outline []figure.Point
	y := floor
	for i, at := range points {
		if i == len(points)-1 {
			at.Y = floor
		}
		outline, y = append(outline, figure.Pt(at.X, y), at), at.Y
	}
	return outline
}

func (c *Chart) drawNotes(s figure.Surface, p plot, theme *figure.Theme) {
	labels := figure.Labeller{Surface: s, Bounds: p.area.Grow(margin)}
	font := theme.Label().Aligned(figure.Middle)
	for _, series := range c.Series {
		for _, q := range series.Points {
			if q.Note != "" && c.shows(q) && !labels.Try(p.place(q).Add(figure.Pt(-4, -13)), q.Note, font) {
				labels.Try(p.place(q).Add(figure.Pt(4, 14)), q.Note, font)
			}
		}
	}
}

// At implements figure.Figure. It finds the nearest point within reach.
func (c *Chart) At(at figure.Point, f figure.Frame) *figure.Hit {
	p, _ := c.fit(f)
	nearest, target := 30.0, figure.Target{}
	for group, series := range c.Series {
		for i, q := range series.Points {
			if d := p.place(q).Sub(at).Len(); c.shows(q) && d < nearest && p.y.Place(q.Y) <= 1 {
				nearest, target = d, figure.Target{Kind: figure.Datum, Index: i, Group: group}
			}
		}
	}
	if target.Kind == figure.Nothing {
		return nil
	}
	series := c.Series[target.Group]
	q := series.Points[target.Index]
	hit := &figure.Hit{Target: target}
	for _, line := range []string{series.Name, c.X.Label + ": " + c.X.Unit.Format(q.X), c.Y.Label + ": " + c.Y.Unit.Format(q.Y), q.Note, q.Detail} {
		if line != "" {
			hit.Lines = append(hit.Lines, line)
		}
	}
	hit.Outline.Circle(p.place(q), 6)
	return hit
}

// Table implements figure.Figure.
func (c *Chart) Table() figure.Table {
	var rows []figure.Row
	for group, series := range c.Series {
		for i, q := range series.Points {
			rows = append(rows, figure.Row{
				Cells:  []string{series.Name, c.X.Unit.Format(q.X), c.Y.Unit.Format(q.Y), q.Note},
				Target: figure.Target{Kind: figure.Datum, Index: i, Group: group},
			})
		}
	}
	return figure.TableOf([]string{"Series", c.X.Label, c.Y.Label, "Note"}, rows)
}
