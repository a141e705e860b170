package credential

import (
	"errors"
	"testing"
)

func TestScrub(t *testing.T) {
	var secrets Secrets
	secrets.Add("", "demo", "abcd/efg+h", "abcd/efg+h-and-more", "first line\nsecond line\n")
	for text, want := range map[string]string{
		"the demo is ready":            "the demo is ready",
		"a abcd/efg+h b":               "a [redacted] b",
		"abcd/efg+h-and-more":          "[redacted]",
		"?Token=abcd%2Fefg%2Bh&":       "?Token=[redacted]&",
		"Token%3Dabcd%252Fefg%252Bh":   "Token%3D[redacted]",
		`"first line\nsecond line\n",`: `"[redacted]\n",`,
	} {
		if got := secrets.Scrub(text); got != want {
			t.Errorf("Scrub(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAFailureIsOneCleanLine(t *testing.T) {
	var secrets Secrets
	secrets.Add("abcdefgh")
	got := secrets.Failure("here", errors.New("bad\r\n\x1b token abcdefgh"), "sign in").Error()
	if want := "here: bad token [redacted]; sign in"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
