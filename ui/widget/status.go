package widget

import (
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/words"
	"pooldeck/ui/text"
)

// StateLook is the glyph and role of a state, so that it reads without colour too.
func StateLook(state model.State) (string, text.Role) {
	switch state {
	case model.Running:
		return "●", text.Good
	case model.Reconciling, model.Provisioning:
		return "◐", text.Busy
	case model.Stopping:
		return "○", text.Busy
	case model.Error:
		return "✖", text.Bad
	case model.Degraded:
		return "▲", text.Warn
	}
	return "?", text.Warn
}

// State is a pool's state by glyph and word. A RUNNING pool that lacks nodes does not look healthy.
func State(pool *model.Pool) text.Line {
	if shortfall := describe.NodeShortfall(pool); shortfall != "" && pool.Phase() == model.Running {
		return text.Of(text.Warn, "▲ "+string(model.Running)+" "+shortfall)
	}
	glyph, role := StateLook(pool.Phase())
	return text.Of(role, glyph+" "+string(pool.Phase()))
}

// Warning is a message with the warning sign, wrapped.
func Warning(message string, width int) []text.Line {
	return text.Wrap(text.Of(text.Warn, "▲ "), text.Warn, message, width)
}

// Finding is one of a plan's findings, wrapped.
func Finding(finding diagnostic.Finding, width int) []text.Line {
	switch finding.Severity {
	case diagnostic.Refused:
		return text.Wrap(text.Of(text.Bad, "✖ "), text.Bad, finding.Message, width)
	case diagnostic.Warning:
		return Warning(finding.Message, width)
	case diagnostic.Unchecked:
		return text.Wrap(text.Of(text.Dim, "? unchecked: "), text.Dim, finding.Message, width)
	}
	return text.Wrap(text.Of(text.Dim, "· "), text.Dim, finding.Message, width)
}

// Sentences wraps each on lines of its own.
func Sentences(role text.Role, sentences []string, width int) []text.Line {
	var lines []text.Line
	for _, sentence := range sentences {
		lines = append(lines, text.Wrap(nil, role, sentence, width)...)
	}
	return lines
}

// Timing says how long an operation has run, has been still, and may yet take.
func Timing(operation model.Operation, now time.Time) string {
	var parts []string
	if elapsed, known := operation.Elapsed(now); known {
		parts = append(parts, words.Age(elapsed)+" elapsed")
	}
	if operation.InFlight() && operation.Total > 0 && operation.Quiet(now) >= time.Second {
		parts = append(parts, "no progress seen for "+words.Age(operation.Quiet(now)))
	}
	if left, known := operation.Remaining(now); known {
		parts = append(parts, "~"+words.Age(left)+" left")
	}
	return strings.Join(parts, ", ")
}
