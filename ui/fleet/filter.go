package fleet

import (
	"slices"
	"strings"

	"pooldeck/model/query"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// filter is the query while it is being typed.
type filter struct {
	input *widget.FilterInput
	// before is the query that esc goes back to.
	before query.Query
	// offers are the ways to complete the text.
	offers  []string
	mistake error
}

func (s *Screen) startQuery() {
	s.filter = &filter{input: widget.NewFilterInput(s.view.Query.Text), before: s.view.Query}
	s.settled = true
}

func (s *Screen) typeQuery(key screen.KeyMsg) {
	switch key.Name {
	case "enter":
		parsed, err := s.catalog.Parse(s.filter.input.Value())
		if err == nil {
			key.History.Add(s.filter.input.Value())
			s.endQuery(s.catalog.AsNodeName(parsed, s.ordered))
		}
	case "esc":
		s.endQuery(s.filter.before)
	case "tab":
		s.takeOffer()
	default:
		edited := s.filter.input.Update(key)
		if edited {
			s.makeOffers()
			s.previewQuery()
		}
	}
}

func (s *Screen) endQuery(kept query.Query) {
	s.filter = nil
	s.view.Query = kept
	s.refilter()
	s.measureAfresh()
}

func (s *Screen) makeOffers() {
	typed := s.filter.input.Value()
	s.filter.offers = nil
	if len(typed) <= query.MaxLength {
		s.filter.offers = s.catalog.Complete(typed, s.shared.Fleet().Pools)
	}
}

// takeOffer leaves the next offer for another tab or, if there was only one, offers what may follow it.
func (s *Screen) takeOffer() {
	offers := s.filter.offers
	if len(offers) == 0 {
		return
	}
	s.filter.input.Set(offers[0])
	if len(offers) == 1 {
		s.makeOffers()
	} else {
		s.filter.offers = append(offers[1:], offers[0])
	}
	s.previewQuery()
}

// previewQuery leaves the last good result on screen, not an empty list, while the query has a mistake
// or is still being completed.
func (s *Screen) previewQuery() {
	parsed, err := s.catalog.Parse(s.filter.input.Value())
	s.filter.mistake = err
	if err != nil {
		return
	}
	isUnfinished := len(s.filter.offers) > 0 && !slices.ContainsFunc(s.ordered, parsed.Matches)
	if !isUnfinished {
		s.view.Query = parsed
		s.refilter()
	}
}

// view is a line of advice above the input.
func (f *filter) view(width int) text.Block {
	const examples = " words match the address; also state=ERROR  size>10  skew>0  !staging  kubelet.cpuCFSQuota=false"
	var block text.Block
	switch {
	case len(f.offers) > 0:
		block.Add(text.Of(text.Accent, " tab ").Add(text.Dim, strings.Join(f.offeredEndings(), "  ")))
	case f.mistake != nil:
		block.Add(text.Wrap(text.Of(text.Bad, " ✖ "), text.Warn, f.mistake.Error(), width)...)
	default:
		block.Add(text.Of(text.Dim, examples))
	}
	prompt := text.Of(text.Heading, " / ")
	typed, x := f.input.View(width - prompt.Width())
	block.AddWithCursor(prompt.Join(typed), prompt.Width()+x)
	return block
}

// offeredEndings are the offers without the terms that they share.
func (f *filter) offeredEndings() []string {
	start := strings.LastIndexAny(f.input.Value(), " =<>,") + 1
	var endings []string
	for _, offer := range f.offers {
		endings = append(endings, offer[min(start, len(offer)):])
	}
	return endings
}
