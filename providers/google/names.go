package google

import (
	"net/url"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/providers/internal/wire"
)

// Segment returns what follows the first of the collections that a resource name or link holds.
// Links differ in host, version and how they name the project, so only such parts can be compared.
func Segment(link string, collections ...string) string {
	parts := strings.Split(link, "/")
	for i := max(slices.Index(parts, "projects"), 0); i+1 < len(parts); i += 2 {
		if slices.Contains(collections, parts[i]) {
			return strings.Clone(parts[i+1])
		}
	}
	return ""
}

// Path is a path under a project's location.
func Path(project, location string, rest ...string) string {
	return "/v1" + wire.Path(append([]string{"projects", project, "locations", location}, rest...)...)
}

// Trial is the request with validateOnly set.
func Trial(request plan.Request) *plan.Request {
	query := url.Values{"validateOnly": {"true"}}
	for key, values := range request.Query {
		query[key] = values
	}
	request.Query = query
	return &request
}

// Gcloud is a gcloud command about a pool, quoted for a shell.
func Gcloud(pool *model.Pool, args ...string) string {
	return safetext.ShellCommand(slices.Concat([]string{"gcloud", "container"}, args,
		[]string{"--location=" + pool.Location, "--project=" + pool.Scope})...)
}

// Pairs writes a map setting as gcloud's KEY=VALUE list.
func Pairs(values settings.Values, key string) string {
	var pairs []string
	for _, entry := range values.Under(key + ".") {
		texts := []string{entry.Text}
		if key == settings.KeyTaints {
			texts = settings.SplitTaints(entry.Text)
		}
		for _, text := range texts {
			pairs = append(pairs, entry.Key[len(key)+1:]+"="+text)
		}
	}
	all, delimiter := strings.Join(pairs, ""), ";"
	if !strings.Contains(all, ",") {
		return strings.Join(pairs, ",")
	}
	// gcloud takes another delimiter, named between carets, for values that hold commas.
	for strings.Contains(all, delimiter) {
		delimiter += "#"
	}
	return "^" + delimiter + "^" + strings.Join(pairs, delimiter)
}

// Switch writes a boolean as gcloud's --NAME or --no-NAME.
func Switch(name string, on bool) string {
	if on {
		return "--" + name
	}
	return "--no-" + name
}

// Words turns an enumeration's name, such as UPGRADE_NODES, into words.
func Words(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", " ")) }

// Squash reduces prose to lower-case letters, for matching however it is spaced.
func Squash(text string) string { return strings.ToLower(strings.ReplaceAll(text, " ", "")) }
