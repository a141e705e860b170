package settings

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"pooldeck/model/safetext"
)

const (
	// shortestSecret keeps a very short one from blanking out ordinary words.
	shortestSecret = 6
	// shortestExcerpt is how much of a longer secret a message must quote for that to be hidden.
	// Providers quote one line of a script, or the first so many bytes.
	shortestExcerpt = 12
	longestMessage  = 4000
)

// labelledSecret finds a value that the message itself calls a secret, which covers those that the
// pool's JSON masks or no longer holds. After a colon, an ordinary word is taken for prose.
var labelledSecret = regexp.MustCompile(`(?i)((?:password|passwd|user[_-]?data|startup[_-]script|ssh[_-]?keys)\\?["']?)` +
	`(?:(\s*[=: ]\s*)(?:\\"(?s:.*?)(?:\\"|$)|"(?:\\.|[^"\\])*"?|'[^']*'?)|(=)\S+|(:\s*)\S*[\d#!$+/=]\S*)`)

// SecretsIn lists the secrets that a pool's or a request's JSON holds, decoded too where they are base64.
func (t *Table) SecretsIn(raw string) []string {
	_, secrets := t.redact(raw, nil)
	return withDecoded(secrets)
}

func withDecoded(secrets []string) []string {
	for _, secret := range secrets {
		decoded, err := base64.StdEncoding.DecodeString(secret)
		if err == nil && utf8.Valid(decoded) {
			secrets = append(secrets, string(decoded))
		}
	}
	return secrets
}

// CleanMessage makes a cloud's words safe to show and to store: no secrets, and no control characters.
func CleanMessage(text string, secrets []string) string {
	if len(text) > longestMessage {
		text = text[:longestMessage] + "…"
	}
	return safetext.Clean(withoutAnySecrets(text, secrets))
}

// withoutAnySecrets hides the known secrets, and what the text itself calls one.
func withoutAnySecrets(text string, secrets []string) string {
	text = labelledSecret.ReplaceAllString(text, "${1}${2}${3}${4}"+Redacted)
	return strings.ToValidUTF8(withoutSecrets(text, secrets), "")
}

// withoutSecrets puts one placeholder for each stretch of text that is a secret, or an excerpt of one.
func withoutSecrets(text string, secrets []string) string {
	hidden := make([]bool, len(text))
	for _, secret := range secrets {
		length := min(len(secret), shortestExcerpt)
		for start := 0; length >= shortestSecret && start+length <= len(text); start++ {
			if strings.Contains(secret, text[start:start+length]) {
				copy(hidden[start:], slices.Repeat([]bool{true}, length))
			}
		}
	}
	var kept strings.Builder
	for i := range len(text) {
		switch {
		case !hidden[i]:
			kept.WriteByte(text[i])
		case i == 0 || !hidden[i-1]:
			kept.WriteString(Redacted)
		}
	}
	return kept.String()
}
