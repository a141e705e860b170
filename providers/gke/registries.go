package gke

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// The headers that containerd sends to a registry often hold a token. They are shown as a placeholder, and
// no edit may give one, because plans and the journal show what an edit gives.

const (
	headerValues   = "header.*.value"
	registriesPath = containerdPath + ".registryHosts"
)

var hiddenHeaders = &settings.Codec{Read: (&settings.Table{Secrets: []string{headerValues}}).Redact}

func checkRegistryHosts(key, text string) error {
	const mostRegistries, mostHosts = 25, 10
	registries := gjson.Parse(text).Array()
	if len(registries) > mostRegistries {
		return fmt.Errorf("%d registries are too many; GKE takes %d", len(registries), mostRegistries)
	}
	for _, registry := range registries {
		if len(registry.Get("hosts").Array()) > mostHosts {
			return fmt.Errorf("%s has too many hosts; GKE takes %d", registry.Get("server").Str, mostHosts)
		}
	}
	return checkObjects(key, text)
}

type header struct {
	name string // with its registry and host
	path string // of its value, within the list of registries
	text string // the value's JSON
}

func headersIn(registries string) []header {
	var headers []header
	for r, registry := range gjson.Parse(registries).Array() {
		for h, host := range registry.Get("hosts").Array() {
			for i, item := range host.Get("header").Array() {
				headers = append(headers, header{
					name: fmt.Sprintf("%s for %s at %s",
						item.Get("key").Str, registry.Get("server").Str, host.Get("host").Str),
					path: fmt.Sprintf("%d.hosts.%d.header.%d.value", r, h, i),
					text: item.Get("value").Raw,
				})
			}
		}
	}
	return headers
}

// withHeaders puts the pool's own values in place of the placeholders. It names those that the pool does not have.
func withHeaders(registries string, pool *model.Pool) (filled string, missing []string) {
	known := headersIn(gjson.Get(pool.Raw.JSON(), registriesPath).Raw)
	for _, wanted := range headersIn(registries) {
		i := slices.IndexFunc(known, func(other header) bool { return other.name == wanted.name })
		if i < 0 {
			missing = append(missing, wanted.name)
			continue
		}
		registries = rawjson.Put(registries, wanted.path, known[i].text)
		known = slices.Delete(known, i, i+1)
	}
	return registries, missing
}

func checkHeaders(draft *plan.Draft) {
	registries := draft.Values.Get(keyRegistryHosts)
	if !draft.Changed(keyRegistryHosts) || !registries.Set {
		return
	}
	hidden := hiddenHeaders.Read(registries.Text)
	if !settings.JSON.Same(hidden, registries.Text) {
		draft.Derive(keyRegistryHosts, settings.Is(hidden), "")
		forgetEdits(draft, keyRegistryHosts)
		draft.Refuse(keyRegistryHosts,
			"a header's value may be a secret, which the journal would keep; write %s to keep "+
				"the present one, or set a new one with gcloud's --containerd-config-from-file", settings.Redacted)
		return
	}
	_, missing := withHeaders(registries.Text, draft.Pool)
	if len(missing) > 0 {
		draft.Refuse(keyRegistryHosts, "the pool has no value for the header %s; "+
			"leave it out, or set it with gcloud's --containerd-config-from-file", words.All(missing))
	}
}
