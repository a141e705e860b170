package header

import (
	"fmt"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/words"
	"pooldeck/ui/text"
)

// Banners are the latest alert, the misspelt policies and the failing sources.
func (h Header) Banners(alerts []string, width int) []text.Line {
	const mostTroubles, mostLinesEach = 2, 3
	warningSign := text.Of(text.Warn, " ▲ ")
	lines := h.alertLines(alerts, width)
	for _, problem := range h.Summary.misspelt {
		lines = append(lines, text.Wrap(warningSign, text.Warn, problem, width)...)
	}
	troubles := h.Shared.Fleet().Troubles()
	for _, trouble := range troubles[:min(len(troubles), mostTroubles)] {
		wrapped := text.Wrap(warningSign, text.Warn, h.describe(trouble), width)
		lines = append(lines, wrapped[:min(len(wrapped), mostLinesEach)]...)
	}
	if more := len(troubles) - mostTroubles; more > 0 {
		advice := fmt.Sprintf("and %d more; %s shows them", more, h.Shared.Key(keymap.ShowSources))
		lines = append(lines, warningSign.Add(text.Warn, advice))
	}
	return lines
}

func (h Header) alertLines(alerts []string, width int) []text.Line {
	if len(alerts) == 0 {
		return nil
	}
	advice := h.Shared.Key(keymap.Back) + " dismisses"
	if len(alerts) > 1 {
		advice += fmt.Sprintf(", %d more", len(alerts)-1)
	}
	return text.Wrap(text.Of(text.Bad, " ✖ "), text.Bad, alerts[len(alerts)-1]+" ("+advice+")", width)
}

func (h Header) describe(trouble model.Trouble) string {
	now := h.Shared.Now()
	message := describe.Sources(trouble) + ": "
	if trouble.Stale > 0 {
		message += words.Plural(trouble.Stale, "pool") + " stale, "
	}
	message += "failing for " + words.Age(now.Sub(trouble.Since))
	if trouble.RetryAt.After(now) {
		message += ", retry in " + words.Age(trouble.RetryAt.Sub(now))
	}
	return message + ": " + trouble.Problem
}
