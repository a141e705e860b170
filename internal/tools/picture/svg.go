package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

const (
	cellWidth, cellHeight, baseline = 8, 17, 13
	margin, captionHeight           = 10, 34
	ink, paper, captionInk          = "#d8dee9", "#14171c", "#ebcb8b"
	font                            = `font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13.3"`
)

// frame is one screen, as SVG elements.
type frame struct {
	elements string
	seconds  int
	caption  string
}

// animate shows the frames in turn, for ever. A viewer that does not animate shows the first.
func animate(frames []frame) string {
	const width, height = columns * cellWidth, rows * cellHeight
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="%d %d %d %d" %s>`+"\n",
		-margin, -margin, width+2*margin, height+captionHeight+2*margin, font)
	fmt.Fprintf(&out, `<rect x="%d" y="%d" width="100%%" height="100%%" rx="6" fill="%s"/>`+"\n", -margin, -margin, paper)
	fmt.Fprintf(&out, "<style>\n%s</style>\n", timetable(frames))
	for i, frame := range frames {
		opacity := 0
		if i == 0 {
			opacity = 1
		}
		fmt.Fprintf(&out, `<g id="f%d" opacity="%d">`+"\n%s", i, opacity, frame.elements)
		fmt.Fprintf(&out, `<text x="%d" y="%d" fill="%s" font-size="16" text-anchor="middle" xml:space="preserve">%s</text>`,
			width/2, height+captionHeight-margin/2, captionInk, html.EscapeString(frame.caption))
		out.WriteString("</g>\n")
	}
	return out.String() + "</svg>\n"
}

// timetable is the CSS that gives each frame its share of the time.
func timetable(frames []frame) string {
	total := 0
	for _, frame := range frames {
		total += frame.seconds
	}
	percent := func(seconds int) float64 { return 100 * float64(seconds) / float64(total) }
	var css strings.Builder
	elapsed := 0
	for i, frame := range frames {
		fmt.Fprintf(&css, "#f%[1]d{animation:f%[1]d %ds step-end infinite}", i, total)
		fmt.Fprintf(&css, "@keyframes f%d{0%%{opacity:0}%.2f%%{opacity:1}%.2f%%,100%%{opacity:0}}\n",
			i, percent(elapsed), percent(elapsed+frame.seconds))
		elapsed += frame.seconds
	}
	return css.String()
}

// word is cells of one style, which are all blank or all not.
type word struct {
	x, width int
	text     string
	style    uv.Style
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func wordsOf(screen *vt.Emulator, y int) []word {
	var words []word
	for x := 0; x < columns; {
		cell := screen.CellAt(x, y)
		last := len(words) - 1
		continues := last >= 0 && cell.Style.Equal(&words[last].style) && isBlank(cell.Content) == isBlank(words[last].text)
		if !continues {
			words = append(words, word{x: x, style: cell.Style})
			last++
		}
		width := max(cell.Width, 1)
		words[last].text += cell.Content
		words[last].width += width
		x += width
	}
	return words
}

// drawScreen gives every word its own x, so that the columns hold in any font.
func drawScreen(screen *vt.Emulator) string {
	var out strings.Builder
	for y := range rows {
		for _, word := range wordsOf(screen, y) {
			word.draw(&out, y*cellHeight)
		}
		out.WriteString("\n")
	}
	return out.String()
}

func (w word) draw(out *strings.Builder, top int) {
	front, back := hex(w.style.Fg, ink), hex(w.style.Bg, paper)
	if w.style.Attrs&uv.AttrReverse != 0 {
		front, back = back, front
	}
	weight := ""
	if w.style.Attrs&uv.AttrBold != 0 {
		weight = ` font-weight="bold"`
	}
	left := w.x * cellWidth
	if back != paper {
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, left, top, w.width*cellWidth, cellHeight, back)
	}
	if !isBlank(w.text) {
		fmt.Fprintf(out, `<text x="%d" y="%d" fill="%s"%s>%s</text>`, left, top+baseline, front, weight, html.EscapeString(w.text))
	}
}

func hex(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
