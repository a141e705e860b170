package providers

import (
	"context"
	"slices"
	"strings"
	"sync"

	"pooldeck/model"
	"pooldeck/model/words"
)

// Hub holds the providers and opens each source once.
type Hub struct {
	// Providers are those to list. Any that pooldeck knows can be reached by a full address.
	Providers []Provider
	// Named is set when the operator chose the providers, so that a disabled API is an error.
	Named bool
	// Offline is set when the pools come from files, so that nobody needs to be signed in.
	Offline bool
	// SignInCommands are the vendors' own.
	SignInCommands []string
	// WasCancelled reports whether an operation was cancelled through pooldeck. By default none was.
	WasCancelled func(model.Operation) bool

	all     []Provider
	mu      sync.Mutex
	sources map[model.SourceID]Connection
}

// NewHub lists the named providers, or all of them.
func NewHub(all []Provider, names []string) *Hub {
	hub := &Hub{all: all, Named: len(names) > 0, sources: map[model.SourceID]Connection{}}
	hub.WasCancelled = func(model.Operation) bool { return false }
	for _, provider := range all {
		if len(names) == 0 || slices.Contains(names, provider.Schema().Provider) {
			hub.Providers = append(hub.Providers, provider)
		}
	}
	return hub
}

// Provider returns the provider with a name, or nil.
func (h *Hub) Provider(name string) Provider {
	for _, provider := range h.all {
		if provider.Schema().Provider == name {
			return provider
		}
	}
	return nil
}

// Source opens an account or project.
func (h *Hub) Source(ctx context.Context, id model.SourceID) (Connection, error) {
	h.mu.Lock()
	open := h.sources[id]
	h.mu.Unlock()
	if open != nil {
		return open, nil
	}
	provider := h.Provider(id.Provider)
	if provider == nil {
		return nil, Errorf(Invalid, "there is no provider %q", id.Provider)
	}
	source, err := provider.Source(ctx, id.Scope)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.sources[id] == nil {
		h.sources[id] = cancelAware{newCleanSource(source, provider.Schema()), h.WasCancelled}
	}
	return h.sources[id], nil
}

// SignInAdvice is what to tell an operator who has no source at all.
func (h *Hub) SignInAdvice() string {
	var places, commands []string
	for _, provider := range h.Providers {
		for _, place := range provider.LookedFor() {
			if !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	for _, command := range h.SignInCommands {
		commands = append(commands, "`"+command+"`")
	}
	return "No credentials were found. pooldeck looked for:\n  " + strings.Join(places, "\n  ") +
		"\nSign in with " + words.Either(commands) + ", add --instance-credentials on a cloud machine, or try --demo."
}
