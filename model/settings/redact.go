package settings

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
)

// Redacted stands where a secret was.
const Redacted = "<redacted>"

// secretName catches secrets in fields that a provider added after its paths were listed.
var secretName = regexp.MustCompile(`(?i)(password|passwd|secret|token|user[_-]?data|(private|client|access|secret|api)[_-]?key|credentials?)$`)

// secretNames remembers what secretName said of each field, because a listing asks again for every pool.
var secretNames sync.Map

func isSecretName(name string) bool {
	secret, known := secretNames.Load(name)
	if !known {
		secret = secretName.MatchString(name)
		secretNames.Store(strings.Clone(name), secret)
	}
	return secret.(bool)
}

// Redact returns a pool's JSON without its secrets.
func (t *Table) Redact(raw string) string {
	text, secrets := t.redact(raw, nil)
	if len(secrets) > 0 {
		text, _ = t.redact(raw, withDecoded(secrets))
	}
	return text
}

// isMessage reports whether a path ends at the provider's own words, which may quote a secret.
func isMessage(path []string) bool {
	return len(path) > 0 && strings.HasSuffix(strings.ToLower(path[len(path)-1]), "message")
}

// redact also takes echoed out of the provider's messages.
func (t *Table) redact(raw string, echoed []string) (text string, secrets []string) {
	var out strings.Builder
	var walk func(path []string, value gjson.Result, secret bool)
	walk = func(path []string, value gjson.Result, secret bool) {
		secret = secret || t.isSecret(path, value)
		if value.Type != gjson.JSON {
			// A switch among the secrets hides nothing.
			if secret && !slices.Contains([]string{"", "true", "false"}, strings.ToLower(value.String())) {
				secrets = append(secrets, value.String())
				out.WriteString(rawjson.Quote(Redacted))
			} else if value.Str != "" && isMessage(path) {
				out.WriteString(rawjson.Quote(withoutAnySecrets(value.Str, echoed)))
			} else {
				out.WriteString(value.Raw)
			}
			return
		}
		brackets, separator := "[]", ""
		if value.IsObject() {
			brackets = "{}"
		}
		out.WriteString(brackets[:1])
		for key, child := range value.ForEach {
			out.WriteString(separator)
			separator = ","
			if value.IsObject() {
				out.WriteString(key.Raw + ":")
			}
			walk(append(path, key.String()), child, secret)
		}
		out.WriteString(brackets[1:])
	}
	walk(nil, gjson.Parse(raw), false)
	return out.String(), secrets
}

// isSecret matches listed paths at any depth, so that a request that wraps a pool is covered too.
func (t *Table) isSecret(path []string, value gjson.Result) bool {
	for _, listed := range t.Secrets {
		if len(path) == 0 || !strings.HasSuffix(listed, "*") && !strings.HasSuffix(listed, path[len(path)-1]) {
			continue // spares splitting the path for nearly every field
		}
		parts := strings.Split(listed, ".")
		if len(parts) <= len(path) && slices.EqualFunc(parts, path[len(path)-len(parts):],
			func(want, got string) bool { return want == "*" || want == got }) {
			return true
		}
	}
	if value.Type != gjson.String || len(path) == 0 || !isSecretName(path[len(path)-1]) {
		return false
	}
	// Labels and annotations are settings: operators read and edit them by name.
	return !slices.Contains(path, KeyLabels) && !slices.Contains(path, KeyAnnotations)
}
