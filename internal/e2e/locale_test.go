package e2e_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/tidwall/sjson"

	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
)

// sentOnlyASCII fails if the terminal has received anything else, apart from the given data.
func (term *terminal) sentOnlyASCII(data string) {
	term.t.Helper()
	_, stream := term.text()
	for _, r := range stream {
		if r > unicode.MaxASCII && !strings.ContainsRune(data, r) {
			term.t.Fatalf("the terminal received %q", r)
		}
	}
}

func TestTheDashboardFollowsTheLocale(t *testing.T) {
	for _, locale := range []string{"LC_ALL=C", "LANG=en_US.ISO-8859-15"} {
		t.Run(locale, func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, "")
			w.env = append(w.env, locale)
			w.Mutate("aws-west/fixed", func(raw string) string {
				raw, _ = sjson.Set(raw, "annotations.note", "east → west")
				return raw
			})
			term := w.dashboard("").sees(`\* RUNNING`).presses(keymap.ShowAudit).sees("x critical").presses(keymap.Quit, keymap.Filter).types("aws-west/fixed" + enter)
			term.presses(keymap.Scale).types("5").presses(keymap.Review).sees(`\d > 5`, `\[ Cancel \]`).sentOnlyASCII("数据处理")
			term.presses(keymap.Choose).sees("Scale").presses(keymap.CloseForm).loses("Scale").presses(keymap.Open, keymap.NextTab, keymap.NextTab).sees("east → west")
		})
	}
}

func TestThePromptAndTheMeterFollowTheLocale(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.env = append(w.env, "LC_ALL=POSIX")
	w.terminal(100, 24, "set", "aws-west/fixed", "size=5").sees("-> 5", `Apply\?`).sentOnlyASCII("")
	w.StartRollout("prod-eu/web", sandbox.Script{Hold: true})
	w.terminal(30, 24, "wait", "prod-eu/web").sees(`#{10}\.{10} .*\.\.\.`).sentOnlyASCII("")
}

func TestADumbTerminalGetsPlainLinesAndNoDashboard(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.env = append(w.env, "TERM=dumb")
	change := w.terminal(100, 24, "set", "prod-eu/web", "size=9", "--yes", "--wait").sees("6 -> 9", "journal entry")
	change.exits(0)
	dashboard := w.terminal(200, 24).sees("TERM is dumb", "pooldeck list")
	dashboard.exits(2)
	for _, term := range []*terminal{change, dashboard} {
		term.sentOnlyASCII("")
		_, stream := term.text()
		if strings.ContainsAny(strings.ReplaceAll(stream, "\r\n", "\n"), "\r\x1b") {
			t.Errorf("the terminal received %q", stream)
		}
	}
}
