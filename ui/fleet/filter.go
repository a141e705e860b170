package fleet

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model/query"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// filter is the query while it is being typed.
type filter struct {
	input  *widget.Input
	before query.Query
	offers []string
	err    error
}

func (s *Screen) startFilter() {
	s.filter, s.settled = &filter{input: widget.NewInput(s.view.Query.Text), before: s.view.Query}, true
}

// Type takes keys while a query or a search is being typed.
func (s *Screen) Type(msg tea.Msg) bool {
	f := s.filter
	if f == nil {
		return s.inPane && s.pane.Type(msg)
	}
	switch widget.KeyName(msg) {
	case "enter":
		if parsed, err := s.session.Catalog.Parse(f.input.Value()); err == nil {
			s.view.Query, s.filter = parsed, nil
			s.refilter(true)
		}
		return true
	case "esc":
		s.view.Query, s.filter = f.before, nil
		s.refilter(true)
		return true
	case "up", "down", "pgup", "pgdown":
		return false
	case "tab":
		if len(f.offers) == 0 {
			return true
		}
		f.input.Set(f.offers[0])
		// Another tab takes the next offer, unless there was only one and something may follow it.
		if f.offers = append(f.offers[1:], f.offers[0]); len(f.offers) == 1 {
			f.offers = s.session.Catalog.Complete(f.input.Value(), s.session.Fleet.Pools)
		}
	default:
		if !f.input.Update(msg) {
			return true
		}
		f.offers = s.session.Catalog.Complete(f.input.Value(), s.session.Fleet.Pools)
	}
	var parsed query.Query
	// A query with a mistake, or one that is still being completed, leaves the last good result on screen, not an empty list.
	if parsed, f.err = s.session.Catalog.Parse(f.input.Value()); f.err == nil && (len(f.offers) == 0 || slices.ContainsFunc(s.ordered, parsed.Matches)) {
		s.view.Query = parsed
		s.refilter(true)
	}
	return true
}

func (f *filter) draw(width int) (block text.Block) {
	typed := f.input.Value()
	term := strings.LastIndexAny(typed, " =<>,") + 1
	var offers []string
	for _, offer := range f.offers {
		offers = append(offers, offer[min(term, len(offer)):])
	}
	switch {
	case len(offers) > 0:
		block.Add(text.Of(text.Accent, " tab ").Add(text.Dim, strings.Join(offers, "  ")))
	case f.err != nil:
		block.Add(text.Wrap(text.Of(text.Bad, " ✖ "), text.Warn, f.err.Error(), width)...)
	default:
		block.Add(text.Of(text.Dim, " words match the address; also state=ERROR  size>10  !staging  kubelet.cpuCFSQuota=false"))
	}
	line, x := f.input.Draw(width - 3)
	block.AddAt(text.Of(text.Heading, " / ").Join(line), x+3)
	return block
}
